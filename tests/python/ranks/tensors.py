"""What each of three ranks does with the public API's distributed tensors."""

from ctypes import c_char_p, c_int, c_void_p

import numpy as np
import pytest

from harness import pirogue
from harness.pirogue import create
from harness.tensor import Tensor

API = pirogue.library()
API.pir_dist_tensor_to_local.restype = c_void_p


def sharding(ranks: list[int], placement: str) -> c_void_p:
    mesh = create("mesh_create", 1, pirogue.int64s([len(ranks)]), (c_int * len(ranks))(*ranks))
    return create("sharding_create", mesh, c_char_p(placement.encode()))


def local(tensor: c_void_p) -> list | None:
    piece = API.pir_dist_tensor_to_local(tensor)
    return pirogue.copy_out(piece).array.tolist() if piece else None


def main() -> None:
    comm = create("comm_create", None)
    rank = API.pir_comm_rank(comm)
    whole = np.arange(20).reshape(4, 5)
    given = pirogue.wrap(Tensor(whole)) if rank < 2 else None
    columns = create("dist_tensor_from_global", comm, sharding([1, 0], "S1"), given)
    assert local(columns) == [whole[:, 3:].tolist(), whole[:, :3].tolist(), None][rank]
    assert API.pir_dist_tensor_rank(columns) == 2

    # After each refusal, the ranks go on together.
    with pytest.raises(pirogue.PirogueError, match="rank 2: the ranks disagree"):
        create("dist_tensor_reshard", columns, sharding([0, 1], "R" if rank < 2 else "S0"))
    with pytest.raises(pirogue.PirogueError, match="larger than the job"):
        create("dist_tensor_reshard", columns, sharding([0, 3], "R"))
    with pytest.raises(pirogue.PirogueError, match="'any' reduces bool, not int64"):
        create("dist_tensor_reshard", columns, sharding([0, 1], "Pany"))
    with pytest.raises(
        pirogue.PirogueError, match=r"rank 0: the tensor is int64 \[1, 5\], .* must be int64 \[2, 5\]"
    ):
        create(
            "dist_tensor_from_local", comm, sharding([0, 1, 2], "S0"), pirogue.wrap(Tensor(whole[: rank + 1]))
        )

    rows = create("dist_tensor_reshard", columns, sharding([2, 1, 0], "S0"))
    assert local(rows) == [[], whole[2:].tolist(), whole[:2].tolist()][rank]
    API.pir_comm_free(comm)
    print("passed")


if __name__ == "__main__":
    main()
