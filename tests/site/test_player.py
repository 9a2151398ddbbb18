"""The page's player against PyTorch, on inputs that the recording did not see."""

from functools import partial

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional as F

from ctrviz.widgets.recording import record
from ctrviz.widgets.recording.recorder import ELEMENTWISE, REDUCTIONS

ROWS = torch.tensor([2, 0, 2, 1])
TESTS = ["eq", "ne", "lt", "le", "gt", "ge", "logical_and", "logical_or"]
BINARY = ["add", "sub", "mul", "div", "pow", "maximum", "minimum"]
UNARY = sorted(ELEMENTWISE - {*TESTS, *BINARY, "where", "logical_not"})


def written_in_place(x, y):
    out = torch.ones(3, 4)
    out[:, 1] = x[:, 0]
    out[1:].mul_(y[:2])
    return out.relu_()


def embedded(x, y):
    return F.embedding((y * 1.4).long(), x) + x[(y * 1.4).long()]


def each(names, use, suffix=""):
    return {name + suffix: partial(use, getattr(torch, name)) for name in sorted(names)}


ALONG_AN_AXIS = REDUCTIONS | {"cumsum", "mean", "softmax", "logsumexp", "var"}
CASES = {
    **each(UNARY, lambda f, x, y: f(x.T)),
    **each(BINARY, lambda f, x, y: f(x, y[0])),
    **each(TESTS, lambda f, x, y: x * f(x.floor(), y.floor())),
    **each(ALONG_AN_AXIS, lambda f, x, y: f(x - 1, 0), " down"),
    **each(ALONG_AN_AXIS, lambda f, x, y: f(x - 1, -1), " across"),
    "cumprod": lambda x, y: x * y.detach().cumprod(0),
    "where": lambda x, y: x.where(x.floor().logical_not() & ~(y > 1), y),
    "alpha": lambda x, y: x.add(y, alpha=3).sub(y.mean(), alpha=0.5) * (2 - x).sum(),
    "casts": lambda x, y: x * x.long() + y.floor().bool(),
    "masks": lambda x, y: x * ((x > 0.5) + (y > 0.5)) * ((x > 1) | (y > 1)),
    "clamp": lambda x, y: x.clamp(0.5, 1.5) + y.clamp(max=1),
    "products": lambda x, y: x @ y.T @ y @ x[0] + x[0] @ y[1],
    "einsum": lambda x, y: torch.einsum("ij,kj,il->kl", x, y, x),
    "linear": lambda x, y: F.linear(x, y, y[:, 0]),
    "joins": lambda x, y: torch.stack([torch.cat([x, y], 1)[:, 1::2], x.flip(1)]),
    "repeats": lambda x, y: x.repeat(2, 1).triu(1).T.reshape(2, -1),
    "fixed rows": lambda x, y: x[ROWS] + y[:, ROWS][0] + x[ROWS, ROWS.flip(0)],
    "gather": lambda x, y: x.gather(0, ROWS[None]),
    "live rows": embedded,
    "in place": written_in_place,
    "masked": lambda x, y: x.masked_fill(torch.eye(3, 4) > 0, -torch.inf).softmax(1),
    "layer norm": lambda x, y: F.layer_norm(x, [4], y[0], y[1]),
    **{
        layer.__name__: lambda x, y, layer=layer: layer()(x - 1)
        for layer in (nn.LeakyReLU, nn.ELU, nn.SiLU, nn.Softplus, nn.Identity)
    },
}


@pytest.mark.parametrize("name", CASES)
def test_values_and_gradients_are_pytorchs(play, name):
    def function(x, y):
        out = CASES[name](x, y)
        mixed = (out.flatten() * torch.arange(out.numel()).cos()).sum()
        by = torch.autograd.grad(mixed, [x, y], materialize_grads=True)
        return {"out": out, "by x": by[0], "by y": by[1]}

    recorded, fresh = (
        {key: (0.2 + 1.8 * torch.rand(3, 4)).requires_grad_() for key in "xy"}
        for _ in range(2)
    )
    found = play(record(function, **recorded), **fresh)
    for key, expected in function(**fresh).items():
        np.testing.assert_allclose(found[key], expected.detach(), 1e-5, 1e-5)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda x: x.sort().values, "aten.sort"),
        (lambda x: F.dropout(x), "random numbers"),
        (lambda x: x if x.sum() > 0 else -x, "read a tensor's value"),
        (lambda x: x * x.tolist()[0], "tolist"),
        (lambda x: torch.tensor(np.sort(x)), "read a tensor's value"),
        (lambda x: x[x > 0], "aten.index"),
    ],
)
def test_what_the_player_lacks_is_named(function, words):
    with pytest.raises(NotImplementedError, match=words):
        record(lambda x: {"out": function(x)}, x=torch.randn(5))
