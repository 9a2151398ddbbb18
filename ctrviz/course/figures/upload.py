"""Lesson 16: a folder beside the notebook, a file to start from, and ways in and out."""

from base64 import b64encode
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets
from IPython.display import HTML

from ctrviz.data import datasets
from ctrviz.io.reading import read_table
from ctrviz.io.writing import replacing
from ctrviz.plots.svg import banner, tag
from ctrviz.widgets import Picture
from ctrviz.widgets.live import display_live

FOLDER = Path("ctrviz-files")


def make_folder() -> Path:
    """Return the lesson's folder. Git ignores it, since it may hold private rows."""
    if not FOLDER.is_dir():
        FOLDER.mkdir()
        (FOLDER / ".gitignore").write_text("*\n", encoding="utf-8")
    return FOLDER


def write_example() -> Path:
    """Save some flights as a spreadsheet might, unless that file is already there."""
    path = make_folder() / "example-flights.csv"
    if not path.exists():
        X, y = datasets.load_flights()
        rows = X.assign(late=y.map({0: "no", 1: "yes"}))[::3]
        text = rows.to_csv(sep=";", index_label="id", lineterminator="\n")
        with replacing(path) as file:
            file.write(f"Flights from New York\n\n{text}".encode("utf-8-sig"))
    return path


class Upload:
    """A button that copies a file into the folder. The reader then names it as FILE."""

    def __init__(self) -> None:
        self.button = ipywidgets.FileUpload()
        self.button.observe(self._received, "value")
        self.status = ipywidgets.HTML()
        hint = (  # Jupyter drops a large message, and tells neither side
            "If no line here names your file after an upload, it is too large for the "
            f"button: drag it into the file browser instead. Uploads stay in {FOLDER}."
        )
        self._box = ipywidgets.VBox(
            [self.button, self.status, ipywidgets.HTML(banner(hint, "cv-note"))]
        )

    def _received(self, _: Any) -> None:
        if not (files := self.button.value):
            return
        if isinstance(files, dict):  # ipywidgets 7, as on Colab
            files = [file | {"name": name} for name, file in files.items()]
        try:
            path = make_folder() / Path(files[0]["name"]).name
            with replacing(path) as file:
                file.write(files[0]["content"])
        except OSError as error:
            words = f"The file was not saved. {error}"
        else:
            words = (
                f"{_describe(path)} To use it, set FILE = {path.as_posix()!r} below."
            )
        self.status.value = banner(words, "cv-note")

    def _ipython_display_(self) -> None:
        still = Picture(banner("Run this cell in a notebook to get an upload button."))
        display_live(self._box, still._repr_html_())


def download_link(page: Path) -> HTML:
    """Return a link that carries a saved page, since no path works in every front end."""
    address = f"data:text/html;base64,{b64encode(page.read_bytes()).decode()}"
    words = f"Download {escape(page.name)}"
    return HTML(tag("a", words, href=address, download=page.name))


def _describe(path: Path) -> str:
    try:
        table = read_table(path)
    except ValueError as error:
        return str(error)
    return f"{path.name} has {len(table):,} rows, and the columns {[*table]}."
