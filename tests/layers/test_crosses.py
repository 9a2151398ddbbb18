from itertools import product

import numpy as np
import pandas as pd
import pytest
import torch

from ctrviz import CTRClassifier, datasets
from ctrviz.encoding.encoder import Encoder
from ctrviz.encoding.layout import Sizes
from ctrviz.layers import CrossTable, crosses


def test_every_combination_has_its_own_weight():
    table = CrossTable(Sizes((3, 4, 5)), [(0, 2), (2, 1, 0)])
    rows = table.rows_of(
        torch.tensor(list(product(range(3), range(3, 7), range(7, 12))))
    )
    assert rows[:, 0].unique().tolist() == list(range(15))
    assert rows[:, 1].unique().tolist() == list(range(15, 75))


def test_a_multi_valued_field_crosses_each_of_its_values():
    encoder = Encoder()
    X = pd.DataFrame({"tags": ["a|b", "a", "b"], "city": "x"})
    codes = torch.from_numpy(encoder.fit_transform(X))
    table = CrossTable(encoder.sizes, [(0, 1)])
    torch.nn.init.normal_(table.weight)
    both, first, second = table(codes)
    torch.testing.assert_close(both, first + second)


def test_large_crosses_are_hashed_evenly(monkeypatch):
    monkeypatch.setattr(crosses, "MAX_WEIGHTS", 101)
    table = CrossTable(Sizes((70, 90)), [(0, 1)])
    counts = (
        table.rows_of(torch.cartesian_prod(torch.arange(70), torch.arange(70, 160)))
        .flatten()
        .bincount()
    )
    assert (len(counts), counts.min(), counts.max()) == (101, 62, 63)


def test_an_unseen_pair_keeps_a_weight_of_zero():
    world = datasets.PlantedClicks(withhold=0.3)
    (X, y), (unseen, _) = world.sample(3000), world.sample(200, withheld=True)
    model = CTRClassifier("poly2", epochs=2, random_state=0).fit(X, y)
    assert not model.trace(unseen)["crosses.weights"][:, 0].any()
    assert np.count_nonzero(model.trace(X[:200])["crosses.weights"][:, 0]) > 190


@pytest.mark.parametrize(
    "wrong", [[("app", "colour")], [("app", "app")], ["app", "hour"]]
)
def test_bad_crosses_are_named(wrong):
    with pytest.raises(ValueError, match=r"different fields of|crosses must be"):
        CTRClassifier("lr", crosses=wrong).fit(*datasets.make_clicks(100))
