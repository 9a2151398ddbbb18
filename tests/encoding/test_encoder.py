import numpy as np
import pandas as pd
import pytest

from ctrviz.encoding.encoder import Encoder
from ctrviz.encoding.tables import as_table


def labels(train, test, min_count=1):
    """Fit on one column, and name the codes of another."""
    encoder = Encoder(min_count)
    encoder.fit_transform(pd.DataFrame({"x": train}))
    names = encoder.fields[0].labels
    codes = encoder.transform(pd.DataFrame({"x": test}))
    return [[names[code] for code in row if code >= 0] for row in codes]


def test_unknown_values_stay_in_their_own_field():
    encoder = Encoder()
    encoder.fit_transform(
        pd.DataFrame({"city": ["Oslo", "Lima"], "pet": ["cat", "dog"]})
    )
    new = pd.DataFrame({"pet": ["Oslo", "cat"], "city": ["Pune", "Pune"], "extra": 1})
    assert encoder.transform(new)[0].tolist() == encoder.sizes.offsets.tolist()
    assert encoder.count_unknown(new).to_dict() == {"city": 2, "pet": 1}


def test_only_training_rows_shape_the_vocabulary_and_bins():
    X = pd.DataFrame(
        {"city": ["a", "b"] * 100 + ["held"] * 200, "price": np.arange(400) + 0.5}
    )
    encoder = Encoder()
    codes = encoder.fit_transform(X, np.arange(200))
    assert list(encoder.fields[0].values) == ["a", "b"]
    assert encoder.fields[1].edges.max() < 200
    assert np.array_equal(
        encoder.counts, np.bincount(codes[:200].ravel(), minlength=len(encoder.counts))
    )
    assert np.array_equal(codes, encoder.transform(X))


@pytest.mark.parametrize(
    "dtype", [int, float, "Int64", "category", object, str, "uint8"]
)
def test_a_number_is_one_category_however_it_is_stored(dtype):
    assert labels([10.0, 20.0, np.nan], pd.Series([20, 10]).astype(dtype)) == [
        ["20"],
        ["10"],
    ]


def test_a_value_does_not_depend_on_its_neighbours():
    assert labels([10, 20], [10.0, 10.5, None]) == [["10"], ["(unknown)"], ["(blank)"]]
    assert labels([10, 20], pd.Series([10, "10", "guest"])) == [
        ["10"],
        ["10"],
        ["(unknown)"],
    ]


@pytest.mark.parametrize("big", [2**62, 2**63 + 4])
def test_long_ids_keep_every_digit(big):
    assert labels([big, big + 1], [big + 1, big + 2]) == [[str(big + 1)], ["(unknown)"]]


def test_rare_values_count_as_unknown():
    assert labels(["a", "a", "b"], ["a", "b"], min_count=2) == [["a"], ["(unknown)"]]


def test_bins_are_ordered_and_equally_filled():
    prices = np.random.default_rng(0).lognormal(size=3200)
    codes = Encoder().fit_transform(pd.DataFrame({"x": prices}))[:, 0]
    assert np.all(np.diff(codes[prices.argsort()]) >= 0)
    assert set(np.unique(codes, return_counts=True)[1]) == {100}


def test_blanks_and_infinities():
    found = labels(
        [4.5, np.nan, np.inf, -np.inf, -3, 0], [np.nan, np.inf, 4.5, -np.inf, -3]
    )
    assert found == [["(blank)"], ["> 0"], ["> 0"], ["≤ 0"], ["≤ 0"]]
    assert labels([np.nan, np.nan], [np.nan, 1.0]) == [["(blank)"], ["(unknown)"]]


def test_a_heavy_value_keeps_a_code_and_the_rest_share_bins():
    found = labels([7] * 50 + list(range(100, 300)), [7, 101, 102, 298], min_count=2)
    assert found == [["7"], ["≤ 149"], ["≤ 149"], ["> 249"]]


def test_dates_are_binned_whatever_their_unit():
    days = pd.Series(pd.date_range("2020-01-01", periods=200))
    found = labels(days.astype("datetime64[ns]"), days.astype("datetime64[s]"))
    assert len({row[0] for row in found}) == 4


@pytest.mark.parametrize(
    "train", [[["Drama", "Dance"], ["Drama"], []], ["Drama|Dance", "Drama", ""]]
)
def test_several_values_in_a_cell(train):
    test = [["Dance", "Drama", "New"], "Drama | Dance", [], None]
    assert labels(train, test) == [
        ["Dance", "Drama", "(unknown)"],
        ["Dance", "Drama"],
        ["(blank)"],
        ["(blank)"],
    ]


def test_bad_tables_name_the_cause():
    with pytest.raises(ValueError, match="'x' has a cell with 300 values"):
        labels([list(range(300))], [[]])
    with pytest.raises(ValueError, match="'x' must hold numbers"):
        labels([0.5, 1.5, 2.5], ["cheap"])
    with pytest.raises(ValueError, match=r"more than one column named \['a'\]"):
        as_table(pd.DataFrame([[1, 2]], columns=["a", "a"]))
    with pytest.raises(ValueError, match="table of rows and columns"):
        as_table(pd.Series([1, 2]))


@pytest.mark.parametrize("low", [-40, 0, 2**63 - 90])
def test_integers_get_the_codes_that_hashing_would_give_them(low):
    numbers = low + np.random.default_rng(0).integers(80, size=400)
    encoder = Encoder(min_count=6, kinds={"id": "categorical"})
    encoder.fit_transform(pd.DataFrame({"id": numbers}))
    new = pd.DataFrame({"id": [*(low + np.arange(-5, 85)), -(2**63), 2**63 - 1]})
    expected = np.vstack(
        [encoder.transform(new[n : n + 1].astype("Int64")) for n in new.index]
    )
    assert len(np.unique(expected)) > 10
    assert np.array_equal(encoder.transform(new), expected)
