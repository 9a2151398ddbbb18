import numpy as np
import pytest

from ctrviz import CTRClassifier, Recommender, widgets
from ctrviz.studies.clicks import CLICKS
from ctrviz.studies.sweeps import SWEEPS


@pytest.mark.parametrize("model", SWEEPS)
def test_auc_opens_on_planted_clicks_where_the_setting_matters(model):
    explorer, sweep = widgets.auc(model), SWEEPS[model][0]
    assert explorer.start()["data"] == "planted"
    assert explorer.frames()["tree"]["labels"] == ["planted clicks", "movies"]
    means = [
        CLICKS.rows(sweep.trials("planted", model, v))["auc"].mean()
        for v in sweep.recorded
    ]
    noise = CLICKS.rows(CLICKS.trials("planted", model, {}))["auc"].std()
    assert max(means) - min(means) > 4 * noise


def test_a_live_move_trains_and_shows_progress():
    live, shown = widgets.auc("fm").live, []
    live.picture.observe(lambda change: shown.append(change.new), "value")
    live.inputs["value"].value = "3"
    runs = CLICKS.trials("planted", "fm", {"embedding_dim": 3}, range(3))
    expected = sum(CLICKS.run(trial)["auc"] for trial in runs) / 3
    assert [f"Training seed {n} of 3" in shown[n - 1] for n in (1, 2, 3)] == [True] * 3
    assert f"AUC {expected:.3f}" in shown[3]


def test_later_controls_follow_earlier_ones():
    menu = widgets.Menu("kind", "kind", ["ab", "xyz"])
    slider = widgets.Slider("letter", "letter", lambda state: state["kind"])
    explorer = widgets.Explorer(
        [menu, slider], lambda kind, letter: ["shared", f"<i>{letter}</i>"]
    )
    assert len(explorer.frames()["panels"]) == 6
    explorer.live.inputs["kind"].value = "xyz"
    assert explorer.live.inputs["letter"].options == ("x", "y", "z")
    assert "<i>x</i>" in explorer.live.picture.value


def test_a_label_cannot_close_the_script():
    explorer = widgets.Explorer(
        [widgets.Menu("x", "x", ["</script><!--"])], lambda x: [""]
    )
    assert explorer.to_html().count("</script>") == 3  # its data, and two scripts
    assert "<!--" not in explorer.to_html()


def test_the_family_map_takes_your_model(clicks):
    model = CTRClassifier("dcn", epochs=1, hidden=(5,)).fit(*clicks)
    explorer = widgets.family(model)
    heading, diagram, _ = explorer.draw(**explorer.start())
    assert "<b>DCN</b>" in heading
    assert f"{model.n_parameters_:,} parameters" in diagram


def test_neighbours_takes_your_model(pairs):
    model = Recommender("fml", epochs=10, learning_rate=0.01, random_state=0).fit(pairs)
    data = widgets.neighbours(model).data
    shelves = (np.array(data["names"], dtype=int) - 100) // 15
    found = data["measures"]["distance"][0]["items"]
    assert (shelves[found] == shelves[:, None]).all()
