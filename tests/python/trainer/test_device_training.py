"""Training on a device, with no op left to the CPU, ends where training on the CPU does."""

import numpy as np
import pytest

from harness import device, training
from harness.selection import slow_if

ON_DEVICE = ("--device", device.NAME, "--strict")
STEPS = ("--batch-size", 4, "--steps", 4)
QUICK = [("mlp", "adam"), ("resnet", "momentum")]
NETWORKS = [
    "mobilenet",
    "encoder_decoder",
    "embedding",
    "transformer",
    "dropout",
    "activations",
    "arithmetic",
    "losses",
]
OPTIMIZERS = ["merged_momentum", "merged_adam", "adamw", "adagrad", "adadelta", "adamax", "rmsprop", "lamb"]
OPTIMIZERS += ["lars_momentum", "update_loss_scaling"]
SLOW = [(network, "sgd") for network in NETWORKS] + [("mlp", optimizer) for optimizer in OPTIMIZERS]


@pytest.fixture(autouse=True)
def has_device():
    device.require()


@pytest.mark.parametrize("recipe", slow_if(lambda recipe: recipe in SLOW, QUICK + SLOW), ids="-".join)
def test_a_network_trains_as_on_the_cpu(recipe, tmp_path):
    [network] = training.build([recipe])
    job = network.save(tmp_path, network.data(rows=12))
    training.assert_same_training(network, job.train(*STEPS, *ON_DEVICE), job.train(*STEPS))


@pytest.mark.parametrize("ranks", [2, pytest.param(3, marks=pytest.mark.slow)])
def test_dgc_trains_as_on_the_cpu_and_resumes(ranks, tmp_path):
    """One step is dense, one sends too much to be worth gathering, and the rest gather."""
    [network] = training.build([("mlp", "nesterov_l2")], "harness.distributable")
    job = network.save(tmp_path, network.data(rows=48))
    options = ("--batch-size", 6, "--dgc", "0.25,0.9,0.99", "--dgc-begin-step", 1, "--dgc-rampup-steps", 3)
    on_cpu = job.train(*options, "--steps", 6, ranks=ranks)
    whole = job.train(*options, *ON_DEVICE, "--steps", 6, ranks=ranks)
    training.assert_same_training(network, whole, on_cpu)
    residuals = [
        name for name in on_cpu.weights if name not in network.weights and on_cpu.weights[name].size > 1
    ]
    assert residuals, "nothing was compressed"
    for name in residuals:
        np.testing.assert_array_equal(whole.weights[name] == 0, on_cpu.weights[name] == 0, name)

    job.train(*options, *ON_DEVICE, "--steps", 3, ranks=ranks, out=tmp_path / "half")
    resumed = job.train(*options, *ON_DEVICE, "--steps", 6, ranks=ranks, out=tmp_path / "half")
    assert resumed.fetched == whole.fetched[3:]
    for name, array in whole.weights.items():
        np.testing.assert_array_equal(resumed.weights[name], array, name)


@pytest.mark.slow
def test_a_device_with_no_kernel_for_the_messages_still_exchanges_them(toy, tmp_path, monkeypatch):
    for name, value in toy.items():
        monkeypatch.setenv(name, value)
    [network] = training.build([("mlp", "nesterov_l2")], "harness.distributable")
    job = network.save(tmp_path, network.data(rows=48))
    options = ("--batch-size", 4, "--steps", 3, "--dgc", "0.25,0.99", "--dgc-rampup-steps", 2)
    training.assert_same_training(
        network, job.train(*options, "--device", "toy", ranks=2), job.train(*options, ranks=2)
    )
