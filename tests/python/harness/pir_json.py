"""Reads and edits Paddle 3's .json programs as plain JSON, with none of Pirogue's code."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

Node: TypeAlias = dict[str, Any]

DTYPES = {
    "0.t_f32": "float32",
    "0.t_f64": "float64",
    "0.t_i32": "int32",
    "0.t_i64": "int64",
    "0.t_bool": "bool",
}


def operands(op: Node) -> list[int]:
    return [operand["%"] for operand in op.get("I", [])]


def results(op: Node) -> list[Node]:
    return [op["O"]] if op["#"] == "p" else op["O"]


def walk(ops: list[Node]) -> Iterator[Node]:
    for op in ops:
        yield op
        for region in op.get("regions", []):
            yield from walk(region["blocks"][0]["ops"])


class Program:
    def __init__(self, path: Path) -> None:
        self.document = json.loads(path.read_text())
        self.ops: list[Node] = self.document["program"]["regions"][0]["blocks"][0]["ops"]
        self.last_id = max(result["%"] for op in walk(self.ops) for result in results(op))

    def parameters(self) -> dict[str, Node]:
        """The result of each parameter op, in the order of the weight file."""
        found = {op["A"][3]: op["O"] for op in self.ops if op["#"] == "p"}
        return {name: found[name] for name in sorted(found, key=str.encode)}

    def fetches(self) -> list[Node]:
        return [op for op in self.ops if op["#"] == "1.fetch"]

    def new_op(self, name: str, inputs: list[Node], result_type: Node) -> Node:
        """An op with one result and no attributes, for the caller to place. `inputs` are results."""
        self.last_id += 1
        result = {"%": self.last_id, "TT": result_type}
        return {"#": name, "I": [{"%": value["%"]} for value in inputs], "O": [result], "A": [], "OA": []}

    def fetch(self, value: Node) -> None:
        """Makes a result the last output."""
        op = self.new_op("1.fetch", [value], value["TT"])
        op["A"] = [
            {"N": "name", "AT": {"#": "0.a_str", "D": f"probe_{self.last_id}"}},
            {"N": "col", "AT": {"#": "0.a_i32", "D": len(self.fetches())}},
        ]
        op["OA"] = [{"N": "persistable", "AT": {"#": "0.a_array", "D": [{"#": "0.a_bool", "D": True}]}}]
        self.ops.append(op)

    def save(self, path: Path) -> Path:
        path.write_text(json.dumps(self.document))
        return path
