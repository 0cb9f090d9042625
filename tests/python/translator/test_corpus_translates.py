"""Every program in the corpus translates, and its text reads back to the same bytes."""

import pytest

from harness import pirogue
from harness.paths import CORPUS

PROGRAMS = ["programs/*/*", "runnable/*/*.pdmodel", "runnable/*/__model__", "pir/*/*.json"]

# Custom, reader and parameter-server ops.
OPAQUE = {
    "programs/crnn_train/best_accuracy.pdmodel": {"create_py_reader", "create_double_buffer_reader", "read"},
    "programs/custom_gap/custom_gap.pdmodel": {"gap"},
    "programs/fl_server/server.main.program": {"fl_listen_and_serv"},
    "programs/fl_trainer/trainer.recv.program": {"recv", "fetch_barrier"},
    "programs/fl_trainer/trainer.send.program": {"send", "send_barrier"},
    "programs/pointpillars/pointpillars.pdmodel": {"nms_gpu"},
}
NAMES = sorted(str(path.relative_to(CORPUS)) for pattern in PROGRAMS for path in CORPUS.glob(pattern))


def test_no_folder_is_left_out(shared):
    folders = {path for kind in ("programs", "runnable", "pir") for path in (CORPUS / kind).iterdir()}
    assert {(CORPUS / name).parent for name in NAMES} == folders
    assert OPAQUE.keys() <= set(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_it_translates_and_its_text_reads_back(name, tmp_path):
    options = ["--keep-unknown"] if name in OPAQUE else []
    written = tmp_path / "x.pir"
    pirogue.command("translate", CORPUS / name, *options, "-o", written)
    text = written.read_text()
    assert pirogue.command("translate", written, *options) == text
    carried = [line for line in text.splitlines() if '"pirogue.opaque"' in line]
    assert {line.split(',type:"')[1].split('"')[0] for line in carried} == OPAQUE.get(name, set())
