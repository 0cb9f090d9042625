"""The installed manual pages and shell completions say what --help does."""

import os
import pty
import re
import select
import shutil
import subprocess

import pytest

from harness import installed
from harness.paths import BUILD
from harness.selection import need

SCRIPTS = {
    "bash": "share/bash-completion/completions/pirogue",
    "zsh": "share/zsh/vendor-completions/_pirogue",
    "fish": "share/fish/vendor_completions.d/pirogue.fish",
}
# Each sets up an interactive shell in which Control-O prints the line so far.
SETUP = {
    "bash": """. "$SCRIPT"; bind -x '"\\C-o": echo "line<$READLINE_LINE>"'""",
    "zsh": """fpath+=($SCRIPT:h); autoload compinit; compinit -uD
        show() { echo "line<$BUFFER>" }; zle -N show; bindkey -e; bindkey ^O show""",
}


def output(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


def help_of(*words):
    return output(BUILD / "pirogue", *words, "--help")


def commands():
    return re.findall(r"^  (\w+)", help_of().split("Commands:")[1].split("\n\n")[0], re.M)


def options(command):
    return re.findall(
        r"^ {2,6}(?:-., )?(--\S+)", help_of(command).split("Options:")[1].split("\n\n")[0], re.M
    )


def rendered(page):
    need(shutil.which("groff"), "groff")
    done = subprocess.run(
        ["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=1000n", page], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return " ".join(done.stdout.split())


@pytest.mark.parametrize("program", ["pirogue", "pirogue-gen"])
def test_the_manual_has_every_line_of_the_help_in_order(program, prefix):
    texts = [output(BUILD / program, "--help"), *(map(help_of, commands()) if program == "pirogue" else [])]
    rest = rendered(prefix / f"share/man/man1/{program}.1")
    for line in "".join(texts).splitlines():
        if words := " ".join(re.sub(r"^Usage: |^[A-Z][a-z]+:$", "", line).split()):
            assert words in rest
            rest = rest[rest.index(words) + len(words) :]


def environment(shell, prefix, folder):
    need(shutil.which(shell), shell)
    return installed.environment(prefix) | {"SCRIPT": str(prefix / SCRIPTS[shell]), "HOME": str(folder)}


def fish_choices(line, prefix, folder):
    script = "source $SCRIPT; complete --do-complete $argv[1]"
    found = output(
        "fish", "--no-config", "-c", script, line, cwd=folder, env=environment("fish", prefix, folder)
    )
    return dict(choice.partition("\t")[::2] for choice in found.splitlines())


def after_tab(shell, lines, prefix, folder):
    """What each line becomes when it is typed at a terminal, with a tab."""
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        ["setsid", "--ctty", shell, "--norc" if shell == "bash" else "--no-rcs", "-i"],
        **dict.fromkeys(["stdin", "stdout", "stderr"], theirs),
        cwd=folder,
        env=environment(shell, prefix, folder) | {"TERM": "xterm"},
    )

    def answer(keys):
        os.write(ours, keys.encode())
        seen = ""
        while not (found := re.search(r"line<([^$>]*)>", seen)):
            assert select.select([ours], [], [], 60)[0], seen
            seen += os.read(ours, 65536).decode(errors="replace")
        return found[1].strip()

    try:
        (folder / "setup").write_text(f"{SETUP[shell]}\necho 'line<ready>'")
        answer(". ./setup\n")
        return [answer(f"\x15{line}\t\x0f") for line in lines]
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


@pytest.mark.parametrize("shell", SETUP)
def test_a_tab_completes_commands_options_and_values(shell, prefix, tmp_path):
    (tmp_path / "page one.npy").touch()
    expected = {
        "pirogue --v": "pirogue --version",
        "pirogue help resh": "pirogue help reshard",
        "pirogue run pa": r"pirogue run page\ one.npy",
        "pirogue run m --input x=pa": r"pirogue run m --input x=page\ one.npy",
        "pirogue run m --device cp": "pirogue run m --device cpu",
        "pirogue run m --device=cp": "pirogue run m --device=cpu",
        "pirogue run m --outp": "pirogue run m --output",
        "pirogue run m --batch-s": "pirogue run m --batch-s",  # that is train's
        "pirogue train m --batch-s": "pirogue train m --batch-size",
        "pirogue train m --dgc-ra": "pirogue train m --dgc-rampup-steps",  # whose help is on the next line
        **{f"pirogue {name[:-1]}": f"pirogue {name}" for name in commands()},
    }
    assert after_tab(shell, expected, prefix, tmp_path) == list(expected.values())


def test_bash_offers_every_option(prefix, tmp_path):
    script = '. "$SCRIPT"; COMP_WORDS=(pirogue "$0" -) COMP_CWORD=2; _pirogue pirogue - "$0"; echo "${COMPREPLY[@]}"'
    for name in commands():
        assert output(
            "bash", "-c", script, name, env=environment("bash", prefix, tmp_path)
        ).split() == options(name)


def test_fish_offers_every_command_and_option_with_its_help(prefix, tmp_path):
    assert sorted(fish_choices("pirogue ", prefix, tmp_path)) == sorted(commands())
    for name in commands():
        choices = fish_choices(f"pirogue {name} --", prefix, tmp_path)
        assert sorted(choices) == sorted(options(name))
        assert all(text and text in help_of(name) for text in choices.values())
    assert "cpu" in fish_choices("pirogue run m --device ", prefix, tmp_path)
