"""The playground's fields, and the patterns of clicks that it offers to start from."""

import numpy as np
import torch
from scipy.linalg import hadamard
from scipy.special import expit, logit

from ctrviz.encoding.layout import FIRST_VALUE, Sizes

FIELDS = {
    "app": ["Trains", "Taxi", "Mail", "Diary", "Pizza", "Sushi", "Games", "Films"],
    "hour": ["07", "09", "12", "15", "17", "19", "21", "23"],
    "day": ["weekday", "weekend"],
}
SIZES = Sizes(tuple(FIRST_VALUE + len(v) for v in FIELDS.values()), names=(*FIELDS,))
# Cells go sheet by sheet, then row by row. Each is the place of its value in each field.
_day, _app, _hour = np.indices((2, 8, 8)).reshape(3, -1)
CELLS = np.column_stack([_app, _hour, _day])  # (128, 3)
CODES = torch.tensor(CELLS + SIZES.offsets + FIRST_VALUE)

FULL = 2  # a cell is painted from −2, where few click, to 2, where most do
# The share of a fully painted cell's rows that go against its paint.
NOISES = (0.01, 0.05, 0.1, 0.2, 0.35)
ROWS = (250, 500, 1000, 4000, 16_000)
HELD_OUT_ROWS = 200  # in each cell

# Work apps by day, and the others in the evening.
_pair = np.where((_app < 4) == (_hour < 4), FULL, -FULL)
# Travel, office, meals and leisure have two apps and two hours each. An app is wanted in
# its own hours, and unwanted in those of the rhythm two further on.
_app_rhythm, _hour_rhythm = _app // 2, np.array([0, 1, 2, 1, 0, 2, 3, 3])[_hour]
# No row is like any other, so no few vectors can stand for them. The signs hide its order.
_scattered = hadamard(8) * np.outer(
    [1, -1, 1, 1, -1, 1, -1, 1], [1, 1, 1, -1, -1, 1, 1, -1]
)
PATTERNS = {
    "additive": np.array([-1, 0, 1, -1, 1, 0, 1, -1])[_app]
    + np.array([-1, -1, 0, -1, 0, 1, 1, 1])[_hour],
    "pair": _pair,
    "low rank": np.array([FULL, 0, -FULL, 0])[(_app_rhythm - _hour_rhythm) % 4],
    "exception": np.where((_app == 1) & (_hour == 6), FULL, _pair),  # a taxi home
    "triple": np.where(_day == 0, _pair, -_pair),
    "scattered": FULL * _scattered[_app, _hour],
    "blank": np.zeros_like(_pair),
}
# Two cells of every app and of every hour: one from each of the rhythms' 2 × 2 blocks.
_corner = 2 * (_app % 2) + np.array([0, 0, 0, 1, 1, 1, 0, 1])[_hour]
SOME_CELLS = _corner == (_app_rhythm + _hour_rhythm) % 4


def chances(noise: float) -> list[float]:
    """Return the chance of a click at each level of paint. Levels add in the logit."""
    return expit(np.arange(-FULL, FULL + 1) / FULL * logit(1 - noise)).tolist()
