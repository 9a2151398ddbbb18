"""Give each lesson its links: Colab if the address is known, the notebook, the wheel.

The one setting is CTRVIZ_REPOSITORY, which defaults to the git remote "origin".
"""

import json
import os
import re
import subprocess
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from posixpath import dirname, join, normpath, splitext
from typing import Any
from urllib.parse import urlsplit

import nbformat
from hatchling.builders.wheel import WheelBuilder
from sphinx.application import Sphinx

# The publishing workflow pushes the notebooks to this branch. Colab opens them
# there, because only those copies know the address to install from.
BRANCH = "notebooks"
PLACEHOLDER = r"REPOSITORY = \"\""  # as it stands in a notebook's JSON
ANSWER = re.compile(r"\s*<details><summary>(Solution|Reveal).*?</details>", re.S)
GITHUB = re.compile(
    r"(?:(?:https|ssh)://)?(?:[^@/]+@)?github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?"
)
# Code and maths match first, and so pass through whatever they look like.
LINK = re.compile(
    r"""(?<!\\)(?P<fence>`+|\$\$?).+?(?P=fence)
      | \[(?P<words>(?:[^][]|\[[^][]*\])+)\]\((?P<target>[^\s)]+)\)
      | <a\ href="(?P<href>[^"]+)">(?P<inner>.*?)</a>""",
    re.S | re.X,
)


def find_repository(root: Path) -> str | None:
    """Return "owner/name" on GitHub, never with the credentials that a remote may hold."""
    if address := os.environ.get("CTRVIZ_REPOSITORY"):
        if not (match := GITHUB.fullmatch(address)):
            raise ValueError(
                "CTRVIZ_REPOSITORY must be like https://github.com/OWNER/NAME."
            )
        return match[1]
    if not (root / ".git").exists():
        return None
    command = ["git", "-C", root, "remote", "get-url", "origin"]
    remote = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return match[1] if (match := GITHUB.fullmatch(remote.strip())) else None


def with_address(notebook: str, repository: str | None) -> str:
    if repository is None:
        return notebook
    filled = rf"REPOSITORY = \"https://github.com/{repository}\""
    return notebook.replace(PLACEHOLDER, filled)


def site_of(repository: str) -> str:
    """Return the address at which GitHub Pages serves the repository."""
    owner, name = repository.split("/")
    host = f"{owner}.github.io".lower()
    return f"https://{host}" if name.lower() == host else f"https://{host}/{name}"


def published(target: str, page: str, site: str, metadata: dict[str, Any]) -> str:
    """Return the address on the site of what `page` links to."""
    path, _, slug = target.partition("#")
    linked = splitext(normpath(join(dirname(page), path)))[0] if path else page
    if not slug:
        return f"{site}/{linked}.html"
    # MyST links by one spelling of a heading, and the page's id is another.
    _, anchor, _ = metadata[linked].get("myst_slugs", {}).get(slug, (0, slug, ""))
    return f"{site}/{linked}.html#{anchor}"


def with_links(notebook: str, locate: Callable[[str], str] | None) -> str:
    """Point links within the book to where `locate` says, or else keep only their words.

    A notebook travels alone, and Jupyter and Colab each name its headings their own way.
    """

    def relink(link: re.Match[str]) -> str:
        target = link["target"] or link["href"]
        if not target or urlsplit(target).scheme:
            return link[0]
        if not locate:
            return link["words"] or link["inner"]
        if link["href"]:
            return f'<a href="{locate(target)}">{link["inner"]}</a>'
        return f"[{link['words']}]({locate(target)})"

    book = nbformat.reads(notebook, 4)
    for cell in book.cells:
        if cell.cell_type == "markdown":
            cell.source = LINK.sub(relink, cell.source)
    return nbformat.writes(book)


def without_solutions(notebook: str) -> str:
    book = nbformat.reads(notebook, 4)
    for cell in book.cells:
        cell.source = ANSWER.sub("", cell.source)
    return nbformat.writes(book)


def unsolved_name(name: str) -> str:
    """Its own folder keeps it off the branch, and its own name apart in a reader's."""
    return f"unsolved/{Path(name).stem}_unsolved.ipynb"


def links(name: str, wheel: str, repository: str | None) -> str:
    targets = {
        "Notebook": name,
        "Without solutions": unsolved_name(name),
        "Wheel": wheel,
    }
    anchors = [
        f'<a href="../downloads/{to}" download>↓ {label}</a>'
        for label, to in targets.items()
    ]
    if repository:
        colab = f"https://colab.research.google.com/github/{repository}/blob/{BRANCH}"
        anchors.insert(0, f'<a href="{colab}/{name}">Open in Colab</a>')
    return f'<nav class="lesson-links" aria-label="Run this lesson">{"".join(anchors)}</nav>'


@cache
def build_wheel(root: Path, downloads: Path) -> str:
    (wheel,) = WheelBuilder(str(root)).build(
        directory=str(downloads), versions=["standard"]
    )
    return Path(wheel).name


def write_notebook(file: Path, notebook: str) -> None:
    """Write the file, and the script by which _static/downloads.js saves it from disk."""
    file.parent.mkdir(exist_ok=True)
    file.write_text(notebook, "utf-8")
    script = f"saveNotebook({json.dumps(file.name)}, {json.dumps(notebook)});"
    Path(f"{file}.js").write_text(script, "utf-8")


def publish_lesson(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    if not page.startswith("lessons/"):
        return
    root, downloads = Path(app.srcdir), Path(app.outdir, "downloads")
    wheel, repository = build_wheel(root, downloads), find_repository(root)
    source = root / f"{page}.ipynb"
    notebook = with_address(source.read_text(encoding="utf-8"), repository)
    locate = None
    if repository:
        site = site_of(repository)
        locate = partial(published, page=page, site=site, metadata=app.env.metadata)
    notebook = with_links(notebook, locate)
    write_notebook(downloads / source.name, notebook)
    write_notebook(downloads / unsolved_name(source.name), without_solutions(notebook))
    app.add_js_file("downloads.js", loading_method="defer")
    bar = links(source.name, wheel, repository)
    context["body"] = context["body"].replace("</h1>", f"</h1>{bar}", 1)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("html-page-context", publish_lesson)
    return {"parallel_read_safe": True}
