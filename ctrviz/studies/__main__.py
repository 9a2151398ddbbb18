"""Rerun the recorded studies: `python -m ctrviz.studies --help`."""

from argparse import ArgumentParser
from pathlib import Path

from ctrviz.studies.registry import STUDIES


def main() -> None:
    parser = ArgumentParser(description="Rerun the recorded studies.")
    parser.add_argument("--only", nargs="+", choices=STUDIES, default=STUDIES)
    parser.add_argument("--missing", action="store_true", help="keep the recorded rows")
    options = parser.parse_args()
    for name in options.only:
        study, plan = STUDIES[name]
        study.record(plan, Path("_build", study.file.name), keep=options.missing)


if __name__ == "__main__":
    main()
