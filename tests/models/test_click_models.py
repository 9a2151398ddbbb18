from itertools import combinations

import pytest
import torch
from torch.testing import assert_close

from ctrviz import CTRClassifier
from ctrviz.encoding.layout import Sizes
from ctrviz.layers import tracing
from ctrviz.models import (
    CLICK_MODELS,
    DCN,
    DCNV2,
    DNN,
    FM,
    LR,
    PNN,
    DeepFM,
    WideDeep,
    XDeepFM,
    build,
)
from ctrviz.models.deep_crossing import ResidualUnit

SIZES = Sizes((5, 6, 7))
CODES = torch.tensor([[2, 7, 13], [4, 10, 17], [3, 7, 14]])


def randomised(model):
    for weight in model.parameters():
        torch.nn.init.normal_(weight, std=0.5)
    return model


def count(model):
    return sum(weight.numel() for weight in model.parameters())


def test_fm_is_poly2_with_factorised_weights():
    fm = randomised(FM(SIZES, 4))
    W, w = fm.table.vectors @ fm.table.vectors.T, fm.table.weight[:, -1]
    expected = [
        fm.bias + w[row].sum() + sum(W[i, j] for i, j in combinations(row, 2))
        for row in CODES
    ]
    assert_close(fm(CODES), torch.stack(expected))


def test_fm_on_two_fields_is_biased_mf():
    fm = randomised(FM(Sizes((5, 6)), 4))
    user, item = fm.table.weight[2], fm.table.weight[7]
    assert_close(
        fm(CODES[:1, :2])[0], fm.bias + user[-1] + item[-1] + user[:-1] @ item[:-1]
    )


def test_dnn_equals_torch_layers():
    dnn = randomised(DNN(SIZES, 4, (8, 5)))
    first, second = dnn.deep.layers
    units = second(first(dnn.table.weight[CODES].flatten(1)).relu()).relu()
    assert_close(dnn(CODES), units @ dnn.deep.head + dnn.bias)


def test_deepfm_is_fm_plus_dnn_and_its_table_learns_from_both():
    deepfm, fm, dnn = (
        randomised(DeepFM(SIZES, 4, (8,))),
        FM(SIZES, 4),
        DNN(SIZES, 4, (8,)),
    )
    weights = deepfm.state_dict()
    fm.load_state_dict(weights, strict=False)
    dnn.load_state_dict(
        weights | {"table.weight": deepfm.table.vectors, "bias": torch.zeros(())}
    )
    assert_close(deepfm(CODES), fm(CODES) + dnn(CODES))
    for model in (deepfm, fm, dnn):
        model(CODES).sum().backward()
    assert_close(
        deepfm.table.weight.grad[:, :4],
        fm.table.weight.grad[:, :4] + dnn.table.weight.grad,
    )
    torch.nn.init.zeros_(deepfm.deep.head)
    assert_close(deepfm(CODES), fm(CODES))


def test_xdeepfm_reduces_to_deepfm():
    deepfm, xdeepfm = (
        randomised(DeepFM(SIZES, 4, (8,))),
        XDeepFM(SIZES, 4, (1,), (8,), 0),
    )
    cin = {"cin.filters.0": torch.ones(1, 3, 3).triu(1), "cin.head": torch.ones(1)}
    xdeepfm.load_state_dict(deepfm.state_dict() | cin)
    assert_close(xdeepfm(CODES), deepfm(CODES))


FRAPPE, WIDE, BATCH_NORM = Sizes((538,) * 9 + (547,)), (400, 400, 400), 2 * 1200


@pytest.mark.parametrize(
    ("make", "published"),
    [  # BARS's logs for Frappe, less the batch norm and spare biases that we lack
        (lambda: LR(FRAPPE), 5390),
        (lambda: FM(FRAPPE, 10), 59_280),
        (lambda: DeepFM(FRAPPE, 10, WIDE), 423_280 - BATCH_NORM),
        (lambda: DCNV2(FRAPPE, 10, 4, WIDE), 458_391 - BATCH_NORM),
        (lambda: DCN(FRAPPE, 10, 3, True, WIDE, 0), 418_591 - BATCH_NORM),
        (lambda: XDeepFM(FRAPPE, 10, (64,), WIDE, 0), 429_809 - BATCH_NORM - 64 - 1),
    ],
)
def test_parameter_counts(make, published):
    assert count(make()) == published


