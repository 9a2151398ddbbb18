import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from ctrviz import CTRClassifier, compare, datasets
from ctrviz.analysis.noise import auc_influence, row_margin
from ctrviz.training.splits import hold_out


@pytest.fixture(scope="module")
def result():
    same = CTRClassifier("fm", embedding_dim=15)
    models = {"lr": "lr", "fm": "fm", "<b>same": same, "boosting": "boosting"}
    return compare(models, *datasets.make_clicks(12_000), seeds=3)


def test_real_gaps_and_noise_are_told_apart(result):
    verdicts = result.differences["only noise"]
    assert not verdicts["fm", "lr"]
    assert not verdicts["boosting", "lr"]
    assert verdicts["fm", "<b>same"]
    assert result.table.index[-1] == "lr"
    assert result.table["verdict"].iloc[[0, -1]].tolist() == ["best", "real"]
    assert result.table.drop(columns="verdict").notna().all(axis=None)
    assert result.runs.groupby("model")["auc"].nunique().eq(3).all()


def test_it_prints_and_draws_with_names_as_text(result):
    assert "calibration error" in repr(result)
    assert "<svg" in result._repr_html_()
    assert "<b>same" not in result._repr_html_()


def test_the_margin_over_rows_matches_repeated_sampling():
    rng, gaps, margins = np.random.default_rng(0), [], []
    for _ in range(300):
        clicks = rng.random(600) < 0.3
        first = (clicks + rng.normal(size=600)).round(1)
        second = first + rng.normal(0, 0.7, 600)
        gaps.append(roc_auc_score(clicks, first) - roc_auc_score(clicks, second))
        margins.append(
            row_margin(auc_influence(clicks, first) - auc_influence(clicks, second))
        )
    assert np.mean(margins) == pytest.approx(1.96 * np.std(gaps), rel=0.12)


def test_copies_within_a_group_add_no_certainty():
    rng = np.random.default_rng(0)
    clicks, scores, groups = rng.random(300) < 0.5, rng.random(300), np.arange(300)
    copied = auc_influence(clicks.repeat(9), scores.repeat(9))
    assert row_margin(copied, groups.repeat(9)) == pytest.approx(
        row_margin(auc_influence(clicks, scores))
    )


def test_no_time_or_group_is_on_both_sides():
    rng = np.random.default_rng(0)
    clicks, keys = rng.random(1000) < 0.3, pd.Series(rng.integers(40, size=1000))
    dates = (pd.Timestamp("2020-01-01") + pd.to_timedelta(keys, "D")).astype(str)
    late, apart = (
        hold_out(clicks, 0.2, rng, "time", dates),
        hold_out(clicks, 0.2, rng, "group", keys),
    )
    assert keys[late].min() > keys[~late].max()
    assert not set(keys[apart]) & set(keys[~apart])
    assert [late.mean(), apart.mean()] == pytest.approx([0.2, 0.2], abs=0.03)


@pytest.mark.parametrize("split", ["time", "group"])
def test_runs_in_parallel_on_any_kind_of_column(clicks, split):
    found = compare(
        ["lr", "boosting"], *clicks, seeds=2, split=split, by="shop", n_jobs=2
    )
    assert found.table["AUC"].min() > 0.65


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"models": ["lr", "fn"]}, "Unknown model 'fn'"),
        ({"models": ["lr", "lr"]}, "each model once"),
        ({"seeds": 1}, "two seeds"),
        ({"split": "time"}, "Pass `by`"),
        ({"split": "group", "by": "owner"}, "no column 'owner'"),
        ({"split": "time", "by": "price"}, "blank in"),
        ({"split": "group", "by": [1] * 600}, "fewer than two of one class"),
    ],
)
def test_mistakes_are_named(clicks, settings, message):
    with pytest.raises(ValueError, match=message):
        compare(**{"models": ["lr", "fm"], "X": clicks[0], "y": clicks[1]} | settings)
