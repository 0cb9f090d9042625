"""All the checks of one page."""

from collections.abc import Iterator

from docs import commands, snippets
from docs.page import Page


def faults(page: Page) -> Iterator[str]:
    yield from commands.run_all(page)
    for block in page.blocks:
        is_unrun = block.line in page.left_out or (block.language == "sh" and block.file)
        found = commands.check_without_running(page, block) if is_unrun else snippets.check(page, block)
        yield from (f"line {block.line}: {fault}" for fault in found)
    for span in page.spans:
        yield from (f"`{span}`: {fault}" for fault in commands.check_span(page, span))
