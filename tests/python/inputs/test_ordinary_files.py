"""Text files as editors and other programs save them, and the files that people take for a model."""

import json
import re
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import pytest
from google.protobuf import text_format

from harness import digits, legacy
from harness.command import fails, save_model, succeeds
from harness.paths import BUILD, ROOT

pytestmark = pytest.mark.usefixtures("in_a_fresh_folder")


X, W = np.array([[1, -2, 3]], "f4"), np.array([[10, 20, 30]], "f4")
ANSWER = "output 0, 和: float32 [1, 3]\n  values   11 18 33\n"
FOLDER = Path("模型 (é)")
LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{64 * 'a'}\nsize 12345\n"

SAVINGS = {
    "as it is": lambda text: text,
    "byte order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "Notepad": lambda text: "\ufeff" + text.rstrip().replace("\n", "\r\n"),
    "blank lines and trailing spaces": lambda text: "\n" + text.replace("\n", " \n\n"),
    "deeper": lambda text: re.sub(r"(?m)^", "    ", text),
}
EXTENSIONS = ["pbtxt", "json", "pir"]


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """One model in each format. Paddle's protobuf library writes the text, and Python indents the JSON."""
    prefix = tmp_path_factory.mktemp("originals") / "m"
    save_model(
        prefix, {"entrée": X}, [("elementwise_add", {"X": "entrée", "Y": "權重"}, "和")], ["和"], {"權重": W}
    )
    text = text_format.MessageToString(legacy.read(prefix.with_suffix(".pdmodel")))
    prefix.with_suffix(".pbtxt").write_text(text)
    for extension in "json", "pir":
        succeeds(f"translate {prefix}.pdmodel -o {prefix}.{extension}")
    path = prefix.with_suffix(".json")
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2, ensure_ascii=False))
    return prefix.parent


@pytest.fixture
def run(originals):
    """Runs a model from its folder, given the name and the content of its file."""
    FOLDER.mkdir()
    shutil.copy(originals / "m.pdiparams", FOLDER / "ä.pdiparams")

    def running(check, extension, content):
        (FOLDER / f"ä.{extension}").write_bytes(content)
        return check(f"run '{FOLDER}' -i 1,-2,3")

    return running


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_a_program_is_read_as_people_save_it(originals, run, extension):
    text = (originals / f"m.{extension}").read_text()
    savings = {**SAVINGS, "tabs": lambda t: t.replace("  ", "\t"), "one line": lambda t: t.replace("\n", " ")}
    for name, save in savings.items():
        assert run(succeeds, extension, save(text).encode()).startswith(ANSWER), name


def reversed_keys(value):
    if isinstance(value, dict):
        return {key: reversed_keys(value[key]) for key in reversed(value)}
    return [reversed_keys(item) for item in value] if isinstance(value, list) else value


def reversed_fields(message):
    """Protobuf text. The items of one field keep their order."""
    parts = []
    for field, value in reversed(message.ListFields()):
        for item in value if field.is_repeated else [value]:
            spelt = (
                f"{{{reversed_fields(item)}}}" if field.message_type else json.dumps(item, ensure_ascii=False)
            )
            parts.append(f"{field.name}: {spelt}")
    return " ".join(parts)


def test_the_order_of_keys_does_not_matter(originals, run):
    content = json.dumps(reversed_keys(json.loads((originals / "m.json").read_text())), indent=40)
    fields = reversed_fields(legacy.read(originals / "m.pdmodel"))
    text, swaps = re.subn(r'\{(col:0),(name:"\w+")\}', r"{\2,\1}", (originals / "m.pir").read_text())
    assert swaps == 2
    # The earlier files stay in the folder, but each of these is preferred to them.
    for extension, reordered in ("pbtxt", fields), ("pir", text), ("json", content):
        assert run(succeeds, extension, reordered.encode()).startswith(ANSWER), extension


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_text_that_cannot_be_read_gets_its_cause(originals, run, extension):
    text = (originals / f"m.{extension}").read_text()
    for encoding in "utf-16", "utf-16-le", "utf-16-be":
        assert "UTF-16; save it as UTF-8" in run(fails, extension, text.encode(encoding))
    assert "backquotes" in run(fails, extension, f"```\n{text}\n```".encode())
    start, _, end = text.rpartition(" ")
    assert "no-break space" in run(fails, extension, f"{start}\xa0{end}".encode())
    assert re.search("truncated|ends|no closing", run(fails, extension, text.encode()[:-40]))


def test_a_comment_in_json_is_pointed_at(originals, run):
    assert "1:1: " in run(fails, "json", b"// exported today\n" + (originals / "m.json").read_bytes())


