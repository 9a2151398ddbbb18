"""DuckDB, and Parquet files read through it."""

import glob
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd


@contextmanager
def connect() -> Iterator[tuple[Any, Path]]:
    """Yield a database and a scratch folder."""
    import duckdb  # here, to keep `import ctrviz` quick

    with TemporaryDirectory() as folder:
        config: Any = {"autoinstall_known_extensions": False, "temp_directory": folder}
        with duckdb.connect(config=config) as database:
            database.execute("SET enable_progress_bar = false")
            try:
                yield database, Path(folder)
            except (duckdb.Error, RuntimeError) as error:
                if "interrupted" in str(error).lower():  # how DuckDB reports Ctrl-C
                    raise KeyboardInterrupt from None
                raise ValueError(str(error).splitlines()[0]) from None


def read_parquet(file: Path, rows: int | None) -> pd.DataFrame:
    """Times with a zone come back in the one that pandas noted, or else in UTC."""
    path = glob.escape(str(file.resolve()))
    with connect() as (database, _):
        table = database.read_parquet(path, hive_partitioning=False)
        # A float would round a long id.
        cells = [
            f"#{n}" + "::VARCHAR" * (kind.id == "decimal" and str(kind).endswith(",0)"))
            for n, kind in enumerate(table.types, 1)
        ]
        chosen = table.project(", ".join(cells))
        found = (chosen if rows is None else chosen.limit(rows)).df()
        found = found.set_axis(table.columns, axis=1)
        notes = "SELECT value FROM parquet_kv_metadata(?) WHERE key = 'pandas'"
        zones = {
            column["name"]: (column["metadata"] or {}).get("timezone")
            for (note,) in database.execute(notes, [path]).fetchall()
            for column in json.loads(note)["columns"]
        }
    for name in found.select_dtypes("datetimetz"):
        found[name] = found[name].dt.tz_convert(zones.get(name) or "UTC")
    return found
