"""Where everything is in a row of codes.

    | each field's first value | further values | each scaled field's number |

A code is a row of the embedding table. Further values come in one block for each
multi-valued field. The blocks are equally wide, and filled up with `PADDING`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from torch import Tensor

# A field's own codes, before its offset is added.
PADDING, UNKNOWN, BLANK, FIRST_VALUE = -1, 0, 1, 2
# A scaled number x, clipped to ±REACH, travels as (x + REACH) × STEPS.
REACH, STEPS = 8, 2**16


def pack(numbers: np.ndarray) -> np.ndarray:
    return np.round((numbers.clip(-REACH, REACH) + REACH) * STEPS)


@dataclass(frozen=True)
class Sizes:
    """What a click model needs to know of a table."""

    field_sizes: tuple[int, ...]  # rows of the embedding table that each field owns
    multi_valued: tuple[int, ...] = ()  # which fields can hold several values
    names: tuple[str, ...] = ()
    scaled: tuple[int, ...] = ()  # which fields multiply their vector by a number

    @property
    def n_fields(self) -> int:
        return len(self.field_sizes)

    @property
    def n_features(self) -> int:
        return sum(self.field_sizes)

    @property
    def offsets(self) -> np.ndarray:
        """Each field's first row in the embedding table."""
        return np.cumsum([0, *self.field_sizes[:-1]])

    def find_fields(self, cross: Sequence[str | int]) -> list[int]:
        """Return the positions of fields, given by name or by position."""
        known: dict[str | int, int] = {n: n for n in range(self.n_fields)}
        known |= {name: n for n, name in enumerate(self.names)}
        found = [known.get(field, -1) for field in cross]
        if -1 in found or len(set(found)) < max(len(found), 2):
            raise ValueError(
                f"Name two or more different fields of {list(self.names)}; got {cross!r}."
            )
        return found

    def feature_slots(self, slots: int) -> int:
        """Count the leading slots that hold features, in codes that are this wide."""
        return slots - len(self.scaled)

    def slot_fields(self, slots: int) -> list[int]:
        """Name the field that owns each slot."""
        further = self.feature_slots(slots) - self.n_fields
        owners = np.repeat(self.multi_valued, further // max(len(self.multi_valued), 1))
        return [*range(self.n_fields), *owners.tolist(), *self.scaled]

    def unpack(self, codes: Tensor) -> tuple[Tensor, Tensor]:
        """Split codes into features (B, slots) and the scaled fields' numbers."""
        cut = self.feature_slots(codes.shape[1])
        return codes[:, :cut], codes[:, cut:] / STEPS - REACH

    def by_field(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """Split (B, slots, D) into (B, m, D) and (B, multi-valued fields, block, D)."""
        first, further = rows.split([self.n_fields, rows.shape[1] - self.n_fields], 1)
        return first, further.unflatten(1, (len(self.multi_valued), -1))

    def join(
        self, fields: Iterable[tuple[np.ndarray, np.ndarray]], rows: int
    ) -> np.ndarray:
        """Lay out each field, given as its rows' cells and those cells' own codes."""
        first, further, numbers = np.empty((self.n_fields, rows), np.int32), [], []
        offsets = self.offsets
        for field, (positions, own) in enumerate(fields):
            codes = np.where(own == PADDING, own, own + offsets[field]).astype(np.int32)
            codes[:, 0].take(positions, out=first[field], mode="wrap")
            if field in self.multi_valued:
                further.append(codes[:, 1:].take(positions, axis=0))
            elif field in self.scaled:
                numbers.append(own[:, 1].astype(np.int32)[positions])
        m, width = self.n_fields, max((block.shape[1] for block in further), default=0)
        joined = np.empty((rows, m + len(further) * width + len(numbers)), np.int32)
        joined[:, :m], joined[:, m:] = first.T, PADDING
        for number, block in enumerate(further):
            joined[:, m + number * width :][:, : block.shape[1]] = block
        for slot, column in enumerate(numbers, -len(numbers)):
            joined[:, slot] = column
        return joined
