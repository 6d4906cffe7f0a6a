"""A study: variants of a model, each trained on the same shuffled splits and compared pair by pair."""

import json
import re
import tomllib
import warnings
from dataclasses import asdict, replace
from itertools import combinations, product
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field, ValidationError
from scipy.stats import ttest_rel

from burstwatch.core.errors import BurstwatchError, FileError, describe
from burstwatch.datasets.splits import find_leaks
from burstwatch.datasets.storage import read_dataset
from burstwatch.detection.card import FormatVersion
from burstwatch.detection.loading import load_detector
from burstwatch.evaluation.report import Evaluation
from burstwatch.io.documents import read_json, read_text, write_text
from burstwatch.training.checkpoint import CHECKPOINT
from burstwatch.training.loop import Report, train
from burstwatch.training.plan import Hardware, Plan
from burstwatch.training.recipes import make_recipe

SHIPPED = Path(__file__).with_name("studies")


class Trial(BaseModel):
    """One finished run, as `result.json` in its folder."""

    format_version: FormatVersion = 1
    definition: dict[str, Any]
    report: dict[str, Any]


class Study(BaseModel, extra="forbid"):
    """A study file. Its variants are the named ones, each crossed with every point of the grid."""

    format_version: FormatVersion = 1
    model: str
    metric: Literal["f1", "map50", "map50_95", "paper_recall", "precision", "recall"] = "map50"
    iou: float = Field(0.5, gt=0, le=1)
    shuffles: int = Field(3, ge=1)
    settings: dict[str, Any] = {}
    variants: dict[str, dict[str, Any]] = {}
    grid: dict[str, list[Any]] = {}

    @classmethod
    def load(cls, name: str) -> "Study":
        """From a TOML file, or by the name of a shipped study."""
        shipped = {path.stem: path for path in sorted(SHIPPED.glob("*.toml"))}
        if not (path := shipped.get(name, Path(name))).exists():
            raise FileError(name, f"no such file; the shipped studies are {', '.join(shipped)}")
        try:
            return cls.model_validate(tomllib.loads(read_text(path)))
        except tomllib.TOMLDecodeError as error:
            raise FileError(path, str(error)) from error
        except ValidationError as error:
            raise FileError(path, describe(error)) from error

    def expand(self, changes: dict[str, Any]) -> dict[str, dict[str, Any]]:
        """Each variant's settings, checked. `changes` override the study's own, but not what it varies."""
        expanded = {}
        for (name, own), values in product((self.variants or {"": {}}).items(), product(*self.grid.values())):
            point = dict(zip(self.grid, values, strict=True))
            title = " ".join([name, *(f"{key}={value}" for key, value in point.items())]).strip() or "base"
            expanded[title] = self.settings | changes | own | point
            make_recipe(self.model, expanded[title])
        return expanded

    def run(self, plan: Plan, test: Path, folder: Path, hardware: Hardware, report: Report) -> dict[str, Any]:
        """Trains what is not yet in `folder`. Returns each variant's figures and each pair's paired t-test."""
        training = [entry for dataset in plan.datasets for entry in read_dataset(Path(dataset), "train")]
        if leaks := find_leaks({"train": training, "test": read_dataset(test, "val")}, "event")["train", "test"]:
            raise BurstwatchError(f"the test set shares {len(leaks)} events with the training set, such as {leaks[0]}")
        scores: dict[str, list[float]] = {}
        for number, (title, settings) in product(range(self.shuffles), self.expand(plan.settings).items()):
            own_folder = folder / re.sub(r"[^\w=,+-]+", "_", title) / f"shuffle-{number}"
            trial = self._trial(replace(plan, settings=settings).shuffled(number), test, own_folder, hardware, report)
            scores.setdefault(title, []).append(trial.report[self.metric])
        summary = {"metric": self.metric, **summarise(scores)}
        write_text(folder / "summary.json", json.dumps(summary, indent=1))
        return summary

    def _trial(self, plan: Plan, test: Path, folder: Path, hardware: Hardware, report: Report) -> Trial:
        result = folder / "result.json"
        definition = json.loads(json.dumps(asdict(plan) | {"test": str(test.resolve()), "iou": self.iou}))
        if not result.exists():
            model = train(plan, folder, hardware, report)
            assert model
            figures = Evaluation(load_detector((model,)), iou=self.iou).run(read_dataset(test, "val"))
            write_text(result, Trial(definition=definition, report=figures).model_dump_json())
            (folder / CHECKPOINT).unlink()  # a study has dozens, of up to a gigabyte each
        trial = read_json(result, Trial)
        if trial.definition != definition:
            raise FileError(result, "is from other data, settings or budget; run the study in another folder")
        return trial


def summarise(scores: dict[str, list[float]]) -> dict[str, Any]:
    """A figure that is undefined, as with one shuffle or equal scores, is None."""
    with warnings.catch_warnings(action="ignore"):
        variants = [
            {
                "name": name,
                "mean": float(np.mean(values)),
                "deviation": _defined(np.std(values, ddof=1)),
                "scores": values,
            }
            for name, values in scores.items()
        ]
        tests = {pair: ttest_rel(scores[pair[1]], scores[pair[0]]) for pair in combinations(scores, 2)}
    pairs = [
        {"from": a, "to": b, "t": _defined(test.statistic), "p": _defined(test.pvalue)}
        for (a, b), test in tests.items()
    ]
    return {"variants": variants, "pairs": pairs}


def _defined(value: float | np.floating) -> float | None:
    return float(value) if np.isfinite(value) else None
