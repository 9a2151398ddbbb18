"""Write files so that a failure loses nothing, and so that text stays text."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO
from uuid import uuid4

import pandas as pd

from ctrviz.io.numbers import is_number

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
PHONE_OR_DASH = re.compile(r"[+-][\d ()-]*")


def check_destination(path: str | PathLike[str]) -> Path:
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: its folder does not exist.")
    if target.exists() and not target.is_file():
        raise OSError(f"Cannot write {path}: it is a folder or a device, not a file.")
    draft = _draft_of(target)
    try:  # not with tempfile, which on Windows keeps trying a folder that refuses it
        draft.touch()
        draft.unlink()
    except OSError as error:
        raise OSError(f"Cannot write {path}: {error.strerror}.") from None
    return target


@contextmanager
def replacing(path: str | PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a new file, which takes the path's place only once it is whole."""
    target = check_destination(path)
    draft = _draft_of(target)
    try:
        with draft.open("xb") as file:
            if target.exists():  # a private file stays private
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _draft_of(target: Path) -> Path:
    return target.with_name(f".ctrviz-{uuid4().hex}")


def defused(table: pd.DataFrame) -> pd.DataFrame:
    """Put ' before any text that a spreadsheet would run as a formula, but no number."""

    def defuse(cell: Any) -> Any:
        if not isinstance(cell, str) or not cell.startswith(FORMULA_STARTS):
            return cell
        return cell if is_number(cell) or PHONE_OR_DASH.fullmatch(cell) else f"'{cell}"

    columns = [c.map(defuse) if c.dtype.kind == "O" else c for _, c in table.items()]
    return pd.concat(columns, axis=1).set_axis(table.columns.map(defuse), axis=1)
