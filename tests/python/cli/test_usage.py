"""What all the commands share: help, wrong usage, and files that cannot be read or written."""

import re
import subprocess

import pytest

from harness.command import fails, succeeds
from harness.paths import BUILD, ROOT

pytestmark = pytest.mark.usefixtures("in_a_fresh_folder")


MANUAL = ROOT / "docs/command-line.md"
# Each command, and the other page that describes it, if one does.
COMMANDS = dict(re.findall(r"(?m)^\| \[`pirogue (\w+).*?\]\(([^#)]*)", MANUAL.read_text()))


def test_help_lists_the_commands():
    listed = re.findall(r"^  (\w+)   ?", succeeds("--help"), re.MULTILINE)
    assert listed == list(COMMANDS) and "run" in listed
    assert re.fullmatch(r"pirogue \d+\.\d+\.\d+\n", succeeds("--version"))


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_with_an_example_and_documented_options(command):
    text = succeeds(f"{command} --help")
    assert text == succeeds(f"help {command}") == succeeds(f"{command} -h")
    assert f"Example:\n  pirogue {command} " in text
    manual = "".join(MANUAL.with_name(page).read_text() for page in (MANUAL.name, COMMANDS[command]) if page)
    assert [option for option in re.findall(r"--[a-z-]+", text) if f"`{option}" not in manual] == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "a command is needed"),
        ("walk m", "unknown command 'walk'"),
        ("run", "run needs a MODEL"),
        ("run m n", "unexpected argument 'n'"),
        ("run m --inptu x=x.npy", "run has no option '--inptu'"),
        ("inspect m --threads 2", "inspect has no option '--threads'"),
        ("run m --input", "--input needs a value"),
        ("run m -o --json", "-o needs a value"),
        ("run m --input x=", "both sides of the '='"),
        ("run m --json=yes", "--json takes no value"),
        ("run m --threads 0", "--threads: expected a number from 1 to 1024, not '0'"),
        ("run m --threads=2x", "not '2x'"),
        ("bench m --runs 99999999999999999999", "--runs: expected a number"),
        ("run m --lod x=0,,2", "--lod: expected offsets such as words=0,7,12, not 'x=0,,2'"),
        ("run m --lod x=0,2,", "expected offsets"),
        ("run m --lod x=0,-2", "expected offsets"),
        ("ops --json --markdown", "not both"),
    ],
)
def test_wrong_usage_is_status_2(line, message):
    text = fails(line, status=2)
    assert message in text
    assert "--help" in text


def test_a_full_disk_under_standard_output_is_a_failure():
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [BUILD / "pirogue", "ops", "relu"], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert done.returncode == 1
    assert "cannot write to standard output" in done.stderr


@pytest.mark.parametrize("command", ["inspect", "translate", "run", "bench"])
def test_a_file_that_is_no_model_is_named(biased, command):
    biased.with_name("cut.pdmodel").write_bytes(biased.read_bytes()[:100])
    biased.with_name("empty.pdmodel").touch()
    for path in "cut.pdmodel", "empty.pdmodel", "x.npy", "absent":
        assert path in fails(f"{command} {path}")
