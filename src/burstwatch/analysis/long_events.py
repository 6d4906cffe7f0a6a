"""Makes one continuum or storm of the pieces that a receiver's windows show of it."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise, product

from burstwatch.analysis.continua import Hours
from burstwatch.analysis.findings import Finding, Searched
from burstwatch.analysis.sun import sun_elevation
from burstwatch.core.boxes import Box, hull, shared_time
from burstwatch.detection.stitching import stitch

# Long events come and go. Pieces join across a short lull always, and across a long one if the band stays raised.
CONTINUUM_LULL_S, STORM_LULL_S, LONG_LULL_S = 420, 1200, 7200
# A lull is short, too, if it is this share of the geometric mean of the pieces on its two sides.
LULL_SHARE = 0.3
# A continuum must stand this far over a longer storm that it touches, or it is a smooth stretch of that storm.
OVER_STORM_DB = 3.0


def with_long_events(findings: list[Finding], stretch: list[Searched], firm: float, swells: bool) -> list[Finding]:
    """Adds the parts of continua and storms that only a background of hours shows, and tells the two apart."""
    hours = Hours([window.profile for window in stretch])

    def plus(boxes: Iterable[Box]) -> list[Finding]:
        return findings + [Finding(box, hours.peak(box)) for box in boxes]

    def pieces(kind: str) -> list[Box]:
        return [box for box, *_ in findings if box.type == kind and box.score >= firm]

    def wholes(kind: str) -> list[Box]:
        return stitch(pieces(kind), firm)

    def bridged(kind: str, barrier: str, free_lull_s: float) -> list[Finding]:
        """What has been joined is longer, and may then join across a longer lull."""
        own, barriers, bridges = wholes(kind), wholes(barrier), list[Box]()
        while new := list(_bridges(own, barriers, hours, free_lull_s)):
            own, bridges = stitch(own + new, firm), bridges + new
        return plus(bridges)

    more = [grown for box in pieces("IV") if (grown := hours.grown(box)) != box]
    findings = plus([*more, *(_swells(hours, stretch[0], pieces("IV"), pieces("I")) if swells else ())])
    findings = bridged("IV", "I", CONTINUUM_LULL_S)
    stormy = [a for a, b in product(wholes("IV"), wholes("I")) if _fades_into(a, b, hours)]
    findings = [_retyped(finding, "IV", "I", stormy) for finding in findings]
    findings = bridged("I", "IV", STORM_LULL_S)
    spiky = [a for a, b in product(wholes("I"), wholes("IV")) if _lies_within(a, b)]
    return [_retyped(finding, "I", "IV", spiky) for finding in findings]


def _fades_into(continuum: Box, storm: Box, hours: Hours) -> bool:
    touches = shared_time(continuum, storm) > -CONTINUUM_LULL_S and _share_band(continuum, storm)
    if not touches or _length(continuum) >= _length(storm):
        return False
    beside = continuum._replace(start=storm.start, end=storm.end)
    return hours.height(continuum) < hours.height(beside) + OVER_STORM_DB


def _lies_within(piece: Box, whole: Box) -> bool:
    """In time, and for most of its band."""
    band = min(piece.high, whole.high) - max(piece.low, whole.low)
    return whole.start <= piece.start and piece.end <= whole.end and band > (piece.high - piece.low) / 2


def _retyped(finding: Finding, old: str, new: str, wholes: list[Box]) -> Finding:
    if finding.box.type == old and any(_lies_within(finding.box, whole) for whole in wholes):
        return finding._replace(box=finding.box._replace(type=new))
    return finding


def _swells(hours: Hours, window: Searched, continua: list[Box], storms: list[Box]) -> Iterator[Box]:
    """Those by day, with the type that the detector saw most of in them."""
    location = window.receiver.location
    for swell in hours.swells():
        if location is None or sun_elevation(location, (swell.start + swell.end) / 2) > 0:
            storm, continuum = (sum(max(shared_time(box, swell), 0) for box in kind) for kind in (storms, continua))
            yield swell._replace(type="I" if storm > continuum else "IV")


def _bridges(pieces: list[Box], barriers: list[Box], hours: Hours, free_lull_s: float) -> Iterator[Box]:
    """Boxes that join neighbouring pieces of one type, unless a longer event of the other long type lies between."""
    for before, after in pairwise(sorted(pieces, key=lambda box: box.start)):
        bridge, lull = hull([before, after]), before._replace(start=before.end, end=after.start)
        length, shorter = _length(lull), min(_length(before), _length(after))
        if not 0 < length <= LONG_LULL_S or not _share_band(before, after):
            continue
        if any(shared_time(barrier, lull) > length / 2 and _length(barrier) > shorter for barrier in barriers):
            continue
        short = length <= max(free_lull_s, LULL_SHARE * math.sqrt(_length(before) * _length(after)))
        if short or hours.stays_raised(bridge, lull.start, lull.end):
            yield bridge


def _length(box: Box) -> float:
    return box.end - box.start


def _share_band(a: Box, b: Box) -> bool:
    return max(a.low, b.low) <= min(a.high, b.high)
