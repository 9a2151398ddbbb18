"""Lesson 12's comparison on a paper's data: `python -m ctrviz.course.rerun --help`."""

from argparse import ArgumentParser
from collections.abc import Sequence
from typing import Any

from ctrviz.analysis.scoring import make_estimator
from ctrviz.analysis.tasks import ClickTask
from ctrviz.data import datasets
from ctrviz.report import Comparison, compare
from ctrviz.studies.contests import CONTESTANTS, candidates
from ctrviz.training.progress import progress_bar


def rerun(X: Any, y: Any, names: Sequence[str], seeds: int) -> Comparison:
    """Give each contestant its three tries on validation rows, then compare the best."""
    task = ClickTask.of(X, y)  # as in `compare`

    def validation_loss(estimator: Any) -> float:
        return task.fit(estimator).validation_loss_

    tuned = {}
    for name in progress_bar(names, "tuning", "model"):
        tries = (
            make_estimator(CONTESTANTS[name][0], c | {"random_state": 0})
            for c in candidates(name)
        )
        tuned[name] = min(tries, key=validation_loss)
    return compare(tuned, X, y, seeds=seeds)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = ArgumentParser(description="Rerun lesson 12's comparison.")
    parser.add_argument("data", choices=["frappe", "criteo"])
    parser.add_argument(
        "path", nargs="?", help="a local copy; Frappe can be downloaded"
    )
    parser.add_argument("--rows", type=int, default=1_000_000, help="of Criteo")
    parser.add_argument(
        "--models", nargs="+", choices=CONTESTANTS, default=[*CONTESTANTS]
    )
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--html", help="write a report here")
    options = parser.parse_args(arguments)
    if options.data == "criteo" and not options.path:
        parser.error("Criteo needs the path of its train.txt")
    try:
        X, y = (
            datasets.load_frappe(options.path)
            if options.data == "frappe"
            else datasets.load_criteo(options.path, options.rows)
        )
    except (OSError, ValueError) as error:
        parser.exit(1, f"{error}\n")
    print(result := rerun(X, y, options.models, options.seeds))
    if options.html:
        result.save_html(options.html, options.data.title())


if __name__ == "__main__":
    main()
