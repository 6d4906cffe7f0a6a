"""Traces the brightest lane of a Type II burst, and tells which lane it is."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from burstwatch.analysis.corona import SOLAR_RADIUS_KM, DensityModel
from burstwatch.analysis.shock.fit import DEFAULT_CORONA, MULTIPLE, Lane, ShockFit, Untraceable, fit_lane
from burstwatch.analysis.shock.lanes import Picture, best_track, clean_picture, stack
from burstwatch.core.boxes import Box
from burstwatch.detection.background import Background
from burstwatch.detection.strip import Strip

SPEEDS_KM_S = np.geomspace(100, 5000, 60)
# Tracks are first drawn in a corona that has room for any frequency; only their curvature depends on it.
TRACK_FOLD_MHZ = 150.0
ROWS, COLUMNS, STEP = 160, 120, 0.015
# In log frequency: how far a partner may lie from twice or half the frequency, how far apart split bands lie,
# and how far from its track a lane is looked for.
PAIR_TOLERANCE, SPLIT, CORRIDOR = 0.1, (0.08, 0.34), 0.09
# The leading shares of a burst that are tried, and how far their drifts may differ within one shock.
SPANS, SAME_SHOCK = (0.35, 0.6, 1.0), 0.3
# A short stretch lines up more easily.
PART_FAVOUR = 0.8
MIN_EXPLAINED, MIN_POINTS, MIN_FALL = 0.15, 8, 0.06
# Few fundamentals begin under half of this, so a lone lane that begins under it is no harmonic.
LOWEST_HARMONIC_ONSET_MHZ = 65.0


def trace_shock(
    window: Strip, background: Background, box: Box, corona: DensityModel = DEFAULT_CORONA, lane: Lane | None = None
) -> ShockFit:
    """`lane` says which a lane without a partner is; else it is guessed. Raises `Untraceable`."""
    wider = box._replace(low=box.low / 1.1, high=box.high * 1.1)
    if (picture := clean_picture(window, background, wider, ROWS, COLUMNS)) is None:
        raise Untraceable("the burst is too small or too faint to trace")
    picture, track = _first_shock(picture)
    time = picture.centre[0]
    found = _find_lanes(picture, track)
    onset = math.exp(_follow(picture, track + found.offset, CORRIDOR)[:, 1].max())
    begins_low = onset < min(LOWEST_HARMONIC_ONSET_MHZ, window.frequencies[background.usable][0] / 1.2)
    guess: Lane = "fundamental" if begins_low else "harmonic"
    name = found.name or lane or guess
    # Now that the lane is known, so is the height, and with it the curvature.
    track, explained = _best_track(picture, time, math.exp(found.offset) / MULTIPLE[name])
    found = _find_lanes(picture, track)
    name = found.name or lane or guess

    # The brighter band is followed, and its points are moved to the lower one, which is the undisturbed corona.
    points = _follow(picture, track + found.offset, min(CORRIDOR, found.split / 2 or CORRIDOR))
    points[:, 1] = np.exp(points[:, 1] - found.split * found.is_upper)
    fit = fit_lane(points.tolist(), name, corona)
    if (fall := math.log(fit.fitted_frequencies[0] / fit.fitted_frequencies[-1])) < MIN_FALL:
        raise Untraceable("too little of the lane shows to measure its drift")
    known_from = "pair" if found.name else "user" if lane else "assumption"
    split, quality = math.exp(found.split) if found.split else None, explained * fall * (1 + bool(found.name))
    return replace(fit, lane_known_from=known_from, split=split, quality=quality)


class _Found(NamedTuple):
    """The brightest band: its offset from the track, its name if it has a partner, and its log distance to a twin."""

    offset: float
    name: Lane | None
    split: float
    is_upper: bool


def _first_shock(picture: Picture) -> tuple[Picture, np.ndarray]:
    """The whole burst, or its leading part if that lines up better: later lanes often come from other shocks."""
    tried, refusal = [], Untraceable("too little of the lane shows to measure its drift")
    for share in SPANS:
        columns = int(share * len(picture.times))
        part = Picture(picture.weights[:, :columns], picture.log_f, picture.times[:columns])
        if np.count_nonzero(part.weights.any(axis=0)) >= 2 * MIN_POINTS or share == 1:
            try:
                track, explained = _best_track(part, part.centre[0], math.exp(part.centre[1]) / 2)
                tried.append((explained * (1 if share == 1 else PART_FAVOUR), part, track))
            except Untraceable as error:
                refusal = error
    if not tried:
        raise refusal
    best = max(tried, key=lambda attempt: attempt[0])[2]
    # A longer part that falls as fast is the same shock, and fixes its speed better.
    return next(
        (part, track)
        for _, part, track in reversed(tried)
        if len(track) >= len(best) and abs(np.ptp(track[: len(best)]) / np.ptp(best) - 1) < SAME_SHOCK
    )


def _best_track(picture: Picture, time: float, plasma_mhz: float) -> tuple[np.ndarray, float]:
    """In log frequency at each of the picture's times, and zero at `time`; and the share that it explains."""
    corona = DensityModel("newkirk", max(2, (plasma_mhz / TRACK_FOLD_MHZ) ** 2))
    radius = corona.radius(max(plasma_mhz, 4))

    def tracks(speeds: np.ndarray) -> np.ndarray:
        radii = np.maximum(radius + speeds[:, None] * (picture.times - time) / SOLAR_RADIUS_KM, 0.7)
        return np.log(corona.frequency(radii) / corona.frequency(radius))

    index, explained = best_track(picture, tracks(SPEEDS_KM_S), STEP)
    if math.isnan(index):
        raise Untraceable("the emission does not drift as a shock would")
    if explained < MIN_EXPLAINED:
        raise Untraceable("the emission does not line up in lanes")
    return tracks(np.interp([index], np.arange(len(SPEEDS_KM_S)), SPEEDS_KM_S))[0], explained


