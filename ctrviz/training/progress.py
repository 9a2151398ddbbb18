"""The one progress bar."""

import os
import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress_bar(
    steps: Iterable[Any], label: str, unit: str, total: int | None = None
) -> "tqdm[Any]":
    """Show a bar after a second, in a terminal or a notebook, unless TQDM_DISABLE."""
    ipython = sys.modules.get("IPython")
    is_notebook = ipython is not None and hasattr(ipython.get_ipython(), "kernel")
    is_watched = is_notebook or (sys.stderr is not None and sys.stderr.isatty())
    disable = bool(os.environ.get("TQDM_DISABLE")) or not is_watched
    bar = _NotebookBar if is_notebook else tqdm
    return bar(steps, label, total, leave=False, unit=unit, delay=1, disable=disable)


class _NotebookBar(tqdm):
    """A line of text that is rewritten in place, and emptied when the bar closes.

    tqdm's own is a widget, which stays red after an early stop, and is an error in a
    reopened notebook.
    """

    line: Any = None

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        from IPython.display import display  # slow to import outside a notebook

        text = str(self) if msg is None else msg
        output = {"text/plain": text} if text else {"text/html": ""}
        if self.line:
            self.line.update(output, raw=True)
        else:
            self.line = display(output, raw=True, display_id=True)
