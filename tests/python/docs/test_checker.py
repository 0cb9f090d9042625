"""The checker of the docs finds each kind of mistake."""

from pathlib import Path

import pytest

from docs import blocks, check, machine
from docs.page import Page
from harness.paths import ROOT

NOT_RUN = "<!-- file: script.sh -->\n"
NEEDS_ROOT = "<!-- needs: root -->\n"
MISTAKES = {
    "command": ("```sh\ntrue\npirogue inspect missing\n```", "line 3: exit status 1"),
    "start of a chain": ("```sh\nfalse && \\\n  true\ntrue\n```", "line 4: exit status 1"),
    "last chain": ("```sh\nfalse && true\n```", "exit status 1"),
    "start of a pipe": ("```sh\nfalse | cat\n```", "line 2: exit status 1"),
    "in a list": ("1. Then:\n\n   ~~~sh\n   false\n   ~~~", "line 4: exit status 1"),
    "syntax": (f"{NOT_RUN}```sh\necho 'a' (\n```", "syntax error"),
    "option": (f"{NOT_RUN}```sh\nmpirun -n 2 pirogue run m \\\n --devise cuda > x\n```", "--devise"),
    "script": (f"{NOT_RUN}```sh\ntools/missing.sh\n```", "there is no tools/missing.sh"),
    "build option": (f"{NOT_RUN}```sh\ncmake -DPIROGUE_TEST=ON\n```", "no build option PIROGUE_TEST"),
    "option in prose": ("Use `pirogue run MODEL --in x`.", "has no option --in"),
    "command in prose": ("Use `pirogue walk`.", "no command 'pirogue walk'"),
    "fragment": ("```c\npir_model *model;\npir_runner_run(model, &err);\n```", "page.md:3:"),
    "link": ("```c\nvoid pir_missing(void);\nint main(void) { pir_missing(); }\n```", "pir_missing"),
    "include": ('```c\nint main(void) { puts(""); }\n```', "puts"),
    "file that is not built": ("<!-- file: a.c -->\n```c\nint a = b;\n```", "undeclared"),
    "cmake": ("```cmake\nfind_package(Pirogue 99 REQUIRED)\n```", "99"),
    "yaml": ("```yaml\na: [\n```", "line 1: while parsing"),
    "python": ("```python\nf(\n```", "never closed"),
}
UNPLACED = {
    "no tag": "```\nfalse\n```",
    "other tag": "```bash\nfalse\n```",
    "command as text": "```text\npirogue run examples/digits\n```",
    "no end": "```sh\nfalse",
    "indented": "Then:\n\n    false",
    "quoted": "> ```sh\n> false\n> ```",
    "misspelt comment": "<!-- need: root -->\n```sh\nfalse\n```",
    "unknown need": "<!-- needs: time -->\n```sh\nfalse\n```",
    "C that needs root": f"{NEEDS_ROOT}```c\nint a;\n```",
    "stray comment": f"{NEEDS_ROOT}\n```sh\nfalse\n```",
}


def faults_of(markdown, prefix, folder):
    (folder / "page.md").write_text(markdown)
    return list(check.faults(Page(folder / "page.md", folder, prefix, pytest.fail)))


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_found(name, prefix, tmp_path):
    markdown, message = MISTAKES[name]
    assert message in "\n".join(faults_of(markdown, prefix, tmp_path))


@pytest.mark.parametrize("name", UNPLACED)
def test_no_code_is_passed_over(name):
    with pytest.raises(ValueError, match=r"^line \d"):
        blocks.parse(UNPLACED[name])


def test_blocks_share_a_shell_and_its_files(prefix, tmp_path):
    markdown = """
<!-- file: app/a.c -->
```c
int main(void) { return ANSWER; }
```
```sh
cd app && cc -DANSWER=0 a.c
sleep 1000 &
```
```sh
./a.out && touch ran
```
"""
    assert faults_of(markdown, prefix, tmp_path) == []
    assert (tmp_path / "work/app/ran").exists()


def test_changes_to_the_system_and_the_checkout_last_only_for_the_page(prefix, tmp_path):
    if lack := machine.lack(tmp_path):
        pytest.skip(f"needs {lack}")
    markdown = """
<!-- needs: the checkout -->
```sh
cp LICENSE pirogue-trace && sudo cp LICENSE /usr/pirogue-trace
```
```sh
cp /usr/pirogue-trace seen
```
<!-- needs: the checkout -->
```sh
test -f pirogue-trace
```
"""
    assert faults_of(markdown, prefix, tmp_path) == []
    assert (tmp_path / "work/seen").read_text() == (ROOT / "LICENSE").read_text()
    assert not [*ROOT.glob("pirogue-trace"), *Path("/usr").glob("pirogue-trace")]