# ---- YAML ----


def launch_generator(ops, compat, encoding="utf-8"):
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "ops é.yaml").write_bytes(ops.encode(encoding))
    (FOLDER / "compat.yaml").write_bytes(compat.encode(encoding))
    files = "--ops", FOLDER / "ops é.yaml", "--compat", FOLDER / "compat.yaml"
    command = [BUILD / "pirogue-gen", "--library", "t", "-o", FOLDER, *files]
    return subprocess.run(command, capture_output=True, text=True)


def generate(ops, compat):
    done = launch_generator(ops, compat)
    assert (done.returncode, done.stderr) == (0, "")
    return (FOLDER / "ops.c").read_text() + (FOLDER / "kernels.c").read_text()


def refusal(*files):
    done = launch_generator(*files)
    assert done.returncode == 1
    return done.stderr


def with_keys_reversed(text):
    entries = [
        re.findall(r"(?m)^[- ] (\w.*\n(?:   .*\n)*)", entry) for entry in re.split(r"(?m)^(?=- )", text)
    ]
    return "".join("- " + "  ".join(reversed(keys)) for keys in entries if keys)


def test_yaml_is_read_as_people_save_it():
    ops, compat = ((ROOT / f"tests/codegen/sample.{kind}.yaml").read_text() for kind in ("ops", "compat"))
    ops = ops.replace("(int bare", "(\n    int bare")
    expected = generate(ops, compat)
    assert "pir_op_gadget" in expected
    savings = {**SAVINGS, "document marks": lambda text: f"%YAML 1.1\n---\n{text}...\n"}
    for name, save in savings.items():
        assert generate(save(ops), save(compat)) == expected, name
    assert generate(with_keys_reversed(ops), compat) == expected
    assert "a tab character" in refusal(ops.replace("\n  ", "\n\t"), compat)
    assert "no-break spaces" in refusal(ops.replace("\n  ", "\n\xa0\xa0"), compat)
    for encoding in "utf-16", "utf-16-le", "cp1252":
        assert re.search(r"ops é\.yaml:\d+:\d+: .*save the file as UTF-8", refusal(ops, compat, encoding))


# ---- Mix-ups ----


def packed(kind):
    def pack(path):
        with tarfile.open(path, f"w:{kind}") as archive:
            archive.add(digits.FOLDER / "model.pdmodel", "digits/model.pdmodel")

    return pack


def zipped(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.write(digits.FOLDER / "model.pdmodel", "model.pdmodel")


def onnx(path):
    """Its version, producer, graph and opset."""
    path.write_bytes(b"\x08\x08\x12\x0cPaddlePaddle\x3a\x00\x42\x02\x10\x0b")


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("digits.tar", packed(""), "a tar archive; unpack it"),
        ("digits.tgz", packed("gz"), "a gzip archive; unpack it"),
        ("digits.tar.bz2", packed("bz2"), "a bzip2 archive; unpack it"),
        ("digits.tar.xz", packed("xz"), "an xz archive; unpack it"),
        ("digits.zip", zipped, "a zip archive; unpack it"),
        ("digits.onnx", onnx, "an ONNX model"),
        ("model.json", lambda path: path.write_text(LFS_POINTER), "a Git LFS pointer"),
        ("model.pdmodel", lambda path: path.write_text(LFS_POINTER), "a Git LFS pointer"),
        ("model.pdmodel", lambda path: path.write_text("\n<!DOCTYPE html>\n<html>"), "a web page"),
    ],
)
def test_a_mix_up_is_named_wherever_it_is_given(name, make, cause):
    FOLDER.mkdir()
    make(FOLDER / name)
    for line in (
        f"inspect '{FOLDER / name}'",
        f"run '{FOLDER}'",
        f"run {digits.FOLDER} --params '{FOLDER / name}'",
    ):
        message = fails(line)
        assert name in message
        assert cause in message


def test_weights_and_programs_are_told_apart(originals):
    assert "holds weights, not a program" in fails(f"run {digits.FOLDER}/model.pdiparams")
    for extension in ["pdmodel", *EXTENSIONS]:
        assert "it is a program" in fails(f"run {digits.FOLDER} --params {originals}/m.{extension}")
        message = fails(f"run {originals}/m.{extension} --params {digits.FOLDER}/model.pdiparams")
        assert "another model's weights" in message


def test_labels_that_were_never_fetched():
    Path("labels.txt").write_text(LFS_POINTER)  # whose three lines could name three classes
    save_model(Path("m").absolute(), {"x": X}, [], ["x"])
    assert "a Git LFS pointer" in fails("run m -i 1,2,3 --labels labels.txt")
