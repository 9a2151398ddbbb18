"""Tests of claims about recommenders."""

import pandas as pd
import torch

from ctrviz.course.claims.experiments import Test
from ctrviz.course.claims.verdicts import Verdict, beats, exact, gains
from ctrviz.studies import rankings


def dot_products_break_the_triangle() -> Verdict:
    user, first, second = torch.tensor([[1.0, 1], [1, 0], [0, 1]])
    direct, detour = 1 - first @ second, 2 - user @ first - user @ second
    evidence = (
        f"with 1 − p·q as the distance, a side of {direct:g} has a detour of {detour:g}"
    )
    return exact(bool(direct > detour), evidence)


def ddfl_beats(*losers: str) -> Test:
    protocols = "100 random", "all films"
    return lambda: beats(
        {p: rankings.contest(f"NDCG@10, {p}") for p in protocols}, ["DDFL"], [*losers]
    )


def factor(name: str, winner: str) -> Test:
    losers = [level for level in rankings.FACTORS[name] if level != winner]
    return lambda: beats({name: rankings.factor_ndcg(name)}, [winner], losers)


def dot_products_overfit_more() -> Verdict:
    lost = pd.DataFrame(
        {
            m: rankings.RANKINGS.rows(rankings.overfitting_trials(m))["decline"]
            for m in ("mf", "cml")
        }
    )
    return gains({"lost after the best epoch, MF − CML": lost["mf"] - lost["cml"]})
