import io
import json
import os
import signal
import subprocess
import sys
from threading import Timer
from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest
from bs4 import BeautifulSoup

from ctrviz import datasets, load
from ctrviz.cli import main
from ctrviz.io.database import connect

HOSTILE = "<script>alert(1)</script>"


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch, pairs):
    monkeypatch.chdir(tmp_path)
    X, y = datasets.make_clicks(3000)
    X = X.rename(columns={"app": HOSTILE, "hour": "$시간$", "device": "=1+1"})
    X["=1+1"] = X["=1+1"].cat.rename_categories(lambda name: f"={name}")
    X.assign(Click=y).to_csv("clicks.csv", sep=";", index=False)
    X.assign(Click=0).to_csv("one.csv", index=False)
    pairs.rename(columns={"user": "who"}).to_csv("pairs.csv", index=False)
    (tmp_path / "empty.csv").touch()
    return X


def run(words):
    return main(words.split())


def test_compare_prints_and_writes(tmp_path, capsys):
    command = "compare clicks.csv --label click --models lr fm --seeds 2"
    assert run(f"{command} --json out.json --html out.html") == 0
    best, worst = json.loads((tmp_path / "out.json").read_text())["table"]
    assert (best["model"], worst["verdict"]) == ("fm", "real")
    assert f"{best['AUC']:.4f}" in capsys.readouterr().out

    markup = (tmp_path / "out.html").read_text("utf-8")
    page = BeautifulSoup(markup, "html.parser")
    assert HOSTILE not in markup
    assert f"{HOSTILE} × $시간$" in page.select_one(".cv-controls + .cv-stage").text
    assert {"ROC", "Calibration"} < {title.text for title in page.select(".cv-title")}
    assert not page.select("[src], link")


def test_a_new_process_gives_the_same_scores(table):
    assert (
        run("train clicks.csv --label Click --set epochs=2 --set hidden=8 -o model")
        == 0
    )
    command = "-m ctrviz predict model clicks.csv -o scores.csv"
    subprocess.run([sys.executable, *command.split()], check=True)
    scores = pd.read_csv("scores.csv")
    expected = load("model").predict_proba(table)[:, 1]
    np.testing.assert_allclose(scores["probability_of_1"], expected, atol=1e-6)
    assert scores["'=1+1"].tolist() == [f"'{cell}" for cell in table["=1+1"]]


