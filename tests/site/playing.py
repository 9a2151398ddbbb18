"""A playground on a page, worked through its controls and read from what it shows."""

import numpy as np


class Playground:
    """A racer is 0 or 1, and None stands for the painting."""

    def __init__(self, page):
        self.page, self.figure = page, page.locator(".cv-playground")
        self.steps = self.figure.locator(".cv-steps")

    def button(self, name):
        return self.figure.get_by_role("button", name=name, exact=True)

    def choose(self, name, option):
        self.figure.get_by_role("combobox", name=name, exact=True).select_option(option)
        return self

    def size(self, racer, name, value):
        menu = self._panel(racer).get_by_role("combobox", name=name, exact=True)
        menu.select_option(str(value))
        return self

    def follow(self, link):
        with self.page.expect_navigation():
            self.page.get_by_role("link", name=link, exact=True).click()
        self.steps.wait_for()
        return self

    def step(self, count):
        self.button("Step").evaluate("(step, n) => { while (n--) step.click() }", count)
        return self

    def stroke(self, brush, start, end, sheet=0):
        self.figure.get_by_role("radio", name=brush, exact=True).check()
        self.sheet(None, sheet).scroll_into_view_if_needed()
        self.page.mouse.move(*self.centre(*start, sheet))
        self.page.mouse.down()
        self.page.mouse.move(*self.centre(*end, sheet))
        self.page.mouse.up()
        return self

    def centre(self, row, column, sheet=0):
        x, y, width, height = self.sheet(None, sheet).bounding_box().values()
        return x + width * (column + 0.5) / 8, y + height * (row + 0.5) / 8

    def sheet(self, racer=None, sheet=0):
        return self._panel(racer).locator(".cv-cells").nth(sheet)

    def chances(self, racer, sheet=0):
        rows = self.sheet(racer, sheet).get_attribute("data-values").split(";")
        return [[int(cell[:-1]) / 100 for cell in row.split()] for row in rows]

    def chance(self, racer, row, column, sheet=0):
        return self.chances(racer, sheet)[row][column]

    def error(self, racer):
        return np.abs(np.subtract(self.chances(racer), self.chances(None))).mean()

    def auc(self, racer, hidden=False):
        score = self._panel(racer).locator(".cv-hidden-auc" if hidden else ".cv-auc")
        return float(score.inner_text())

    def weights(self, racer):
        return int(self._panel(racer).get_by_text("weights").inner_text().split()[0])

    def ceiling(self):
        return float(self.figure.locator(".cv-legend b").inner_text())

    def _panel(self, racer):
        panels = self.figure.locator(".cv-panel:has(.cv-sheets)")
        return panels.nth(0 if racer is None else racer + 1)
