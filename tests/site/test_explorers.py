"""The three signature explorers, by keyboard and by touch."""

from playwright.sync_api import expect


def test_the_family_map_names_a_mixture_and_links_to_its_lesson(visit):
    page = visit("book/index", served=True)
    figure = page.locator(".cv-figure:has(.cv-term)")
    expect(figure.locator(".cv-banner b")).to_have_text("DeepFM")
    figure.get_by_role("radiogroup", name="FM").get_by_label("off").check()
    figure.get_by_role("radiogroup", name="CIN").get_by_label("off").press("ArrowRight")
    expect(figure.locator(".cv-banner b")).to_have_text("xDeepFM")
    with page.expect_navigation():
        figure.get_by_role("link").click()
    expect(page.locator("article h1")).to_contain_text("xDeepFM")


def test_the_space_gives_true_distances_and_follows_a_neighbour(visit):
    page = visit("lessons/14_ddfl", width=375)
    figure = page.locator(".cv-figure:has(optgroup)")
    title, nearest = figure.locator(".cv-title").first, figure.locator(".cv-list").first

    def distances():
        cells = nearest.locator("button span span").all_inner_texts()
        return list(zip(map(float, cells[1::3]), map(float, cells[2::3]), strict=True))

    expect(title).to_contain_text("films watched")
    trained = distances()
    assert [true for true, _ in trained] == sorted(true for true, _ in trained)
    assert all(flat <= true for true, flat in trained)

    figure.get_by_label("true", exact=True).check()
    expect(figure.locator(".cv-note")).to_contain_text("Rings")
    assert distances() == trained
    figure.get_by_role("slider").press("Home")
    assert distances() != trained
    figure.get_by_role("slider").press("End")

    figure.get_by_label("zoomed", exact=True).check()
    assert distances() == trained

    figure.get_by_role("combobox").select_option(label="Casablanca (1942)")
    expect(title).to_contain_text("Casablanca")
    film = nearest.locator("button span").first.inner_text().removeprefix("1. ")
    nearest.locator("button").first.press("Enter")
    expect(title).to_contain_text(film)
    figure.get_by_role("application").tap()
    expect(title).not_to_contain_text(film)
