"""A comparison as one page that needs no other file."""

from html import escape

import numpy as np
import pandas as pd
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_curve

from ctrviz.analysis.comparison import Results
from ctrviz.analysis.pair_maps import pair_map, pair_strengths
from ctrviz.analysis.tasks import ClickTask, RankingTask
from ctrviz.estimators.classifier import CTRClassifier
from ctrviz.plots import charts, palette, tensors
from ctrviz.plots.svg import tag
from ctrviz.widgets.controls import Menu
from ctrviz.widgets.explorer import Explorer
from ctrviz.widgets.markup import Picture

MAPPED_FIELDS, LISTED_PAIRS, MAX_PROBED_FIELDS = 12, 8, 100
STYLE = """
:root { color-scheme: light dark; --pst-color-background: Canvas; }
body { font: 15px/1.5 system-ui, sans-serif; }
main { max-width: 860px; margin: 2rem auto; padding: 0 0.5rem; }
section { overflow-x: auto; }
table { border-collapse: collapse; margin: 1rem auto; font-size: 13px; }
th, td { padding: 3px 9px; text-align: right; white-space: nowrap; }
tbody th { text-align: left; }
tbody tr:nth-child(odd) { background: #8882; }
"""
NOISE = (
    "Scores are means over the seeds. A gap is the distance to the best model, and low "
    "and high bound its 95% interval, over seeds and test rows. Where that includes zero, "
    "the gap is only noise. The comparison tunes no model."
)


def report_page(title: str, summary: str, results: Results) -> str:
    task, predictions = results.task, results.predictions[list(results.models)]
    sections = {"Scores": summary + _words(NOISE)}
    if isinstance(task, RankingTask):
        sections["Curves"] = _hit_curves(predictions)
    else:
        sections["Curves"] = _click_curves(task.clicks[task.is_test], predictions)
        if results.leader:
            name, seeds = results.leader
            sections["Interactions"] = (
                _interactions(name, seeds, task)
                if results.learned
                else _words(
                    "Nothing was learned, so there are no interactions to show."
                )
            )
            sections["Columns"] = seeds[0].columns_.to_html(border=0)
    head = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        + tag("title", escape(title))
        + tag("style", STYLE)
    )
    body = tag("h1", escape(title)) + "".join(
        tag("section", tag("h2", heading) + content)
        for heading, content in sections.items()
    )
    return "<!doctype html>" + tag(
        "html", tag("head", head) + tag("body", tag("main", body)), lang="en"
    )


def _words(text: str) -> str:
    return tag("p", escape(text))


def _click_curves(clicks: np.ndarray, predictions: pd.DataFrame) -> str:
    grid = np.linspace(0, 1, 61) ** 2
    bins = {
        name: calibration_curve(clicks, scores, n_bins=10, strategy="quantile")
        for name, scores in predictions.items()
    }
    reach = 0, 1.05 * max(np.max(both) for both in bins.values())
    roc = charts.Chart((0, 1), (0, 1), "false positive rate", "true positive rate")
    calibration = charts.Chart(reach, reach, "predicted probability", "observed rate")
    for chart, ends in ((roc, (0, 1)), (calibration, reach)):
        chart.line(ends, ends, stroke_dasharray="4 3", opacity=0.4, stroke_width=1)
    for (name, scores), style in zip(
        predictions.items(), palette.line_styles(), strict=False
    ):
        roc.line(
            grid, np.interp(grid, *roc_curve(clicks, scores)[:2]), key=name, **style
        )
        observed, predicted = bins[name]
        calibration.line(predicted, observed, key=name, **style)
    return Picture(
        roc.panel("ROC", "Seed 0. Nearer the top left is better."),
        calibration.panel(
            "Calibration", "Ten equally filled bins. The diagonal is right."
        ),
    )._repr_html_()


def _hit_curves(ranks: pd.DataFrame) -> str:
    cuts = np.arange(1, 21)
    chart = charts.Chart((1, 20), (0, 1), "K", "HR@K")
    for (name, own), style in zip(ranks.items(), palette.line_styles(), strict=False):
        chart.line(cuts, [(own <= k).mean() for k in cuts], key=name, **style)
    return Picture(chart.panel("Held-out items in the top K", "Seed 0."))._repr_html_()


def _interactions(name: str, seeds: list[CTRClassifier], task: ClickTask) -> str:
    fields = seeds[0].encoder_.names
    if not 2 <= len(fields) <= MAX_PROBED_FIELDS:
        return _words(
            f"A map needs 2 to {MAX_PROBED_FIELDS} fields; there are {len(fields)}."
        )
    strengths = pair_strengths(seeds, task.X[task.is_test])
    if strengths.empty:
        return _words(f"In {name}, no fields interact.")
    matrix = strengths["mean"].unstack().reindex(index=fields, columns=fields).fillna(0)
    leading = (matrix := matrix + matrix.T).max().nlargest(MAPPED_FIELDS).index
    pairs = strengths[:LISTED_PAIRS]
    overview = Picture(
        tensors.heatmap(matrix.loc[leading, leading], "The fields that interact most"),
        charts.intervals(
            {" × ".join(pair): list(spread) for pair, spread in pairs.iterrows()},
            "The strongest pairs",
            f"In units of the logit. Dots are means, and lines span {len(seeds)} seeds.",
            reference=0,
            digits=2,
        ),
    )
    kinds = seeds[0].columns_["kind"]
    drawn = set(kinds.index[~kinds.isin(["scaled", "ignored"])])
    listed = [pair for pair in pairs.index if set(pair) <= drawn]

    def draw(pair: tuple[str, str]) -> list[str]:
        effects = pair_map(seeds[0], task.X, pair, MAPPED_FIELDS)
        effects = effects.T if effects.shape[1] > effects.shape[0] + 2 else effects
        note = (
            f"Seed 0. Orange makes {task.event} likelier and blue less likely, by at most "
            f"{np.nanmax(effects.abs()):.2f} in the logit, beyond what either value does "
            "alone. A dot marks a combination that no row has."
        )
        unseen = effects.isna().to_numpy()
        return [tensors.heatmap(effects, " × ".join(pair), note, crossed=unseen)]

    menu = (
        Explorer([Menu("pair", "pair", listed, show=" × ".join)], draw)
        if listed
        else None
    )
    return (
        _words(
            f"What {name} learned, measured on the test rows. Of the networks here that "
            "can see pairs, it has the lowest validation loss. If it is not clearly ahead "
            "of lr, these patterns may be noise. They are not causes."
        )
        + overview._repr_html_()
        + (menu.to_html() if menu else "")
    )
