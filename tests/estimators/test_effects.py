import numpy as np
import pytest

from ctrviz import datasets
from ctrviz.course import lab
from ctrviz.course.figures.planted import true_table
from ctrviz.studies.clicks import PLANTED


@pytest.fixture(scope="module")
def data():
    return lab.split("planted")


@pytest.fixture(scope="module")
def cin(data):
    return data.fit("cin", cin_maps=(4, 4))


def test_planted_interactions_are_recovered_at_their_true_size(cin, data):
    pairs, triples = cin.interactions(data.X), cin.interactions(data.X, order=3)
    assert pairs.loc["app", "hour"] == pytest.approx(PLANTED[2], rel=0.15)
    assert pairs["noise 1"].max() < 0.2
    assert triples.index[0] == "gender × age × genre"
    assert triples.iloc[0] == pytest.approx(PLANTED[3], rel=0.15)
    assert triples.iloc[1] < 0.2


@pytest.mark.parametrize("fields", [("app", "hour"), ("gender", "age", "genre")])
def test_effects_have_the_planted_signs(cin, data, fields):
    truth = true_table(datasets.PlantedClicks(PLANTED), len(fields))
    found = cin.effects(data.X, *fields)
    assert list(found.columns) == list(truth.columns)
    assert np.corrcoef(found.to_numpy().ravel(), truth.to_numpy().ravel())[0, 1] > 0.95


def test_fm_has_no_third_order(data):
    assert data.fit("fm", epochs=2).interactions(data.X, order=3).max() == 0


def test_unknown_fields_are_refused(cin, data):
    with pytest.raises(ValueError, match="two or more different fields"):
        cin.effects(data.X, "app", "colour")
