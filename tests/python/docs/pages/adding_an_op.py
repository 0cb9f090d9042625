from docs.page import Page
from harness.paths import ROOT


def prepare(page: Page) -> None:
    """The snippets are compiled against what the generator makes of the page's YAML."""
    op, compat = (block.text for block in page.blocks if block.language == "yaml")
    (page.folder / "ops.yaml").write_text(op)
    (page.folder / "op_compat.yaml").write_text(compat)
    files = ["--ops", "ops.yaml", "--compat", "op_compat.yaml"]
    done = page.run("pirogue-gen", "--library", "builtin", "-o", "generated", *files)
    assert done.returncode == 0, done.stderr
    page.use_private_headers()
    page.c_flags += ["-DPIR_ELEMENT=float", "-DPIR_ELEMENT_NAME=f32", "-DPIR_ELEMENT_IS_REAL=1"]
    page.replace("--seconds 60", "--runs 10")
    if not (ROOT / "build-sanitize/build.ninja").exists():
        page.leave_out("tools/fuzz", "the build that tools/fuzz makes in build-sanitize/")
