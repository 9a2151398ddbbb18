"""Weights, validation rows, other forms of table, and what a reader's module may have."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from torch import nn

from ctrviz import CTRClassifier, Recommender, datasets
from ctrviz.models import EASE, FM


def test_sample_weights_agree_with_scikit_learn():
    X, y = datasets.make_clicks(3000, strengths={1: 1.0})
    weights = np.where(y & (X["gender"] == "male"), 4.0, 1.0)
    weights /= weights.mean()
    ours = CTRClassifier("lr", l2=20, epochs=30, validation_fraction=0, random_state=0)
    theirs = LogisticRegression(C=1 / 20).fit(pd.get_dummies(X), y, weights)
    np.testing.assert_allclose(
        ours.fit(X, y, sample_weight=weights).predict_proba(X),
        theirs.predict_proba(pd.get_dummies(X)),
        atol=0.025,
    )


def test_validation_rows_of_your_own_choose_the_epoch(clicks):
    X, y = clicks[0], np.array(["no", "yes"])[clicks[1]]
    model = CTRClassifier("fm", epochs=5, random_state=0)
    model.fit(X[:400], y[:400], validation_data=(X[400:], y[400:]))
    expected = log_loss(y[400:], model.predict_proba(X[400:]))
    assert model.validation_loss_ == pytest.approx(expected, abs=1e-5)
    assert model.encoder_.counts[: model.encoder_.fields[0].size].sum() == 400


def test_groups_keep_a_memorised_user_out_of_validation():
    users = np.arange(4000) % 200
    X, y = (
        pd.DataFrame({"user": users}),
        np.random.default_rng(0).random(200)[users] < 0.5,
    )
    model = CTRClassifier("lr", epochs=5, random_state=0)
    assert model.fit(X, y).validation_loss_ < 0.5
    assert model.fit(X, y, groups="user").validation_loss_ > 0.6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sample_weight": [1, 2]}, "600 finite numbers"),
        ({"sample_weight": -np.ones(600)}, "none below 0"),
        ({"groups": "owner"}, "no column 'owner'"),
        ({"groups": np.ones(600)}, "without a class"),
        ({"groups": "shop", "time": "shop"}, "only one of"),
    ],
)
def test_mistakes_are_named(clicks, options, message):
    with pytest.raises(ValueError, match=message):
        CTRClassifier("lr").fit(*clicks, **options)


def test_dicts_are_tables(clicks):
    X, y = clicks
    model = CTRClassifier("lr", epochs=1).fit(X.to_dict("list"), y)
    rows, expected = X[:3].to_dict("records"), model.predict_proba(X[:3])
    assert np.array_equal(model.predict_proba(rows), expected)
    assert np.array_equal(model.predict_proba(rows[0]), expected[:1])


def test_yes_and_no_may_have_any_case(clicks):
    X, y = clicks
    typed = np.where(y, np.resize(["Yes", "YES"], 600), "no")
    model = CTRClassifier("lr", epochs=1).fit(X.assign(said=typed), typed)
    assert model.event_.lower() == "yes"
    assert model.columns_.loc["said", "values"] == 2


def test_too_many_fields_for_a_map_are_named():
    X = np.random.default_rng(0).integers(2, size=(20, 201))
    with pytest.raises(ValueError, match="201 fields make 20,100 groups"):
        CTRClassifier("lr", epochs=1).fit(X, X[:, 0]).interactions(X)


def test_ordinary_attribute_names_are_safe(clicks):
    class Own(FM):
        def __init__(self, sizes, embedding_dim):
            super().__init__(sizes, embedding_dim)
            self.loss = nn.BCEWithLogitsLoss()
            self.branches = nn.ModuleList([nn.Identity()])

    class WithHelper(FM):
        def branches(self, embeddings):
            return embeddings

    found = [
        CTRClassifier(model, epochs=2, random_state=0)
        .fit(*clicks)
        .predict_proba(clicks[0])
        for model in (FM, Own, WithHelper)
    ]
    assert np.array_equal(found[0], found[1])
    assert np.array_equal(found[0], found[2])


def test_a_wrapped_model_fits_the_same_pairs(pairs):
    named, wrapped = (Recommender(m).fit(pairs) for m in ("ease", partial(EASE)))
    assert len(wrapped.training_.keys) == len(pairs)
    assert np.array_equal(named.predict(pairs), wrapped.predict(pairs))


def test_a_failed_allocation_is_a_memory_error(clicks):
    with pytest.raises(MemoryError, match="ran out of memory"):
        CTRClassifier(lambda sizes: torch.empty(2**55), device="cpu").fit(*clicks)


def test_so_is_one_in_the_words_of_windows(clicks):
    def build(sizes):
        raise RuntimeError("DefaultCPUAllocator: not enough memory: you tried to")

    with pytest.raises(MemoryError, match="ran out of memory"):
        CTRClassifier(build).fit(*clicks)
