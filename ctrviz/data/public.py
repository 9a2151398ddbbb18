"""The papers' public data sets, from a local copy or a checked download.

None of them ships, and each has its own terms.
"""

import hashlib
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, Literal
from zipfile import BadZipFile, ZipFile

import pandas as pd

from ctrviz.io.reading import read_table

Location = str | PathLike[str]
GROUPLENS = "https://files.grouplens.org/datasets"
RATINGS = ["user", "item", "rating", "time"]


@dataclass(frozen=True)
class Source:
    url: str
    checksum: str | None  # of the archive
    files: Mapping[str, str | None]  # those that we read, with any MD5 of their own


SOURCES = {
    "MovieLens 100k": Source(
        f"{GROUPLENS}/movielens/ml-100k.zip",
        "sha256:50d2a982c66986937beb9ffb3aa76efe955bf3d5c6b761f4e3a7cd717c6a3229",
        {"u.data": None},
    ),
    "MovieLens 1m": Source(
        f"{GROUPLENS}/movielens/ml-1m.zip",
        "sha256:a6898adb50b9ca05aa231689da44c217cb524e7ebd39d264c56e2832f2c54e20",
        {"ratings.dat": None},
    ),
    "Last.fm": Source(
        f"{GROUPLENS}/hetrec2011/hetrec2011-lastfm-2k.zip",
        "md5:296d61afe4e8632b173fc2dd3be20ce2",
        {"user_artists.dat": None},
    ),
    "Frappe": Source(
        "https://huggingface.co/datasets/reczoo/Frappe_x1/resolve/main/Frappe_x1.zip",
        None,
        {
            "train.csv": "ba7306e6c4fc19dd2cd84f2f0596d158",
            "valid.csv": "88d51bf2173505436d3a8f78f2a59da8",
            "test.csv": "3470f6d32713dc5f7715f198ca7c612a",
        },
    ),
}


def load_movielens(
    size: Literal["100k", "1m"] = "100k", path: Location | None = None
) -> pd.DataFrame:
    """Return user, item, rating and time.

    `path` is the zip, its unpacked folder or the ratings file. Without it, the zip is
    downloaded once.
    """
    if size not in ("100k", "1m"):
        raise ValueError(f"size must be '100k' or '1m', not {size!r}.")
    separator = "\t" if size == "100k" else "::"
    return _timed(_read(f"MovieLens {size}", path, names=RATINGS, separator=separator))


def load_lastfm(path: Location | None = None) -> pd.DataFrame:
    """Return user, item (an artist) and plays, from the HetRec 2011 set."""
    table = _require(
        _read("Last.fm", path), ["userID", "artistID", "weight"], "Last.fm"
    )
    return table.rename(
        columns={"userID": "user", "artistID": "item", "weight": "plays"}
    )


def load_amazon(path: Location) -> pd.DataFrame:
    """Return user, item, rating and time, from a local ratings-only file of 2014."""
    return _timed(read_table(path, names=RATINGS, separator=",", text=["user", "item"]))


def load_frappe(path: Location | None = None) -> tuple[pd.DataFrame, pd.Series]:
    """Return the ten fields and the label of Frappe_x1, with its three parts joined."""
    table = _require(_read("Frappe", path), ["label", "user", "item"], "Frappe")
    return table.drop(columns="label").astype("category"), table["label"]


def load_criteo(
    path: Location, rows: int | None = None
) -> tuple[pd.DataFrame, pd.Series]:
    """Return 13 counts, 26 categories and the click, from a local train.txt of 2014."""
    counts, codes = [f"I{n}" for n in range(1, 14)], [f"C{n}" for n in range(1, 27)]
    names = ["click", *counts, *codes]
    table = read_table(path, names=names, separator="\t", rows=rows, text=codes)
    return table.drop(columns="click"), table["click"]


def load_avazu(
    path: Location, rows: int | None = None
) -> tuple[pd.DataFrame, pd.Series]:
    """Return the fields and the click, from a local train.gz. `hour` becomes a date."""
    names = ["site_id", "site_domain", "site_category", "app_id", "app_domain"]
    names += ["app_category", "device_id", "device_ip", "device_model", "id", "hour"]
    table = _require(
        read_table(path, rows=rows, text=names), [*names, "click"], "Avazu"
    )
    X = table.drop(columns=["id", "click"]).astype("category")
    hours = pd.to_datetime(table["hour"].astype(str), format="%y%m%d%H")
    return X.assign(hour=hours), table["click"]


def _read(name: str, path: Location | None, **layout: Any) -> pd.DataFrame:
    source = SOURCES[name]
    place = _download(name, source) if path is None else Path(path).expanduser()
    with TemporaryDirectory() as folder:
        if place.suffix == ".zip":
            files = _unpack(place, source, Path(folder))
        else:
            files = (
                [place / file for file in source.files] if place.is_dir() else [place]
            )
        return pd.concat([read_table(f, **layout) for f in files], ignore_index=True)


def _download(name: str, source: Source) -> Path:
    import pooch  # here, to keep `import ctrviz` quick

    file = PurePosixPath(source.url).name
    cache = pooch.create(
        pooch.os_cache("ctrviz"),
        "",
        registry={file: source.checksum},
        urls={file: source.url},
        env="CTRVIZ_DATA",
    )
    try:
        archive = Path(cache.fetch(file, progressbar=True))
        if source.checksum is None:
            _check_files(archive, source)
    except (OSError, ValueError) as error:
        raise OSError(
            f"Could not get {name} from {source.url}: {error}\n"
            "Download it yourself, and pass its path."
        ) from None
    return archive


def _check_files(archive: Path, source: Source) -> None:
    """Check a download by the files inside it, and keep no bad one in the cache."""
    try:
        with TemporaryDirectory() as folder:
            for file in _unpack(archive, source, Path(folder)):
                if (
                    hashlib.md5(file.read_bytes()).hexdigest()
                    != source.files[file.name]
                ):
                    raise ValueError(f"{file.name} does not match its checksum.")
    except ValueError:
        archive.unlink()
        raise


def _unpack(archive: Path, source: Source, folder: Path) -> list[Path]:
    try:
        with ZipFile(archive) as zipped:
            members = {
                PurePosixPath(member).name: member for member in zipped.namelist()
            }
            for name in source.files:
                with (
                    zipped.open(members[name]) as packed,
                    (folder / name).open("wb") as out,
                ):
                    shutil.copyfileobj(packed, out)
    except (BadZipFile, KeyError):
        raise ValueError(
            f"{archive.name} is not a whole zip that holds {', '.join(source.files)}."
        ) from None
    return [folder / name for name in source.files]


def _require(table: pd.DataFrame, names: list[str], data: str) -> pd.DataFrame:
    if missing := [name for name in names if name not in table]:
        raise ValueError(
            f"This is not {data}'s format: it has no column {missing[0]!r}."
        )
    return table


def _timed(ratings: pd.DataFrame) -> pd.DataFrame:
    if ratings["time"].dtype.kind != "i":
        raise ValueError(
            f"The columns must be {', '.join(RATINGS)} (in seconds), with no header."
        )
    return ratings.assign(time=pd.to_datetime(ratings["time"], unit="s"))
