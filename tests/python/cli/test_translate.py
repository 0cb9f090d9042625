"""`pirogue translate`."""

import pytest

from harness.command import fails, succeeds

pytestmark = pytest.mark.usefixtures("in_a_fresh_folder")


def test_translate_prints_or_writes_the_text(biased):
    text = succeeds("translate biased")
    assert '"pd_op.add"' in text
    assert succeeds("translate biased -o out.pir") == ""
    assert biased.with_name("out.pir").read_text() == text
    assert ".pir" in fails("translate biased -o out.txt")
    assert "no/folder.pir" in fails("translate biased -o no/folder.pir")
