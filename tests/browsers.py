"""Find and launch an installed browser. `python -m tests.browsers` tries it."""

import shutil

from playwright.sync_api import Browser, Error, Playwright, sync_playwright

COMMANDS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# Playwright knows where Linux, macOS and Windows install these.
CHANNELS = ("chrome", "msedge")
ADVICE = (
    "The tests need Chrome, Chromium or Edge. Install Chrome from "
    "https://www.google.com/chrome/ or, on Debian, run 'sudo apt-get install chromium'."
)


class NoBrowser(Exception):
    """The message says how to get one."""


def launch(playwright: Playwright, **options: object) -> Browser:
    """Prefer a browser on PATH to one in its usual folder. Options go to Playwright."""
    if path := next(filter(None, map(shutil.which, COMMANDS)), None):
        return playwright.chromium.launch(executable_path=path, **options)
    for channel in CHANNELS:
        try:
            return playwright.chromium.launch(channel=channel, **options)
        except Error as error:
            if f"'{channel}' is not found" not in error.message:
                raise
    raise NoBrowser(ADVICE)


if __name__ == "__main__":
    try:
        with sync_playwright() as playwright:
            launch(playwright).close()
    except NoBrowser as error:
        raise SystemExit(error) from None
