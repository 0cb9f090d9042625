"""Every command and snippet of the README and the manual. docs/testing.md has the conventions."""

import importlib
import pkgutil

import pytest

from docs import check, pages
from docs.page import Page
from harness.paths import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/**/*.md")])
PREPARED = {module.name for module in pkgutil.iter_modules(pages.__path__)}


def module_of(path):
    return path.stem.lower().replace("-", "_")


@pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)).removeprefix("docs/"))
def test_page(path, prefix, tmp_path, request):
    page = Page(path, tmp_path, prefix, lambda: request.getfixturevalue("shared"))
    if module_of(path) in PREPARED:
        importlib.import_module(f"docs.pages.{module_of(path)}").prepare(page)
    if faults := list(check.faults(page)):
        pytest.fail("\n".join(f"{path.name}: {fault}" for fault in faults), pytrace=False)
    if page.left_out:
        lacks = "; ".join(f"line {line} needs {lack}" for line, lack in page.left_out.items())
        pytest.skip(f"all else passes, but only the syntax and names of some commands are checked: {lacks}")


def test_each_preparation_has_a_page():
    assert {module_of(path) for path in PAGES} >= PREPARED
