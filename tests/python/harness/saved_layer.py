"""Has Paddle save one layer's weights in each of its pickled forms."""

from pathlib import Path

import numpy as np
import paddle


def save(folder: Path, x: np.ndarray) -> np.ndarray:
    """Writes the program, as net, and three .pdparams files with later weights; gives their output for x."""
    paddle.seed(1)
    layer = paddle.nn.Linear(4, 3)
    paddle.jit.save(layer, str(folder / "net"), [paddle.static.InputSpec([None, 4], name="x")])
    layer.bias.set_value(np.array([1, 2, 3], np.float32))
    paddle.save(layer.state_dict(), str(folder / "plain.pdparams"))
    paddle.save(layer.state_dict(), str(folder / "protocol2.pdparams"), protocol=2)
    paddle.save({**layer.state_dict(), "others": [layer.bias]}, str(folder / "tensors.pdparams"))
    return np.array(layer(paddle.to_tensor(x)))
