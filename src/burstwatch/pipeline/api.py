"""The calls behind `burstwatch.read`, `burstwatch.detect` and `burstwatch.plot`."""

import warnings
from collections.abc import Iterable, Iterator
from os import PathLike
from typing import TYPE_CHECKING, Any

from burstwatch.core.bursts import Burst, Bursts
from burstwatch.core.errors import BurstwatchError
from burstwatch.core.spectrogram import Spectrogram
from burstwatch.detection.loading import load_detector, model_paths
from burstwatch.detection.strip import to_strips
from burstwatch.pipeline.batch import Batch
from burstwatch.pipeline.detect import detect_in_spectrograms
from burstwatch.pipeline.loading import read_joined

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PathName = str | PathLike[str]
Input = PathName | Spectrogram


def read(*paths: PathName | Iterable[PathName]) -> Spectrogram:
    """Reads CALLISTO files of one receiver, given in any order, and joins them.

    Raises:
        FileError: a file cannot be used.
        BurstwatchError: the files are from different receivers.
    """
    return read_joined(_flatten(paths))


def detect(
    *inputs: Input | Iterable[Input],
    model: PathName | Iterable[PathName] | None = None,
    min_score: float | None = None,
    workers: int | None = None,
) -> Bursts:
    """Finds the bursts in spectrograms, files or folders.

    A file that cannot be used gives a warning and an entry in the result's `problems`. If no input can be used, its
    `FileError` is raised.

    Args:
        model: a model or ensemble file, or several to fuse. The default is scout.
        min_score: the least score to report. The default is the model's own.
        workers: processes to use for files. The default is one for each core, if there are enough files.
    """
    models = model_paths([model] if isinstance(model, str | PathLike) else model)
    threshold = load_detector(models).threshold(min_score)
    items = list(_flatten(inputs))
    spectrograms = [item for item in items if isinstance(item, Spectrogram)]
    with Batch((item for item in items if not isinstance(item, Spectrogram)), workers) as batch:
        bursts = list(batch.detect(models, threshold))
    bursts += detect_in_spectrograms(spectrograms, models, threshold)
    if not spectrograms and not batch.usable_files:
        raise batch.problems[0] if batch.problems else BurstwatchError("no files were given")
    for problem in batch.problems:
        warnings.warn(str(problem), stacklevel=2)
    return Bursts(bursts, batch.problems)


def plot(
    spectrogram: Spectrogram | PathName | Iterable[PathName], bursts: Iterable[Burst] = (), axes: "Axes | None" = None
) -> "Figure":
    """Draws a spectrogram over its background, with a box round each burst of its receiver.

    Returns a pyplot figure, to show or to save. Give `axes` to draw into a figure of your own.
    """
    from matplotlib import pyplot

    from burstwatch.plots.spectrogram import SIZE_INCHES, draw_strips

    spectrogram = spectrogram if isinstance(spectrogram, Spectrogram) else read(spectrogram)
    receiver = spectrogram.receiver
    own = [
        burst for burst in bursts if receiver.station in ("", burst.station) and receiver.code in ("", burst.receiver)
    ]
    axes = axes or pyplot.subplots(figsize=SIZE_INCHES, layout="constrained")[1]
    return draw_strips(to_strips(spectrogram), own, axes)


def _flatten(inputs: Iterable[Any]) -> Iterator[Any]:
    for item in inputs:
        yield from [item] if isinstance(item, str | PathLike | Spectrogram) else item
