"""`recommend(history=...)`: scores for someone who was not there at the fit."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.metrics.pairwise import cosine_similarity
from torch import nn

from ctrviz import Recommender, load
from ctrviz.estimators import recommender
from ctrviz.layers import HistoryEmbedding
from ctrviz.models import RECOMMENDERS

SAVED = Path(__file__).parent / "saved"
BY_ID = ["mf", "gmf", "mlp", "neumf", "cml", "fml"]
ABLE = [name for name in RECOMMENDERS if name not in BY_ID]

rng = np.random.default_rng(0)
Y = rng.random((30, 40)) < 0.4
TAGS = rng.random((40, 5)) < 0.5
ITEMS = pd.DataFrame({"tags": [list(np.array([*"abcde"])[own]) for own in TAGS]})
PAIRS = pd.DataFrame(np.argwhere(Y), columns=["user", "item"])
NEW = [3, 4, 11, 17, 18, 25, 39]  # nobody's history
y = np.isin(np.arange(40), NEW).astype(float)


def fit(name, device="cpu", **settings):
    small = {"epochs": 2, "embedding_dim": 6, "hidden": (8, 8), "random_state": 0}
    model = Recommender(name, device=device, **small | settings)
    return model.fit(PAIRS, items=ITEMS.rename_axis("item"))


def scores(model, **who):
    return model.recommend(k=999, **who).set_index("item")["score"].sort_index()


def assert_same(found, expected):
    pd.testing.assert_series_equal(found, expected, atol=1e-5)


def assert_scores(model, expected):
    found = scores(model, history=NEW)
    np.testing.assert_allclose(found, np.asarray(expected)[y == 0], atol=1e-5)


@pytest.fixture(scope="module", params=ABLE)
def model(request, device):
    return fit(request.param, device)


@pytest.fixture(scope="module")
def films():
    titles = ["Alien (1979)", "Aliens (1986)", "Matrix, The (1999)", "Up (2009)"]
    return Recommender("ease").fit(pd.DataFrame({"user": [1, 1, 2, 2], "item": titles}))


def test_a_users_own_history_gives_that_users_scores(model):
    """User KNN has room here for the user too, who votes for no unmet item."""
    for user in (0, 7, 29):
        found = scores(model, history=Y[user].nonzero()[0])
        assert_same(found, scores(model, user=user))


@pytest.mark.parametrize(
    "settings",
    [
        {"constant_term": True, "alpha": 0.5},
        {"normalise": False},
        {"mask_target": False},
    ],
    ids=str,
)
def test_that_holds_for_ddfls_other_settings(settings):
    model = fit("ddfl", **settings)
    assert_same(scores(model, history=Y[5].nonzero()[0]), scores(model, user=5))


def test_a_twin_takes_one_of_user_knns_places():
    found = scores(fit("user_knn", neighbours=2), history=Y[0].nonzero()[0])
    assert_same(found, scores(fit("user_knn", neighbours=1), user=0))


@pytest.mark.parametrize("count", [3, 100])
def test_user_knn_sums_the_nearest_users(count):
    cosines = cosine_similarity([y], Y)[0]
    votes = sum(cosines[v] * Y[v] for v in np.argsort(-cosines)[:count])
    assert_scores(fit("user_knn", neighbours=count), votes)


def test_item_knn_sums_cosines_to_the_history():
    assert_scores(fit("item_knn"), cosine_similarity(Y.T)[NEW].sum(0))


def test_content_compares_with_the_mean_of_the_historys_attributes():
    assert_scores(fit("content"), cosine_similarity([TAGS[NEW].mean(0)], TAGS)[0])


def test_ease_sums_rows_of_its_weights():
    inverse = np.linalg.inv(Y.T @ Y.astype(float) + 2 * np.eye(40))
    assert_scores(fit("ease", ridge=2.0), -(inverse / inverse.diagonal())[NEW].sum(0))


@torch.no_grad()
def test_ddfl_moves_the_newcomer_and_leaves_the_items():
    model = fit("ddfl")
    mefl, mafl = model.module_.values()

    def vectors(branch, item):
        viewers = Y[:, item].nonzero()[0]
        p = sum(branch.embedding.P[j] for j in NEW) / len(NEW) ** 0.5
        q = sum(branch.embedding.Q[v] for v in viewers) / len(viewers) ** 0.5
        return p[None], q[None]

    def logit(item):
        near = mefl.bias - mefl.mlp(torch.sub(*vectors(mefl, item)).square())
        match = mafl.bias + mafl.mlp(torch.cat(vectors(mafl, item), dim=1))
        return (near + match).item() / 2

    assert_scores(model, [logit(item) for item in range(40)])


def test_order_repeats_and_batches_do_not_matter(model, monkeypatch):
    expected = scores(model, history=NEW)
    assert set(expected.index) == set(range(40)) - set(NEW)
    monkeypatch.setattr(recommender, "PREDICTION_BATCH", 7)
    for history in (NEW[::-1] + NEW[:3], set(NEW), iter(NEW), pd.Series(NEW) * 1.0):
        assert_same(scores(model, history=history), expected)


def test_the_best_come_first_and_a_full_history_leaves_none(model):
    best = model.recommend(history=NEW, k=4)
    assert best["score"].tolist() == scores(model, history=NEW).nlargest(4).tolist()
    assert model.recommend(history=range(40)).empty


def test_the_model_is_left_as_it_was(model):
    def state():
        module = model.module_
        tensors = [*module.parameters(), *module.buffers()]
        return [t.tolist() for t in tensors], module.training, list(model.users_)

    before = state()
    model.recommend(history=NEW)
    assert state() == before


def test_a_saved_or_pickled_model_takes_a_history(model, tmp_path):
    model.save(tmp_path / "model")
    for back in (load(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert_same(scores(back, history=NEW), scores(model, history=NEW))


def test_files_from_earlier_versions():
    ddfl = load(SAVED / "format1_ddfl.ctrviz")
    history = ddfl.items_[ddfl.interactions_.seen(0)]
    assert_same(scores(ddfl, history=history), scores(ddfl, user=ddfl.users_[0]))
    neumf = load(SAVED / "format2_neumf.ctrviz")
    with pytest.raises(ValueError, match="'neumf' learns a free vector"):
        neumf.recommend(history=neumf.items_[:1])


@pytest.mark.parametrize("name", BY_ID)
def test_a_model_with_a_vector_for_each_user_says_why_not(name):
    with pytest.raises(ValueError, match=f"'{name}' learns a free vector") as error:
        fit(name, epochs=1).recommend(history=NEW)
    assert str(error.value).endswith(f"take a history: {', '.join(ABLE)}.")


def test_a_module_of_your_own_must_say_that_it_can():
    class Dot(nn.Module):
        def __init__(self, interactions):
            super().__init__()
            self.embedding = HistoryEmbedding(interactions, 4, True, True)

        def forward(self, users, items):
            p, q = self.embedding(users, items)
            return (p * q).sum(1, keepdim=True)

    model = fit(Dot)
    with pytest.raises(ValueError, match=r"Dot is not known .* takes_newcomers = True"):
        model.recommend(history=NEW)
    Dot.takes_newcomers = True
    assert_same(scores(model, history=Y[2].nonzero()[0]), scores(model, user=2))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either a user or history"),
        ({"user": 1, "history": ["Up (2009)"]}, "not both"),
        ({"user": ["Up (2009)"]}, "For items, pass history="),
        ({"history": []}, "history is empty"),
        ({"history": "Up (2009)"}, r"such as \['Up \(2009\)'\]"),
        ({"history": 7}, r"such as \[7\]"),
        ({"history": PAIRS}, "only its column of items"),
        ({"history": ["Up (2009)"], "k": 0}, "k must be"),
        ({"history": ["Up (2009)", None]}, r"1 item\(s\) .*: None\."),
        ({"history": ["Zzz", 7, "Zzz"]}, r"2 item\(s\) .*: 'Zzz'; 7\."),
        ({"history": range(9)}, r"9 item\(s\) .*: 0; 1; 2; 3; 4; …"),
        ({"history": ["alien"]}, r"did you mean 'Alien \(1979\)'"),
        ({"history": ["The Matrix (1999)"]}, r"did you mean 'Matrix, The \(1999\)'"),
    ],
)
def test_a_bad_request_names_its_fault(films, arguments, message):
    with pytest.raises(ValueError, match=message):
        films.recommend(**arguments)
