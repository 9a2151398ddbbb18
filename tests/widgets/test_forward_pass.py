"""What Inside xDeepFM offers and refuses. tests/site/test_inside.py plays it."""

import numpy as np
import pandas as pd
import pytest
import torch

from ctrviz import CTRClassifier, widgets
from ctrviz.widgets.field_choices import MAX_VALUES, find_choices


@pytest.fixture(scope="module")
def model(clicks):
    return CTRClassifier("xdeepfm", epochs=1, cin_maps=(4, 2)).fit(*clicks)


def followers(table):
    fields = find_choices(table, 1, 10_000)
    return {f.name: {fields[j].name for j in f.brings} for f in fields if f.brings}


def test_a_user_and_a_film_bring_their_own_fields(movies):
    X, _ = movies
    assert followers(X) == {
        "user": {"favourite genre", "favourite era", "joined"},
        "film": {"genres", "era"},
    }
    assert followers(X.drop_duplicates("user").drop_duplicates("film")[:4]) == {}


def test_a_short_budget_keeps_the_first_rows_the_commonest_and_what_they_bring():
    shops = np.r_[900, 901, np.repeat(np.arange(100), np.arange(100) + 1)]
    table = pd.DataFrame({"shop": shops, "street": shops // 2 + 1000})
    shop, street = find_choices(table, 2, budget=10)
    assert shop.labels == ["900", "901", "99", "98", "97"]
    brought = [street.labels[n] for n in shop.brings[1]]
    assert brought == ["1450", "1450", "1049", "1049", "1048"]


@pytest.mark.parametrize("fields", [1, 6])
def test_a_large_vocabulary_does_not_swell_the_page(fields):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(10_000, size=(20_000, fields))).add_prefix("id ")
    kinds = dict.fromkeys(X, "categorical")
    model = CTRClassifier("cin", epochs=1, cin_maps=(2,), kinds=kinds, min_count=1)
    scene = widgets.inside(model.fit(X, rng.integers(2, size=len(X))), X)
    assert max(len(field["values"]) for field in scene.data["fields"]) <= MAX_VALUES
    assert len(scene.to_html()) < 1_000_000


def test_rows_are_named_and_the_model_is_left_alone(model, clicks):
    X, _ = clicks
    before, seed = model.decision_function(X), torch.get_rng_state()

    def names(*arguments):
        return [row["name"] for row in widgets.inside(model, *arguments).data["rows"]]

    assert names(X, np.array(["one", "two"])) == ["one", "two"]
    assert len(names(X)) == 6
    assert names(X[:1]) == names(X[:1].to_numpy()) == names(X)[:1]
    assert names(X)[0].startswith(f"{X['city'][0]}, {X['shop'][0]}, ")
    np.testing.assert_array_equal(model.decision_function(X), before)
    assert torch.equal(torch.get_rng_state(), seed)


def test_what_it_cannot_draw_is_refused(model, clicks):
    X, y = clicks
    with pytest.raises(ValueError, match="at least one row"):
        widgets.inside(model, X[:0])
    with pytest.raises(ValueError, match="'fm' has no CIN"):
        widgets.inside(CTRClassifier("fm", epochs=1).fit(X, y), X)
    large = CTRClassifier("xdeepfm", epochs=1, hidden=(1000, 1000)).fit(X[:50], y[:50])
    with pytest.raises(ValueError, match="at most 1,000,000 numbers"):
        widgets.inside(large, X)
