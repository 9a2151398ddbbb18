"""Tests of claims that need training: some read recorded runs, and some train now."""

from collections.abc import Callable
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.metrics import roc_auc_score
from torch import Tensor, nn

from ctrviz.analysis.evaluation import evaluate_ranking
from ctrviz.analysis.noise import margin
from ctrviz.course import lab
from ctrviz.course.claims.verdicts import FAILS, HOLDS, NOISE, Verdict, beats, gains
from ctrviz.course.figures import history
from ctrviz.data import datasets
from ctrviz.encoding.layout import Sizes
from ctrviz.estimators.classifier import CTRClassifier
from ctrviz.estimators.recommender import Recommender
from ctrviz.layers import FieldTable
from ctrviz.models import Builder
from ctrviz.studies import contests, timings
from ctrviz.studies.clicks import CLICKS

REAL, SEEDS = ("movies", "flights"), range(3)
HYBRIDS = ["LR & DNN", "DeepFM", "DCN", "xDeepFM"]
Test = Callable[[], Verdict]


def contest(winners: list[str], losers: list[str]) -> Test:
    return lambda: beats({d: contests.contest_auc(d) for d in REAL}, winners, losers)


def factor(name: str, *winners: str) -> Test:
    losers = [level for level in contests.FACTORS[name][1] if level not in winners]
    return lambda: beats({name: contests.factor_auc(name)}, list(winners), losers)


def slower(slow: list[str], fast: list[str]) -> Test:
    return lambda: beats({"ms a step": timings.milliseconds()}, slow, fast, digits=1)


def hidden_pairs(*cases: tuple[str, str, str]) -> Test:
    """Each case is the pairs to score, a winner and a loser."""

    def test() -> Verdict:
        auc = _hidden_pairs_auc()
        return gains(
            {f"{part}: {a} − {b}": auc[part, a] - auc[part, b] for part, a, b in cases}
        )

    return test


@cache
def _hidden_pairs_auc() -> pd.DataFrame:
    world = datasets.PlantedClicks(withhold=0.3, noise_fields=0)
    X, y = world.sample(24_000)
    tests = {"seen": world.sample(7000), "unseen": world.sample(3000, withheld=True)}
    tables, labels = zip(*tests.values(), strict=True)
    tests["all"] = pd.concat(tables), pd.concat(labels)
    models = {
        "Poly2": "poly2",
        "FM": "fm",
        "wide": "lr",
        "deep": "dnn",
        "both": "wide_deep",
        "LR": "lr",
    }
    scores: dict[tuple[str, str], list[float]] = {}
    for name, model in models.items():
        crosses = [("app", "hour")] * (name != "LR")
        for seed in SEEDS:
            fit = CTRClassifier(model, crosses=crosses, random_state=seed).fit(X, y)
            for part, (rows, clicks) in tests.items():
                scores.setdefault((part, name), []).append(
                    roc_auc_score(clicks, fit.decision_function(rows))
                )
    return pd.DataFrame(scores)


def _shortfall(
    name: str, order: int, percent: int = 100, noise_fields: int = 0
) -> pd.Series:
    runs = CLICKS.rows(contests.order_trials(name, order, percent, noise_fields))
    return runs["ceiling"] - runs["auc"]


def useless_pairs_hurt() -> Verdict:
    return gains(
        {
            "extra shortfall with five noise fields": _shortfall("FM", 2, 30, 5)
            - _shortfall("FM", 2, 30, 0)
        }
    )


def cin_fits_high_orders() -> Verdict:
    return gains(
        {
            f"order {k}, beyond halfway from FM to the ceiling": _shortfall("FM", k) / 2
            - _shortfall("CIN", k)
            for k in (3, 4)
        }
    )


