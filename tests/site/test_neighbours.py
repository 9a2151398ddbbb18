"""widgets.neighbours, which no lesson shows, on a page of its own."""

from playwright.sync_api import expect

from ctrviz import Recommender, datasets, widgets
from ctrviz.analysis.space import Space


def test_it_plays_finds_a_film_and_follows_a_neighbour(show):
    spaces = {}
    model = Recommender("fml", epochs=2, validation=False, random_state=0)
    model.fit(
        datasets.load_ratings(),
        on_epoch=lambda model, _, epoch: spaces.update({epoch: Space.of(model)}),
    )
    page = show(widgets.neighbours(spaces), width=375, motion="no-preference")
    title, lists = page.locator(".cv-title").first, page.locator(".cv-list")
    page.locator("[type=search]").fill("casabl")
    expect(title).to_have_text("Casablanca (1942)")
    assert lists.first.inner_text() != lists.last.inner_text()

    trained, play = (
        lists.first.inner_text(),
        page.get_by_role("button", name="Play training"),
    )
    play.tap()
    assert lists.first.inner_text() != trained
    expect(play).to_be_visible(timeout=30_000)
    assert lists.first.inner_text() == trained

    nearest = lists.first.locator("button span").first.inner_text()
    lists.first.locator("button").first.press("Enter")
    expect(title).to_have_text(nearest)
