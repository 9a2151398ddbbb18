"""Lesson 14's figure, in which the reader joins a trained DDFL as a new user."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from ctrviz import Recommender, datasets
from ctrviz.course.figures.newcomer import STEPS, TASTES, Visit, be_a_user

ALIEN, CASABLANCA, UP = "Alien (1979)", "Casablanca (1942)", "Up (2009)"


@pytest.fixture(scope="module")
def model():
    small = {"embedding_dim": 8, "hidden": (16, 8), "epochs": 1, "negatives": 1}
    model = Recommender(
        "ddfl", pretrain=False, validation=False, random_state=0, **small
    )
    return model.fit(datasets.load_ratings())


@pytest.fixture(scope="module")
def scene(model):
    return be_a_user(Visit(model), datasets.load_ratings())


def press(figure, name):
    figure.get_by_role("button", name=name, exact=True).click()


def add(figure, *titles):
    for title in titles:
        figure.get_by_role("combobox").fill(title)
        figure.get_by_role("combobox").press("Enter")


def history(figure):
    chips = figure.locator(".cv-history button").all_text_contents()
    return [chip.removesuffix(" ×") for chip in reversed(chips)]


def offers(figure):
    rows = figure.locator(".cv-offers button:visible")
    logits = rows.locator("data").evaluate_all("all => all.map((e) => +e.value)")
    return rows.locator("[title]").all_text_contents(), logits


def assert_is_pythons(figure, model, titles):
    expected, (films, logits) = model.recommend(history=titles), offers(figure)
    assert history(figure) == titles
    assert films == expected["item"].tolist()
    np.testing.assert_allclose(logits, expected["score"], atol=1e-5)


def trail(figure):
    route = figure.locator(".cv-trail").get_attribute("d")
    return np.array(re.findall(r"[ML](.+?),([^L]+)", route), float)


def test_the_top_ten_are_pythons(show, scene, model):
    page = show(scene)
    for taste, titles in TASTES.items():
        press(page, taste)
        assert_is_pythons(page, model, titles)

    press(page, "Clear")
    assert offers(page) == ([], [])
    add(page, UP)
    assert_is_pythons(page, model, [UP])
    add(page, ALIEN, UP, CASABLANCA)  # a repeat counts once
    assert_is_pythons(page, model, [UP, ALIEN, CASABLANCA])
    press(page, f"Remove {ALIEN}")
    assert_is_pythons(page, model, [UP, CASABLANCA])


def test_a_history_may_outgrow_its_trail(show, scene, model):
    page, titles = show(scene), [*TASTES["90s action"]]
    while len(titles) < STEPS + 2:
        titles.append(model.recommend(history=titles)["item"][0])
        page.locator(".cv-offers button").first.dispatch_event("click")
    assert_is_pythons(page, model, titles)
    assert len(trail(page)) == STEPS


def test_the_trail_and_the_distances_are_the_models(show, scene, model):
    page, titles = show(scene), TASTES["90s action"]
    P = model.module_.mefl.embedding.P.detach().cpu().numpy()
    rows = P[model.items_.get_indexer(titles)]
    path = -rows.cumsum(0) / np.sqrt(np.arange(1, len(rows) + 1))[:, None]
    users, films = (t.detach().cpu().numpy() for t in model.module_.mefl.positions())
    plane = np.linalg.svd(users - users.mean(0), full_matrices=False)[2][:2]

    # The picture may be shifted, mirrored and scaled.
    drawn, true = (abs(own - own[0]) for own in (trail(page), path @ plane.T))
    np.testing.assert_allclose(drawn / drawn.max(), true / true.max(), atol=1e-3)

    offset = films[model.items_.get_loc(CASABLANCA)] - path[-1]
    page.get_by_role("combobox").fill(CASABLANCA)
    said = re.findall(r"([\d.]+) away", page.locator(".cv-readout").inner_text())
    expected = np.linalg.norm(plane @ offset), np.linalg.norm(offset)
    np.testing.assert_allclose(np.array(said, float), expected, atol=0.052)

    before = trail(page)
    page.get_by_role("combobox").blur()
    page.get_by_label("from the side").check()
    assert not np.allclose(trail(page), before, atol=1)
    assert_is_pythons(page, model, titles)


def test_the_search_forgives_spelling_and_says_when_it_finds_nothing(show, scene):
    page = show(scene)
    box, first = page.get_by_role("combobox"), page.get_by_role("option").first
    wanted = {"up": UP, "walle": "WALL·E (2008)", "park jur": "Jurassic Park (1993)"}
    for typed, title in wanted.items():
        box.fill(typed)
        expect(first).to_have_text(title)
    box.fill("zzzz")
    box.press("Enter")
    expect(page.locator(".cv-matches")).to_contain_text("None of the model's 2,245")
    assert history(page) == TASTES["90s action"]


def test_by_keyboard_alone(show, scene, model):
    page = show(scene)

    def keys(*names):
        for name in names:
            page.keyboard.press(name)

    keys(*["Tab"] * (len(TASTES) + 1), "Enter", "Tab")  # Clear, and on to the search
    page.keyboard.type("alien")
    second = page.get_by_role("option").nth(1).inner_text()
    keys("ArrowDown", "Enter")
    assert_is_pythons(page, model, [second])

    best = offers(page)[0][0]
    keys(*["Tab"] * 4, "Enter")  # past the one film, the shadows and the map
    assert_is_pythons(page, model, [second, best])
    expect(page.locator(".cv-offers button").first).to_be_focused()

    keys(*["Shift+Tab"] * 3, "Enter")
    assert_is_pythons(page, model, [best])
    expect(page.locator(".cv-history button")).to_be_focused()


def test_the_walk_respects_reduced_motion(show, scene):
    walk = """() => {
      document.querySelector(".cv-tastes button").click();
      return document.querySelector(".cv-centre").getAnimations().length;
    }"""
    assert show(scene, motion="no-preference").evaluate(walk) == 1
    assert show(scene, motion="reduce").evaluate(walk) == 0


@pytest.fixture
def lesson(visit):
    page = visit("lessons/14_ddfl", width=375)
    return page, page.locator(".cv-figure:has(.cv-newcomer)")


def test_the_lessons_figure_agrees_with_its_cell(lesson):
    page, figure = lesson
    cell = page.locator(".cell", has_text="recommend(history=history")
    titles = re.findall(r'"(.+?)"', cell.locator(".cell_input").inner_text())
    printed = cell.locator("tbody td").all_inner_texts()
    press(figure, "Clear")
    add(figure, *titles)
    films, logits = offers(figure)
    # pandas cuts a long title short.
    assert [film[:40] for film in films[:5]] == [film[:40] for film in printed[::2]]
    np.testing.assert_allclose(logits[:5], np.array(printed[1::2], float), atol=2e-5)


@pytest.mark.usefixtures("finger")
def test_by_touch_on_a_phone(lesson):
    _, figure = lesson
    figure.get_by_role("button", name="Clear", exact=True).tap()
    figure.get_by_role("combobox").tap()
    figure.get_by_role("combobox").fill("casab")
    figure.get_by_role("option").first.tap()
    assert history(figure) == [CASABLANCA]
    expect(figure.get_by_role("combobox")).not_to_be_focused()

    rows, shadow = figure.locator(".cv-offers button"), figure.locator(".cv-shadow")
    rows.last.evaluate("e => e.scrollIntoView({block: 'end', behavior: 'instant'})")
    bar = figure.locator(".cv-controls").bounding_box()
    assert 0 <= bar["y"] < bar["y"] + bar["height"] <= shadow.bounding_box()["y"]
    expect(rows.last).to_be_in_viewport(ratio=0.9)
    tenth = offers(figure)[0][-1]
    rows.last.tap()
    figure.get_by_role("button", name=f"Remove {CASABLANCA}").tap()
    assert history(figure) == [tenth]

    square = shadow.locator(".cv-offered").first
    best = offers(figure)[0][0]
    square.tap(force=True)  # the first tap only names a film
    expect(figure.locator(".cv-readout")).to_contain_text(best[:10])
    assert history(figure) == [tenth]
    square.tap(force=True)
    assert history(figure) == [tenth, best]
