"""Lesson 16: a file to start from, and a button for the reader's own."""

from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import ipywidgets

from ctrviz.data import datasets
from ctrviz.io.reading import read_table
from ctrviz.plots.svg import banner
from ctrviz.widgets import Picture
from ctrviz.widgets.live import both_forms


class Upload:
    """`path` is the last file that was uploaded, or until then an example."""

    def __init__(self) -> None:
        self.folder = Path(mkdtemp(prefix="ctrviz-"))
        self.path = self.example = self.folder / "example flights.csv"
        X, y = datasets.load_flights()
        rows = X.assign(late=y.map({0: "no", 1: "yes"}))[::3]
        text = rows.to_csv(sep=";", index_label="id", lineterminator="\n")
        self.example.write_text(
            f"Flights from New York\n\n{text}", encoding="utf-8-sig"
        )
        self.button, self.status = ipywidgets.FileUpload(), ipywidgets.HTML()
        self.button.observe(self._received, "value")
        self._box = ipywidgets.VBox([self.button, self.status])

    def _received(self, _: Any) -> None:
        if not (files := self.button.value):
            return
        if isinstance(files, dict):  # ipywidgets 7, as on Colab
            files = [file | {"name": name} for name, file in files.items()]
        self.path = self.folder / Path(files[0]["name"]).name
        self.path.write_bytes(files[0]["content"])
        try:
            table = read_table(self.path)
            words = (
                f"{self.path.name} has {len(table):,} rows, and the columns {[*table]}."
            )
        except ValueError as error:
            words = str(error)
        self.status.value = banner(words, "cv-note")

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        still = Picture(banner("In a running notebook, an upload button appears here."))
        return both_forms(self._box, still._repr_html_())
