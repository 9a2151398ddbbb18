"""The search page, and the glossary's table of models that leads it."""

import json
import re
from functools import cache
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from book.serve import SITE
from ctrviz.models import CLICK_MODELS, RECOMMENDERS
from ctrviz.studies import contests, rankings
from ctrviz.widgets.family_map import NAMED

GLOSSARY = Path(__file__).parents[2] / "book" / "reference" / "glossary.md"
ROW = re.compile(r"^\| (.+) \| `(\w+)` \| \[\d+\]\(.*/(\w+)\.ipynb", re.M)
MODELS = ROW.findall(GLOSSARY.read_text("utf-8").replace("\\", ""))
LESSONS = {key: lesson for _, key, lesson in MODELS}
RESULTS = """items => items.map((item) => ({
  address: item.querySelector("a").getAttribute("href"),
  text: item.innerText,
  marked: [...item.querySelectorAll(".highlighted")].map((mark) => mark.innerText),
}))"""


def results_on(page):
    return page.locator("ul.search li").evaluate_all(RESULTS)


@pytest.fixture(params=[True, False], ids=["served", "from disk"])
def served(request):
    return request.param


@pytest.fixture
def search(visit, served):
    page = visit("search", served)
    field = page.locator(".bd-search-container input")

    def search(query):
        field.fill(query)
        page.keyboard.press("Enter")
        return results_on(page)

    return search


@cache
def page_at(name):
    return BeautifulSoup((SITE / name).read_text("utf-8"), "html.parser").article


def test_every_model_has_a_lesson():
    assert sorted(key for _, key, _ in MODELS) == sorted(CLICK_MODELS | RECOMMENDERS)
    assert all(LESSONS[key] == lesson for key, _, lesson in NAMED.values())


@pytest.mark.parametrize("served", [False])
def test_every_name_of_a_model_finds_its_lesson_first(search):
    written = [(name, key) for names, key, _ in MODELS for name in names.split(", ")]
    written += [(name, key) for key, name in (contests.NAMES | rankings.NAMES).items()]
    # Of two models with one name, the one whose key it is comes first.
    asked = {name.lower(): LESSONS[key] for name, key in written if key in LESSONS}
    for name, lesson in (asked | LESSONS).items():
        assert search(name)[0]["address"].startswith(f"lessons/{lesson}.html"), name


def test_a_name_is_found_however_it_is_written(search):
    for query, address in {
        "FM": "lessons/04_fm.html",
        "Factorisation Machines": "lessons/04_fm.html",
        "WIDE AND DEEP": "lessons/06_wide_deep.html",
        "DCNv2": "lessons/08_dcn.html#dcn-v2-a-matrix-in-place-of-the-vector",
        " Cin ": "lessons/09_cin.html",
        "EASE": "lessons/15_judging.html#the-baseline-to-beat",
    }.items():
        assert search(query)[0]["address"] == address, query


def test_each_result_holds_the_word_and_quotes_it(search):
    for word in ("EASE", "CIN", "FM", "MF"):
        results = search(word)
        assert len(results) > 3
        for result in results:
            name, _, anchor = result["address"].partition("#")
            section = page_at(name).find(id=anchor) if anchor else page_at(name)
            whole = rf"(?<![a-z]){word}s?(?![a-z])"
            assert re.search(whole, section.get_text(" "), re.I), result
            assert all(re.fullmatch(whole, mark, re.I) for mark in result["marked"])
        assert all(word.lower() in own["text"].lower() for own in results[1:])
        assert any(result["marked"] for result in results)


def test_other_words_are_found_too(search):
    assert search("cold start")[0]["address"].endswith("01_history.html#cold-start")
    assert search("predict_proba")[0]["address"].endswith("Classifier.predict_proba")
    assert search("calibrat")[0]["address"].startswith("lessons/02_clicks")
    assert search("임베딩")[0]["address"].startswith("book/reference/glossary")
    assert search("<img src=x onerror=qqq(> [") == []


def test_no_snippet_can_show_tex_or_a_figures_source():
    script = (SITE / "words.js").read_text("utf-8")
    sections = json.loads(script[script.index("{") : -1])["sections"]
    text = " ".join(f"{own['heading']} {own['text']}" for own in sections)
    assert "factorization machine" in text
    tex, source, packed = r"\\[(\[]|\\[a-z]{3}", r"=>|\.cv-|\bpx;", r"[\w+/]{80}"
    assert not re.findall(f".{{20}}(?:{tex}|{source}|{packed})", text)


def test_the_dialog_leads_to_the_lesson(visit, served):
    page = visit("book/reference/notation", served, width=375)
    page.locator(".search-button__button:visible").first.click()
    page.locator("#pst-search-dialog input").fill("NeuMF")
    page.keyboard.press("Enter")
    page.wait_for_selector("ul.search li")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.locator("ul.search a").first.click()
    page.wait_for_selector("section:target > h3:has-text('NeuMF')")


def test_back_returns_to_the_last_query(visit, served):
    page = visit("search", served, query="?q=FM")
    page.locator(".bd-search-container input").fill("notation")
    page.keyboard.press("Enter")
    results = results_on(page)
    page.locator("ul.search a").first.click()
    page.wait_for_url("**/notation.html")
    page.go_back()
    assert results_on(page) == results
