import numpy as np
import pytest

from ctrviz import CTRClassifier, widgets


@pytest.mark.parametrize("settings", [{}, {"cin_split_half": True}, {"cin_rank": 2}])
def test_inside_takes_your_model_and_its_recipes_hold(clicks, settings):
    model = CTRClassifier("xdeepfm", epochs=1, cin_maps=(4, 2), **settings).fit(*clicks)
    data = widgets.inside(model, clicks[0]).data
    numbers = data["weights"] | data["rows"][0]["values"]
    for name in ("Z1", "X1", "p1", "Z2", "X2", "p2"):
        sources, axes = zip(*data["tensors"][name]["made"][0]["of"], strict=True)
        formula = f"{','.join(axes)}->{data['tensors'][name]['axes']}"
        made = np.einsum(formula, *(numbers[source] for source in sources))
        made = made[: len(numbers[name])]  # with a half split, only some maps go on
        np.testing.assert_allclose(made, numbers[name], atol=0.03 * abs(made).max())
    logit = model.decision_function(clicks[0][:1])[0]
    assert sum(numbers["parts"]) == pytest.approx(logit, abs=0.02)
