import csv
import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from burstwatch.cli.console import counted, print_table, progress, say
from burstwatch.cli.options import AsJson, DatasetPath, ModelNames
from burstwatch.core.boxes import BURST_TYPES
from burstwatch.detection.loading import load_detector, model_paths
from burstwatch.io.csv_rows import as_text


def stats(
    datasets: Annotated[list[Path], typer.Argument(help="A dataset with its splits, or the splits one by one.")],
    as_json: AsJson = False,
) -> None:
    """Count types and stations, and find leaks between splits."""
    from burstwatch.datasets.stats import dataset_stats
    from burstwatch.datasets.storage import read_splits

    named = {(path, name): entries for path in datasets for name, entries in read_splits(path).items()}
    clash = len({name for _, name in named}) < len(named)
    result = dataset_stats({f"{path}:{name}" if clash else name: entries for (path, name), entries in named.items()})
    if as_json:
        print(json.dumps(result))
        return
    splits = result["splits"].values()
    totals = ([key, *(split[key] for split in splits)] for key in ("entries", "days", "quiet", "unsure"))
    types = ([f"Type {kind}", *(split["types"].get(kind, 0) for split in splits)] for kind in BURST_TYPES)
    names = sorted({name for split in splits for name in split["stations"]})
    stations = ([name, *(split["stations"].get(name, 0) for split in splits)] for name in names)
    print_table([["", *result["splits"]], *totals, *types, *stations])
    for pair in result["shared"]:
        shared = ", ".join(counted(len(pair[f"{what}s"]), what) for what in ("event", "day", "station"))
        leak = f". LEAK at {', '.join(pair['events'][:5])}" if pair["events"] else ""
        print(f"\n{' and '.join(pair['splits'])} share {shared}{leak}")


def audit(
    dataset: DatasetPath,
    model: ModelNames = None,
    split: Annotated[str, typer.Option(help="Of a dataset that has several.")] = "train",
    min_score: Annotated[float, typer.Option(min=0, max=1, help="How sure the model must be to dispute.")] = 0.8,
) -> None:
    """List, as CSV, the labels that a model confidently disputes."""
    from burstwatch.datasets.storage import read_dataset
    from burstwatch.evaluation.audit import Dispute, audit
    from burstwatch.evaluation.frames import find_frames

    detector, entries = load_detector(model_paths(model)), read_dataset(dataset, split)
    with progress("Auditing", len(entries)) as advance:
        disputes = audit(find_frames(detector, entries, advance=advance), min_score)
    rows = (dispute._replace(file=as_text(dispute.file)) for dispute in disputes)
    csv.writer(sys.stdout, lineterminator="\n").writerows([Dispute._fields, *rows])
    say(f"{counted(len(disputes), 'dispute')} in {counted(len(entries), 'file')}")
