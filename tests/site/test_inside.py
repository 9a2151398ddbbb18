"""Inside xDeepFM: composed rows, the arithmetic of a cell, and the turning tensor."""

import json
import math
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from ctrviz import CTRClassifier, widgets
from ctrviz.widgets.linking import SCRIPTS, link

USER = ["user", "favourite genre", "favourite era", "joined"]
VARIANTS = {
    "plain": {},
    "no MLP, one layer": {"model": "cin", "cin_maps": (3,)},
    "half split": {"cin_split_half": True, "dropout": 0.5},
    "low rank, scaled": {"cin_rank": 2, "kinds": {"price": "scaled"}},
    "activations": {"cin_activation": "tanh", "activation": "sigmoid"},
}


@pytest.fixture(scope="module")
def model(movies):
    X, y = movies
    sizes = {"embedding_dim": 8, "cin_maps": (4, 4, 4), "hidden": (16, 8)}
    return CTRClassifier("xdeepfm", epochs=1, random_state=0, **sizes).fit(X, y)


@pytest.fixture(scope="module")
def scene(model, movies):
    return widgets.inside(model, movies[0])


def fit(clicks, variant):
    settings = {"model": "xdeepfm", "cin_maps": (4, 2)} | VARIANTS[variant]
    return CTRClassifier(epochs=2, random_state=0, **settings).fit(*clicks)


def cells(page, name):
    return page.locator(f"[data-tensor={name}] .cv-cells")


def numbers(page, name):
    text = cells(page, name).get_attribute("data-values").replace("−", "-")
    return np.array([row.split() for row in text.split(";")], float)


def assert_logit(page, model, row):
    """The page writes three significant digits, and three decimals of a probability."""
    logit = model.decision_function(pd.DataFrame([row]))[0]
    assert numbers(page, "z").item() == pytest.approx(logit, rel=5.1e-3, abs=1e-4)
    shown = float(page.locator(".cv-probability b").inner_text())
    assert shown == pytest.approx(1 / (1 + math.exp(-logit)), abs=5.1e-4)


def swipe(page, start, *legs):
    """Drag a real finger along each (right, down) in turn."""
    send, (x, y) = page.context.new_cdp_session(page).send, start

    def touch(kind, *points):
        send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", {"x": x, "y": y})
    for right, down in legs:
        for _ in range(5):
            x, y = x + right / 5, y + down / 5
            touch("touchMove", {"x": x, "y": y})
    touch("touchEnd")


def centre(locator):
    locator.evaluate("e => e.scrollIntoView({block: 'center', behavior: 'instant'})")
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def angles(page):
    space = page.locator(".cv-space")
    return np.array([space.get_attribute(f"data-{a}") for a in ("yaw", "pitch")], float)


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_program_scores_composed_rows_and_its_recipes_hold(play, clicks, variant):
    X = clicks[0][:40]
    model = fit(clicks, variant)
    data = widgets.inside(model, X).data
    rng = np.random.default_rng(0)
    for _ in range(5):  # each field from another row
        row = {name: X[name][rng.integers(len(X))] for name in X}
        labels = row | {
            "price": f"{row['price']:g}".replace("nan", ""),
            "tags": "|".join(row["tags"]),
        }
        chosen = [
            field["values"].index(str(labels[field["name"]]) or "(blank)")
            for field in data["fields"]
        ]
        found = play(data["program"], row=np.array(chosen))
        logit = model.decision_function(pd.DataFrame([row]))
        np.testing.assert_allclose(found["z"], logit, atol=1e-5)

    for name, tensor in data["tensors"].items():
        sizes = tuple(map(len, tensor["labels"]))
        assert found[name].shape == sizes
        for n, recipe in enumerate(tensor["made"]):
            if not recipe["of"] or recipe.get("opaque"):
                continue
            sources, axes = zip(*recipe["of"], strict=True)
            is_total = name in ("parts", "z")
            formula = f"{','.join(axes)}->{'' if is_total else tensor['axes']}"
            made = np.einsum(formula, *(found[source] for source in sources))
            made = (
                getattr(np, recipe["through"])(made) if recipe.get("through") else made
            )
            # With a half split, only the first maps go on.
            pair = (
                (made, found[name][n]) if is_total else (made[: sizes[0]], found[name])
            )
            np.testing.assert_allclose(*pair, atol=1e-6)


