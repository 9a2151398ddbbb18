"""Write the measured tables into the benchmarks page: `python -m benchmarks.report`."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks import published
from benchmarks.peers import PEERS
from ctrviz.analysis.noise import margin
from ctrviz.studies import rankings

PAGE = Path("book/reference/benchmarks.md")
NAMES = {
    "fm": "FM",
    "deepfm": "DeepFM",
    "dcn": "DCN",
    "xdeepfm": "xDeepFM",
} | rankings.NAMES
TARGETS = {
    "ctrviz": {"fm": 5, "deepfm": 4, "dcn": 4, "xdeepfm": 30},
    "ctrviz float32": {"fm": 4, "deepfm": 2, "dcn": 2, "xdeepfm": 12},
}


def markdown(rows: list[dict[str, object]]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def by_cell(
    runs: pd.DataFrame, row: Callable[[pd.DataFrame, str], dict[str, object]]
) -> str:
    """Make a table with one row for each data set and model."""
    cells = runs.groupby(["data", "model"], sort=False)
    return markdown(
        [{"Data": d, "Model": NAMES[m]} | row(own, m) for (d, m), own in cells]
    )


def best(runs: pd.DataFrame, column: str) -> pd.Series:
    """Each library's better round. In training speed, rounds differ only by noise."""
    by_library = runs.groupby("library")[column]
    return by_library.min() if column in ("latency", "memory") else by_library.max()


def multiple(value: float, target: float) -> str:
    return f"{value:.1f}×" + ("" if value >= target else f" (short of {target})")


def thousands(rows: float) -> str:
    return "–" if np.isnan(rows) else f"{rows / 1000:,.{1 if rows < 20_000 else 0}f}"


def multiples(runs: pd.DataFrame, model: str) -> dict[str, object]:
    speed = best(runs, "train")
    ratio = speed / speed[list(PEERS)].max()
    row: dict[str, object] = {}
    for library, precision in zip(TARGETS, ("bfloat16", "float32"), strict=True):
        limit = ratio[f"limit {precision}"]
        row["Default" if library == "ctrviz" else "float32"] = multiple(
            ratio[library], TARGETS[library][model]
        )
        row[f"Limit, {precision}"] = "–" if np.isnan(limit) else f"{limit:.0f}×"
    return row


def training(runs: pd.DataFrame, _: str) -> dict[str, object]:
    return best(runs, "train")[[*TARGETS, *PEERS]].map(thousands).to_dict()


def prediction(runs: pd.DataFrame, _: str) -> dict[str, object]:
    speed, latency, memory = (best(runs, c) for c in ("predict", "latency", "memory"))
    ours, peers = speed["ctrviz"], list(PEERS)
    return {
        "Thousand rows a second": f"{thousands(ours)} / {thousands(speed[peers].max())}",
        "Multiple": multiple(ours / speed[peers].max(), 2),
        "One row, ms": f"{latency['ctrviz']:.1f} / {latency[peers].min():.2f}",
        "Training memory, MB": f"{memory['ctrviz']:.0f} / {memory[peers].min():.0f}",
    }


def race(runs: pd.DataFrame, _: str) -> dict[str, object]:
    peer, ours = runs.iloc[0], runs.iloc[1]
    reached = "never" if np.isnan(ours["seconds"]) else f"{ours['seconds']:.1f}"
    return {
        "Fastest peer": peer["library"],
        "Test AUC": f"{ours['auc']:.3f} / {peer['auc']:.3f}",
        "Seconds to the peer's best": f"{reached} / {peer['seconds']:.1f}",
    }


def accuracy(runs: pd.DataFrame, _: str) -> dict[str, object]:
    repeats = runs.groupby(["library", "rate"], dropna=False)["auc"].transform("size")
    auc = (
        runs[repeats > 1].groupby("library")["auc"].apply(np.array)
    )  # ours, and the chosen peer
    (peer,) = auc.index.intersection(list(PEERS))
    test = stats.ttest_ind(auc["ctrviz"], auc[peer], equal_var=False)
    verdict = (
        "within noise"
        if test.pvalue > 0.05
        else "higher"
        if test.statistic > 0
        else "lower"
    )
    shown = {
        name: f"{scores.mean():.4f} ± {scores.std(ddof=1):.4f}"
        for name, scores in auc.items()
    }
    return {name: shown[name] for name in TARGETS} | {
        "Best peer": f"{shown[peer]} ({peer})",
        "ctrviz is": verdict,
    }


