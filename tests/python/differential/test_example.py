"""The shortest generator."""

from differential import Op, cases


@cases("relu")
def test_relu(d):
    return Op(X=d.array(d.shape(), d.dtype()))
