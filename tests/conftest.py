import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import settings

from ctrviz import datasets
from ctrviz.training.device import KINDS, can_run

settings.register_profile("quick", max_examples=20, derandomize=True, deadline=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", params=[*filter(can_run, KINDS)])
def device(request):
    return request.param


@pytest.fixture(autouse=True)
def _seed():
    torch.manual_seed(0)


@pytest.fixture(scope="session")
def clicks():
    """A small table with every kind of column, and a label that is easy to learn."""
    rng = np.random.default_rng(0)
    rows = 600
    X = pd.DataFrame(
        {
            "city": rng.choice(["Oslo", "Lima", "서울"], rows),
            "shop": rng.integers(8, size=rows),
            "price": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(size=rows)),
            "tags": [
                list(rng.choice(list("abcd"), n, replace=False))
                for n in rng.integers(4, size=rows)
            ],
        }
    )
    logit = 3 * (X["city"] == "Oslo") - 1.5 + X["price"].fillna(0)
    return X, (rng.logistic(size=rows) < logit).astype(int)


@pytest.fixture(scope="session")
def pairs():
    """Four groups of users, each meeting only its own fifteen items."""
    rng = np.random.default_rng(0)
    rows = [
        (f"user {user}", 100 + user % 4 * 15 + item, time)
        for user in range(120)
        for time, item in enumerate(rng.choice(15, 10, replace=False))
    ]
    table = pd.DataFrame(rows, columns=["user", "item", "time"])
    return table.assign(shelf=(table["item"] - 100) // 15)


@pytest.fixture(scope="session")
def movies():
    return datasets.load_movies()
