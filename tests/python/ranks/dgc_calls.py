"""One rank of a job that uses pirogue/dgc.h. Each works out in NumPy what all the ranks send."""

from ctypes import c_bool, c_float, c_size_t, c_void_p

import numpy as np

from harness import dgc, pirogue

COUNT = 50_000


def address(array: np.ndarray) -> c_void_p:
    return c_void_p(array.ctypes.data)


def main() -> None:
    api = pirogue.library()
    comm, context = pirogue.create("comm_create", None), pirogue.create("dgc_create", None)
    rank, ranks = api.pir_comm_rank(comm), api.pir_comm_size(comm)
    rng = np.random.default_rng(1)
    us, vs = np.zeros((2, ranks, COUNT), np.float32)
    u, v, summed = np.zeros((3, COUNT), np.float32)

    def exchange(message: np.ndarray) -> None:
        k = c_size_t(message.size // 2)
        pirogue.check("dgc_exchange", context, comm, address(message), k, address(summed), c_size_t(COUNT))

    for k in 10_000, 0, 50, 50:
        gradients, message = rng.standard_normal((ranks, COUNT), np.float32), np.empty(2 * k, np.float32)
        expected = [dgc.compress(*state, 0.9, True, k) for state in zip(gradients, us, vs, strict=True)]
        buffers = address(gradients[rank]), address(u), address(v), c_size_t(COUNT)
        pirogue.check(
            "dgc_compress", context, *buffers, c_float(0.9), c_bool(True), c_size_t(k), address(message)
        )
        exchange(message)
        assert message.tobytes() == expected[rank].tobytes()
        assert np.array_equal(summed, dgc.total(expected, COUNT))

    for k in 5, COUNT:  # gathered, and summed densely
        message = np.zeros(2 * k, np.int32)
        message[0] = COUNT if rank == 1 else 0
        try:
            exchange(message)
        except pirogue.PirogueError as error:
            assert f"rank 1 has the index {COUNT}" in str(error)
        else:
            raise AssertionError("an index outside the gradient was accepted")
    api.pir_dgc_free(context)
    api.pir_comm_free(comm)
    print("agrees")


if __name__ == "__main__":
    main()