def _find_lanes(picture: Picture, track: np.ndarray) -> _Found:
    offsets, (sums,), (counts,) = stack(picture, track[None], STEP)
    sums, counts = (np.convolve(values, [1, 2, 1])[1:-1] for values in (sums, counts))
    profile = sums / (counts + 0.25 * counts.max())
    main = int(profile.argmax())
    padded = np.pad(profile, 1)
    peaks = np.flatnonzero(
        (profile > padded[:-2]) & (profile >= padded[2:]) & (profile > 0.12 * profile[main])
    ).tolist()

    def stands_apart(peak: int, dip: float) -> bool:
        return bool(profile[min(peak, main) : max(peak, main) + 1].min() < dip * profile[peak])

    def distance(peak: int) -> float:
        return float(offsets[peak] - offsets[main])

    twins = [p for p in peaks if SPLIT[0] <= abs(distance(p)) <= SPLIT[1] and stands_apart(p, 0.85)]
    twin = distance(max(twins, key=lambda peak: profile[peak])) if twins else 0.0
    partners = [
        peak
        for peak in peaks
        if any(abs(abs(distance(peak) - band) - math.log(2)) <= PAIR_TOLERANCE for band in (0, twin))
        and stands_apart(peak, 0.7)
    ]
    name: Lane | None = None
    if partners and picture.log_f[-1] - picture.log_f[0] > math.log(2):
        name = "fundamental" if max(partners, key=lambda peak: profile[peak]) > main else "harmonic"
    return _Found(float(offsets[main]), name, abs(twin), twin < 0)


def _follow(picture: Picture, track: np.ndarray, corridor: float) -> np.ndarray:
    """(n, 2): each time at which the lane shows whole, and the log frequency of its middle."""
    weights = picture.weights**2 * (np.abs(picture.log_f[:, None] - track) <= corridor)
    strength = weights.max(axis=0)
    whole = (track - corridor / 2 >= picture.log_f[0]) & (track + corridor / 2 <= picture.log_f[-1])
    shown = whole & (strength > 0.1 * np.quantile(strength, 0.9))
    if shown.sum() < MIN_POINTS:
        raise Untraceable("too little of the lane shows to measure its drift")
    return np.stack([picture.times[shown], picture.log_f @ weights[:, shown] / weights[:, shown].sum(axis=0)], axis=1)
