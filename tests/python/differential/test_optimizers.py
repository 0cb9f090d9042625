"""Optimizers and loss scaling. Paddle's CPU kernels ignore `rescale_grad` of momentum and half of `lr_ratio`,
so tests/kernels/optimizer_test.c has those."""

import numpy as np

from differential import Op, cases


class Step:
    """Draws tensors that go with one parameter."""

    def __init__(self, d, dtype=None):
        self.d, self.dtype = d, dtype or d.dtype()
        self.shape = d.shape(1, 3, largest=9, empty=False)

    def signed(self):
        return self.d.array(self.shape, self.dtype)

    def positive(self):
        return self.d.array(self.shape, self.dtype, 0.5, 4)

    def number(self, low=0.1, high=0.9):
        return self.d.array([1], self.dtype, low, high)

    def basics(self):
        return {"Param": self.signed(), "Grad": self.signed(), "LearningRate": self.number()}

    def velocity(self):
        return self.basics() | {"Velocity": self.signed()}

    def moments(self):
        moments = {"Moment1": self.signed(), "Moment2": self.positive()}
        return self.basics() | moments | {"Beta1Pow": self.number(), "Beta2Pow": self.number()}


def overwriting(pairs, **arguments):
    """The op changes copies, so that a second run starts where the first did."""
    for slot in pairs.values():
        arrays = arguments[slot] if isinstance(arguments[slot], list) else [arguments[slot]]
        arguments[slot] = [Op.of("assign", X=array) for array in arrays]
    return Op({out: len(arguments[slot]) for out, slot in pairs.items()}, **arguments).in_place(**pairs)


def updating(inputs, **arguments):
    """Each input but the gradient and the rate has an output of its name."""
    pairs = {f"{slot}Out": slot for slot in inputs if slot not in ("Grad", "LearningRate")}
    return overwriting(pairs, **inputs, **arguments)


def merged(d, inputs):
    dtype = d.dtype()
    each = [inputs(Step(d, dtype)) for _ in range(d.int(1, 3))]
    return {slot: [one[slot] for one in each] for slot in each[0]}


def fractions(d, *names):
    return {name: d.maybe(d.float(0.05, 0.95)) for name in names}


@cases("sgd", count=8)
def test_sgd(d):
    return updating(Step(d).basics())


@cases("momentum", count=12)
def test_momentum(d):
    decay = {"regularization_method": d.maybe("l2_decay"), **fractions(d, "regularization_coeff")}
    return updating(Step(d).velocity(), mu=d.float(0, 1), use_nesterov=d.maybe(d.bool()), **decay)


@cases("merged_momentum", count=12)
def test_merged_momentum(d):
    inputs = merged(d, Step.velocity)
    methods = [d.choice("", "l2_decay") for _ in inputs["Param"]]
    decay = {"regularization_method": methods, "regularization_coeff": [d.float(0, 1) for _ in methods]}
    if d.bool():
        inputs["LearningRate"] = inputs["LearningRate"][:1]
    return updating(inputs, mu=d.float(0, 1), use_nesterov=d.maybe(d.bool()), **(decay if d.bool() else {}))


@cases("lars_momentum", count=12)
def test_lars_momentum(d):
    inputs = merged(d, Step.velocity)
    decays = [d.choice(0.0, d.float(0, 1)) for _ in inputs["Param"]]
    return updating(
        inputs, mu=d.float(0, 1), lars_weight_decay=decays, **fractions(d, "lars_coeff", "epsilon")
    )


@cases("adam", "adamw")
def test_adam(d):
    step = Step(d)
    arguments = fractions(d, "beta1", "beta2", "epsilon") | {"lazy_mode": d.maybe(d.bool())}
    arguments |= {f"{name}Tensor": d.maybe(step.number(), 0.3) for name in ("Beta1", "Beta2", "Epsilon")}
    arguments |= {"SkipUpdate": d.maybe(np.array([d.bool(0.3)]), 0.5), "use_global_beta_pow": d.bool(0.2)}
    if d.op == "adamw":
        arguments |= {"with_decay": d.maybe(d.bool(0.8)), **fractions(d, "coeff")}
    return updating(step.moments(), **arguments)


