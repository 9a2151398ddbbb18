"""The recommenders that DDFL is set against, each beside its equation."""

import numpy as np
import pytest
import torch
from sklearn.linear_model import Ridge
from torch.testing import assert_close

from ctrviz.encoding.interactions import Interactions
from ctrviz.layers import history, tracing
from ctrviz.models import CML, DMF, EASE, FML, GMF, MF, DeepCF, NeuMF

Y = np.random.default_rng(0).random((7, 5)) < 0.5
MATRIX = Interactions(*Y.nonzero(), Y.shape)
USERS, ITEMS = torch.cartesian_prod(torch.arange(7), torch.arange(5)).T


def test_gmf_starts_as_mf():
    gmf, mf = GMF(MATRIX, 4), MF(MATRIX, 4)
    mf.embedding.load_state_dict(gmf.embedding.state_dict())
    assert_close(gmf(USERS, ITEMS), (mf.embedding.P @ mf.embedding.Q.T).flatten())
    assert_close(gmf(USERS, ITEMS), mf(USERS, ITEMS))


def test_neumf_is_one_head_over_separate_tables():
    model = NeuMF(MATRIX, 4, (6, 3))
    with tracing() as trace:
        logits = model(USERS, ITEMS)
    units = torch.cat([trace["gmf.p"] * trace["gmf.q"], trace["mlp.hidden2"]], dim=1)
    assert_close(logits, units @ torch.cat([model.gmf.head, model.mlp.mlp.head]) / 2)
    assert not torch.equal(trace["gmf.p"], trace["mlp.p"])


def test_deepcf_is_the_mean_of_its_branches():
    model = DeepCF(MATRIX, 4, (6, 3), mask_target=True, normalise=True)
    assert_close(
        2 * model(USERS, ITEMS), model.rl(USERS, ITEMS) + model.ml(USERS, ITEMS)
    )


def test_dmf_is_a_cosine_and_ignores_a_towers_scale():
    model = DMF(MATRIX, 8, (32,), mask_target=False, normalise=False)
    torch.nn.init.normal_(model.embedding.P)
    torch.nn.init.normal_(model.embedding.Q)
    before = model(USERS, ITEMS).sigmoid()
    cosines = torch.cosine_similarity(*model.towers(USERS, ITEMS))
    assert_close(before, cosines.clamp(min=1e-6))
    model.user_tower.layers[-1].weight.data *= 7
    assert_close(model(USERS, ITEMS).sigmoid(), before)


@pytest.mark.parametrize("model", [CML(MATRIX, 200), FML(MATRIX, 4, 1.5)], ids=type)
def test_a_distance_is_a_dot_product_with_a_tied_bias(model):
    P, Q = model.positions()
    expected = 2 * P @ Q.T - Q.square().sum(1) - P.square().sum(1)[:, None]
    assert_close(model(USERS, ITEMS), expected.flatten())


def test_cml_stays_in_the_unit_ball_and_pushes_the_nearest_rival():
    model = CML(MATRIX, 1)
    model.embedding.P.data[0] = 0
    model.embedding.Q.data[:, 0] = torch.tensor([0.5, 0.6, 9, 0, 0])
    loss = model.loss(torch.tensor([0]), torch.tensor([0]), torch.tensor([[1, 2]]))
    assert model.positions()[1][2] == 1
    assert loss.item() == pytest.approx(np.log(1 + 5) * (1 + 0.25 - 0.36))


def test_fml_fits_squared_distances_to_alpha():
    model, met = FML(MATRIX, 4, 1.5), torch.tensor(Y).flatten().float()
    squares = torch.cdist(*model.positions()).flatten().square()
    expected = ((1 + 0.1 * met) * (1.5 * (1 - met) - squares).square()).mean()
    assert_close(model.loss(USERS, ITEMS, met), expected)


def test_ease_is_a_ridge_regression_of_each_item_on_the_others(monkeypatch):
    monkeypatch.setattr(history, "USERS_AT_ONCE", 3)
    scores = EASE(MATRIX, ridge=2.0)(USERS, ITEMS).view(7, 5)
    for item in range(5):
        others = np.delete(Y, item, axis=1).astype(float)
        ridge = Ridge(2.0, fit_intercept=False).fit(others, Y[:, item].astype(float))
        np.testing.assert_allclose(scores[:, item], ridge.predict(others), atol=1e-5)


def test_ease_refuses_a_huge_catalogue():
    with pytest.raises(ValueError, match="at most 20,000 items; got 50,000"):
        EASE(Interactions(*Y.nonzero(), (7, 50_000)), ridge=1.0)
