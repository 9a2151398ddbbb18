"""A column is read as its training file's was, whatever rows a later file has."""

import pickle
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctrviz import CTRClassifier, Recommender, load, read_table
from ctrviz.cli import main

IDS = [str(n) for n in range(1000, 4000)]
# Training cells, of which the first is clicked; options; a cell to score; its company.
CASES = {
    "answers": (["Yes", "No", "Maybe"], {}, "Yes", ["Maybe", "no"]),
    "two answers": (["Yes", "No"], {}, "YES", ["Maybe"]),
    "flags": (["TRUE", "FALSE"], {}, "TRUE", ["unknown", "NA"]),
    "flags among words": (["TRUE", "FALSE", "unknown"], {}, "TRUE", ["unknown"]),
    "decimal comma": (["1.200", "1,5", "12,50"], {"decimal": ","}, "1.200", ["12,50"]),
    "ids as floats": (["1002.0", "1001.0", "1003.0"], {}, "1002.0", ["guest"]),
    "floats among ids": (["1002.0", "1001.0", "guest"], {}, "1002.0", ["guest"]),
    "zips": (["NA", "02134", "10001"], {}, "NA", ["02134"]),
    "versions": (["1.10", "1.1", "1.2"], {}, "1.10", ["1.1"]),
    "codes like numbers": (["12E3", "12000", "AB"], {}, "12E3", ["AB"]),
    "many ids": (["1002", *IDS], {}, "1002", ["guest"]),
    "day first": (
        ["03/02/2024", "02/03/2024", "05/06/2024"],
        {"dayfirst": True},
        "03/02/2024",
        ["25/01/2024", "2024-01-25", "01/25/2024"],
    ),
}


def write(file, cells, labels=None):
    rows = zip(cells, labels or [0] * len(cells), strict=True)
    file.write_text("x\tk\ty\n" + "".join(f"{c}\ta\t{y}\n" for c, y in rows), "utf-8")
    return file


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    for name, (cells, options, *_) in CASES.items():
        rows = cells * (2 if len(cells) > 9 else 200) + cells[:1] * max(len(cells), 200)
        rows = np.random.default_rng(0).permutation(rows).tolist()
        file = write(folder / "train.tsv", rows, [int(c == cells[0]) for c in rows])
        X = read_table(file, **options)
        CTRClassifier("lr", epochs=5, random_state=0).fit(X, X.pop("y")).save(
            folder / name
        )
    return folder


def scores(folder, name, cells):
    """Score a file through the command line, and in Python."""
    file, model = write(folder / "new.tsv", cells), load(folder / name)
    assert (
        main(["predict", str(folder / name), str(file), "-o", str(folder / "out")]) == 0
    )
    found = model.predict_proba(read_table(file, like=model))[:, 1]
    np.testing.assert_allclose(
        pd.read_csv(folder / "out").iloc[:, -1], found, atol=1e-6
    )
    return found


@pytest.mark.parametrize("name", CASES)
def test_a_row_gets_the_score_that_its_training_spelling_gives(trained, name):
    *_, cell, company = CASES[name]
    (alone,) = scores(trained, name, [cell])
    assert alone > 0.8
    assert scores(trained, name, [cell, *company])[0] == alone


@pytest.mark.parametrize("name", [name for name in CASES if name != "day first"])
def test_it_gets_that_score_even_if_read_table_is_not_told_of_the_model(trained, name):
    *_, cell, company = CASES[name]
    model = load(trained / name)
    for cells in ([cell], [cell, *company]):
        rows = read_table(write(trained / "new.tsv", cells))[:1].reset_index(drop=True)
        assert model.predict_proba(rows)[0, 1] == scores(trained, name, [cell])[0]


@given(st.data())
def test_a_row_scores_the_same_alone_and_among_any_others(trained, data):
    name = data.draw(st.sampled_from(list(CASES)))
    cells, _, cell, company = CASES[name]
    pool = st.sampled_from([*cells[:5], cell, *company, "", "NA"])
    rows = data.draw(st.lists(pool, min_size=2, max_size=5))
    alone = [scores(trained, name, [row])[0] for row in rows]
    np.testing.assert_allclose(scores(trained, name, rows), alone, atol=1e-6)


def test_a_file_that_contradicts_training_is_refused_until_told(trained):
    model = load(trained / "day first")
    file = write(
        trained / "new.tsv", ["02/03/2024", "01/25/2024", "01/26/2024", "01/27/2024"]
    )
    for read in (
        lambda: read_table(file, like=model),
        lambda: model.predict(read_table(file)),
    ):
        with pytest.raises(ValueError, match=r"'01/25/2024' contradicts .*dayfirst"):
            read()
    for like in (model, None):
        assert model.predict(read_table(file, like=like, dayfirst=False))[0] == 1


def test_cells_that_were_merged_but_matter_ask_for_the_model(trained):
    rows = read_table(write(trained / "new.tsv", ["NA", "", "10001"]))
    with pytest.raises(ValueError, match="like=model"):
        load(trained / "zips").predict(rows)


def test_a_recommenders_ids_are_read_once_too(tmp_path):
    (tmp_path / "a.csv").write_text("user,item\n1.0,007\nguest,007\nguest,5\n")
    (tmp_path / "b.csv").write_text("user,item\n1.0,5\n")
    model = Recommender("popularity").fit(read_table(tmp_path / "a.csv"))
    assert model.predict(read_table(tmp_path / "b.csv")) == pytest.approx(np.log(2))


def test_a_pickled_table_carries_no_cells_of_a_dropped_column(tmp_path):
    (tmp_path / "a.csv").write_text("salary,y\n987654.25,1\n")
    assert b"987654" not in pickle.dumps(read_table(tmp_path / "a.csv")[["y"]])


def test_predict_passes_other_columns_through_as_written(trained, capsys):
    cells = ["+4915112345678", "12E3", "1.10", "192.168.100.200", "03/02/2024", "-5"]
    cells += ["2024-01-01T08:00:00+09:00", " TRUE ", "NA", "007", "-"]
    names = [f"c{n}" for n in range(len(cells))]
    (trained / "new.csv").write_text(
        f"x,k,{','.join(names)}\nYes,a,{','.join(cells)}\n"
    )
    assert main(["predict", str(trained / "answers"), str(trained / "new.csv")]) == 0
    out = pd.read_csv(StringIO(capsys.readouterr().out), dtype=str, na_filter=False)
    assert out.iloc[0, :-1].tolist() == ["Yes", "a", *cells]
