"""Lesson 10: xDeepFM, on a triple that hides among useless fields."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ctrviz.course import lab
from ctrviz.course.figures.planted import learned_table, true_table
from ctrviz.data.planted import PLANTED_FIELDS, VALUES, PlantedClicks
from ctrviz.estimators.classifier import CTRClassifier
from ctrviz.plots import charts, palette
from ctrviz.plots.tensors import heatmap
from ctrviz.studies.contests import NAMES
from ctrviz.widgets import Explorer, Picture, Switch

COLOURS = {"deepfm": palette.PARTS["fm"], "xdeepfm": palette.PARTS["cin"]}
TRIPLE_LIMIT, FALSE_PAIR_LIMIT = 3.2, 0.2


def planted_triple(world: PlantedClicks) -> Picture:
    """Draw the true effect of age × genre, once for each gender."""
    halves = np.split(true_table(world, 3).to_numpy(), 2)
    return Picture(
        *(
            heatmap(
                pd.DataFrame(half, VALUES["age"], VALUES["genre"]),
                f"Added to the logit: {gender} visitors",
                limit=TRIPLE_LIMIT,
                digits=1,
            )
            for gender, half in zip(VALUES["gender"], halves, strict=True)
        )
    )


def contest(data: lab.Split, fits: Mapping[str, Sequence[CTRClassifier]]) -> Picture:
    """Draw each seed's test AUC, beside its validation loss as it trained."""
    runs = [(name, *run) for name in fits for run in enumerate(fits[name])]
    scores = charts.intervals(
        {f"{NAMES[name]}, seed {s}": (data.auc(m),) * 3 for name, s, m in runs},
        "Test AUC",
        f"The dashed line is the ceiling, {data.ceiling:.3f}.",
        reference=data.ceiling,
        colours=[COLOURS[name] for name, _, _ in runs],
    )
    history = pd.concat(model.history_ for _, _, model in runs).dropna()
    chart = charts.Chart(
        (1, history["epoch"].max()),
        charts.padded(history["validation"]),
        "epoch",
        "log loss on the validation rows",
    )
    for name, seed, model in runs:
        losses = model.history_.set_index("epoch")["validation"].dropna()
        key = "" if seed else NAMES[name]
        chart.line(losses.index, losses, COLOURS[name], key, stroke_width=1.5)
        chart.dots(losses.idxmin(), losses.min(), COLOURS[name], 7)
    note = "One line a seed. A dot marks the epoch whose weights were kept."
    return Picture(scores, chart.panel("How they trained", note))


def false_pairs(model: CTRClassifier, X: pd.DataFrame) -> pd.DataFrame:
    """Return the strength of each pair of fields, without those inside the triple."""
    strengths, triple = model.interactions(X[:500]), PLANTED_FIELDS[3]
    strengths.loc[triple, triple] = np.nan
    return strengths.mask(np.eye(len(strengths), dtype=bool))


def findings(models: Mapping[str, CTRClassifier], X: pd.DataFrame) -> Explorer:
    """Set what the models learned side by side: the true triple, or false pairs."""

    def panel(name: str, view: str) -> str:
        if view == "the triple":
            table, title = learned_table(models[name], X, 3), "gender × age × genre"
            return heatmap(table, f"{NAMES[name]}: {title}", limit=TRIPLE_LIMIT)
        pairs = false_pairs(models[name], X)
        return heatmap(
            pairs,
            f"{NAMES[name]}: pairs that are not there",
            f"Mean strength {np.nanmean(pairs):.2f}; the truth is 0. The triple's own "
            "pairs are left blank.",
            limit=FALSE_PAIR_LIMIT,
        )

    return Explorer(
        [Switch("view", "show", ["false pairs", "the triple"])],
        lambda view: [panel(name, view) for name in models],
    )
