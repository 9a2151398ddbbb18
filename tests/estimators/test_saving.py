import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

from ctrviz import CTRClassifier, Recommender, load
from ctrviz.models import CLICK_MODELS, RECOMMENDERS
from ctrviz.models.fm import FM

SAVED = Path(__file__).with_name("saved")


@pytest.fixture
def file(tmp_path, clicks):
    CTRClassifier("fm", epochs=1).fit(*clicks).save(tmp_path / "model")
    return tmp_path / "model"


def rewrite(file, **changes):
    with np.load(file) as archive:
        members = dict(archive) | changes
    with file.open("wb") as out:
        np.savez(out, **members)


@pytest.mark.parametrize("name", CLICK_MODELS)
def test_a_classifier_comes_back_whole(name, clicks, device, tmp_path):
    X = clicks[0].assign(
        row=range(600), when=pd.date_range("2024", periods=600, freq="5h")
    )
    y = np.array(["아니요", "예"])[clicks[1]]
    model = CTRClassifier(
        name,
        epochs=1,
        kinds={"price": "scaled"},
        crosses=(("city", "price"),),
        device=device,
    )
    settings = model.fit(X, y).get_params()
    model.set_params(embedding_dim=3).save(tmp_path / "model")
    state, back = torch.get_rng_state(), load(tmp_path / "model", device="cpu")
    assert torch.equal(torch.get_rng_state(), state)
    np.testing.assert_allclose(
        back.predict_proba(X),
        model.predict_proba(X),
        atol=1e-5 * (device != "cpu"),
        rtol=0,
    )
    assert back.get_params() == settings | {"device": "cpu"}
    assert back.classes_.tolist() == ["아니요", "예"]
    assert back.columns_.equals(model.columns_)
    assert back.history_.equals(model.history_)


@pytest.mark.parametrize("name", RECOMMENDERS)
def test_a_recommender_comes_back_whole(name, pairs, tmp_path):
    model = Recommender(name, epochs=1, embedding_dim=4).fit(pairs)
    model.save(tmp_path / "first")
    load(tmp_path / "first").save(tmp_path / "second")
    assert (
        load(tmp_path / "second")
        .recommend("user 5", 99)
        .equals(model.recommend("user 5", 99))
    )


def test_a_model_of_your_own_needs_its_callable(clicks, tmp_path):
    model = CTRClassifier(FM, epochs=1).fit(*clicks)
    model.save(tmp_path / "model")
    with pytest.raises(ValueError, match="a model of your own"):
        load(tmp_path / "model")
    with pytest.raises(ValueError, match="Cannot restore"):
        load(tmp_path / "model", model=CLICK_MODELS["dnn"])
    back = load(tmp_path / "model", model=FM)
    assert np.array_equal(back.predict_proba(clicks[0]), model.predict_proba(clicks[0]))


@pytest.mark.parametrize("fault", ["empty", "cut off", "one flipped bit", "text"])
def test_a_damaged_file_is_refused(file, fault):
    whole = bytearray(file.read_bytes())
    whole[len(whole) // 2] ^= 1
    file.write_bytes(
        {"empty": b"", "cut off": whole[:999], "text": b"a,b"}.get(fault, whole)
    )
    with pytest.raises(ValueError, match="damaged, or is not a ctrviz model"):
        load(file)


def test_a_newer_file_is_refused(file):
    rewrite(file, header=np.frombuffer(b'{"format": 99}', dtype=np.uint8))
    with pytest.raises(ValueError, match="format 99, from a newer ctrviz"):
        load(file)


def test_no_code_in_a_file_runs(file):
    class Trap:
        def __reduce__(self):
            return Path.touch, (file.with_name("ran"),)

    rewrite(file, counts=np.array([Trap()]))
    with pytest.raises(ValueError, match="damaged"):
        load(file)
    assert not file.with_name("ran").exists()


def test_a_failed_save_leaves_the_old_file(file, monkeypatch):
    def fail(out, **_):
        out.write(b"half")
        raise OSError("No space left on device")

    before, model = file.read_bytes(), load(file)
    monkeypatch.setattr(np, "savez", fail)
    with pytest.raises(OSError, match="No space"):
        model.save(file)
    assert [(f, f.read_bytes()) for f in file.parent.iterdir()] == [(file, before)]


@pytest.mark.parametrize("file", sorted(SAVED.glob("*.ctrviz")), ids=lambda f: f.stem)
def test_models_from_earlier_versions_give_the_same_scores(file, tmp_path):
    """Never regenerate these files: users have others like them."""
    rows = pd.DataFrame(json.loads(file.with_suffix(".json").read_text("utf-8")))
    expected, model = rows.pop("expected"), load(file)
    score = getattr(model, "decision_function", model.predict)
    np.testing.assert_allclose(score(rows), expected, atol=1e-4)
    model.save(tmp_path / "again")
    again = load(tmp_path / "again")
    assert np.array_equal(getattr(again, score.__name__)(rows), score(rows))


@pytest.mark.parametrize(
    "sizes",
    [{"hidden": [30_000, 30_000]}, {"embedding_dim": 10**7}, {"hidden": [1] * 10**5}],
)
def test_a_small_file_cannot_ask_for_huge_layers(file, sizes):
    with np.load(file) as archive:
        header = json.loads(archive["header"].tobytes())
    header["settings"] |= sizes | {"model": "deepfm"}
    rewrite(file, header=np.frombuffer(json.dumps(header).encode(), dtype=np.uint8))
    with pytest.raises(ValueError, match="need more weights than it holds"):
        load(file)
