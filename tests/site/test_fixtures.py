"""The fixtures give the view that is asked for and notice faults, in either browser."""

import pytest

FAULTS = {  # a script, and a word of the problem that it causes
    "error": ("undefinedName()", "undefinedName"),
    "rejection": ("Promise.reject(new Error('unkept'))", "unkept"),
    "console": ("console.error('complaint')", "complaint"),
    "missing file": ("new Image().src = 'missing.png'", "missing.png"),
    # Our own server, but outside the site.
    "outside request": ("new Image().src = '/outside.png'", "outside.png"),
}


@pytest.mark.parametrize(
    ("scheme", "width", "motion"),
    [("dark", 1280, "reduce"), ("light", 375, "no-preference")],
)
def test_the_view_applies(open_page, scheme, width, motion):
    page = open_page("data:text/html,<p style='height: 200vh'>", scheme, width, motion)
    assert page.evaluate("document.documentElement.offsetWidth") == width
    for query in (
        f"(prefers-color-scheme: {scheme})",
        f"(prefers-reduced-motion: {motion})",
        f"(pointer: {'coarse' if width == 375 else 'fine'})",
    ):
        assert page.evaluate("query => matchMedia(query).matches", query), query


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_noticed(visit, problems, fault):
    script, word = FAULTS[fault]
    page = visit("genindex", served=True)
    answered = []
    page.on("response", lambda response: answered.append(response.url))
    page.add_script_tag(content=script)
    for _ in range(600):
        if any(word in problem for problem in problems):
            break
        page.wait_for_timeout(50)
    page.close()
    assert any(word in problem for problem in problems)
    assert not [url for url in answered if "outside" in url]
    problems.clear()
