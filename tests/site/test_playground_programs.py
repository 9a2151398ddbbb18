"""What the playground plays, against PyTorch and scikit-learn on the rows themselves."""

import numpy as np
import pytest
import torch
from sklearn.metrics import roc_auc_score
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from ctrviz import CTRClassifier, widgets
from ctrviz.layers import FieldTable, note
from ctrviz.models import CLICK_MODELS, build, find_builder
from ctrviz.widgets.sandbox import programs
from ctrviz.widgets.sandbox.offer import MAPS, UNITS, name_of
from ctrviz.widgets.sandbox.world import CODES, SIZES


class AllFields(torch.nn.Module):
    """The contributing page's model."""

    def __init__(self, sizes, embedding_dim):
        super().__init__()
        self.table = FieldTable(sizes, embedding_dim)

    def forward(self, codes):
        embeddings, linear = self.table(codes)
        return linear + note("product", (1 + embeddings).prod(1), "D").mean(1)


class PlainLayers(torch.nn.Module):
    def __init__(self, sizes):
        super().__init__()
        self.layers = torch.nn.Sequential(
            torch.nn.Embedding(sizes.n_features, 3),
            torch.nn.Flatten(),
            torch.nn.Linear(9, 5),
            torch.nn.LayerNorm(5),
            torch.nn.ReLU(),
            torch.nn.Linear(5, 1),
        )

    def forward(self, codes):
        return self.layers(codes)


def some_rows():
    """Return 1,000 rows' cells and labels, and each cell's counts."""
    cells, labels = torch.randint(len(CODES), [1000]), torch.randint(2, [1000]).float()
    clicks, misses = (cells.bincount(own, len(CODES)) for own in (labels, 1 - labels))
    return cells, labels, {"clicks": clicks, "misses": misses}


@pytest.mark.parametrize(
    "model", [*sorted(set(CLICK_MODELS) - {"fnn"}), AllFields, PlainLayers]
)
def test_logits_and_gradients_are_pytorchs_at_every_size(play, model):
    offered = widgets.playground(model, models=[]).data["models"][name_of(model)]
    cells, labels, counts = some_rows()
    for size, recorded in offered["sizes"].items():
        dim, depth = map(int, size.split())
        settings = CTRClassifier(
            embedding_dim=dim,
            hidden=(UNITS,) * depth,
            cin_maps=(MAPS,) * depth,
            cross_layers=depth,
            crosses=[("app", "hour")] * (model == "wide_deep"),
        ).get_params()
        module = build(find_builder(model, CLICK_MODELS), SIZES, settings)
        weights = parameters_to_vector(module.parameters()).detach()
        weights += 0.1 * torch.randn_like(weights)  # so that none is zero
        vector_to_parameters(weights, module.parameters())
        logits = module(CODES[cells]).flatten()
        loss = binary_cross_entropy_with_logits(logits, labels)
        gradient = torch.autograd.grad(loss, [*module.parameters()])

        found = play(recorded["model"], weights=weights, **counts)
        np.testing.assert_allclose(found["logit"][cells], logits.detach(), 0, 1e-5)
        expected = torch.cat([own.flatten() for own in gradient])
        np.testing.assert_allclose(found[" gradient"], expected, 0, 1e-5)


def test_the_update_is_adams(play):
    weights = torch.randn(7, requires_grad=True)
    optimizer = torch.optim.Adam([weights], 0.03, weight_decay=programs.L2 / 5)
    state = {"weights": weights.detach().clone()}
    for _ in range(4):
        weights.grad = torch.randn(7)
        given = {"rate": np.array(0.03), "rows": np.array(5), "gradient": weights.grad}
        state = play(programs.record_adam(7), **state, **given)
        optimizer.step()
        np.testing.assert_allclose(state["weights"], weights.detach(), 0, 1e-5)


def test_auc_is_scikit_learns(play):
    cells, labels, counts = some_rows()
    scores = torch.randn(len(CODES)).round(decimals=1)  # with ties
    found = play(programs.record_auc(), scores=scores, **counts)["auc"]
    assert found == pytest.approx(roc_auc_score(labels, scores[cells]))
