"""Resizing and sampling."""

import numpy as np

from differential import Op, cases

RANKS = {"nearest": 2, "linear": 1, "bilinear": 2, "bicubic": 2, "trilinear": 3}
FIRST_VERSIONS = [f"{method}_interp" for method in RANKS]


def ways_to_size(d, rank):
    """One or two of them, to show which wins."""
    factors = [d.choice(0.5, 2.0, 3.0, d.float(0.5, 3), d.float(0.5, 3)) for _ in range(rank)]
    second_version = d.op.endswith("v2")
    ways = [
        dict(zip(["out_d", "out_h", "out_w"][-rank:], d.ints(rank, 1, 12), strict=True)),
        {"scale": factors if second_version else factors[0]},
        {"scale": factors if second_version else factors[0]},
        {"Scale": np.array(factors if second_version and d.bool() else factors[:1], "float32")},
        {"OutSize": np.array(d.ints(rank, 1, 12), "int32")},
        {"SizeTensor": [np.array([size], "int32") for size in d.ints(rank, 1, 12)]},
    ]
    chosen = d.choice(*ways) | (d.choice(*ways) if d.bool(0.3) else {})
    if second_version and "OutSize" in chosen:  # Paddle would step by the scale, and could leave the image
        return {name: value for name, value in chosen.items() if name.lower() != "scale"}
    return chosen


def resize(d):
    method = d.op.split("_")[0]
    rank = 3 if d.op == "nearest_interp_v2" and d.bool(0.2) else RANKS[method]
    layout, sizes, channels = d.choice(None, "NCHW", "NHWC"), d.ints(rank, 2, 7), d.int(1, 18)
    return Op(
        X=d.array(
            [d.int(1, 2), *([*sizes, channels] if layout == "NHWC" else [channels, *sizes])], d.dtype()
        ),
        interp_method=method,
        align_corners=d.choice(None, True, False, False),
        align_mode=d.maybe(d.int(0, 1)),
        data_layout=layout,
        **ways_to_size(d, rank),
    )


@cases(*[f"{name}_v2" for name in FIRST_VERSIONS], count=60)
def test_interp_v2(d):
    return resize(d)


@cases(*FIRST_VERSIONS, count=60)
def test_interp_v1(d):
    return resize(d)


@cases("grid_sampler", count=60)
def test_grid_sampler(d):
    rank, batch, dtype = d.choice(2, 2, 3), d.int(1, 2), d.dtype()
    return Op(
        "Output",
        X=d.array([batch, *d.ints(rank + 1, 1, 5)], dtype),
        Grid=d.array([batch, *d.ints(rank, 2, 5), rank], dtype, -2, 2),
        mode=d.maybe(d.choice("bilinear", "nearest" if rank == 2 else None)),  # else Paddle gives zeros
        padding_mode=d.maybe(d.choice("zeros", "border", "reflection"), 0.9),
        align_corners=d.maybe(d.bool(0.3)),
    )


@cases("affine_grid")
def test_affine_grid(d):
    rank, batch = d.int(2, 3), d.int(1, 3)
    shape = [batch, *d.ints(rank + 1, 2, 5)]
    given = d.choice({"output_shape": shape}, {"OutputShape": np.array(shape, "int32")})
    return Op(
        "Output", Theta=d.array([batch, rank, rank + 1], d.dtype()), align_corners=d.maybe(d.bool()), **given
    )
