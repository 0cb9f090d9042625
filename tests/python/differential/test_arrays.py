"""Tensor arrays: each case writes some elements, perhaps twice, and reads the array in one way."""

from differential import NUMBERS, Op, cases
from differential.lists import int_list, ints


def written(d, elements):
    """The slot Earlier is no part of the op. It only orders the writes, and gives them one array."""
    array = None
    order = d.permutation(len(elements))
    writes = [(order[0], d.array([7], elements[0].dtype))] * d.bool() + [(i, elements[i]) for i in order]
    for index, element in writes:
        write = Op.of("write_to_array", X=element, I=ints([index], "int64"), Earlier=array)
        array = write.in_place(Out="Earlier") if array else write
    return array


def ragged(d):
    dtype = d.dtype(NUMBERS)
    return [d.array(d.shape(2, 2, empty=False), dtype) for _ in range(d.int(1, 5))]


@cases("read_from_array", "lod_array_length", count=12)
def test_read(d):
    elements = ragged(d)
    index = ints([d.int(0, len(elements) - 1)], "int64") if d.op == "read_from_array" else None
    return Op(X=written(d, elements), I=index)


@cases("write_to_array", count=12)
def test_write(d):
    elements = ragged(d)
    array, indices = written(d, elements), range(len(elements))
    reads = [Op.of("read_from_array", X=array, I=ints([index], "int64")) for index in indices]
    return Op.of("concat", X=[Op.of("reshape2", X=read, shape=[-1]) for read in reads])


@cases("select_output", count=12)
def test_select_output(d):
    """Paddle gives only the chosen output a value, and a case compares the first."""
    chosen = Op.of("select_output", {"Out": d.int(1, 3)}, X=ragged(d)[0], Mask=ints([0], "int32"))
    return Op.of("assign", X=chosen)


@cases("tensor_array_to_tensor")
def test_join(d):
    """Paddle 2.6.2 leaves OutIndex empty, so a C test covers that."""
    dims, dtype, stacks = d.shape(1, 3, empty=False), d.dtype(NUMBERS), d.bool()
    axis = d.int(0, len(dims) - 1)
    elements = []
    for _ in range(d.int(1, 4)):
        dims[axis] = dims[axis] if stacks else d.int(1, 3)
        elements.append(d.array(dims, dtype))
    return Op(X=written(d, elements), axis=axis, use_stack=stacks)


@cases("slice")
def test_slice(d):
    elements = ragged(d)
    start, indexes = d.axis(len(elements)), d.bool()
    end = start + 1 if indexes and start != -1 else len(elements) + 1
    given = int_list(d, [start], "starts", "StartsTensor") | int_list(d, [end], "ends", "EndsTensor")
    part = Op.of("slice", Input=written(d, elements), axes=[0], decrease_axis=[0] * indexes, **given)
    return part if indexes else Op.of("read_from_array", X=part, I=ints([0], "int64"))
