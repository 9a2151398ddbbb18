"""Lesson 09's two live figures, against the fitted model and against NumPy."""

from itertools import product

import numpy as np
import pytest
from playwright.sync_api import expect

from ctrviz.course import lab
from ctrviz.course.figures import two_layers
from ctrviz.course.figures.cin import five_steps

ROUNDING = 0.0051  # the figure writes two decimals


@pytest.fixture(scope="module")
def fitted():
    movies = lab.split("movies")
    model = movies.fit("cin", embedding_dim=6, cin_maps=(2,), epochs=1)
    return model, movies.X_test[:1]


@pytest.fixture(scope="module")
def steps(fitted):
    return five_steps(*fitted)


def table(page, label):
    return page.locator(f".cv-cells[aria-label^='{label}']")


def values(cells):
    rows = cells.get_attribute("data-values").replace("−", "-").split(";")
    return np.array([row.split() for row in rows], dtype=float)


def centre(cells, row, column):
    box, (rows, columns) = cells.bounding_box(), values(cells).shape
    return {
        "x": box["x"] + box["width"] * (column + 0.5) / columns,
        "y": box["y"] + box["height"] * (row + 0.5) / rows,
    }


def logit(page):
    return float(page.locator(".cv-logit").inner_text().split()[1].replace("−", "-"))


def test_one_painted_cell_gives_a_pairs_product_and_moves_the_logit(
    fitted, steps, show
):
    model, row = fitted
    trace, page = model.trace(row), show(steps)
    E, trained = trace["embeddings"][0].numpy(), trace["cin.maps1"][0].numpy()
    weights, maps = table(page, "The filter"), table(page, "The feature maps")
    before = model.decision_function(row)[0]
    assert logit(page) == pytest.approx(before, abs=ROUNDING)
    assert np.allclose(values(maps), trained, atol=ROUNDING)

    page.get_by_label("2", exact=True).check()
    page.get_by_role("button", name="Clear").click()
    weights.scroll_into_view_if_needed()
    page.mouse.click(**centre(weights, 0, 4))
    head = model.module_.cin.head[1].item()
    after = before + head * (E[0] @ E[4] - trained[1].sum())
    assert abs(after - before) > 10 * ROUNDING
    assert np.allclose(values(maps), [trained[0], E[0] * E[4]], atol=ROUNDING)
    assert logit(page) == pytest.approx(after, abs=ROUNDING)

    page.get_by_role("button", name="Restore").click()
    assert logit(page) == pytest.approx(before, abs=ROUNDING)


def test_a_finger_and_the_keys_paint_with_the_logit_in_view(fitted, steps, show):
    model, row = fitted
    page = show(steps, width=375)
    weights = table(page, "The filter")
    page.get_by_role("button", name="Clear").tap()
    weights.evaluate("e => e.scrollIntoView({block: 'center'})")

    touch = page.context.new_cdp_session(page)
    stroke = [[centre(weights, i, 4)] for i in range(3)]
    for kind, points in zip(
        ("Start", "Move", "Move", "End"), [*stroke, []], strict=True
    ):
        event = {"type": f"touch{kind}", "touchPoints": points}
        touch.send("Input.dispatchTouchEvent", event)
    for seen in (weights, table(page, "The feature maps"), page.locator(".cv-logit")):
        expect(seen).to_be_in_viewport(ratio=0.99)

    page.get_by_label("−1", exact=True).check()
    weights.press("ArrowRight")
    weights.press("Space")
    W = np.zeros((7, 7))
    W[:3, 4], W[2, 5] = 1, -1
    assert values(weights).tolist() == W.tolist()

    page.get_by_role("slider").press("End")
    column = model.trace(row)["embeddings"][0, :, -1].numpy()
    weighted = values(table(page, "The weighted slice"))
    assert np.allclose(weighted, W * np.outer(column, column), atol=ROUNDING)


def test_the_listed_triples_add_up_to_layer_twos_map(play):
    random = np.random.default_rng(0)
    first, second = random.normal(size=(2, 3, 3)), random.normal(size=(2, 3))
    program = two_layers.follow_a_triple().data["program"]
    found = play(program, first=first, second=second)

    for row, signs in enumerate(product([1, -1], repeat=3)):
        E = two_layers.EMBEDDINGS * np.array(signs)[:, None]
        expected = np.einsum("gl,gij,it,jt,lt->t", second, first, E, E, E)
        triples = [E[list(three)].prod(0) for three in two_layers.TRIPLES]
        assert np.allclose(found["map"][row, 0], expected)
        assert np.allclose(found["coefficients"] @ triples, expected)


def test_the_reader_can_choose_other_triples(show):
    page = show(two_layers.follow_a_triple(), width=375)
    holds, pooled = page.locator(".cv-outcome [role=status]"), table(page, "Pooled")
    opening = [[4, -4], [-4, 4], [-4, 4], [4, -4]]
    expect(holds).to_have_text("gender ∘ age ∘ genre")
    assert values(pooled).tolist() == opening
    page.get_by_label("Cards", exact=True).tap()
    assert values(table(page, "The map, X²")).tolist() == [[-6, 2]]

    second = table(page, "Filter (")
    second.evaluate("e => e.scrollIntoView({block: 'center'})")
    page.touchscreen.tap(**centre(second, 0, 2))
    expect(holds).to_have_text("nothing")
    page.touchscreen.tap(**centre(second, 1, 1))
    expect(holds).to_have_text("2 gender ∘ age ∘ genre − age ∘ age ∘ genre")

    page.get_by_role("button", name="Start again").tap()
    assert values(pooled).tolist() == opening
