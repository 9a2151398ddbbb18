"""Tables that nobody tuned for, and scikit-learn's conventions."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

from ctrviz import CTRClassifier


@parametrize_with_checks(
    [CTRClassifier("fm", epochs=8, random_state=0, device="cpu")],
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": "Repeats change the batches."
    },
)
def test_scikit_learn(estimator, check):
    check(estimator)


def test_a_grid_search_over_a_pipeline(clicks):
    steps = make_pipeline(
        FunctionTransformer(), CTRClassifier("fm", epochs=3, random_state=0)
    )
    grid = {"ctrclassifier__learning_rate": [1e-7, 0.01]}
    search = GridSearchCV(steps, grid, cv=2, scoring="neg_log_loss").fit(*clicks)
    assert search.best_params_ == {"ctrclassifier__learning_rate": 0.01}


def test_columns_are_recognised_and_can_be_overridden(clicks):
    rng = np.random.default_rng(0)
    X = clicks[0].assign(
        row=np.arange(600),
        order_id=rng.choice(10**12, 600),
        token=[f"t{n}" for n in range(600)],
        income=rng.choice(10**9, 600),
        member=rng.random(600) < 0.5,
        day=pd.date_range("2024", periods=600).strftime("%Y-%m-%d"),
        empty=None,
    )
    guessed = CTRClassifier("lr", epochs=1).fit(X, clicks[1])
    assert guessed.columns_["kind"].to_dict() == {
        **dict.fromkeys(["city", "shop", "member", "empty"], "categorical"),
        **dict.fromkeys(["price", "income"], "numeric"),
        **dict.fromkeys(["row", "order_id", "token"], "ignored"),
        "tags": "multi-valued",
        "day": "date",
    }
    assert len(guessed.predict(X.drop(columns="row").rename(columns=str.upper))) == 600
    kinds = {"row": "numeric", "city": "ignored", "tags": "categorical"}
    told = CTRClassifier("lr", epochs=1, kinds=kinds).fit(X, clicks[1])
    assert told.columns_["kind"][list(kinds)].to_dict() == kinds


@pytest.mark.parametrize(
    ("kinds", "message"),
    [
        ({"town": "date"}, "no column 'town'"),
        ({"city": "text"}, "kind must be one of"),
        ({"city": "scaled"}, "'city' must hold numbers"),
        ({"shop": "date"}, "'shop' must hold dates"),
    ],
)
def test_wrong_kinds_name_the_cause(clicks, kinds, message):
    with pytest.raises(ValueError, match=message):
        CTRClassifier(kinds=kinds).fit(*clicks)


def test_a_scaled_number_enters_lr_as_a_straight_line(clicks):
    model = CTRClassifier("lr", kinds={"price": "scaled"}, random_state=0).fit(*clicks)
    rows = clicks[0].iloc[[0] * 6].assign(price=[-2, -1, 0, 1, np.inf, np.nan])
    logits = model.decision_function(rows)
    np.testing.assert_allclose(np.diff(logits[:4], 2), 0, atol=1e-4)
    assert logits[1] - logits[0] == pytest.approx(1, abs=0.35)  # as planted
    assert np.isfinite(logits).all()
    assert not model.interactions(clicks[0]).to_numpy().any()


def test_a_dates_weekday_and_hour_carry_into_the_future():
    X = pd.DataFrame({"when": pd.date_range("2024", periods=3000, freq="97min")})
    y = (X["when"].dt.day_of_week > 4) | (X["when"].dt.hour == 9)
    model = CTRClassifier("fm", random_state=0).fit(X[:2000], y[:2000])
    assert roc_auc_score(y[2000:], model.decision_function(X[2000:])) > 0.99


def test_a_row_number_cannot_give_away_a_sorted_label():
    X = pd.DataFrame(
        {"n": range(1000), "noise": np.random.default_rng(0).integers(5, size=1000)}
    )
    assert (
        CTRClassifier("fm", random_state=0).fit(X, X["n"] < 500).score(X, X["n"] < 500)
        < 0.6
    )


@pytest.mark.parametrize("name", ["fm", "deepfm", "dcn", "xdeepfm"])
@pytest.mark.parametrize(("rows", "base"), [(500, -0.5), (20_000, -5.3)])
def test_defaults_hold_on_few_rows_and_on_rare_clicks(name, rows, base):
    rng, total = np.random.default_rng(1), rows + 20_000
    X = pd.DataFrame(
        {
            "kind": rng.integers(6, size=total),
            "size": rng.normal(size=total),
            "rare": rng.zipf(1.3, total).astype(str),
        }
    )
    logit = base + np.linspace(-1.5, 1.5, 6)[X["kind"]] + 0.7 * X["size"]
    y = rng.logistic(size=total) < logit
    model = CTRClassifier(name, random_state=0).fit(X[:rows], y[:rows])
    predicted = model.predict_proba(X[rows:])[:, 1]
    assert (
        roc_auc_score(y[rows:], predicted)
        > roc_auc_score(y[rows:], logit[rows:]) - 0.05
    )
    assert predicted.mean() == pytest.approx(y.mean(), rel=0.25)


def test_a_cin_too_large_for_memory_is_refused(clicks):
    with pytest.raises(MemoryError, match=r"needs about [\d,]+ GB"):
        CTRClassifier("xdeepfm", cin_maps=(500_000, 500_000)).fit(*clicks)


def test_defaults_beat_the_base_rate_on_a_short_wide_table():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.zipf(1.5, (3000, 40)).clip(max=200)).astype("category")
    y = rng.logistic(size=3000) < 2.0 * (X[0] == 1) - 2
    model = CTRClassifier("fm", random_state=0).fit(X[:2000], y[:2000])
    loss = log_loss(y[2000:], model.predict_proba(X[2000:]))
    assert loss < log_loss(y[2000:], np.full(1000, y.mean()))
