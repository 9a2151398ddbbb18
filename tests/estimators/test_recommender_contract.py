"""What every recommender promises."""

import pickle

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

from ctrviz import Recommender, evaluate_ranking, leave_one_out
from ctrviz.estimators import estimator
from ctrviz.models import RECOMMENDERS


@pytest.fixture(scope="module")
def split(pairs):
    return leave_one_out(pairs)


@pytest.fixture(scope="module", params=RECOMMENDERS)
def model(request, split, device):
    settings = {"epochs": 4, "embedding_dim": 16, "learning_rate": 0.01}
    return Recommender(request.param, random_state=0, device=device, **settings).fit(
        split[0]
    )


def test_ranks_held_out_items(model, split):
    results = evaluate_ranking(model, split[1])
    assert set(results["candidates"]) == {50}
    if model.model == "popularity":
        counts = split[0]["item"].value_counts()[split[1]["item"]]
        np.testing.assert_allclose(model.predict(split[1]), np.log1p(counts), rtol=1e-6)
    else:
        assert results["HR@10"].mean() > 0.9


def test_recommends_the_best_unmet_items(model, split):
    best, everything = model.recommend("user 3", k=5), model.recommend("user 3", k=999)
    met = set(split[0].query("user == 'user 3'")["item"])
    assert set(everything["item"]) == set(split[0]["item"]) - met
    assert best.equals(everything[:5])
    assert everything["score"].is_monotonic_decreasing
    np.testing.assert_allclose(
        model.predict(best.assign(user="user 3")), best["score"], atol=1e-5
    )


def test_unknown_ids_are_named(model):
    with pytest.raises(ValueError, match=r"no history .* 'cy'"):
        model.recommend("cy")
    with pytest.raises(ValueError, match=r"item\(s\), such as 7"):
        model.predict(pd.DataFrame({"user": ["user 3"], "item": [7]}))


def test_trace_pickle_and_empty_input(model, split):
    rows = split[1][:4]
    np.testing.assert_allclose(
        model.trace(rows)["logit"], model.predict(rows), atol=1e-5
    )
    assert np.array_equal(
        pickle.loads(pickle.dumps(model)).predict(rows), model.predict(rows)
    )
    assert model.predict(rows[:0]).shape == (0,)


def test_a_seed_repeats_and_leaves_global_state_alone(model, split):
    state = torch.get_rng_state()
    first, second = (
        clone(model).set_params(epochs=1, device="cpu").fit(split[0]) for _ in range(2)
    )
    assert np.array_equal(first.predict(split[1]), second.predict(split[1]))
    assert torch.equal(torch.get_rng_state(), state)


@pytest.mark.parametrize("name", RECOMMENDERS)
def test_a_user_who_has_met_every_item(name):
    pairs = pd.DataFrame(
        {"user": ["ann", "ann", "bob", "bob"], "item": [1, 2, 1, 1], "kind": "film"}
    )
    model = Recommender(name, epochs=1).fit(pairs)
    assert model.recommend("ann").empty
    assert model.recommend("bob")["item"].tolist() == [2]


def test_ddfl_pretrains_with_adam_and_fine_tunes_with_sgd(split, monkeypatch):
    stages, train = [], estimator.train

    def spy(module, optimizers, *rest, **settings):
        stages.append((type(module).__name__, type(optimizers[0]).__name__))
        return train(module, optimizers, *rest, **settings)

    monkeypatch.setattr(estimator, "train", spy)
    for pretrain in (True, False):
        Recommender("ddfl", epochs=1, pretrain=pretrain).fit(split[0])
    assert stages == [
        ("MeFL", "Adam"),
        ("MaFL", "Adam"),
        ("DDFL", "SGD"),
        ("DDFL", "Adam"),
    ]


def test_validation_pairs_join_the_input_only_after_training(split):
    seen = []

    def look(model, *_):
        codes = map(torch.tensor, model.encode(split[0]))
        seen.append(model.module_.embedding.history(*codes).tolist())

    model = Recommender("mafl", epochs=1, device="cpu").fit(split[0], look)
    assert seen == [(split[0]["time"] < 8).tolist()] * 2
    look(model)
    assert all(seen[-1])


@pytest.mark.parametrize("name", ["mf", "neumf", "cml"])
def test_id_models_learn_from_each_users_last_pair(pairs, name):
    users = pairs["user"].unique()
    fans = pairs.query("shelf == 0")["user"].unique()
    latest = pd.DataFrame({"user": fans, "item": 7, "time": 99})  # all held out
    model = Recommender(name, learning_rate=0.01, random_state=0)
    model.fit(pd.concat([pairs, latest]))
    scores = model.predict(pd.DataFrame({"user": users, "item": 7}))
    assert roc_auc_score(np.isin(users, fans), scores) > 0.9


def test_the_refit_lasts_as_long_as_validation_chose(split, monkeypatch):
    runs, train = [], estimator.train

    def spy(module, optimizers, examples, **settings):
        runs.append((int(examples().targets.sum()), settings["epochs"]))
        return train(module, optimizers, examples, **settings)

    monkeypatch.setattr(estimator, "train", spy)
    model = Recommender("mf", epochs=9, learning_rate=0.05, random_state=0).fit(
        split[0]
    )
    best = model.history_["validation"].idxmax()
    assert best < 9
    assert runs == [(len(split[0]) - len(split[1]), 9), (len(split[0]), best)]


def test_evaluation_counts_strangers_as_misses_and_refuses_training_pairs(split):
    model = Recommender("popularity").fit(split[0])
    strangers = pd.DataFrame({"user": ["cy", "user 3"], "item": [100, 7]})
    assert evaluate_ranking(model, strangers)["NDCG@10"].tolist() == [0, 0]
    with pytest.raises(ValueError, match="also given to fit"):
        evaluate_ranking(model, split[0][:2])


def test_bad_pairs_name_the_cause():
    with pytest.raises(ValueError, match="needs the columns 'user' and 'item'"):
        Recommender().fit(pd.DataFrame({"userId": [1], "movieId": [1]}))
    with pytest.raises(ValueError, match="'item' is blank in 1 row"):
        Recommender().fit(pd.DataFrame({"user": [1, 2], "item": [1, None]}))


def test_an_item_that_nobody_has_met_does_not_rank_first(pairs):
    own = [(f"user {n % 120}", 1000 + n, -1) for n in range(1200)]  # each met once
    log = pd.concat([pd.DataFrame(own, columns=["user", "item", "time"]), pairs])
    model = Recommender("dmf", epochs=3, random_state=0)
    model.fit(log, items=pd.DataFrame(index=[7]))
    assert not any(7 in model.recommend(u)["item"].tolist() for u in model.users_[:20])


def test_pairs_with_no_unmet_item_leave_nothing_to_train():
    pairs = pd.DataFrame({"user": ["ann", "ann"], "item": [1, 2]})
    assert Recommender("neumf", epochs=2).fit(pairs).recommend("ann").empty


def test_a_module_with_no_weights_gets_all_the_pairs(split):
    def popularity(interactions):
        return RECOMMENDERS["popularity"](interactions)

    own, named = (Recommender(m).fit(split[0]) for m in (popularity, "popularity"))
    assert np.array_equal(own.predict(split[1]), named.predict(split[1]))
