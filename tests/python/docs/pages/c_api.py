from docs.page import Page


def prepare(page: Page) -> None:
    """The command must write the list that is checked in."""
    page.replace("nm -D", "cp tests/api/symbols.txt listed; nm -D")
    page.replace("> tests/api/symbols.txt", "> tests/api/symbols.txt; cmp listed tests/api/symbols.txt")
