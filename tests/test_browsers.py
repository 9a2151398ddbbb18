"""Which browser the tests get."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import Error

from tests.browsers import ADVICE, NoBrowser, launch


@pytest.fixture
def choice(monkeypatch):
    """What is launched, given the commands on PATH and the installed channels."""

    def choice(commands=(), channels=(), asked="", crashing=None):
        def engine(name):
            def start(executable_path=None, channel=None, **_):
                if not executable_path and channel not in channels:
                    raise Error(f"Chromium distribution '{channel}' is not found")
                if crashing and channel == crashing:
                    raise Error("It crashed")
                return name, executable_path or channel

            return SimpleNamespace(launch=start)

        monkeypatch.setenv("CTRVIZ_BROWSER", asked)
        monkeypatch.setattr("shutil.which", {c: f"/bin/{c}" for c in commands}.get)
        return launch(SimpleNamespace(**{name: engine(name) for name in ADVICE}))

    return choice


def test_path_comes_first_then_chrome_then_edge(choice):
    both = ["msedge", "chrome"]
    assert choice(["firefox", "chromium"], both) == ("chromium", "/bin/chromium")
    assert choice(["google-chrome"], both) == ("chromium", "/bin/google-chrome")
    assert choice(["firefox"], both) == ("chromium", "chrome")
    assert choice(["firefox"], ["msedge"]) == ("chromium", "msedge")


def test_firefox_is_used_when_asked_for_and_nothing_stands_in(choice):
    found = choice(["chromium", "firefox-esr"], asked="firefox")
    assert found == ("firefox", "/bin/firefox-esr")
    assert choice([], ["moz-firefox"], "firefox") == ("firefox", "moz-firefox")
    with pytest.raises(NoBrowser, match="use Firefox"):
        choice(["chromium"], ["chrome"], "firefox")
    with pytest.raises(NoBrowser, match="chromium or firefox, not 'safari'"):
        choice(["chromium"], asked="safari")


def test_a_browser_that_crashes_is_not_called_missing(choice):
    with pytest.raises(Error, match="crashed"):
        choice([], ["chrome", "msedge"], crashing="chrome")


@pytest.mark.parametrize("name", ADVICE)
def test_with_no_browser_the_command_says_how_to_get_one(name, tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "tests.browsers"],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"PATH": str(tmp_path), "CTRVIZ_BROWSER": name},
        capture_output=True,
        text=True,
    )
    if done.returncode == 0 or "Protocol error" in done.stderr:
        pytest.skip("a browser in its usual folder was launched")
    assert (done.returncode, done.stderr.strip()) == (1, ADVICE[name])
