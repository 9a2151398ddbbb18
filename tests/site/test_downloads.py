"""A lesson's notebook, once it has left the site."""

import shutil
import subprocess
import sys
from functools import cache
from os import environ
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from book.serve import SITE
from tests.browsers import chosen

ROOT = Path(__file__).parents[2]
LESSONS = sorted((ROOT / "lessons").glob("*.ipynb"))
PAGES = "https://owner.github.io/NAME/"
MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin)


def rendered(file):
    cells = nbformat.read(file, 4).cells
    prose = [
        MARKDOWN.render(own.source) for own in cells if own.cell_type == "markdown"
    ]
    return BeautifulSoup("".join(prose), "html.parser")


def links_in(soup):
    return [link["href"] for link in soup.select("a[href]")]


def code_in(file):
    cells = nbformat.read(file, 4).cells
    return [cell.source for cell in cells if cell.cell_type == "code"][1:]


@cache
def read(file):
    return file.read_text("utf-8")


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    """Build the downloads with and without an address, from the lessons' prose alone."""
    root = tmp_path_factory.mktemp("book")
    for folder in ("book", "lessons", "ctrviz"):
        shutil.copytree(ROOT / folder, root / folder)
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, root)
    (root / "conf.py").write_text(
        "import sys; sys.path.append('book/_ext')\n"
        "extensions = ['myst_nb', 'publishing']; nb_execution_mode = 'off'\n"
        "root_doc = 'book/index'; include_patterns = ['book/**', 'lessons/*']\n"
        "myst_heading_anchors = 3; myst_enable_extensions = ['dollarmath']\n"
        "html_theme = 'basic'\n"
    )
    for name, address in {"lone": "", "published": "github.com/Owner/NAME"}.items():
        command = [
            sys.executable,
            "-m",
            "sphinx",
            "-Q",
            "-d",
            "read",
            ".",
            f"out/{name}",
        ]
        env = environ | {"CTRVIZ_REPOSITORY": address}
        subprocess.run(command, cwd=root, env=env, check=True)
    return lambda name: root / "out" / name / "downloads"


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_links_lead_to_the_site_or_become_words(downloads, lesson):
    source = rendered(lesson)
    outside = [link for link in links_in(source) if urlsplit(link).scheme]
    lone, published = (downloads(own) / lesson.name for own in ("lone", "published"))
    for copy in (lone, published):
        assert rendered(copy).text == source.text
        assert code_in(copy) == code_in(lesson)
    assert links_in(rendered(lone)) == outside

    links = links_in(rendered(published))
    assert len(links) == len(links_in(source)) > len(outside)
    on_page = BeautifulSoup(read(SITE / f"lessons/{lesson.stem}.html"), "html.parser")
    for old, link in zip(links_in(source), links, strict=True):
        if old in outside:
            assert link == old
            continue
        assert link.startswith(PAGES)
        name, _, anchor = link.removeprefix(PAGES).partition("#")
        assert Path(name).stem == (Path(urlsplit(old).path).stem or lesson.stem)
        assert bool(anchor) == ("#" in old)
        assert f'id="{anchor or "main-content"}"' in read(SITE / name), link

    # An output's links are made by the reader's kernel, so none may lead into the book.
    made = [link["href"] for link in on_page.select(".cell_output a[href]")]
    assert not [link for link in made if link.startswith(("../", "#"))]


def test_the_sites_own_downloads_have_no_link_that_needs_the_site():
    files = list((SITE / "downloads").rglob("*.ipynb"))
    assert len(files) == 2 * len(LESSONS)
    assert all(
        urlsplit(link).scheme for own in files for link in links_in(rendered(own))
    )
    # What the workflow pushes for the Colab buttons.
    pushed = sorted(file.name for file in SITE.glob("downloads/*.ipynb"))
    assert pushed == [lesson.name for lesson in LESSONS]


@pytest.mark.parametrize("served", [True, False], ids=["served", "from disk"])
def test_the_two_notebooks_download_under_two_names(visit, served):
    if chosen() == "firefox" and not served:
        pytest.skip("Firefox saves a blob, but its driver tells of no download")
    page = visit("lessons/03_crosses", served)
    saved = {}
    for link in page.locator(".lesson-links a[download]").all():
        with page.expect_download() as started:
            link.click()
        content = started.value.path().read_bytes()
        assert content == (SITE / "lessons" / link.get_attribute("href")).read_bytes()
        saved[started.value.suggested_filename] = content
    assert b"<summary>Solution" in saved.pop("03_crosses.ipynb")
    assert b"<summary>Solution" not in saved.pop("03_crosses_unsolved.ipynb")
    assert [Path(name).suffix for name in saved] == [".whl"]
