from docs.page import Page
from harness import installed


def prepare(page: Page) -> None:
    page.replace("file:///src/pirogue", installed.repository(page.scratch / "origin").as_uri())
    page.replace("sudo ldconfig", "sudo ldconfig && /usr/local/bin/pirogue inspect examples/digits")
    page.replace("./pirogue_*.deb", "./pirogue_*.deb && /usr/bin/pirogue inspect examples/digits")
