"""Amounts keep their order, ids stay categories, and counters give nothing away."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

from ctrviz import CTRClassifier
from ctrviz.analysis.boosting import Boosting
from ctrviz.encoding.encoder import Encoder

ROWS = 6000


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def fitted(values, y, name="x", model="lr", **settings):
    """Return the column's kind, and the AUC on a random fifth."""
    X = pd.DataFrame({name: values, "other": "same"})
    X, X_test, y, y_test = train_test_split(X, y, test_size=0.2, random_state=0)
    found = CTRClassifier(model, random_state=0, **settings).fit(X, y)
    return found.columns_.loc[name, "kind"], roc_auc_score(
        y_test, found.decision_function(X_test)
    )


def test_a_price_scores_the_same_in_any_unit(rng):
    cents = rng.integers(100, 3000, ROWS)
    y = rng.logistic(size=ROWS) < (cents - 1500) / 800
    euros = fitted(cents / 100, y)
    assert euros[1] > 0.72
    assert (
        fitted(cents, y)
        == fitted(cents * 10.0, y)
        == ("numeric", pytest.approx(euros[1]))
    )


def test_an_explicit_kind_is_obeyed(rng):
    ids = rng.integers(200, size=ROWS)
    y = rng.logistic(size=ROWS) < rng.normal(0, 2, 200)[ids]
    assert fitted(ids, y)[0] == "categorical"
    encoder = Encoder(2, {"x": "numeric"})
    codes = encoder.fit_transform(pd.DataFrame({"x": ids}))[:, 0]
    assert np.all(np.diff(codes[ids.argsort()]) >= 0)
    assert len(set(codes)) == 32


@pytest.mark.parametrize("skew", [1, 3])
@pytest.mark.parametrize("values", [40, 500])
@pytest.mark.parametrize(("own", "drift"), [(0, 0), (1, 0), (1, 0.5)])
def test_ids_stay_categories(rng, skew, values, own, drift):
    ids = (rng.random(ROWS) ** skew * values).astype(int)
    y = rng.logistic(size=ROWS) < rng.normal(0, own, values)[ids] + drift * ids / values
    assert fitted(ids * 7 + 100, y, epochs=1)[0] == "categorical"


def test_a_name_can_say_that_a_column_is_an_id(rng):
    ids = rng.integers(3000, size=ROWS)
    assert fitted(ids, rng.random(ROWS) < 0.5, "shopId", epochs=1)[0] == "categorical"


def test_dcn_and_our_boosting_match_scikit_learn_where_one_value_fills_a_column(rng):
    rows = 30_000
    gain = np.where(rng.random(rows) < 0.9, 0, rng.lognormal(8, 1, rows).astype(int))
    X = pd.DataFrame({"gain": gain, "seconds": rng.lognormal(5, 1, rows).astype(int)})
    logit = (gain > 0) * 3 * (np.log1p(gain) - 8) + np.log1p(X["seconds"]) - 6
    y = rng.logistic(size=rows) < logit
    models = HistGradientBoostingClassifier(), CTRClassifier("dcn"), Boosting()
    theirs, *ours = (
        roc_auc_score(
            y[20_000:],
            m.set_params(random_state=0)
            .fit(X[:20_000], y[:20_000])
            .predict_proba(X[20_000:])[:, 1],
        )
        for m in models
    )
    assert min(ours) > theirs - 0.005


def test_boosting_sees_what_bins_would_hide(rng):
    X = pd.DataFrame({"x": rng.random(ROWS)})
    y = X["x"] * 32 % 1 < 0.5
    assert (
        roc_auc_score(y, Boosting(random_state=0).fit(X, y).predict_proba(X)[:, 1])
        > 0.95
    )


def test_a_shuffled_rank_is_an_amount(rng):
    rank = rng.permutation(ROWS)
    kind, auc = fitted(
        rank, rng.logistic(size=ROWS) < 6 * rank / ROWS - 3, "sales_rank"
    )
    assert (kind, auc > 0.8) == ("numeric", True)


@pytest.mark.parametrize("is_shuffled", [False, True])
@pytest.mark.parametrize("counter", ["repeats", "sevens", "falling", "gaps"])
def test_a_counter_cannot_give_away_a_sorted_label(rng, counter, is_shuffled):
    n = np.arange(ROWS)
    numbers = {
        "repeats": np.where(n % 600 == 1, n - 1, n),
        "sevens": 7 * n,
        "falling": -n,
        "gaps": rng.integers(1, 4, ROWS).cumsum(),
    }[counter]
    X = pd.DataFrame(
        {"impression": numbers, "noise": rng.integers(5, size=ROWS), "y": n < 2000}
    )
    X = X.sample(frac=1, random_state=0, ignore_index=True) if is_shuffled else X
    model = CTRClassifier("lr", epochs=1, random_state=0).fit(X, X.pop("y"))
    assert model.columns_.loc["impression", "kind"] == "ignored"


@pytest.mark.parametrize("numbers", [np.arange(ROWS) // 10, np.r_[:1000, :5000]])
def test_nor_can_one_that_repeats_or_starts_again(numbers):
    X = pd.DataFrame({"row_id": numbers, "other": "same"})
    model = CTRClassifier("lr", epochs=1, random_state=0).fit(X, np.arange(ROWS) < 1000)
    assert model.columns_.loc["row_id", "kind"] == "ignored"


@pytest.mark.parametrize("per_second", [1, 1000, 10**9])
def test_unix_times_get_an_hour_and_a_weekday(rng, per_second):
    seconds = 1_700_000_000 + rng.integers(90 * 86_400, size=ROWS)
    y = pd.to_datetime(seconds, unit="s").hour > 17
    assert fitted(seconds * per_second, y) == ("date", pytest.approx(1))
    assert fitted(seconds, y, "id", kinds={"id": "date"})[1] == pytest.approx(1)


def test_days_written_as_numbers_carry_into_the_future():
    days = pd.date_range("2022-04-10", periods=200).repeat(10)
    X, y = (
        pd.DataFrame({"d": days.strftime("%Y%m%d").astype(int)}),
        days.day_of_week > 4,
    )
    model = CTRClassifier("lr", random_state=0).fit(X[:1500], y[:1500])
    assert roc_auc_score(y[1500:], model.decision_function(X[1500:])) == 1


@pytest.mark.parametrize(
    "times",
    [
        ["2024-01-01T08:00:00+09:00"],
        ["2024-01-01T08:00:00+09:00", "2024-01-01T08:00:00-05:00"],
        [pd.Timestamp("2024-01-01 08:00", tz="Asia/Seoul")],
        [pd.Timestamp("2024-01-01 08:00", tz=zone) for zone in ("Asia/Seoul", "CET")],
    ],
)
def test_monday_morning_in_seoul_is_monday_morning(times):
    encoder = Encoder()
    for codes in encoder.fit_transform(pd.DataFrame({"at": times})):
        assert [encoder.fields[0].labels[code] for code in codes[1:]] == [
            "Mon",
            "08:00",
        ]


def test_infinities_join_the_outer_bins_among_whole_numbers():
    encoder = Encoder(2)
    codes = encoder.fit_transform(
        pd.DataFrame({"price": [4, np.nan, np.inf, -np.inf, -3, 0]})
    )
    labels = [encoder.fields[0].labels[code] for code in codes[:, 0]]
    assert labels == ["> 0", "(blank)", "> 0", "≤ 0", "≤ 0", "≤ 0"]
