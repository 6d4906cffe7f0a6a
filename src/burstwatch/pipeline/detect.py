"""The main job: from files or a spectrogram to a table of bursts."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby

from burstwatch.analysis.assembly import Thresholds, assemble_bursts
from burstwatch.analysis.findings import Searched, search_strips
from burstwatch.core.bursts import Burst
from burstwatch.core.errors import FileError
from burstwatch.core.spectrogram import Spectrogram
from burstwatch.detection.loading import Models, load_detector
from burstwatch.detection.strip import Strip, join_strips, to_strips
from burstwatch.io.runs import Recording
from burstwatch.pipeline.loading import load_strips
from burstwatch.pipeline.planning import Job, plan_jobs
from burstwatch.pipeline.workers import Workers, available_cores

# A worker costs about as much to start as this many files take.
FILES_PER_WORKER = 8
# Short jobs travel to a worker together, up to about this many files.
FILES_PER_BATCH = 12


def workers_for(files: int, wanted: int | None) -> Workers:
    return Workers(max(1, min(available_cores(), files // FILES_PER_WORKER)) if wanted is None else wanted)


def detect_in_spectrograms(spectrograms: Iterable[Spectrogram], models: Models, min_score: float) -> list[Burst]:
    """Those of one receiver are joined, if it is known by its station and code."""
    strips = defaultdict[tuple, list[Strip]](list)
    for number, spectrogram in enumerate(spectrograms):
        receiver = spectrogram.receiver
        strips[receiver, None if receiver.station and receiver.code else number] += to_strips(spectrogram)
    detector, bursts = load_detector(models), []
    for parts in strips.values():
        windows = search_strips(join_strips(parts), detector, min_score)
        bursts += assemble_bursts(windows, Thresholds.of(detector, min_score))
    return bursts


def detect_in_runs(
    runs: list[list[Recording]],
    models: Models,
    min_score: float,
    workers: Workers,
    problems: list[FileError],
    advance: Callable[[int], None] = lambda files: None,
) -> list[list[Burst]]:
    """The bursts of each run. `advance` is told of every few files done."""
    jobs = list(plan_jobs(runs))
    batch = max(1, FILES_PER_BATCH * len(jobs) // max(1, sum(map(len, runs))))
    results = workers.map(partial(_run_job, models, min_score), jobs, min(batch, 1 + len(jobs) // (4 * workers.count)))
    bursts, thresholds = [], Thresholds.of(load_detector(models), min_score)
    for _, run_results in groupby(zip(jobs, results, strict=True), key=lambda done: done[0].run):
        windows = []
        for job, (found, faults) in run_results:
            windows += found
            problems += faults
            advance(job.own_files)
        bursts.append(assemble_bursts(windows, thresholds))
    return bursts


def _run_job(models: Models, min_score: float, job: Job) -> tuple[list[Searched], list[FileError]]:
    problems: list[FileError] = []
    strips = load_strips(job.recordings, job.receiver, problems)
    return search_strips(strips, load_detector(models), min_score, job.start, job.end), problems