def recommender_speed(runs: pd.DataFrame) -> str:
    rows = []
    for model, own in runs.groupby("model", sort=False):
        speed = best(own, "train")
        ratios = {
            f"Multiple, {name}": multiple(speed[library] / speed["RecBole"], 2)
            for name, library in zip(("default", "float32"), TARGETS, strict=True)
        }
        rows.append(
            {"Model": NAMES[model]}
            | speed[[*TARGETS, "RecBole"]].map(thousands).to_dict()
            | ratios
        )
    return markdown(rows)


def ranking_scores() -> str:
    """Set each tuned model, and the default DDFL, beside the published scores."""
    rows = []
    for data in [*published.CATALOGUES, "movies"]:
        is_ours = data == "movies"
        study = rankings.RANKINGS if is_ours else published.PUBLISHED_SPLITS
        trials = {
            NAMES[m]: rankings.tuned_trials(data, m, study) for m in published.MODELS
        }
        if not is_ours:
            trials["DDFL, defaults"] = published.default_trials(data)
        for name, own in trials.items():
            runs, row = study.rows(own), {"Data": data, "Model": name}
            for metric in ("HR@10", "NDCG@10"):
                scores = runs[f"{metric}, {'100 random' if is_ours else 'given'}"]
                row[metric] = f"{scores.mean():.4f} ± {margin(scores):.4f}"
            theirs = published.PUBLISHED.get((data, own[0].model))
            row["Published"] = "{:.4f} / {:.4f}".format(*theirs) if theirs else "–"
            rows.append(row | {"Seconds": f"{runs['seconds'].mean():.0f}"})
    return markdown(rows)


def tables(results: pd.DataFrame) -> dict[str, str]:
    part = dict(list(results.groupby("part")))
    part["speed"] = part["speed"].sort_values("data", kind="stable")
    fits = part["fit"].groupby("model", sort=False)["seconds"].median()
    everyday = {f"Default {NAMES[m]} fit on all the movies": s for m, s in fits.items()}
    everyday["`import ctrviz`, after torch, pandas and scikit-learn"] = part["import"][
        "seconds"
    ].item()
    return {
        "machine": f"Measured on: {part['machine']['note'].item()}.",
        "multiples": by_cell(part["speed"], multiples),
        "training": by_cell(part["speed"], training),
        "prediction": by_cell(part["speed"], prediction),
        "recommenders": recommender_speed(part["recommenders"]),
        "rankings": ranking_scores(),
        "pairs": markdown(
            [
                {
                    "Model": NAMES[r.model],
                    "Seconds": f"{r.seconds:.0f}",
                    "MB": f"{r.memory:,.0f}",
                }
                for r in part["pairs"].itertuples()
            ]
        ),
        "race": by_cell(part["race"], race),
        "accuracy": by_cell(part["accuracy"], accuracy),
        "everyday": markdown(
            [{"What": k, "Seconds": f"{s:.2f}"} for k, s in everyday.items()]
        ),
        "scale": markdown(
            [
                {
                    "Rows": f"{r.rows:,.0f}",
                    "Seconds": f"{r.seconds:.1f}",
                    "MB beyond the frame": f"{r.memory:,.0f}",
                }
                for r in part["scale"].itertuples()
            ]
        ),
        "models": markdown(
            [
                {
                    "Model": f"`{r.model}`",
                    "Training": thousands(r.train),
                    "Prediction": thousands(r.predict),
                }
                for r in part["models"].itertuples()
            ]
        ),
    }


def main() -> None:
    page = PAGE.read_text(encoding="utf-8")
    for name, table in tables(pd.read_csv("benchmarks/results.csv")).items():
        page = re.sub(
            rf"(<!-- {name} -->\n).*?(<!-- end -->)",
            rf"\g<1>\n{table}\n\n\g<2>",
            page,
            flags=re.S,
        )
    PAGE.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
