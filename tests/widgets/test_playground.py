import numpy as np
import pytest
import torch
from torch import nn

from ctrviz import widgets
from ctrviz.layers import FieldTable
from ctrviz.widgets.sandbox.world import PATTERNS, SOME_CELLS


def ending_with(*layers, dim=2):
    class Own(nn.Module):
        def __init__(self, sizes):
            super().__init__()
            self.table = FieldTable(sizes, dim)
            self.layers = nn.Sequential(nn.Flatten(), *layers)

        def forward(self, codes):
            return self.layers(self.table(codes)[0]).sum(1)

    return Own


class Median(nn.Module):
    def forward(self, x):
        return x.median(1, keepdim=True).values


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"model": ending_with(Median())}, NotImplementedError, "aten.median"),
        ({"model": ending_with(nn.Dropout())}, NotImplementedError, "random numbers"),
        (
            {"model": ending_with(dim=1000)},
            ValueError,
            "20,000 weights; Own has 24,024",
        ),
        ({"model": ending_with(nn.Softmax(0))}, ValueError, "rest of its batch"),
        ({"model": nn.Linear(1, 1)}, TypeError, "Pass the class, Linear"),
        ({"model": "fnn"}, ValueError, "pre-train"),
        ({"against": "xdeep"}, ValueError, "Unknown model 'xdeep'"),
        ({"models": "fm"}, ValueError, "must be a list"),
        ({"pattern": "stripes"}, ValueError, "'additive'.*got 'stripes'"),
        ({"rows": 7}, ValueError, "rows must be one of"),
        ({"dims": [0]}, ValueError, "from 1 to 16"),
        ({"depths": []}, ValueError, "from 1 to 4"),
        ({"embedding_dim": "big"}, ValueError, "embedding_dim must be"),
    ],
)
def test_what_cannot_be_played_is_refused_with_its_cause(arguments, error, words):
    with pytest.raises(error, match=words):
        widgets.playground(**{"models": []} | arguments)


def test_it_is_the_same_each_time_and_leaves_the_random_state_alone():
    before = torch.get_rng_state()
    first = widgets.playground("dcn", models=[]).data
    assert torch.equal(torch.get_rng_state(), before)
    torch.manual_seed(1)
    assert widgets.playground("dcn", models=[]).data == first


def test_two_models_with_one_name_stay_apart():
    data = widgets.playground(ending_with(), ending_with(nn.Tanh()), models=[]).data
    assert len(set(data["start"]["models"])) == len(data["models"]) == 2


def test_the_patterns_are_what_their_names_say():
    def interaction_rank(name):
        sheet = PATTERNS[name].reshape(2, 8, 8)[0]
        rest = sheet - sheet.mean(0) - sheet.mean(1, keepdims=True) + sheet.mean()
        return np.linalg.matrix_rank(rest, tol=1e-9)

    names = "additive", "pair", "low rank", "scattered"
    assert [*map(interaction_rank, names)] == [0, 1, 2, 7]
    differs = PATTERNS["exception"] != PATTERNS["pair"]
    assert differs.sum() == 2  # one cell, on both days
    assert not SOME_CELLS[differs].any()
    triple = PATTERNS["triple"].reshape(2, 8, 8)
    assert not any(triple.sum(axis).any() for axis in range(3))  # no pair shows it
    assert SOME_CELLS.mean() == 1 / 4
