"""Trains the members of an ensemble over shuffled splits, as Tassan-Din et al. 2026 do."""

from dataclasses import replace
from pathlib import Path

from burstwatch.datasets.labels import Entry
from burstwatch.datasets.splits import hold_out
from burstwatch.datasets.storage import read_dataset
from burstwatch.training.loop import Report, train
from burstwatch.training.plan import Hardware, Plan

TUNING_SHARE = 0.1


def train_members(
    plan: Plan, count: int, folder: Path, hardware: Hardware, report: Report
) -> tuple[list[Path], list[Entry]]:
    """The models, and the days that none of them saw, on which to tune their fusion."""
    entries = [entry for dataset in plan.datasets for entry in read_dataset(Path(dataset), "train")]
    _, tuning = hold_out(entries, TUNING_SHARE, plan.seed)
    plan = replace(plan, excluded_days=tuple(sorted({entry.day for entry in tuning})))
    models = [train(plan.shuffled(number), folder / f"member-{number}", hardware, report) for number in range(count)]
    return list(filter(None, models)), tuning
