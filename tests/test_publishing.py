import json
import subprocess
from pathlib import Path

import nbformat
import pytest

from book._ext.publishing import (
    find_repository,
    links,
    published,
    site_of,
    with_address,
    with_links,
    without_solutions,
)

LESSONS = sorted((Path(__file__).parents[1] / "lessons").glob("*.ipynb"))


@pytest.mark.parametrize(
    ("remote", "expected"),
    [
        ("git@github.com:OWNER/NAME.git", "OWNER/NAME"),
        ("https://user:secret@github.com/OWNER/NAME/", "OWNER/NAME"),
        ("ssh://git@github.com/OWNER/NAME.js.git", "OWNER/NAME.js"),
        ("https://example.org/github.com/OWNER/NAME", None),
        ("../elsewhere", None),
    ],
)
def test_the_address_comes_from_the_remote(tmp_path, monkeypatch, remote, expected):
    monkeypatch.delenv("CTRVIZ_REPOSITORY", raising=False)
    for command in (["init", "-q"], ["remote", "add", "origin", remote]):
        subprocess.run(["git", "-C", tmp_path, *command], check=True)
    assert find_repository(tmp_path) == expected
    monkeypatch.setenv("CTRVIZ_REPOSITORY", "https://github.com/SET/TING")
    assert find_repository(tmp_path) == "SET/TING"


def test_colab_appears_only_with_an_address():
    notebook = (Path(__file__).parents[1] / "lessons" / "04_fm.ipynb").read_text(
        "utf-8"
    )
    first_cell = "".join(
        json.loads(with_address(notebook, "OWNER/NAME"))["cells"][1]["source"]
    )
    assert 'REPOSITORY = "https://github.com/OWNER/NAME"' in first_cell
    assert "github/OWNER/NAME/blob/notebooks/a.ipynb" in links(
        "a.ipynb", "w", "OWNER/NAME"
    )
    assert with_address(notebook, None) == notebook
    assert "colab" not in links("a.ipynb", "w", None).lower()


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_the_unsolved_notebook_keeps_hints_and_loses_answers(lesson):
    unsolved = without_solutions(lesson.read_text("utf-8"))
    assert "<summary>Hint" in unsolved
    assert "**3. Investigate.**" in unsolved
    assert "<summary>Solution" not in unsolved
    assert "<summary>Reveal" not in unsolved


@pytest.mark.parametrize(
    ("repository", "site"),
    [
        ("Owner/Name", "https://owner.github.io/Name"),
        ("Owner/OWNER.github.io", "https://owner.github.io"),
        ("Owner/other.github.io", "https://owner.github.io/other.github.io"),
    ],
)
def test_the_site_is_where_github_pages_serves_it(repository, site):
    assert site_of(repository) == site


def test_an_anchor_becomes_the_id_that_the_page_has():
    metadata = {"lessons/a": {"myst_slugs": {"hr10": (1, "hr-10", "HR@10")}}}
    for target, page in (("#hr10", "lessons/a"), ("a.ipynb#hr10", "lessons/b")):
        assert published(target, page, "site", metadata) == "site/lessons/a.html#hr-10"


@pytest.mark.parametrize(
    ("prose", "located", "plain"),
    [
        ("[a\nb](c.md)", "[a\nb](C.MD)", "a\nb"),
        ("[`x[0]`, $y$](#z)", "[`x[0]`, $y$](#Z)", "`x[0]`, $y$"),
        ('<a href="c.html">a</a>', '<a href="C.HTML">a</a>', "a"),
        (r"\$1 [a](b) \$2", r"\$1 [a](B) \$2", r"\$1 a \$2"),
        *(
            (same, same, same)
            for same in (
                "[a](https://example.org/b)",
                "`x[a](b)` and ``x[`](b)``",
                "```python\nx[a](60, 60, K)\n\nx[a](b)\n```",
                "$E[f](x)$ and $$\nE[f](x)\n$$",
            )
        ),
    ],
)
def test_only_links_within_the_book_are_rewritten(prose, located, plain):
    cells = [nbformat.v4.new_markdown_cell(prose), nbformat.v4.new_code_cell("x[a](b)")]
    notebook = nbformat.writes(nbformat.v4.new_notebook(cells=cells))
    for locate, expected in ((str.upper, located), (None, plain)):
        cells = nbformat.reads(with_links(notebook, locate), 4).cells
        assert [cell.source for cell in cells] == [expected, "x[a](b)"]
