"""Write the book's words, section by section, for _static/search.js.

Sphinx's own search matches stems and parts of words, so that EASE finds "easy". It also
fetches whole pages for its snippets, which a page on disk may not do.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from posixpath import dirname, join, normpath
from typing import Any

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

NOT_PROSE = (
    "script, style, svg, .cv-figure, .headerlink, .lesson-links, .column-name, "
    ".toctree-wrapper, .hide > summary"
)
BLOCKS = "p, li, td, th, br, dt, summary, pre"
SYMBOL = re.compile(r"\\\((\w)\\\)")  # maths that reads as well without MathJax


def read_article(file: Path) -> Tag:
    article = BeautifulSoup(file.read_text("utf-8"), "html.parser").article
    for element in article.select(NOT_PROSE):
        element.extract()
    for maths in article.select(".math"):
        symbol = SYMBOL.fullmatch(maths.text)
        maths.replace_with(symbol[1] if symbol else "…")
    for block in article.select(BLOCKS):
        block.insert_after(" ")
    return article


def text_of(*elements: Tag) -> str:
    return " ".join(word for element in elements for word in element.text.split())


def models_in(article: Tag, page: str) -> Iterator[dict[str, Any]]:
    """Read the glossary's table of models, which says where each is taught."""
    for row in article.select("table.models tbody tr"):
        names, key, lesson = row.select("td")
        yield {
            "key": text_of(key),
            "names": text_of(names).split(", "),
            "address": normpath(join(dirname(page), lesson.a["href"])),
        }


def take_sections(article: Tag, page: str) -> Iterator[dict[str, str]]:
    """Take out each section and API entry, the last first, so that none holds another."""
    title = text_of(article.h1)
    for section in reversed(article.select("section, dl.py:has(> dt[id])")):
        head = section.extract().select_one("h1, h2, h3, h4, h5, h6, dt").extract()
        anchor = head.get("id") or section["id"]
        # Code goes last, so that a snippet quotes prose if it can.
        code = [block.extract() for block in section.select("pre")]
        yield {
            "page": title,
            "address": f"{page}.html" + f"#{anchor}" * (head.name != "h1"),
            "heading": head.get("id") or text_of(head),
            "text": text_of(section, *code),
        }


def write_words(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    models, sections = [], []
    for page in sorted(app.env.found_docs):
        article = read_article(Path(app.outdir, f"{page}.html"))
        models += models_in(article, page)
        sections += reversed(list(take_sections(article, page)))
    words = json.dumps({"models": models, "sections": sections})
    Path(app.outdir, "words.js").write_text(f"self.book = {words};", "utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("build-finished", write_words)
    return {"parallel_read_safe": True}
