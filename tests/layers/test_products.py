import pytest
import torch
from torch.testing import assert_close

from ctrviz.layers.fast import products
from ctrviz.layers.fast.products import product


@pytest.mark.parametrize("left_flipped", [False, True])
@pytest.mark.parametrize("right_flipped", [False, True])
@pytest.mark.parametrize("with_bias", [False, True])
def test_large_products_match_float64(
    left_flipped, right_flipped, with_bias, monkeypatch
):
    monkeypatch.setattr(products, "HAS_ONEDNN", torch.backends.mkldnn.is_available())
    left = torch.randn(130, 400).T if left_flipped else torch.randn(400, 130)
    right = torch.randn(90, 130).T if right_flipped else torch.randn(130, 90)
    inputs = [
        t.requires_grad_() for t in (left, right, torch.randn(90))[: 2 + with_bias]
    ]
    exact = left.double() @ right.double() + sum(inputs[2:])
    weights = torch.randn(400, 90)
    results = [
        [z.float(), *torch.autograd.grad((z * weights).sum(), inputs)]
        for z in (product(*inputs), exact)
    ]
    assert_close(*results, atol=2e-4, rtol=1e-5)
