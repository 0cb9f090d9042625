"""Real Paddle 2.6.2, the reference for legacy programs: op by op on the CPU, with no graph optimisation."""

import functools
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from harness import legacy
from harness.cache import cached_map
from harness.isolation import Crash, isolated_map
from harness.legacy import Message
from harness.tensor import Feeds, Model, Tensor

VERSION = "2.6.2"


@functools.cache
def core() -> ModuleType:
    os.environ.setdefault("GLOG_minloglevel", "2")
    import paddle

    assert paddle.__version__ == VERSION, f"the reference is Paddle {VERSION}, not {paddle.__version__}"
    paddle.disable_signal_handler()
    return paddle.base.core


@functools.cache
def op_protos() -> dict[str, Message]:
    """Paddle's declaration of each op type."""
    protos = (legacy.schema.OpProto.FromString(bytes(text)) for text in core().get_all_op_protos())
    return {proto.type: proto for proto in protos}


def isolated(function: Callable[[Any], Any], items: Sequence[Any], seconds: int = 600) -> list[Any]:
    """As isolated_map, with Paddle imported once for all the children."""
    core()
    return isolated_map(function, items, seconds)


class Session:
    """A scope of variables, and an executor that runs programs in it."""

    def __init__(self) -> None:
        self.scope = core().Scope()
        place = core().Place()
        place.set_place(core().CPUPlace())
        self.executor = core().Executor(place)

    def set(self, name: str, tensor: Tensor) -> None:
        target = self.scope.var(name).get_tensor()
        target.set(tensor.array, core().CPUPlace())
        target.set_lod(tensor.lod)

    def get(self, name: str) -> Tensor:
        source = self.scope.find_var(name).get_tensor()
        if 0 in source.shape():
            return Tensor(np.empty(source.shape(), legacy.DTYPES[int(source._dtype())]), source.lod())
        if not source._is_initialized():
            raise ValueError(f"Paddle leaves {name} without a value")
        return Tensor(np.array(source), source.lod())

    def execute(self, program: Message, keep: Iterable[str]) -> None:
        """Runs a program that has no feed or fetch ops. The variables in `keep` outlive it."""
        self.executor.run(
            core().ProgramDesc(program.SerializeToString()), self.scope, 0, False, True, list(keep)
        )

    def load(self, program: Message, params: Path) -> None:
        """Reads the weights with Paddle's own load ops."""
        names = list(legacy.parameters(program))
        loader = legacy.new_program()
        block = loader.blocks[0]
        for name in names:
            legacy.declare(block, name)
            block.vars[-1].persistable = True
        files = {params / name: [name] for name in names} if params.is_dir() else {params: names}
        for path, held in files.items():
            op = block.ops.add(
                type="load" if params.is_dir() else "load_combine", outputs=legacy.slots({"Out": held})
            )
            legacy.add_attribute(op, "file_path", "STRING", str(path))
        self.execute(loader, names)

    def run(self, program: Message, feeds: Feeds, fetches: Sequence[str]) -> list[Tensor]:
        """Reads the results from the scope, since Paddle's fetch op forgets the shape of an empty tensor."""
        for name, tensor in feeds.items():
            self.set(name, tensor)
        self.execute(legacy.with_ends(program, [], []), fetches)
        return [self.get(name) for name in fetches]


def modernise(program: Message) -> None:
    """The oldest files give a reduction's `dim` as one INT, which Paddle 2.6.2 accepts only as a list."""
    for op in (op for block in program.blocks for op in block.ops if op.type.startswith("reduce_")):
        for old in op.attrs:
            if old.name == "dim" and old.type == legacy.schema.INT:
                old.CopyFrom(type(old)(name="dim", type="INTS", ints=[old.i]))


def run_uncached(model: Model, feeds: Feeds) -> list[Tensor]:
    program, session = legacy.read(model.program), Session()
    modernise(program)
    if model.params:
        session.load(program, model.params)
    return session.run(program, feeds, legacy.fetch_names(program))


def run(model: Model, feeds: Feeds) -> list[Tensor]:
    """The model's outputs, in fetch order."""

    def compute(items: list[tuple[Model, Feeds]]) -> list[list[Tensor]]:
        [outputs] = isolated(lambda item: run_uncached(*item), items)
        assert not isinstance(outputs, Crash), f"Paddle on {model.program}: {outputs.reason}"
        return [outputs]

    return cached_map(compute, [(model, feeds)], salt=Path(__file__))[0]