def test_text_in_training_is_text_in_scoring(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("code,y\n" + "1.50,1\nabc,0\n" * 100)
    (tmp_path / "b.csv").write_text("CODE\n1.50\n")
    run("train a.csv --label y --model lr -o model")
    run("predict model b.csv")
    code, probability = capsys.readouterr().out.splitlines()[-1].split(",")
    assert code == "1.50"
    assert float(probability) > 0.7


def test_pairs(tmp_path, pairs, capsys):
    assert (
        run("compare pairs.csv --user who --models popularity ease --html out.html")
        == 0
    )
    assert capsys.readouterr().out.splitlines()[1].startswith("ease")
    assert "HR@K" in (tmp_path / "out.html").read_text("utf-8")
    assert run("train pairs.csv --user who --model ease -o model") == 0
    assert run("predict model pairs.csv --user who -o scores.csv.gz") == 0
    scores = pd.read_csv("scores.csv.gz")["score"]
    np.testing.assert_allclose(scores, load("model").predict(pairs), atol=1e-6)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train clicks.csv --label clack -o kept", "no column 'clack'"),
        ("train clicks.csv -o kept", "Give --label"),
        ("train one.csv --label Click -o kept", "1 class"),
        ("compare empty.csv --label Click --html kept", "empty"),
        ("compare missing.csv --label Click --json kept", "no file missing.csv"),
        (
            "compare clicks.csv --label Click --models lr fn --json kept",
            "Unknown model 'fn'",
        ),
        ("compare clicks.csv --label Click --set cin_maps=500000,500000", "GB"),
        (
            "compare clicks.csv --label Click --html nowhere/out.html",
            "folder does not exist",
        ),
        ("train clicks.csv --label Click --set depth=3 -o kept", "no setting 'depth'"),
        ("train clicks.csv --label Click -o clicks.csv", "already uses it"),
        ("predict clicks.csv clicks.csv -o kept", "not a ctrviz model"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(
    command, message, tmp_path, capsys
):
    (tmp_path / "kept").write_text("precious")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert run(command) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_column_with_a_slip_is_named_and_can_be_set_aside(table, capsys):
    notes = [*(np.arange(len(table) - 1) + 0.5), "lost"]
    table.assign(note=notes, y=np.arange(len(table)) % 2).to_csv(
        "slip.csv", index=False
    )
    train = "train slip.csv --label y --model lr --set epochs=1 -o model"
    assert run(train) == 1
    assert "'note' holds numbers, but also 'lost'" in capsys.readouterr().err
    for escape in ("--text note", "--kind note=ignored"):
        assert run(f"{train} {escape}") == run("predict model slip.csv -o out.csv") == 0
        assert pd.read_csv("out.csv")["note"].iloc[-1] == "lost"


def test_the_event_is_scored_and_named(table, capsys):
    y = np.where(table["gender"] == "male", "click", "no_click")
    table.assign(y=y).to_csv("words.csv", index=False)
    for option, event in (("", "click"), ("--positive no_click", "no_click")):
        assert run(f"train words.csv --label y --model lr {option} -o model") == 0
        assert f"y is {event} in {(y == event).sum():,}" in capsys.readouterr().err
        assert run("predict model words.csv -o out.csv") == 0
        scores = pd.read_csv("out.csv")[f"probability_of_{event}"]
        assert ((scores > 0.5) == (y == event)).all()


def test_time_splits_a_labelled_file(table, capsys):
    days = pd.date_range("2024", periods=len(table), freq="h")
    table.assign(date=days, n=np.arange(3000) // 100, y=days.hour > 9).to_csv("log.csv")
    command = "compare log.csv --label y --models lr fm --seeds 2 --set epochs=1"
    for option, column in (("", "date"), ("--time n", "n")):
        assert run(f"{command} {option}") == 0
        assert f"Split by time in {column!r}" in capsys.readouterr().out
    for words in (command, "train log.csv --label y -o model"):
        assert run(f"{words} --time nosuch") == 1
        assert "no column 'nosuch'" in capsys.readouterr().err


def test_pairs_with_a_label_need_to_be_told_what_it_is(pairs, capsys):
    pairs.assign(clicked=(pairs["item"] > 110) * 1).to_csv("shown.csv", index=False)
    command = "train shown.csv --model popularity -o model"
    assert run(command) == 1
    assert "--event COLUMN" in capsys.readouterr().err
    assert run(f"{command} --event clicked") == 0
    assert load("model").items_.min() == 111
    assert run(f"{command} --kind clicked=ignored") == 0
    assert load("model").items_.min() == 100


def test_a_file_with_no_header_takes_names(pairs, tmp_path, capsys):
    text = pairs[1:].to_csv(index=False, header=False).replace(",", "::")
    (tmp_path / "ratings.dat").write_text(text)
    command = "train ratings.dat --model popularity -o model"
    assert run(command) == 1
    assert "Line 1 looks like data" in capsys.readouterr().err
    assert run(f"{command} --names user,item,ts,shelf") == 0
    assert "1,199 pairs, with their time in 'ts'" in capsys.readouterr().err


def test_a_read_only_folder_is_found_before_training(monkeypatch, capsys):
    def refuse(*_):  # as root, no permission would
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(os, "open", refuse)
    windows = SimpleNamespace(**vars(os) | {"name": "nt"})  # where tempfile tries again
    monkeypatch.setattr("tempfile._os", windows)
    monkeypatch.setattr("ctrviz.cli.tables.training_data", None)
    assert run("compare clicks.csv --label Click --json out.json") == 1
    assert "Cannot write out.json: Permission denied" in capsys.readouterr().err


def test_scores_come_whole_through_a_pipe_like_that_of_windows(table, monkeypatch):
    assert run("train clicks.csv --label Click --model lr -o model") == 0
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\r\n", write_through=True)
    monkeypatch.setattr(sys, "stdout", pipe)
    monkeypatch.setattr(os, "linesep", "\r\n")
    assert run("predict model clicks.csv") == 0
    header, *rows = pipe.buffer.getvalue().decode().splitlines()
    assert "$시간$" in header
    assert len(rows) == len(table)


def test_ctrl_c_inside_duckdb_ends_quietly(monkeypatch, capsys, request):
    def parse(*_):
        with connect() as (database, _):
            Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
            for _ in range(100):  # short queries, since DuckDB may finish one first
                database.execute(
                    "SELECT sum(hash(range)) FROM range(1e8::INT)"
                ).fetchall()

    # A job in the background may start with the signal ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, handler))
    monkeypatch.setattr("ctrviz.io.delimited.TextFile._parse", parse)
    assert run("train clicks.csv --label Click -o model") == 130
    assert not capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="Others have no such cap.")
def test_a_cin_beyond_a_memory_cap_gets_one_line(capsys):
    process = psutil.Process()
    limits = process.rlimit(psutil.RLIMIT_AS)
    process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + 2 * 10**9, limits[1]))
    try:
        options = "--model cin --set cin_maps=4000,4000 --set device=cpu"
        assert run(f"train clicks.csv --label Click {options} -o model") == 1
    finally:
        process.rlimit(psutil.RLIMIT_AS, limits)
    assert "needs about 5 GB" in capsys.readouterr().err
