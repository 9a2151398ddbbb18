"""A fast form has the second derivatives of its spelled-out layer."""

import numpy as np
import pytest
import torch
from torch.autograd import grad, gradgradcheck
from torch.testing import assert_close

from ctrviz.encoding.interactions import Interactions
from ctrviz.layers import CIN, CrossNet, pair_term
from ctrviz.layers.fast import products
from ctrviz.layers.fast.sparse_rows import SparseProduct
from ctrviz.layers.history import History


def second_derivatives(logits, inputs):
    slopes = grad(logits.sum(), inputs, create_graph=True)
    return grad(sum(slope.square().sum() for slope in slopes), inputs)


@pytest.mark.parametrize(
    "layer", [CIN(3, (8, 4)), CIN(7, (2, 3)), CIN(4, (2, 3, 2, 2)), None]
)
def test_cin_and_cross_net(layer):
    m = 3 if layer is None else layer.filters[0].shape[2]
    net = (layer or CrossNet(6, 3)).double()
    E = torch.randn(2, m, 2, dtype=torch.float64, requires_grad=True)
    inputs = [E, *net.parameters()]
    expected = second_derivatives(net.spelled_out(E), inputs)
    assert expected[0].abs().max() > 0.01
    assert_close(second_derivatives(net(E), inputs), expected)


def test_the_pair_term_works_under_torch_func():
    E = torch.randn(2, 4, 3)
    slope = torch.func.grad(lambda own: pair_term(own).sum())(E)
    assert_close(slope, E.sum(1, keepdim=True) - E)


def test_sparse_products():
    history = History(Interactions(np.array([0, 0, 1]), np.array([0, 2, 2]), (2, 3)))
    table = torch.randn(3, 2, dtype=torch.float64, requires_grad=True)
    matrices = history.by_user, history.by_item
    assert gradgradcheck(
        lambda own: SparseProduct.apply(own, *matrices).square(), table
    )


def test_large_products(monkeypatch):
    monkeypatch.setattr(products, "HAS_ONEDNN", torch.backends.mkldnn.is_available())
    left, right = inputs = [torch.randn(170, 170).requires_grad_() for _ in range(2)]
    found, expected = (
        second_derivatives(own.square() / 1000, inputs)
        for own in (products.product(left, right), left @ right)
    )
    assert_close(found, expected, atol=1e-3, rtol=1e-3)
