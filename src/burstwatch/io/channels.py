"""Finds the channels of a CALLISTO file that hold no sky signal."""

import numpy as np

MIN_PADDING = 3
PROBE_SAMPLES = 48


def find_bad_channels(values: np.ndarray, frequencies: np.ndarray) -> np.ndarray:
    """True for dead, test-pattern and padding channels. Takes the channels in the file's own order."""
    return _dead(values) | _test_pattern(values) | _padding(frequencies)


def _dead(values: np.ndarray) -> np.ndarray:
    """Never changes, or is all NaN."""
    return ~(np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1))


def _test_pattern(values: np.ndarray) -> np.ndarray:
    """A sawtooth that counts up by one each sample. Its frequencies may look real."""
    steps = np.diff(values[:, :PROBE_SAMPLES].astype(np.float32), axis=1)
    return (steps == 1).sum(axis=1) > 0.8 * max(steps.shape[1], 8)


def _padding(frequencies: np.ndarray) -> np.ndarray:
    """Rows that repeat the frequency at an end of the axis. They carry a signal, but not from that frequency."""
    padding = np.zeros(len(frequencies), bool)
    for rows, axis in (padding, frequencies), (padding[::-1], frequencies[::-1]):
        repeats = int(np.argmax(axis != axis[0])) - 1
        if repeats >= MIN_PADDING:
            rows[:repeats] = True
    return padding
