"""The picture of a comparison."""

import pandas as pd

from ctrviz.plots import charts, palette
from ctrviz.widgets.markup import Picture


def comparison_picture(runs: pd.DataFrame, metric: str, table: pd.DataFrame) -> Picture:
    spread = runs.groupby("model")[metric].agg(["min", "mean", "max"]).loc[table.index]
    gaps = table[["low", "gap", "high"]].clip(-1, 1)
    colours = [
        palette.NEGATIVE if v == "real" else palette.NEUTRAL for v in table["verdict"]
    ]
    return Picture(
        charts.intervals(
            spread.T.to_dict("list"),
            f"Test {table.columns[0]}",
            "Lines span the seeds.",
        ),
        charts.intervals(
            gaps.T.to_dict("list"),
            f"Gap to {table.index[0]}",
            "Lines are 95% intervals. A grey gap could be only noise.",
            reference=0,
            colours=colours,
        ),
    )