N, M, D = 18, 3, 4  # features, fields and embedding size; the MLP has one layer of 8


def mlp(width):
    return 8 * (width + 1) + 8 + 1


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        ("lr", {"crosses": [(0, 1)]}, 1 + N + 30),
        ("poly2", {}, 1 + N + 30 + 35 + 42 + 3),  # and a gate for each pair of fields
        ("fnn", {}, 1 + N * (D + 1) + mlp(1 + M * (D + 1))),
        ("deep_crossing", {}, N * D + 12 + (2 * 12 * 8 + 8 + 12) + 12 + 1),
        ("ipnn", {}, N * D + mlp(12 + 3)),
        ("opnn", {}, N * D + mlp(12 + D * D)),
        ("pnn", {}, N * D + mlp(12 + 3 + D * D)),
        ("wide_deep", {}, N + N * D + mlp(12)),
        ("wide_deep", {"wide": "fm"}, N + 2 * N * D + mlp(12)),
        ("crossnet", {}, N * D + 3 * 2 * 12 + 12 + 1),
        ("dcn_v2", {}, N * D + 3 * (12 * 12 + 12) + 12 + mlp(12)),
        ("dcn_v2", {"cross_rank": 2}, N * D + 3 * (2 * 12 * 2 + 12) + 12 + mlp(12)),
        (
            "cin",
            {"cin_maps": (4, 2)},
            1 + N * (D + 1) + 4 * (1 + M * M) + 2 * (1 + 4 * M),
        ),
    ],
)
def test_parameter_formulas(name, settings, expected):
    settings = CTRClassifier(embedding_dim=D, hidden=(8,), **settings).get_params()
    assert count(build(CLICK_MODELS[name], SIZES, settings)) == expected


def test_wide_and_deep_with_tied_tables_is_deepfm():
    deepfm, both = (
        randomised(DeepFM(SIZES, 4, (8,))),
        WideDeep(SIZES, 4, (8,), wide="fm"),
    )
    tied = {"wide.weight": deepfm.table.weight, "table.weight": deepfm.table.vectors}
    both.load_state_dict(deepfm.state_dict() | tied)
    assert_close(both(CODES), deepfm(CODES))


def test_a_residual_unit_without_its_second_layer_is_relu():
    unit, x = randomised(ResidualUnit(5, 3, 0)), torch.randn(4, 5)
    assert_close(unit(x), (x + unit.second(unit.first(x).relu())).relu())
    for weight in unit.second.parameters():
        torch.nn.init.zeros_(weight)
    assert_close(unit(x), x.relu())


def test_product_layers():
    with tracing() as trace:
        randomised(PNN(SIZES, 4, (8,)))(CODES)
    E, theta = trace["embeddings"], torch.randn(3)
    assert_close(trace["products.outer"], torch.einsum("bis,bjt->bst", E, E))
    # With weights θθᵀ and the diagonal put back, the inner products are ‖Σθ_i e_i‖².
    weights = torch.stack([theta[i] * theta[j] for i, j in combinations(range(3), 2)])
    total = 2 * trace["products.inner"] @ weights + E.square().sum(2) @ theta.square()
    assert_close(total, (theta @ E).square().sum(1))


@pytest.mark.parametrize("pretrain", [True, False])
def test_fnn_starts_from_the_fm_and_moves_on(clicks, pretrain):
    starts, settings = [], {"epochs": 2, "random_state": 0, "device": "cpu"}

    def look(model, epoch):
        if not epoch:
            starts.append(model.module_.fm.table.weight.detach().clone())

    fnn = CTRClassifier("fnn", pretrain=pretrain, **settings).fit(*clicks, look)
    assert fnn.history_["stage"].unique().tolist() == ["fm", "fnn"][not pretrain :]
    assert bool(starts[-1][:, -1].any()) == pretrain  # untrained linear weights are 0
    assert not torch.allclose(starts[-1], fnn.module_.fm.table.weight)
