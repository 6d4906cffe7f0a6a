"""Linear resampling of 2-D arrays at fractional indices."""

import numpy as np


def resample(values: np.ndarray, positions: np.ndarray, axis: int) -> np.ndarray:
    """`values` at fractional indices along `axis`. Positions outside take the edge's value."""
    positions = np.clip(positions, 0, values.shape[axis] - 1)
    before = positions.astype(np.intp)
    share = np.expand_dims((positions - before).astype(np.float32), 1 - axis)
    result = values.take(before, axis).astype(np.float32, copy=False)
    result += share * (values.take(before + 1, axis, mode="clip") - result)
    return result


def resize(values: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """The same picture at another size."""
    for axis, size in (1, columns), (0, rows):
        if size != values.shape[axis]:
            values = resample(values, (np.arange(size) + 0.5) * values.shape[axis] / size - 0.5, axis)
    return values
