"""A set of files being worked on: surveyed once, then searched and plotted."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, Self

from burstwatch.analysis.corona import DensityModel
from burstwatch.analysis.shock.fit import Lane
from burstwatch.core.bursts import Burst, Bursts
from burstwatch.core.errors import FileError
from burstwatch.detection.loading import Models, load_detector
from burstwatch.detection.strip import Strip
from burstwatch.io.discover import find_files
from burstwatch.io.runs import only_receiver, receiver_of
from burstwatch.pipeline.detect import detect_in_runs, workers_for
from burstwatch.pipeline.loading import load_strips, survey
from burstwatch.pipeline.pages import Page, draw_page, plan_pages
from burstwatch.pipeline.shock import CONTEXT_S, Shock, measure_shock, strip_around

Advance = Callable[[int], None]


class Batch:
    """A context manager that holds the workers. A faulty file is noted in `problems`, and the rest carry on."""

    def __init__(self, paths: Iterable[str | PathLike[str]], workers: int | None = None) -> None:
        self.files, self._problems = find_files(paths)
        self._workers = workers_for(len(self.files), workers)

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(self._workers)
            self._runs = survey(self.files, self._workers, self._problems)
            stack.pop_all()
        self._bursts: list[list[Burst]] = [[] for _ in self._runs]
        return self

    def __exit__(self, *error: Any) -> None:
        self._workers.__exit__(*error)

    @property
    def problems(self) -> list[FileError]:
        """One for each path."""
        return sorted({str(problem.path): problem for problem in self._problems}.values(), key=str)

    @property
    def usable_files(self) -> int:
        return len(set(self.files) - {problem.path for problem in self._problems})

    def detect(self, models: Models, min_score: float | None = None, advance: Advance = lambda files: None) -> Bursts:
        min_score = load_detector(models).threshold(min_score)
        self._bursts = detect_in_runs(self._runs, models, min_score, self._workers, self._problems, advance)
        self._run_of = {burst: run for run, found in zip(self._runs, self._bursts, strict=True) for burst in found}
        return Bursts(chain.from_iterable(self._bursts), self.problems)

    def shocks(self, corona: DensityModel, lane: Lane | None) -> list[Shock]:
        """One for each Type II that `detect` found."""
        bursts = Bursts(burst for found in self._bursts for burst in found if burst.type == "II")
        return [measure_shock(burst, self._strips_around(burst), corona, lane) for burst in bursts]

    def plot_shocks(self, shocks: Iterable[Shock], folder: Path) -> None:
        from burstwatch.plots.saving import save_figure

        for shock in shocks:
            if strip := strip_around(shock.burst, self._strips_around(shock.burst)):
                save_figure(shock.draw(strip), folder / f"{strip.receiver.name_at(shock.burst.box.start)}-shock.png")

    def _strips_around(self, burst: Burst) -> list[Strip]:
        run, (start, end) = self._run_of[burst], burst.box[1:3]
        near = (r for r in run if r.info.start < end + CONTEXT_S and r.info.end > start - CONTEXT_S)
        return load_strips(near, receiver_of(run), self._problems)

    def pages(self, all_data: bool = False) -> list[Page]:
        """The stretches in which `detect` found a burst, or all of them."""
        return [page for page in plan_pages(self._runs, self._bursts) if all_data or page.bursts]

    def single_page(self) -> list[Page]:
        """Everything on one page, or no page if there is no data. The files must be from one receiver."""
        recordings = list(chain.from_iterable(self._runs))
        bursts = list(chain.from_iterable(self._bursts))
        return [Page("", only_receiver(self._runs), recordings, bursts)] if recordings else []

    def plot(self, pages: Iterable[tuple[Page, Path]], advance: Advance = lambda pages: None) -> list[Path]:
        """Draws each page into its file, and returns the files written."""
        written = []
        for path, problems in self._workers.map(draw_page, pages):
            written += [path] if path else []
            self._problems += problems
            advance(1)
        return written
