"""Find and launch an installed browser. `python -m tests.browsers` tries it.

It is Chromium, Chrome or Edge, unless CTRVIZ_BROWSER is "firefox". A stock Firefox is
driven over WebDriver BiDi. From 1.65, Playwright sends a command that Firefox 157 lacks.
"""

import os
import shutil

from playwright.sync_api import Browser, Error, Playwright, sync_playwright

ADVICE = {
    "chromium": "The tests need Chrome, Chromium or Edge. Install Chrome from "
    "https://www.google.com/chrome/ or, on Debian, run 'sudo apt-get install chromium'.",
    "firefox": "The tests were asked to use Firefox. Install it from "
    "https://www.firefox.com/ or, on Debian, run 'sudo apt-get install firefox-esr'.",
}
COMMANDS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox", "firefox-esr"),
}
# Playwright knows where Linux, macOS and Windows install these.
CHANNELS = {"chromium": ("chrome", "msedge"), "firefox": ("moz-firefox",)}
NOT_INSTALLED = ("' is not found", "Cannot find Firefox installation")


class NoBrowser(Exception):
    """The message says how to get one."""


def launch(playwright: Playwright, **options: object) -> Browser:
    """Prefer a browser on PATH to one in its usual folder. Options go to Playwright."""
    name = chosen()
    if name == "firefox":
        options = firefox_options() | options
    engine = getattr(playwright, name)
    if path := next(filter(None, map(shutil.which, COMMANDS[name])), None):
        return engine.launch(executable_path=path, **options)
    for channel in CHANNELS[name]:
        try:
            return engine.launch(**options | {"channel": channel})
        except Error as error:
            if not any(words in error.message for words in NOT_INSTALLED):
                raise
    raise NoBrowser(ADVICE[name])


def chosen() -> str:
    name = os.environ.get("CTRVIZ_BROWSER") or "chromium"
    if name not in COMMANDS:
        raise NoBrowser(f"CTRVIZ_BROWSER must be chromium or firefox, not {name!r}.")
    return name


def firefox_options(
    scheme: str = "light", motion: str = "no-preference", phone: bool = False
) -> dict[str, object]:
    """Firefox cannot emulate these for one page, so they are set for the browser."""
    pointer = 1 if phone else 2 | 4  # coarse, or fine and hovering
    preferences = {
        "layout.css.prefers-color-scheme.content-override": int(scheme == "light"),
        "ui.prefersReducedMotion": int(motion == "reduce"),
        "ui.primaryPointerCapabilities": pointer,
        "ui.allPointerCapabilities": pointer,
        # As in Playwright's Chromium: scroll bars take no room, and Back has no cache.
        "ui.useOverlayScrollbars": 1,
        "browser.sessionhistory.max_total_viewers": 0,
        # As for a reader: a page on disk may not read other files.
        "security.fileuri.strict_origin_policy": True,
        # Automation switches off the rest of the background networking.
        "services.settings.server": "data:,#remote-settings-dummy/v1",
    }
    return {
        "channel": "moz-firefox",
        "firefox_user_prefs": preferences,
        # Without this, a released Firefox ignores services.settings.server.
        "env": os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},
    }


if __name__ == "__main__":
    try:
        with sync_playwright() as playwright, launch(playwright) as browser:
            browser.new_page()
    except NoBrowser as error:
        raise SystemExit(error) from None
