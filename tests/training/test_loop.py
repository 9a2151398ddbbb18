import pytest
import torch

from ctrviz.training import loop
from ctrviz.training.optimizers import Adam


class Table(torch.nn.Embedding):
    def __init__(self):
        super().__init__(4, 1)


def run(losses, module=None, **settings):
    """Train with scripted validation losses; return the history and each epoch's weights."""
    module, rows, seen = module or Table(), torch.arange(4), []
    history = loop.train(
        module,
        [Adam(module.parameters(), 0.1)],
        lambda: loop.Examples([rows], torch.ones(4), rows),
        epochs=8,
        batch_size=2,
        validate=iter(losses).__next__ if losses else None,
        patience=2,
        bfloat16=False,
        stage="",
        on_epoch=lambda _: seen.append(module.weight.detach().clone()),
        **settings,
    )
    return history, [torch.equal(module.weight, weights) for weights in seen]


def test_stops_early_and_restores_the_best_weights(monkeypatch):
    monkeypatch.setattr(loop, "MIN_STEPS", 0)
    assert run([3, 1, 2, 2, 0])[1] == [False, False, True, False, False]


def test_waits_out_an_early_plateau():
    assert run([3, 3, 3, 3, 3, 3, 1, 2])[1].index(True) == 7


def test_fine_tuning_keeps_the_start_if_nothing_beats_it():
    assert run([1, *[2] * 8], pretrained=True)[1].index(True) == 0


def test_without_validation_every_epoch_runs():
    history, matches = run(None)
    assert matches.index(True) == 8
    assert history["loss"][1:].is_monotonic_decreasing


def test_divergence_is_explained():
    module = Table()
    torch.nn.init.constant_(module.weight, torch.nan)
    with pytest.raises(FloatingPointError, match="Lower learning_rate"):
        run(None, module)