@pytest.mark.parametrize("variant", VARIANTS)
def test_any_model_is_drawn_and_any_field_can_be_changed(show, clicks, variant):
    X, model = clicks[0], fit(clicks, variant)
    page = show(widgets.inside(model, X, names=["first", "<b>second"]))
    page.get_by_label("Start from").select_option(label="<b>second")
    row = X.iloc[1].to_dict()
    assert_logit(page, model, row)
    page.get_by_label("city alone").select_option(label="서울")
    page.get_by_label("price alone").select_option(label="(blank)")
    assert_logit(page, model, row | {"city": "서울", "price": np.nan})


def test_a_user_and_a_film_bring_their_fields_and_give_the_models_logit(
    show, scene, model, movies
):
    X, page = movies[0], show(scene)
    film = page.get_by_role("combobox", name="film", exact=True)
    for user, typed, title in [
        ("user 15", "casablanca", "Casablanca (1942)"),
        ("user 452", "matrix", "The Matrix (1999)"),
    ]:
        page.get_by_role("combobox", name="user", exact=True).select_option(label=user)
        film.fill(typed)
        film.press("Enter")
        expect(film).to_have_value(title)
        row = X[X["film"] == title].iloc[0].to_dict()
        row |= X[X["user"] == user].iloc[0][USER].to_dict()
        assert_logit(page, model, row)

    page.get_by_label("era alone").last.select_option(label="before 1960")
    assert_logit(page, model, row := row | {"era": "before 1960"})
    page.get_by_role("combobox", name="film alone").fill("toy story")
    page.get_by_role("option", name="Toy Story 2").click()
    assert_logit(page, model, row := row | {"film": "Toy Story 2 (1999)"})

    film.fill("zzzz")
    expect(page.get_by_text("has that name")).to_be_visible()
    assert_logit(page, model, row)
    film.fill("barb")
    film.fill("barbie")  # Barbarella matched on the way
    film.press("Enter")
    expect(film).to_have_value(row["film"])
    film.fill("toy story")
    film.press("ArrowDown")
    film.press("Tab")
    expect(film).to_have_value(re.compile(r"Toy Story \d"))


def test_a_title_is_found_however_it_is_typed(browser, scene):
    (titles,) = (f["values"] for f in scene.data["fields"] if f["name"] == "film")
    wanted = {
        "WALL-E": "WALL·E (2008)",
        "Leon": "Léon: The Professional",
        "Monsters Inc": "Monsters, Inc. (2001)",
        "Up": "Up (2009)",
        "Big": "Big (1988)",
        "schindlers": "Schindler's List (1993)",
        "empire strikes": "Star Wars: Episode V",
    }
    page = browser.new_page()
    code = f"self.search = searcher({json.dumps(titles)});"
    page.add_script_tag(content=link({SCRIPTS / "search.js": "searcher"}, code))
    for typed, title in wanted.items():
        assert titles[page.evaluate("t => search(t)[0]", typed)].startswith(title)
    page.close()


def test_a_cell_lights_its_sources_and_its_arithmetic_adds_up(visit):
    page = visit("lessons/10_xdeepfm", width=375)
    figure = page.locator(".cv-inside")

    def check(sources):
        expect(figure.locator(".cv-ringed:visible")).to_have_count(sources)
        line = figure.locator(".cv-sum > div").last.inner_text().replace("−", "-")
        result, terms = re.sub(r"[()]| from \d+ smaller terms", "", line).split(" = ")
        products = [math.prod(map(float, t.split(" × "))) for t in terms.split(" + ")]
        rounding = 0.02 * sum(map(abs, products))
        assert sum(products) == pytest.approx(float(result), abs=rounding)

    check(sources=2 * 7 * 7)  # a filter and a slice
    cells(figure, "Z1").tap(position={"x": 45, "y": 10})
    expect(figure.locator(".cv-sum")).to_contain_text("user, favourite genre")
    check(sources=2)
    cells(figure, "p1").press("Enter")
    page.keyboard.press("ArrowDown")
    expect(figure.locator(".cv-sum")).to_contain_text("map 2")
    check(sources=8)
    cells(figure, "X2").press("Enter")
    check(sources=2 * 4 * 7)
    cells(figure, "z").press("Enter")
    check(sources=6)


