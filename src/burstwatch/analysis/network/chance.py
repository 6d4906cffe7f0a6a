"""How many events of several sites chance alone would give."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from burstwatch.analysis.network.coverage import Cover, Network, joined
from burstwatch.analysis.network.evidence import Tallies, judge
from burstwatch.analysis.network.grouping import Sighting, group
from burstwatch.core.events import MIN_EVENT_SCORE

SLIDES, CERTAIN_SITES = 5, 3


def shared_events(sightings: Sequence[Sighting], network: Network, tallies: Tallies) -> int:
    shared = (members for members in group(sightings) if len({s.site for s in members}) > 1)
    return sum(judge(members, network, tallies).score >= MIN_EVENT_SCORE for members in shared)


def chance_events(sightings: Sequence[Sighting], covers: Sequence[Cover], network: Network, tallies: Tallies) -> float:
    """The mean count after each site is slid in time on its own, round the times at which it was recording.

    What three sites or more saw together is left out: slid apart, one real burst would become many lone ones.
    """
    sightings = [s for members in group(sightings) if len({s.site for s in members}) < CERTAIN_SITES for s in members]
    spans = defaultdict[str, list[Cover]](list)
    for span in joined(c._replace(key=(network.site(c.key[0]), ""), low=0, high=0) for c in covers):
        spans[span.key[0]].append(span)
    rng = np.random.default_rng(0)
    return sum(shared_events(_slid(sightings, spans, rng), network, tallies) for _ in range(SLIDES)) / SLIDES


def _slid(sightings: Sequence[Sighting], spans: dict[str, list[Cover]], rng: Generator) -> list[Sighting]:
    slid = []
    for site, own in spans.items():
        members, times = [s for s in sightings if s.site == site], np.ravel([span[1:3] for span in own])
        recorded = np.repeat(np.cumsum([0, *(span.end - span.start for span in own)]), 2)[1:-1]
        starts = np.array([s.box.start for s in members])
        moved = (np.interp(starts, times, recorded) + rng.random() * recorded[-1]) % recorded[-1]
        shifts = np.interp(moved, recorded, times) - starts
        slid += [sighting.moved(shift) for sighting, shift in zip(members, shifts.tolist(), strict=True)]
    return slid
