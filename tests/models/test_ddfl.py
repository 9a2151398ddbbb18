import pytest
import torch
from torch.testing import assert_close

from ctrviz.encoding.interactions import Interactions
from ctrviz.layers import tracing
from ctrviz.models import DDFL, MeFL

Y = torch.tensor([[1, 0, 1, 1], [0, 1, 1, 0], [0, 0, 0, 0.0]], dtype=torch.float64)
USERS, ITEMS = torch.cartesian_prod(torch.arange(3), torch.arange(4)).T


def make(kind, Y=Y, alpha=1.0, constant_term=False, mask_target=True, normalise=False):
    torch.manual_seed(0)
    matrix = Interactions(*Y.numpy().nonzero(), Y.shape)
    model = kind(
        matrix, 5, (6, 4), alpha, constant_term, mask_target, normalise
    ).double()
    for weight in model.parameters():
        torch.nn.init.normal_(weight)
    return model


@pytest.mark.parametrize("constant_term", [False, True])
def test_mefl_equals_its_dense_equations(constant_term):
    mefl = make(MeFL, alpha=1.5, constant_term=constant_term, mask_target=False)
    distances = 1.5 * (int(constant_term) - Y)
    p, q = distances @ mefl.embedding.P, distances.T @ mefl.embedding.Q
    expected = mefl.bias - mefl.mlp((p[USERS] - q[ITEMS]).square())
    with tracing() as trace:
        found = mefl(USERS, ITEMS)
    assert_close(found, expected)
    assert_close(mefl.positions(), (p, q))
    assert_close(trace["mefl.gaps"].sum(1), torch.cdist(p, q).flatten().square())
    assert_close(
        *(
            torch.autograd.grad(z.square().sum(), [*mefl.parameters()])
            for z in (found, expected)
        )
    )


@pytest.mark.parametrize("constant_term", [False, True])
@pytest.mark.parametrize("mask_target", [False, True])
@pytest.mark.parametrize("normalise", [False, True])
def test_masking_hides_a_pair_from_its_own_score(constant_term, mask_target, normalise):
    flipped = Y.clone()
    flipped[0, 2] = 0
    scores = [
        make(DDFL, y, 2.0, constant_term, mask_target, normalise)(USERS, ITEMS)[2]
        for y in (Y, flipped)
    ]
    assert torch.allclose(*scores) == mask_target


def test_fusion_is_one_head_over_both_branches():
    ddfl = make(DDFL)
    with tracing() as trace:
        logits = ddfl(USERS, ITEMS)
    units = torch.cat([trace["mefl.hidden2"], trace["mafl.hidden2"]], dim=1)
    head = torch.cat([-ddfl.mefl.mlp.head, ddfl.mafl.mlp.head]) / 2
    assert_close(logits, units @ head + (ddfl.mefl.bias + ddfl.mafl.bias) / 2)


def test_normalising_gives_each_row_and_column_of_y_unit_length():
    embedding = make(MeFL, mask_target=False, normalise=True).embedding
    unit = torch.nn.functional.normalize
    p, q = unit(Y) @ embedding.P, unit(Y.T) @ embedding.Q
    assert_close(embedding.everyone(), (p, q))
    assert_close(embedding(USERS, ITEMS), (p[USERS], q[ITEMS]))
