import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from ctrviz import leave_one_out
from ctrviz.encoding.interactions import Interactions


@given(arrays(bool, st.tuples(st.integers(1, 5), st.integers(1, 9))))
def test_sampling_reaches_exactly_the_unmet_items(Y):
    matrix, rng = Interactions(*Y.nonzero(), Y.shape), np.random.default_rng(0)
    for row, candidates in zip(
        Y, matrix.draw_candidates(np.arange(len(Y)), 99, rng), strict=True
    ):
        assert sorted(candidates[candidates >= 0]) == np.flatnonzero(~row).tolist()
    users, items = matrix.draw_negatives(3, rng)
    assert not Y[users, items].any()
    assert len(users) == 3 * Y[~Y.all(axis=1)].sum()


def test_negatives_are_uniform():
    matrix = Interactions(np.array([0, 0]), np.array([1, 2]), (1, 5))
    _, items = matrix.draw_negatives(6000, np.random.default_rng(0))
    np.testing.assert_allclose(np.bincount(items) / 4000, [1, 0, 0, 1, 1], atol=0.06)


def test_the_last_new_item_is_held_out():
    rows = [("ann", "b", 2), ("ann", "a", 1), ("ann", "a", 3), ("bob", "a", 9)]
    train, test = leave_one_out(pd.DataFrame(rows, columns=["user", "item", "time"]))
    assert test.to_numpy().tolist() == [["ann", "b", 2]]
    assert train.to_numpy().tolist() == [["ann", "a", 1], ["bob", "a", 9]]


def test_ambiguous_dates_are_refused():
    pairs = pd.DataFrame(
        {"user": 1, "item": [1, 2], "time": ["01/02/2020", "02/01/2020"]}
    )
    with pytest.raises(ValueError, match="Column 'time'"):
        leave_one_out(pairs)
