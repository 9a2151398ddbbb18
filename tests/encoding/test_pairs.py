import numpy as np
import pandas as pd
import pytest

from ctrviz import Recommender, compare, evaluate_ranking, leave_one_out

DAYS = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(10), "D")


@pytest.mark.parametrize(
    ("name", "times"),
    [
        ("timestamp", np.arange(10)),
        ("Time", np.arange(10)),
        ("bought on", DAYS),
        ("언제", DAYS.strftime("%d %b %Y")),
        ("logged", 1_700_000_000 + 86_400 * np.arange(10)),
    ],
)
def test_the_time_is_used_whatever_it_is_called(pairs, name, times):
    released = DAYS[pairs["item"] % 10]
    table = pairs.drop(columns="time").assign(
        **{name: times[pairs["time"]]}, out=released
    )
    assert leave_one_out(table)[1].index.equals(pairs.index[pairs["time"] == 9])
    model = Recommender("mafl", epochs=1).fit(table)
    assert np.array_equal(
        model.training_.keys, Recommender("mafl", epochs=1).fit(pairs).training_.keys
    )
    assert f"by time in {name!r}" in repr(
        compare(["popularity", "ease"], table, seeds=2)
    )


@pytest.mark.parametrize("names", [["watch_time"], ["ts", "date"]])
def test_a_doubtful_time_is_asked_about(pairs, names):
    table = pairs.drop(columns="time").assign(**dict.fromkeys(names, pairs["time"]))
    with pytest.raises(ValueError, match=f"time of a pair: .*{names[0]}"):
        Recommender("popularity").fit(table)
    result = compare(["popularity", "ease"], table, seeds=2, by=names[0])
    assert (result.task.test["time"] == 9).all()


@pytest.mark.parametrize(
    ("name", "marks"),
    [
        ("clicked", [0, 1]),
        ("geklickt", [False, True]),
        ("ok", ["No", "Yes"]),
        ("label", [-1, 1]),
        ("clicks", [0, 1, 2]),
        ("clicked", [None, 1]),
        ("n_clicks", [0, 1, 2]),
        ("vote", [-1, 0, 1]),
        ("clicked", ["O", "X"]),
        ("클릭", ["예", "아니오"]),
        ("status", ["clicked", "not_clicked", "unknown"]),
        ("click_time", [None, "2024-01-01", "2024-01-02"]),
        ("event", ["impression", "click", "buy"]),
    ],
)
def test_rows_marked_as_not_clicked_are_never_likes(pairs, name, marks):
    table = pairs.assign(**{name: np.resize(marks, len(pairs))})
    model = Recommender("popularity").fit(pairs[:1])
    for use in (model.fit, leave_one_out, lambda rows: evaluate_ranking(model, rows)):
        with pytest.raises(ValueError, match=f"'{name}' seems to mark"):
            use(table)


def test_a_flag_of_the_item_or_the_user_is_no_such_mark(pairs):
    flags = pairs.assign(
        new=pairs["item"] % 2, member=pairs["user"] < "user 5", clicked=1
    )
    assert len(Recommender("popularity").fit(flags).interactions_.keys) == len(pairs)
    with pytest.raises(ValueError, match="'clicked'"):
        Recommender("popularity").fit(flags.assign(clicked=flags["new"]))


@pytest.mark.parametrize(
    ("name", "values"), [("discount", [0, 10]), ("sex", ["F", "M"]), ("day", range(7))]
)
def test_other_columns_are_neither_marks_nor_times(pairs, name, values):
    table = pairs[["user", "item"]].assign(action=pairs["item"] % 2)
    table[name] = np.resize(values, len(pairs))
    assert "at random" in repr(compare(["popularity", "content"], table, seeds=2))


def test_row_numbers_that_nearly_match_the_ids_are_refused(pairs):
    items = pd.DataFrame({"movie": range(1, 61), "genre": "Drama"})
    with pytest.raises(ValueError, match="it has row numbers"):
        Recommender("content").fit(pairs.assign(item=pairs["item"] - 99), items=items)


def test_items_may_have_their_ids_in_a_column(pairs):
    items = pairs[["item", "shelf"]].drop_duplicates(ignore_index=True)
    model = Recommender("content").fit(pairs, items=items)
    assert set(model.items_) == set(pairs["item"])
    assert model.recommend("user 0").equals(
        Recommender("content").fit(pairs).recommend("user 0")
    )
    with pytest.raises(ValueError, match="ids as its index, or in a column 'item'"):
        model.fit(pairs, items=items.rename(columns={"item": "movieId"}))


def test_one_id_spelled_two_ways_is_one_user():
    pairs = pd.DataFrame(
        {"user": [1, "1", 1.0], "item": [7, 8, "7"], "time": [1, 2, 3]}
    )
    train, test = leave_one_out(pairs)
    assert (train.index.tolist(), test.index.tolist()) == ([0], [1])


@pytest.mark.parametrize("name", ["user_knn", "item_knn", "ease"])
def test_ties_go_to_the_popular_item_but_still_lose_in_evaluation(name):
    pairs = pd.DataFrame(
        {"user": ["me", "a", "b", "c"], "item": ["mine", "aaa", "zzz", "zzz"]}
    )
    model = Recommender(name).fit(pairs)
    assert model.recommend("me")["item"].tolist() == ["zzz", "aaa"]
    assert (
        evaluate_ranking(model, {"user": ["me"], "item": ["zzz"]})["rank"].item() == 2
    )


def test_another_librarys_frame_is_a_table(pairs):
    class Frame:  # all that is asked of Polars
        columns = ("user", "item")

        def __getitem__(self, name):
            return pairs[name].tolist()

    assert len(Recommender("popularity").fit(Frame()).interactions_.keys) == len(pairs)


def test_a_test_pair_that_was_trained_on_is_named(pairs):
    with pytest.raises(
        ValueError, match=r"user 'user 0' with item \d+\. .* drop the repeats"
    ):
        evaluate_ranking(Recommender("popularity").fit(pairs), pairs[:1])