def test_selecting_a_cell_never_moves_the_page(visit):
    page = visit("lessons/10_xdeepfm", width=375)
    page.set_viewport_size({"width": 375, "height": 667})
    figure, said = page.locator(".cv-inside"), set()
    for name in ("z", "parts", "X3", "Z3", "X2", "W2", "p1", "Z1", "X0"):
        target = cells(figure, name)
        place = centre(target)
        before = target.bounding_box(), figure.bounding_box()
        page.touchscreen.tap(*place)
        said.add(figure.locator(".cv-sum").inner_text())
        page.keyboard.press("ArrowDown")
        page.evaluate("new Promise(requestAnimationFrame)")
        expect(target).to_be_focused()
        assert (target.bounding_box(), figure.bounding_box()) == before, name
    assert len(said) == 9


def test_tab_never_leaves_a_grid_under_the_controls_or_the_arithmetic(visit):
    page = visit("lessons/10_xdeepfm", width=375)
    page.set_viewport_size({"width": 375, "height": 667})
    figure = page.locator(".cv-inside")
    cells(figure, "X0").focus()
    for key in ["Tab"] * 10 + ["Shift+Tab"] * 10:
        page.keyboard.press(key)
        bar, own, box = (
            figure.locator(part).bounding_box()
            for part in (".cv-controls", ":focus", ".cv-sum")
        )
        assert bar["y"] + bar["height"] <= own["y"] <= box["y"] - own["height"]


def test_the_tensor_turns_both_ways_by_mouse_and_keyboard(show, scene):
    page = show(scene)
    space, (x, y) = page.locator(".cv-space"), centre(page.locator(".cv-space"))
    start, said = angles(page), page.locator(".cv-sum").inner_text()
    picture = space.locator("canvas").evaluate("canvas => canvas.toDataURL()")
    assert {*USER, "film", "genres", "era"} < {
        *space.locator("text").all_text_contents()
    }
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 60, y + 40, steps=4)
    page.mouse.up()
    assert np.sign(angles(page) - start).tolist() == [-1, 1]
    assert space.locator("canvas").evaluate("canvas => canvas.toDataURL()") != picture
    assert page.locator(".cv-sum").inner_text() == said  # a drag selects nothing
    for key in ("Home", "ArrowRight", "ArrowUp"):
        space.press(key)
    np.testing.assert_allclose(angles(page) - start, [10, -10])


def test_a_cube_is_the_models_own_product(show, scene, model, movies):
    page = show(scene)
    cells(page, "Z1").click(position={"x": 150, "y": 130})
    said, ring = page.locator(".cv-sum").inner_text(), page.locator(".cv-space circle")
    place = centre(ring)
    cells(page, "z").dispatch_event("click")  # selects another cell, without scrolling
    expect(ring).to_have_count(0)
    page.mouse.click(*place)
    assert page.locator(".cv-sum").inner_text() == said

    X = movies[0]
    i, j, t, value = re.search(r"\[(.+), (.+), t = (\d)\].*\n(\S+) =", said).groups()
    products = model.trace(X[:1])["cin.products1"][0]
    product = products[X.columns.get_loc(i), X.columns.get_loc(j), int(t) - 1].item()
    assert float(value.replace("−", "-")) == pytest.approx(
        product, rel=5.1e-3, abs=5e-5
    )


def test_a_finger_turns_the_tensor_or_scrolls_the_page(show, scene):
    page = show(scene, width=375)
    place = centre(page.locator(".cv-space"))
    start, top = angles(page), page.evaluate("scrollY")
    swipe(page, place, (60, 0), (0, 60))
    page.wait_for_function(
        "pitch => document.querySelector('.cv-space').dataset.pitch > pitch + 20",
        arg=start[1],
    )
    assert angles(page)[0] > start[0] + 20
    assert page.evaluate("scrollY") == top

    turned = angles(page)
    swipe(page, place, (0, -100))
    page.wait_for_function("top => scrollY > top + 50", arg=top)
    np.testing.assert_allclose(angles(page), turned, atol=5)