def content_copes_but_narrows() -> Verdict:
    films, train, _ = history.films_and_history()
    is_new = train["item"].isin(films.sample(frac=0.1, random_state=0).index)
    wanted, hits, variety = train[is_new].drop_duplicates("user"), {}, {}
    rivals = history.rivals()[wanted["user"]]
    for name in ("item_knn", "content"):
        model = Recommender(name).fit(train[~is_new], items=films)
        hits[name] = evaluate_ranking(model, wanted, candidates=rivals)["HR@10"]
        tops = [
            films["genres"][model.recommend(user)["item"]]
            for user in model.users_[:100]
        ]
        variety[name] = np.array(
            [top.str.split("|").explode().nunique() for top in tops]
        )
    return gains(
        {
            "HR@10 on new films, content − item_knn": hits["content"]
            - hits["item_knn"],
            "genres offered, item_knn − content": variety["item_knn"]
            - variety["content"],
        },
        digits=2,
    )


class NeighbourCNN(nn.Module):
    """A real convolution along the fields, two at a time, under a linear head."""

    def __init__(self, sizes: Sizes, embedding_dim: int) -> None:
        super().__init__()
        self.table = FieldTable(sizes, embedding_dim)
        self.filters = nn.Conv1d(embedding_dim, 32, kernel_size=2)
        self.head = nn.Linear(32 * (sizes.n_fields - 1), 1)

    def forward(self, codes: Tensor) -> Tensor:
        embeddings, linear = self.table(codes)  # (B, m, D)
        return linear + self.head(self.filters(embeddings.mT).relu().flatten(1))[:, 0]


def auc_by_field_order(model: str | Builder, seed: int = 0) -> dict[str, float]:
    """Score a model on the planted pair, with its two fields together and then apart."""
    X, y = datasets.make_clicks(15_000)
    orders = {"side by side": X, "far apart": X[[*X.columns[1:], "app"]]}
    splits = {name: lab.split_table(table, y) for name, table in orders.items()}
    return {name: s.auc(s.fit(model, seed, epochs=12)) for name, s in splits.items()}


def cnn_favours_neighbours() -> Verdict:
    auc = pd.DataFrame(auc_by_field_order(NeighbourCNN, seed) for seed in SEEDS)
    return beats({"AUC": auc}, ["side by side"], ["far apart"])


def depth_lowers_training_loss() -> Verdict:
    X, y = (part[:30_000] for part in datasets.load_movies())

    def loss(depth: int, seed: int) -> float:
        model = CTRClassifier(
            "cin", cin_maps=(16,) * depth, epochs=4, random_state=seed
        )
        return model.fit(X, y).history_["loss"].iloc[-1]

    return gains(
        {"training loss, depth 3 − depth 4": [loss(3, s) - loss(4, s) for s in SEEDS]}
    )


def pretraining_costs_time() -> Verdict:
    on, off = (
        CLICKS.rows(contests.factor_trials("FNN pre-training", x))
        for x in ("on", "off")
    )
    return gains({"seconds, with − without": on["seconds"] - off["seconds"]}, digits=1)


def opnn_is_unstable() -> Verdict:
    """Compare the variance over seeds, pooled over the data sets, by an F-test."""
    variance = pd.DataFrame(contests.contest_auc(data).var() for data in REAL).mean()
    ratio, freedom = variance["OPNN"] / variance["IPNN"], 4 * len(REAL)
    bound = stats.f.ppf(0.975, freedom, freedom)
    verdict = HOLDS if ratio > bound else FAILS if ratio < 1 / bound else NOISE
    return Verdict(verdict, f"its variance over seeds is {ratio:.1f} times IPNN's")


def seed_noise() -> float:
    """Return the typical 95% margin of a gap between two hybrids, with five seeds."""
    tables = [contests.contest_auc(data) for data in REAL]
    return float(
        np.median(
            [margin(t[a] - t[b]) for t in tables for a, b in combinations(HYBRIDS, 2)]
        )
    )


def a_thousandth_shows() -> Verdict:
    noise = seed_noise()
    return Verdict(
        HOLDS if noise < 0.001 else FAILS,
        f"five seeds leave a gap uncertain by ± {noise:.4f}",
    )