@cases("merged_adam", count=12)
def test_merged_adam(d):
    arguments = fractions(d, "beta1", "beta2", "epsilon")
    return updating(merged(d, Step.moments), use_global_beta_pow=d.bool(0.2), **arguments)


@cases("lamb", count=12)
def test_lamb(d):
    arguments = fractions(d, "beta1", "beta2", "epsilon") | {"always_adapt": d.maybe(d.bool())}
    skip = d.maybe(np.array([d.bool(0.3)]), 0.5)
    return updating(
        Step(d).moments(), SkipUpdate=skip, weight_decay=d.choice(0.0, d.float(0, 1)), **arguments
    )


@cases("adagrad", "decayed_adagrad", count=8)
def test_adagrad(d):
    step = Step(d, "float32" if d.op == "decayed_adagrad" else None)
    arguments = fractions(d, "epsilon", *(["decay"] if d.op == "decayed_adagrad" else []))
    return updating(step.basics() | {"Moment": step.positive()}, **arguments)


@cases("adadelta", count=8)
def test_adadelta(d):
    step = Step(d)
    state = {"AvgSquaredGrad": step.positive(), "AvgSquaredUpdate": step.positive()}
    return updating(step.basics() | state, **fractions(d, "rho", "epsilon"))


@cases("adamax", count=8)
def test_adamax(d):
    step = Step(d)
    inputs = step.basics() | {"Moment": step.signed(), "InfNorm": step.positive()}
    return updating(inputs, Beta1Pow=step.number(), **fractions(d, "beta1", "beta2", "epsilon"))


@cases("rmsprop", count=12)
def test_rmsprop(d):
    step = Step(d)
    state = {"Moment": step.signed(), "MeanSquare": step.positive(), "MeanGrad": step.signed() / 8}
    arguments = fractions(d, "decay", "momentum", "epsilon")
    return updating(step.basics() | state, centered=d.maybe(d.bool()), **arguments)


@cases("ftrl", count=12)
def test_ftrl(d):
    step = Step(d, "float32")
    pairs = {
        "ParamOut": "Param",
        "SquaredAccumOut": "SquaredAccumulator",
        "LinearAccumOut": "LinearAccumulator",
    }
    inputs = step.basics() | {"SquaredAccumulator": step.positive(), "LinearAccumulator": step.signed()}
    return overwriting(pairs, **inputs, lr_power=d.maybe(d.float(-1, 0)), **fractions(d, "l1", "l2"))


@cases("check_finite_and_unscale", count=12)
def test_check_finite_and_unscale(d):
    """Paddle leaves the gradients undefined if one is not finite."""
    gradients = merged(d, Step.basics)["Grad"]
    scale = d.array([1], gradients[0].dtype, 1, 100)
    if d.bool():
        return Op({"Out": len(gradients)}, "FoundInfinite", X=gradients, Scale=scale)
    d.choice(*gradients).flat[-1] = d.choice(np.nan, np.inf, -np.inf)
    return Op("FoundInfinite", X=gradients, Scale=scale).ignoring(Out=len(gradients))


@cases("update_loss_scaling")
def test_update_loss_scaling(d):
    gradients = merged(d, Step.basics)["Grad"]
    pairs = {
        "Out": "X",
        "LossScaling": "PrevLossScaling",
        "OutGoodSteps": "InGoodSteps",
        "OutBadSteps": "InBadSteps",
    }
    return overwriting(
        pairs,
        X=gradients,
        FoundInfinite=np.array([d.bool()]),
        PrevLossScaling=np.array([d.choice(1.5, 1024, 3e38)], gradients[0].dtype),
        InGoodSteps=d.array([1], "int32", 0, 1),
        InBadSteps=d.array([1], "int32", 0, 1),
        incr_every_n_steps=2,
        decr_every_n_nan_or_inf=d.int(1, 2),
        incr_ratio=d.float(1.5, 4),
        decr_ratio=d.float(0.1, 0.9),
        stop_update=d.maybe(d.bool(0.2)),
    )
