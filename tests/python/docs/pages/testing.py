from docs.page import Page


def prepare(page: Page) -> None:
    page.replace("ppocr_v2_cls or top_k", "test_top_k")
