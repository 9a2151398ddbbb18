"""`compare`, and the table and picture that it returns."""

import json
from collections.abc import Mapping, Sequence
from html import escape
from os import PathLike
from typing import TYPE_CHECKING, Any

import pandas as pd

from ctrviz.analysis.comparison import Results, run_comparison
from ctrviz.analysis.scoring import make_estimator
from ctrviz.analysis.tasks import ClickTask, RankingTask, Task
from ctrviz.estimators.recommender import Recommender
from ctrviz.io.writing import replacing
from ctrviz.models import RECOMMENDERS, find_builder
from ctrviz.training.ranking import CANDIDATES

if TYPE_CHECKING:
    from ctrviz.widgets import Picture


class Comparison(Results):
    """The result of `compare`. A notebook shows its table and its picture.

    Attributes:
        runs: The scores of every model with every seed.
        differences: For each ordered pair of models, the gap in AUC or `NDCG@10`, its 95%
            interval, and whether it is only noise.
        models: Each model as seed 0 fitted it.
        predictions: For the test rows, under X's index: each of those models' probability
            of the event and then the label, or its rank and then the user and item.
        task: The data and its split.
        baseline: The scores of a constant, or of a random order.
        learned: Whether any model is clearly ahead of that, and lower in log loss.
        leaks: The AUC of each column that all but decides the label alone.
    """

    @property
    def summary(self) -> list[str]:
        """Sentences on the split, the label, any leak, and the baseline."""
        name, columns = self.task.baseline_name, self.task.columns
        scores = " and ".join(f"{columns[n]} {s:.4f}" for n, s in self.baseline.items())
        leaks = [
            f"Column {column!r} alone all but decides the label (AUC {auc:.3f}). If it "
            "is known only after the event, drop it."
            for column, auc in self.leaks.items()
        ]
        lines = [*self.task.summary, *leaks, f"The baseline, {name}, has {scores}."]
        return lines + [f"Nothing was learned: no model clearly beats {name}."] * (
            not self.learned
        )

    @property
    def table(self) -> pd.DataFrame:
        """Each model's means over the seeds, best first, and its gap to the best."""
        names = self.task.columns
        table = self.runs.groupby("model")[[*names, "parameters", "seconds"]].mean()
        table = table.sort_values(self.task.metric, ascending=False).rename(
            columns=names
        )
        gaps = self.differences.xs(table.index[0], level="against")
        verdict = gaps["only noise"].map({True: "only noise", False: "real"})
        table = table.join(gaps[["gap", "low", "high"]]).assign(verdict=verdict)
        table = table.fillna({"gap": 0, "low": 0, "high": 0, "verdict": "best"})
        if not self.learned:
            table["verdict"] = "nothing learned"
        first = [names[self.task.metric], "verdict", "gap", "low", "high"]
        return table[[*first, *table.columns.drop(first)]]

    def plot(self) -> "Picture":
        """Draw each model's score over the seeds, and its gap to the best."""
        from ctrviz.widgets.comparison_picture import comparison_picture

        return comparison_picture(self.runs, self.task.metric, self.table)

    def save_json(self, path: str | PathLike[str]) -> None:
        """Write the table, the differences and the runs as records, and the summary."""
        parts = {
            "table": self.table.reset_index(),
            "differences": self.differences.reset_index(),
            "runs": self.runs,
        }
        records = {n: json.loads(p.to_json(orient="records")) for n, p in parts.items()}
        records |= {"summary": self.summary, "baseline": self.baseline}
        with replacing(path) as file:
            file.write(json.dumps(records, indent=1).encode())

    def save_html(self, path: str | PathLike[str], title: str = "Comparison") -> None:
        """Write one self-contained page, with curves and interaction maps."""
        from ctrviz.widgets.report_page import report_page

        page = report_page(title, self._repr_html_(), self)
        with replacing(path) as file:
            file.write(page.encode())

    def __repr__(self) -> str:
        return "\n".join([self._rounded().to_string(), *self.summary])

    def _repr_html_(self) -> str:
        table = self._rounded().to_html(
            classes="tex2jax_ignore mathjax_ignore", border=0
        )
        words = "<br>".join(map(escape, self.summary))
        return (
            f'<p class="tex2jax_ignore mathjax_ignore">{words}</p>'
            + table
            + self.plot()._repr_html_()
        )

    def _rounded(self) -> pd.DataFrame:
        table = self.table.round(4).round({"seconds": 1, "parameters": 0})
        return table.astype({"parameters": "Int64"}).rename_axis(None)


def compare(
    models: Sequence[Any] | Mapping[str, Any],
    X: Any,
    y: Any = None,
    *,
    seeds: int = 5,
    split: str = "auto",
    by: Any = None,
    test_fraction: float = 0.2,
    candidates: int | str = CANDIDATES,
    n_jobs: int = 1,
    random_state: int | None = 0,
    **settings: Any,
) -> Comparison:
    """Train every model with every seed on one split, and score them on the same rows.

    Without `y`, X holds user, item pairs and the models are recommenders. Each user's
    last pair is then the test. With `y`, a row that repeats another, id and all, is left
    out, since it could be both trained and tested on.

    A gap's 95% interval counts two kinds of chance: the seeds, and which rows (or whole
    groups) happened to be test rows. Each interval stands alone, so among many pairs
    about one in twenty equal ones will look different.

    Args:
        models: Names of click models, "boosting" for scikit-learn's gradient boosting,
            builders of your own, or estimators. Use a dict to give them labels.
        split: "random"; "time", which tests on the latest rows; or "group", which tests
            on groups that training never saw. "auto" is by time if a column has dates,
            and otherwise random. Early stopping follows the same split.
        by: The time or group of each row: a column's name, or the values. A column of
            X stays a field.
        candidates: For recommenders, as in `evaluate_ranking`.
        n_jobs: Fits to run at once, through joblib; -1 is one a core. Parallel fits
            slow each other, which shows in the seconds.
        random_state: Seeds the split.
        settings: Passed to each model that is given by name or builder. `positive`
            and `kinds` also describe the table to the comparison itself.
    """
    if not isinstance(models, Mapping):
        names = [getattr(m, "__name__", str(m)) for m in models]
        if isinstance(models, str) or len(set(names)) < len(names):
            raise ValueError(f"models must list each model once; got {models!r}.")
        models = dict(zip(names, models, strict=True))
    if len(models) < 2 or seeds < 2:
        raise ValueError("A comparison needs at least two models and two seeds.")
    make = _make_recommender if y is None else make_estimator
    estimators = {
        name: model
        if hasattr(model, "predict") or hasattr(model, "predict_proba")
        else make(model, settings)
        for name, model in models.items()
    }
    task: Task
    if y is None:
        if split not in ("auto", "time", "random"):
            raise ValueError("Pairs are split by their time, which `by` may name.")
        task = RankingTask.of(X, by, candidates, random_state)
    else:
        task = ClickTask.of(X, y, split, by, test_fraction, random_state, settings)
    return Comparison(**vars(run_comparison(estimators, task, seeds, n_jobs)))


def _make_recommender(model: Any, settings: Mapping[str, Any]) -> Recommender:
    find_builder(model, RECOMMENDERS)  # refuse a wrong name now
    return Recommender(model, **settings)
