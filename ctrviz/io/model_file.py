"""The model file: NumPy's .npz, with one member of JSON and no pickles."""

import json
import os
import zlib
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from ctrviz.io.conventions import Readings
from ctrviz.io.writing import replacing

FORMAT = 2
DAMAGE = (
    BadZipFile,
    EOFError,
    LookupError,
    OSError,
    MemoryError,
    RuntimeError,
    TypeError,
    ValueError,
    zlib.error,
)


def write(
    path: str | PathLike[str], header: dict[str, Any], arrays: dict[str, Any]
) -> None:
    text = json.dumps({"format": FORMAT} | header, default=_plain).encode()
    with replacing(path) as file:
        np.savez(file, header=np.frombuffer(text, dtype=np.uint8), **arrays)


def read(path: str | PathLike[str]) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Return the header, in today's format, and the arrays. Checksums reveal damage."""
    with Path(path).expanduser().open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                members: Any = archive.zip
                # `write` compresses nothing, so no member is larger than the file.
                size = sum(member.file_size for member in members.infolist())
                if size > os.fstat(file.fileno()).st_size or members.testzip():
                    raise BadZipFile
                arrays = dict(archive)
            header = json.loads(arrays.pop("header").tobytes())
            is_newer = header["format"] > FORMAT
            if header["format"] == 1:
                header["about"] = _from_format_1(header["about"])
        except DAMAGE:
            raise ValueError(f"{path} is damaged, or is not a ctrviz model.") from None
    if is_newer:
        raise ValueError(
            f"{path} has format {header['format']}, from a newer ctrviz. This one reads "
            f"up to format {FORMAT}, so upgrade it."
        )
    return header, arrays


def _from_format_1(about: dict[str, Any]) -> dict[str, Any]:
    """Format 1 knew only if a column was text. Its hours were UTC's."""

    def kind_of(values: list[Any]) -> str:
        found = Readings.find(np.array([*map(str, values[:1000])], dtype=object))
        return found.kind if found else "text"

    if "users" in about:
        is_text = {
            name: isinstance(about[f"{name}s"][0], str) for name in ("user", "item")
        }
        kinds = {name: ["text" if own else "number"] for name, own in is_text.items()}
        return about | {"conventions": kinds}
    kinds, fields = {name: ["text"] for name in about["columns"]}, []
    for old in about["fields"]:
        new = {part: old[part] for part in ("kind", "name", "values", "edges")}
        kind = "text" if old["is_text"] else "number"
        if old["kind"] == "categorical" and not old["is_text"]:
            kind = kind_of(old["values"])
        elif old["kind"] == "numeric":
            new["values"] = [*map(int, old["values"])]
        elif old["kind"] == "scaled":
            new["mean"], new["deviation"] = old["scale"]
        elif old["kind"] == "date":
            new["utc"], kind = True, "date"
        kinds[old["name"]] = [kind]
        fields.append(new)
    classes = about["classes"]
    return {"classes": classes, "event": 1, "conventions": kinds, "fields": fields}


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)
