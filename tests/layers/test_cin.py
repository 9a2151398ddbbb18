from itertools import product

import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st
from torch.testing import assert_close

from ctrviz.layers import CIN, pair_term, tracing
from ctrviz.layers.fast import cin_fold
from ctrviz.layers.fast.products import bfloat16_products


def traced(net, E):
    with tracing() as trace:
        net(E)
    return trace


def random_net(m, maps, rows=2, dim=3):
    return CIN(m, maps).double(), torch.randn(
        rows, m, dim, dtype=torch.float64, requires_grad=True
    )


@pytest.mark.parametrize("maps", [(4, 4), (5, 3), (1,)])
def test_layers_equal_explicit_loops(maps):
    net, E = random_net(3, maps)
    previous, trace = E, traced(net, E)
    for k, W in enumerate(net.filters, 1):
        current = torch.zeros(2, len(W), 3, dtype=torch.float64)
        for h, i, j in product(*map(range, W.shape)):
            current[:, h] += W[h, i, j] * previous[:, i] * E[:, j]
        assert_close(trace[f"cin.maps{k}"], current)
        previous = current


@given(st.integers(1, 8), st.lists(st.integers(1, 9), min_size=1, max_size=5))
@example(2, [9, 3, 2])  # few fields, so one quadratic form
@example(8, [2, 3, 2])  # many, so through the maps
@example(5, [3, 4, 2, 5, 3])
def test_the_fold_has_the_same_values_and_gradients(m, maps):
    net, E = random_net(m, maps)
    folded, spelled, wanted = net(E), net.spelled_out(E), [E, *net.parameters()]
    assert_close(folded, spelled)
    assert_close(
        *(torch.autograd.grad(z.square().sum(), wanted) for z in (folded, spelled))
    )


def test_blocks_of_rows_change_nothing(monkeypatch):
    monkeypatch.setattr(cin_fold, "CPU_BLOCK", 1)
    net, E = random_net(4, (3, 3, 3), rows=150)
    assert_close(net(E), net.spelled_out(E))


@pytest.mark.parametrize("m", [5, 20])
@pytest.mark.parametrize(("reduced", "tolerance"), [(False, 1e-5), (True, 0.03)])
def test_fast_products_stay_close_to_float64(device, m, reduced, tolerance):
    net, E = random_net(m, (16, 16, 16), rows=600, dim=16)
    exact = net.spelled_out(E)
    expected = [exact, *torch.autograd.grad(exact.sum(), [E, *net.parameters()])]
    net, E = net.float().to(device), E.detach().float().to(device).requires_grad_()
    with bfloat16_products(reduced):
        fast = net(E)
    found = [fast, *torch.autograd.grad(fast.sum(), [E, *net.parameters()])]
    for ours, truth in zip(found, expected, strict=True):
        assert ours.dtype == torch.float32
        assert (ours.cpu() - truth).norm() < tolerance * truth.norm()


def test_the_walk_through_the_shapes():
    net, E = random_net(5, (4, 4, 4), dim=8)
    trace = traced(net, E)
    products = [trace[f"cin.products{k}"].flatten(1, 2).shape for k in (1, 2, 3)]
    assert products == [(2, 25, 8), (2, 20, 8), (2, 20, 8)]
    assert trace["cin.pooled"].shape == (2, 12)
    assert sum(W.numel() for W in net.filters) == 260


def test_layers_are_homogeneous_and_vector_wise():
    net, E = random_net(4, (3, 3, 3))
    scale = torch.tensor([2.0, 1, 1])  # only the first coordinate changes
    before, after = traced(net, E), traced(net, E * scale)
    for k in (1, 2, 3):
        assert_close(after[f"cin.maps{k}"], before[f"cin.maps{k}"] * scale ** (k + 1))
    assert_close(traced(net, E[..., [2, 0, 1]])["cin.pooled"], before["cin.pooled"])


def test_which_filter_gives_fm():
    net, E = random_net(5, (1,))
    ones, any_filter = torch.ones(5, 5), torch.randn(5, 5).double()

    def pooled(W):
        net.load_state_dict({"filters.0": W[None], "head": torch.ones(1)})
        return net(E)

    assert_close(pooled(ones), 2 * pair_term(E) + E.square().sum((1, 2)))
    assert_close(pooled(ones.triu(1)), pair_term(E))
    assert_close(pooled((ones - torch.eye(5)) / 2), pair_term(E))
    assert_close(pooled(any_filter), pooled((any_filter + any_filter.T) / 2))


@pytest.mark.parametrize("maps", [(), (4, 0)])
def test_empty_layers_are_refused(maps):
    with pytest.raises(ValueError, match="at least one map"):
        CIN(3, maps)


def test_low_rank_needs_no_product_tensor():
    net, E = CIN(5, (4, 3), rank=2).double(), torch.randn(2, 5, 6).double()
    previous, trace = E, traced(net, E)
    for k, (U, V) in enumerate(zip(net.filters, net.field_factors, strict=True), 1):
        mixed = torch.einsum("hil,bit->bhlt", U, previous)
        previous = (mixed * torch.einsum("hlj,bjt->bhlt", V, E)).sum(2)
        assert_close(trace[f"cin.maps{k}"], previous)
    assert_close(net(E), net.spelled_out(E))
    assert (
        sum(w.numel() for w in net.parameters())
        == 4 * 2 * (5 + 5) + 3 * 2 * (4 + 5) + 7
    )


@pytest.mark.parametrize("activation", ["relu", "tanh", "sigmoid"])
@pytest.mark.parametrize("maps", [(4, 4), (5, 3), (1,)])
def test_half_split_and_activations_equal_a_loop(maps, activation):
    net = CIN(3, maps, activation=activation, split_half=True).double()
    previous = E = torch.randn(2, 3, 4).double()
    pooled = []
    for k, W in enumerate(net.filters, 1):
        made = getattr(torch, activation)(
            torch.einsum("hij,bit,bjt->bht", W, previous, E)
        )
        onward = len(W) // 2 if k < len(maps) else 0
        previous = made[:, :onward]
        pooled.append(made[:, onward:].sum(2))
    assert_close(net(E), torch.cat(pooled, dim=1) @ net.head)


def test_the_official_criteo_split_pools_150_maps():
    assert len(CIN(39, (100, 100, 50), split_half=True).head) == 150
    with pytest.raises(ValueError, match="two maps to be split"):
        CIN(3, (1, 4), split_half=True)
