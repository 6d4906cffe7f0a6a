"""Labels on an array of channels and columns."""

from collections.abc import Iterable
from typing import NamedTuple

# A shorter piece of a long burst cannot be typed.
MIN_SURE_SECONDS = {"I": 200, "II": 45, "IIIs": 10, "IV": 200, "V": 25}


class Mark(NamedTuple):
    """A label in array coordinates: column edges, and channel indices with 0 at the first channel's centre."""

    type: str
    left: float
    top: float
    right: float
    bottom: float
    sure: bool = True


def move_marks(
    marks: Iterable[Mark], origin: tuple[float, float], scale: tuple[float, float], shape: tuple[int, ...]
) -> list[Mark]:
    """Marks in the coordinates `(old - origin) * scale`, each (channel, column), cut to an array of `shape`.

    Pieces of one burst from neighbouring files become one mark. What is left of a badly cut one is no longer sure.
    """
    moved: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: mark.left):
        top, bottom = ((row - origin[0]) * scale[0] for row in (mark.top, mark.bottom))
        left, right = ((column - origin[1]) * scale[1] for column in (mark.left, mark.right))
        cut = Mark(mark.type, max(left, 0), max(top, 0), min(right, shape[1]), min(bottom, shape[0] - 1))
        if cut.right <= cut.left or cut.bottom < cut.top:
            continue
        before = next((other for other in moved if mark.sure and _continues(other, cut)), None)
        if before:
            moved.remove(before)
            moved.append(
                cut._replace(left=before.left, top=min(before.top, cut.top), bottom=max(before.bottom, cut.bottom))
            )
            continue
        width, full_width = cut.right - cut.left, right - left
        enough = width >= min(0.7 * full_width, 2 * MIN_SURE_SECONDS.get(mark.type, 10))
        moved.append(cut._replace(sure=mark.sure and enough and cut.bottom - cut.top >= 0.55 * (bottom - top)))
    return moved


def _continues(before: Mark, after: Mark) -> bool:
    touching = abs(after.left - before.right) < 6 and before.top <= after.bottom and after.top <= before.bottom
    return before.sure and before.type == after.type != "III" and touching
