"""A comparison splits honestly, and says what it found."""

import json

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from sklearn.metrics import log_loss, roc_auc_score

from ctrviz import CTRClassifier, compare
from ctrviz.analysis import boosting
from ctrviz.analysis.pair_maps import pair_map, pair_strengths
from ctrviz.estimators import classifier

ROWS = 8000


@pytest.fixture(scope="module")
def log():
    """Phones click on dear things. No tablet is ever shown a cheap one."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "device": rng.choice(["phone", "laptop", "tablet"], ROWS),
            "price": rng.uniform(0, 80, ROWS),
            "noise": rng.choice(list("abcdefgh"), ROWS),
        },
        index=np.arange(ROWS) * 3 + 5,
    )
    X.loc[X["device"] == "tablet", "price"] = X["price"] / 2 + 40
    logit = -3 + 3 * ((X["device"] == "phone") & (X["price"] > 60))
    labels = np.where(rng.logistic(size=ROWS) < logit, "click", "no_click")
    return X, pd.Series(labels, X.index, name="outcome")


@pytest.fixture(scope="module")
def result(log):
    return compare(["lr", "fm"], *log, seeds=3)


def page_of(result, folder):
    result.save_html(folder / "report.html")
    return BeautifulSoup(
        (folder / "report.html").read_text("utf-8"), "html.parser"
    ).text


def test_the_event_is_the_positive_class_and_is_counted(result, log, tmp_path):
    events, test = log[1] == "click", result.predictions
    assert test["outcome"].equals(log[1][test.index])
    truth = test["outcome"] == "click"
    assert roc_auc_score(truth, test["fm"]) == pytest.approx(result.runs["auc"][1])
    assert test["fm"].mean() < 0.2
    constant = log_loss(truth, np.full(len(truth), events.drop(test.index).mean()))
    for text in (repr(result), page_of(result, tmp_path)):
        assert (
            f"outcome is click: {events.sum()} rows ({events.mean():.1%}), {truth.sum()} of"
            in text
        )
        assert "Split at random" in text
        assert f"a constant, has AUC 0.5000 and log loss {constant:.4f}" in text
        assert "Nothing was learned" not in text
        assert "all but decides" not in text
    assert "Orange makes click likelier" in text
    result.save_json(tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text())["summary"] == result.summary


@pytest.mark.parametrize(
    ("common", "rare", "event"),
    [
        ("click", "no_click", "click"),
        ("Not clicked", "Clicked", "Clicked"),
        ("yes", "no", "yes"),
        ("stayed", "churned", "churned"),
        ("1", "-1", "1"),
        (1, 0, 1),
    ],
)
def test_the_event_says_yes_or_is_the_rarer(common, rare, event):
    X, y = [[0]] * 4, [common, common, common, rare]
    assert CTRClassifier("lr", epochs=1).fit(X, y).event_ == event
    assert CTRClassifier("lr", epochs=1, positive=rare).fit(X, y).event_ == rare


def test_a_pair_map_has_the_whole_range_and_no_impossible_cell(result, log):
    table = pair_map(result.leader[1][0], log[0], ("device", "price"), 12)
    assert table.columns[-1].startswith(">")
    device, prices = table.stack().idxmax()
    assert device == "phone"
    assert float(prices[2:]) > 60
    assert table.loc["tablet"].isna().tolist() == [
        name[0] == "≤" and float(name[2:]) < 40 for name in table.columns
    ]


def test_pairs_are_ranked_over_all_the_seeds(result, log):
    name, seeds = result.leader
    assert (name, [model.random_state for model in seeds]) == ("fm", [0, 1, 2])
    spread = pair_strengths(seeds, log[0])
    assert spread.index[0] == ("device", "price")
    assert (spread["min"] < spread["mean"]).all()
    assert (spread["mean"] < spread["max"]).all()


def test_it_says_when_nothing_was_learned(log, tmp_path):
    y = np.random.default_rng(1).random(ROWS) < 0.035
    found = compare(["lr", "fm"], log[0], y, seeds=2)
    assert set(found.table["verdict"]) == {"nothing learned"}
    text = page_of(found, tmp_path)
    assert "Nothing was learned" in text
    assert "strongest pairs" not in text


def test_a_column_that_is_filled_only_for_clicks_is_named(log):
    times = pd.Series(pd.date_range("2024", periods=ROWS, freq="min"), log[0].index)
    X = log[0].assign(click_time=times.where(log[1] == "click"))
    text = repr(compare(["lr", "fm"], X, log[1], seeds=2, epochs=1))
    assert "'click_time' alone all but decides the label (AUC 1.000)" in text
    assert text.count("all but decides") == 1


@pytest.mark.parametrize("split", ["auto", "group"])
def test_early_stopping_follows_the_split_of_the_test(log, split, monkeypatch):
    days = np.random.default_rng(0).integers(50, size=ROWS)
    X, held = log[0].assign(day=pd.Timestamp("2024") + pd.to_timedelta(days, "D")), []
    for module in (classifier, boosting):
        real = module.validation_rows
        monkeypatch.setattr(
            module, "validation_rows", lambda *a, f=real: held.append(f(*a)) or held[-1]
        )
    by = "day" if split == "group" else None
    found = compare(
        ["lr", "boosting"], X, log[1], seeds=2, split=split, by=by, epochs=1
    )
    assert f"Split by {split.replace('auto', 'time')} in 'day'" in repr(found)
    test, rest = days[found.task.is_test], days[~found.task.is_test]
    assert len(held) == 4
    for is_held in held:
        parts = [set(own) for own in (rest[~is_held], rest[is_held], test)]
        assert sum(map(len, parts)) == 50
        assert split == "group" or max(parts[0]) < min(parts[1]) < min(parts[2])


def test_two_unrelated_dates_are_asked_about(log):
    times = pd.date_range("2024", periods=ROWS, freq="h")
    X = log[0].assign(seen=times, joined=np.random.default_rng(0).permutation(times))
    with pytest.raises(ValueError, match=r"\['seen', 'joined'\]\? Give it as `by`"):
        compare(["lr", "fm"], X, log[1])
    for how, words in (
        ({"by": "seen"}, "in 'seen'"),
        ({"split": "random"}, "at random"),
    ):
        assert words in repr(compare(["lr", "fm"], X, log[1], seeds=2, epochs=1, **how))


def test_recommenders_are_set_beside_a_random_order(pairs):
    found = compare(["popularity", "ease"], pairs, seeds=2)
    assert found.baseline["hr"] == pytest.approx(10 / 51)
    assert found.learned
    assert found.predictions["item"].equals(pairs["item"][pairs["time"] == 9])


def test_each_model_is_checked_with_its_own_kinds():
    X, y = pd.DataFrame({"n": range(400)}), np.arange(400) < 150
    models = {
        m: CTRClassifier(m, epochs=1, kinds={"n": "numeric"}) for m in ("lr", "fm")
    }
    assert list(compare(models, X, y, seeds=2).leaks) == ["n"]
