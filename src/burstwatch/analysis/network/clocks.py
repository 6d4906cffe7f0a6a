"""Estimates how far each station's clock is off, from the bursts that others saw too."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from burstwatch.analysis.network.grouping import Sighting
from burstwatch.core.boxes import FAMILY

MAX_OFFSET_S, STEP_S = 420, 2
OFFSETS = np.arange(-MAX_OFFSET_S, MAX_OFFSET_S + 1, STEP_S, dtype=np.float32)
# How well two right clocks agree on the start, end and peak of a burst, in seconds.
AGREEMENT_S = {"III": (6.0, 9.0, 2.5), "II": (12.0, 60.0, 4.0)}
# Before looking: most clocks are right, and most bursts are among those that others saw near that time.
PRIOR_RIGHT, RIGHT_WITHIN_S, SHARED = 0.9, 4, 0.8
# The odds that none of them is: the station then triggers on something local, which says nothing of its clock.
PRIOR_UNSHARED = 0.1
# An offset is believed at these odds, taken over this many seconds to either side of it.
ODDS, NEAR_S = 2.5, 14
LONE_MARK = 0.1
MOST_BURSTS, MOST_PARTNERS = 12, 24
PRIOR = np.where(np.abs(OFFSETS) <= RIGHT_WITHIN_S, PRIOR_RIGHT * STEP_S / (2 * RIGHT_WITHIN_S + STEP_S), 0)
PRIOR += (1 - PRIOR_RIGHT) / len(OFFSETS)


def clock_offsets(sightings: Sequence[Sighting]) -> dict[str, float]:
    """The seconds by which each clock is ahead, for the stations that share at least two bursts with other sites.

    The most clearly wrong clock is put right first, and the others that seemed wrong are then judged again.
    """
    timed = [s for s in sightings if FAMILY[s.box.type] in AGREEMENT_S and not s.at_night]
    if len({s.site for s in timed}) < 2:
        return {}
    table = _Table(timed)
    offsets, suspects = dict[str, float](), sorted({s.burst.station for s in timed})
    while suspects:
        believed = {station: found for station in suspects if (found := table.estimate(station))}
        wrong = {station: found for station, found in believed.items() if abs(found[1]) > NEAR_S}
        offsets |= {station: offset for station, (_, offset) in believed.items() if station not in wrong}
        if not wrong:
            break
        worst = max(wrong, key=lambda station: wrong[station])
        offsets[worst] = wrong[worst][1]
        table.correct(worst, offsets[worst])
        suspects = [station for station in suspects if station not in offsets]
    return offsets


def _bell(x: np.ndarray) -> np.ndarray:
    return np.exp(-0.5 * np.minimum(x * x, 60))


class _Table:
    def __init__(self, sightings: list[Sighting]) -> None:
        self._sightings = sightings = sorted(sightings, key=lambda s: (-s.box.score, s.box, s.key))
        self._times = np.array([(s.box.start, s.box.end, s.peak) for s in sightings])
        self._bands = np.log([(s.box.low, s.box.high) for s in sightings])
        self._sites = np.unique([s.site for s in sightings], return_inverse=True)[1]
        self._shocks = np.array([s.box.type == "II" for s in sightings])
        self._rows = defaultdict[str, list[int]](list)
        for row, sighting in enumerate(sightings):
            self._rows[sighting.burst.station].append(row)

    def correct(self, station: str, offset: float) -> None:
        self._times[self._rows[station]] -= offset

    def estimate(self, station: str) -> tuple[float, float] | None:
        """The log odds that the clock is not right, and its offset; None unless that can be believed."""
        posterior, used = PRIOR, list[int]()
        for row in self._rows[station]:
            # Two receivers of a station that see one burst are one piece of evidence.
            if any(self._same_burst(row, other) for other in used) or (likelihood := self._likelihood(row)) is None:
                continue
            posterior = posterior * likelihood
            used.append(row)
            if len(used) == MOST_BURSTS:
                break
        best = OFFSETS[posterior.argmax()]
        near = np.abs(OFFSETS - best) <= NEAR_S
        if len(used) < 2 or posterior[near].sum() < ODDS * (posterior[~near].sum() + PRIOR_UNSHARED):
            return None
        odds = np.log(posterior[near].sum() / posterior[np.abs(OFFSETS) <= NEAR_S].sum())
        return float(odds), round(float(OFFSETS[near] @ posterior[near] / posterior[near].sum())) + 0.0

    def _same_burst(self, a: int, b: int) -> bool:
        (start_a, end_a, _), (start_b, end_b, _) = self._times[[a, b]].tolist()
        return self._shocks[a] == self._shocks[b] and start_a < end_b and start_b < end_a

    def _likelihood(self, row: int) -> np.ndarray | None:
        """Of each offset, against a burst that falls among the others' by chance."""
        near = np.abs(self._times[:, 0] - self._times[row, 0]) < MAX_OFFSET_S
        others = np.flatnonzero(near & (self._sites != self._sites[row]) & (self._shocks == self._shocks[row]))
        (low, high), (lows, highs) = self._bands[row], self._bands[others].T
        alike = (np.minimum(high, highs) - np.maximum(low, lows)) / (
            np.maximum(high, highs) - np.minimum(low, lows) + 1e-9
        )
        others, alike = others[alike > 0][:MOST_PARTNERS], alike[alike > 0][:MOST_PARTNERS] ** 2
        if not len(others):
            return None
        widths = np.array(AGREEMENT_S[FAMILY[self._sightings[row].box.type]], np.float32)[:, None]
        lags = (self._times[row] - self._times[others]).astype(np.float32)
        # A mark counts for more if another mark of the same pair gives the same lag: the two bursts are then alike.
        echoes = _bell((lags[:, :, None] - lags[:, None]) / np.hypot(widths, widths.T)).sum(axis=2) - 1
        weights = alike[:, None] * (echoes + LONE_MARK)
        density = weights.ravel() @ (_bell((OFFSETS - lags[..., None]) / widths) / widths).reshape(weights.size, -1)
        density /= weights.sum()
        return 1 - SHARED + SHARED * density * (2 * MAX_OFFSET_S / np.sqrt(2 * np.pi))
