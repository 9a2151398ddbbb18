"""Join script modules into one script, since a page on disk may not import any.

A module uses two forms only: `import { a, b } from "./file.js";` and `export` before a
`const` or a `function`. A style sheet of the same name comes with it.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent / "scripts"
IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";', re.M)
EXPORT = re.compile(r"^export ((?:const|function|async function) (\w+))", re.M)


def link(imports: Mapping[Path, str], code: str) -> str:
    """Return a script that runs `code`, given the names that it takes from each file."""
    files = _in_order(imports)

    def module(file: Path) -> str:
        return f"module{files.index(file.resolve())}"

    def define(file: Path) -> str:
        names = ", ".join(name for _, name in EXPORT.findall(read(file)))
        body = IMPORT.sub(
            lambda found: f"const {found[1]} = {module(file.parent / found[2])};",
            EXPORT.sub(r"\1", read(file)),
        )
        return f"const {module(file)} = (() => {{\n{body}return {{ {names} }};\n}})();"

    taken = [
        f"const {{ {names} }} = {module(file)};" for file, names in imports.items()
    ]
    return "\n".join(
        ['(() => {"use strict";', *map(define, files), *taken, code, "})();"]
    )


def styles(script: Path) -> str:
    """Return the style sheets of a script and of all that it imports."""
    sheets = (file.with_suffix(".css") for file in _in_order([script]))
    return "".join(read(sheet) for sheet in sheets if sheet.exists())


@cache
def read(file: Path) -> str:
    return file.read_text(encoding="utf-8")


def _in_order(files: Iterable[Path]) -> list[Path]:
    """List each file once, after those that it imports."""
    found = []
    for file in map(Path.resolve, files):
        found += _in_order(file.parent / name for _, name in IMPORT.findall(read(file)))
        found.append(file)
    return list(dict.fromkeys(found))
