"""tools/check-includes must be able to fail."""

import subprocess
import sys

import pytest

from harness.paths import ROOT


def check(tree, files):
    for name, text in files.items():
        (tree / name).parent.mkdir(exist_ok=True)
        (tree / name).write_text(text)
    return subprocess.run(
        [sys.executable, ROOT / "tools" / "check-includes", tree], capture_output=True, text=True
    )


def test_includes_that_point_downwards_pass(tmp_path):
    done = check(
        tmp_path, {"dialect/a.c": '#include <stdio.h>\n#include "ops/def.h"\n#include "dialect/a.h"'}
    )
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    "files, message",
    [
        (
            {"kernels/a.c": '\n#include "dialect/ir.h"'},
            "kernels/a.c:2: kernels/ may not include dialect/ir.h",
        ),
        ({"base/a.c": "#include <ops/def.h>"}, "base/ may not include ops/def.h"),
        ({"base/a.c": '#include "base/../ops/def.h"'}, "base/ may not include"),
        ({"base/a.h": '#include "base/b.h"', "base/b.h": '#include "base/a.h"'}, "a ring of includes"),
        ({"new/a.c": ""}, "new/ has no entry"),
    ],
)
def test_a_fault_is_named(files, message, tmp_path):
    done = check(tmp_path, files)
    assert done.returncode == 1
    assert message in done.stderr
