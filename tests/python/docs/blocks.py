"""Finds the code in a page of Markdown. What it cannot place is an error, so that nothing goes unchecked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

LANGUAGES = {"sh", "c", "cpp", "cuda", "cmake", "python", "yaml", "json", "text"}
FENCE = re.compile(r"( *)(`{3,}|~{3,}) *([^`]*)")
NOTE = re.compile(r" *<!-- *([a-z ]+): *(.+?) *-->")
# Lines that show a block to be code, whatever its tag says.
CODE = re.compile(r"\$ |(build/)?pirogue(-gen)? +(--|[a-z]+ [^ ]*[-/.])|mpirun +-|#include ")


@dataclass
class Block:
    language: str
    line: int  # of the opening fence
    text: str = ""
    given: list[str] = field(default_factory=list)  # the C that a fragment assumes
    file: str = ""  # where it is written, for later commands
    needs: str = ""  # root, or the checkout as its folder


def annotate(block: Block, notes: list[tuple[str, str]]) -> None:
    for key, value in notes:
        if key == "given" and block.language in ("c", "cpp", "cuda"):
            block.given.append(value)
        elif key == "file":
            block.file = value
        elif key == "needs" and block.language == "sh" and value in ("root", "the checkout"):
            block.needs = value
        else:
            raise ValueError(
                f"line {block.line}: '{key}: {value}' does not apply to a {block.language} block"
            )


def content(lines: Iterator[tuple[int, str]], start: int, indent: int, fence: str) -> str:
    text = ""
    for _, line in lines:
        if line.strip().startswith(fence) and not line.strip().strip(fence[0]):
            return text
        text += re.sub(f"^ {{0,{indent}}}", "", line) + "\n"
    raise ValueError(f"line {start}: the block does not end")


def parse(markdown: str) -> tuple[list[Block], list[str]]:
    """Gives the fenced blocks, and the spans of code in the prose."""
    blocks, prose = [], [""]
    notes: list[tuple[str, str]] = []
    lines = enumerate(markdown.splitlines(), 1)
    for number, line in lines:
        if note := NOTE.fullmatch(line):
            notes.append((note[1], note[2]))
        elif fence := FENCE.fullmatch(line):
            block = Block(fence[3].strip(), number, content(lines, number, len(fence[1]), fence[2]))
            if block.language not in LANGUAGES:
                raise ValueError(f"line {number}: tag the block with one of {', '.join(sorted(LANGUAGES))}")
            if block.language == "text" and CODE.match(block.text):
                raise ValueError(f"line {number}: tag commands sh, and C c")
            annotate(block, notes)
            blocks.append(block)
            notes = []
        elif notes:
            raise ValueError(f"line {number}: a block must follow the comment")
        elif re.search("```|~~~|<pre", line) or (not prose[-1] and re.match(r"(    |\t)\s*[^\s|*-]", line)):
            raise ValueError(f"line {number}: put code in a fenced block, outside any quotation")
        else:
            prose.append(line.rstrip())
    return blocks, re.findall("`([^`]+)`", " ".join(prose))
