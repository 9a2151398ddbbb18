import numpy as np
import pandas as pd
import pytest

from ctrviz import CTRClassifier, compare, datasets
from ctrviz.encoding.copies import find_originals


@pytest.fixture(scope="module")
def repeated():
    """400 events with random labels, each logged five times."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(30, size=(400, 6))).assign(
        id=[f"e{n}" for n in range(400)]
    )
    return pd.concat([X] * 5), np.tile(rng.random(400) < 0.5, 5)


def test_only_rows_with_an_id_are_copies(repeated):
    assert find_originals(*repeated).tolist() == [*range(400)] * 5
    X, y = datasets.make_clicks(noise_fields=0)
    assert X.duplicated().any()
    assert find_originals(X, y.to_numpy()).tolist() == [*range(len(X))]
    assert find_originals(repeated[0], np.arange(2000) < 999).tolist() == [*range(2000)]


def test_copies_leak_into_neither_the_test_nor_validation(repeated):
    result = compare(["lr", "fm"], *repeated, seeds=2)
    assert result.table["AUC"].max() < 0.7
    assert "Left out 1,600 rows" in repr(result)
    model = CTRClassifier("fm", random_state=0).fit(*repeated)
    assert model.validation_loss_ > 0.6
    assert model.columns_.loc["id", "kind"] == "ignored"


@pytest.mark.parametrize("change", ["label", "cell"])
def test_one_changed_row_flips_nothing(repeated, change):
    skus = np.random.default_rng(0).integers(200, size=4000)
    products = pd.DataFrame({"sku": skus.astype(str), "shelf": skus % 7}), skus % 2 == 0
    for (X, y), copies in ((repeated, 1600), (products, 0)):
        X, y = X.reset_index(drop=True), y.copy()
        assert (find_originals(X, y) != X.index).sum() == copies
        if change == "label":
            y[500] = ~y[500]
        else:
            X.iloc[500, 1] = 99
        assert (find_originals(X, y) != X.index).sum() == copies
    assert compare(["lr", "fm"], X, y, seeds=2).table["AUC"].min() > 0.99


def test_a_users_visits_with_rare_clicks_are_not_copies():
    X = pd.DataFrame({"user": np.arange(6000) % 2000, "age": np.arange(6000) % 50})
    clicks = np.random.default_rng(0).random(6000) < 0.02
    assert (find_originals(X, clicks) == X.index).all()
