"""Turns a group of sightings into an event, scored by adding up log odds.

The best sighting gives the detector's odds, less what its receiver's record and a low Sun take away. Each further
site adds by how unlikely its agreement is by chance. Each site that was looking and stayed silent subtracts.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from burstwatch.analysis.network.clocks import NEAR_S
from burstwatch.analysis.network.coverage import Key, Network
from burstwatch.analysis.network.grouping import Sighting
from burstwatch.analysis.network.records import Tally
from burstwatch.core.boxes import FAMILY, Box
from burstwatch.core.clock import to_datetime
from burstwatch.core.events import Event

Tallies = Mapping[Key, Tally]
SUREST = 0.995
# A new receiver starts as if this many of its bursts had been checked, and this share of them confirmed.
PRIOR_COUNT, PRIOR_CONFIRMED, WORST_RECORD = 5, 0.6, -3.5
NIGHT, TWILIGHT, HORIZON_DEG = -8.0, -1.5, -1.0
# The share of events that a receiver without a record is expected to report.
PRIOR_SEEN = {"III": 0.3, "II": 0.6, "IV": 0.35, "I": 0.2}
PRIOR_SECONDS, TIMING_S, BEST_AGREEMENT = 3 * 3600, 3.0, 5.0
# Silence counts in full against a burst this bright; a faint one is missed by all but the best receivers.
BRIGHT_DB, FAINT_DB, MOST_SILENCE = 6.0, 2.5, 5.0
# The event's edges pass over this share of the sites, whose boxes reach furthest.
OUTLIERS = 0.15


def judge(members: Sequence[Sighting], network: Network, tallies: Tallies) -> Event:
    odds = {id(s): _own_odds(s, tallies.get(s.key, Tally())) for s in members}
    lead, box = max(members, key=lambda s: odds[id(s)]), _extent(members)
    agreement = dict[str, float]()
    for sighting in members:
        if sighting.site != lead.site:
            weight = _agreement(sighting, lead, tallies.get(sighting.key, Tally()))
            agreement[sighting.site] = max(agreement.get(sighting.site, 0), weight)
    silent = [key for key in network.looking(box) if network.site(key[0]) not in (lead.site, *agreement)]
    total = odds[id(lead)] + sum(agreement.values()) - _silence(lead, silent, network, tallies)

    brightest = dict[str, float]()
    for sighting in members:
        brightest[sighting.burst.station] = max(brightest.get(sighting.burst.station, 0), sighting.burst.peak_db)
    mistimed = {s.burst.station for s in members if abs(s.burst.start.timestamp() - s.box.start) > NEAR_S}
    return Event(
        type=box.type,
        start=to_datetime(box.start),
        end=to_datetime(box.end),
        score=round(1 / (1 + math.exp(-total)), 3),
        stations=tuple(sorted(brightest)),
        freq_low_mhz=box.low,
        freq_high_mhz=box.high,
        faint_stations=tuple(sorted(station for station, db in brightest.items() if db < FAINT_DB)),
        mistimed_stations=tuple(sorted(mistimed)),
        silent_stations=tuple(sorted({station for station, _ in silent})),
    )


def _extent(members: Sequence[Sighting]) -> Box:
    """With the type that the sites vote for. Three or more beams in a row at one receiver are a group."""
    starts, ends, votes = dict[str, float](), dict[str, float](), dict[tuple[str, str], float]()
    beams = Counter(s.key for s in members if s.box.type == "III")
    for sighting in members:
        site, (kind, start, end, *_) = sighting.site, sighting.box
        kind = "IIIs" if kind == "III" and beams[sighting.key] >= 3 else kind
        starts[site], ends[site] = min(starts.get(site, start), start), max(ends.get(site, end), end)
        votes[site, kind] = max(votes.get((site, kind), 0), sighting.box.score)
    totals = Counter[str]()
    for (_, kind), score in votes.items():
        totals[kind] += round(1000 * score)
    skipped = int(OUTLIERS * len(starts))
    band = min(s.box.low for s in members), max(s.box.high for s in members)
    return Box(
        totals.most_common(1)[0][0], sorted(starts.values())[skipped], sorted(ends.values())[-1 - skipped], *band
    )


def _own_odds(sighting: Sighting, tally: Tally) -> float:
    _, checked, confirmed = tally.of(FAMILY[sighting.box.type])
    record = _logit((confirmed + PRIOR_COUNT * PRIOR_CONFIRMED) / (checked + PRIOR_COUNT)) - _logit(PRIOR_CONFIRMED)
    sun = NIGHT if sighting.at_night else TWILIGHT * (sighting.elevation < HORIZON_DEG)
    return _logit(sighting.box.score) + min(max(record, WORST_RECORD), 0) + sun


def _agreement(sighting: Sighting, lead: Sighting, tally: Tally) -> float:
    """By chance, a receiver's unconfirmed bursts fall this close to the lead's start or peak with some probability."""
    bursts, _, confirmed = tally.of(FAMILY[sighting.box.type])
    rate = (bursts - confirmed + 0.5) / (tally.seconds + PRIOR_SECONDS)
    miss = min(abs(sighting.box.start - lead.box.start), abs(sighting.peak - lead.peak)) + TIMING_S
    return min(max(math.log(0.5 / (4 * miss * rate)), 0), BEST_AGREEMENT) * sighting.box.score


def _silence(lead: Sighting, silent: Sequence[Key], network: Network, tallies: Tallies) -> float:
    """Sites miss the same bursts for the same reasons, so each further one counts less."""
    weights, prior = dict[str, float](), PRIOR_SEEN[FAMILY[lead.box.type]]
    for key in silent:
        tally, site = tallies.get(key, Tally()), network.site(key[0])
        share = min((tally.seen + PRIOR_COUNT * prior) / (tally.chances + PRIOR_COUNT), 0.9)
        weights[site] = max(weights.get(site, 0), -math.log(1 - share))
    total = sum(weight / math.sqrt(rank) for rank, weight in enumerate(sorted(weights.values(), reverse=True), 1))
    return min(total, MOST_SILENCE) * min(max(lead.burst.peak_db / BRIGHT_DB, 0.7), 1)


def _logit(chance: float) -> float:
    chance = min(max(chance, 1 - SUREST), SUREST)
    return math.log(chance / (1 - chance))
