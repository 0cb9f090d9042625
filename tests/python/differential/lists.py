"""The three ways in which a legacy op takes a list of integers."""

import numpy as np


def ints(values, dtype="int32"):
    return np.array(values, dtype)


def int_list(d, values, attribute, whole=None, by_item=None):
    """Arguments that give `values` as the attribute, in the slot `whole`, or a tensor each in the slot `by_item`."""
    slot = d.choice(None, None, whole, by_item) if values else None
    if slot is None:
        return {attribute: values}
    given = ints(values) if slot == whole else [ints([value]).reshape(d.choice([], [1])) for value in values]
    return {slot: given, attribute: [-1] * len(values)}
