import json
from pathlib import Path
from typing import Annotated, Any

import typer

from burstwatch.cli.console import print_table, progress, say
from burstwatch.cli.options import AsJson, DatasetPath, Iou, MinScore, ModelNames
from burstwatch.detection.loading import load_detector, model_paths
from burstwatch.io.atomic import check_writable


def evaluate(
    dataset: DatasetPath,
    model: ModelNames = None,
    split: Annotated[str, typer.Option(help="Of a dataset that has several.")] = "val",
    iou: Iou = 0.5,
    min_score: MinScore = None,
    merge_iii: Annotated[bool, typer.Option("--merge-iii", help="Count IIIs as III.")] = False,
    noise: Annotated[
        list[float] | None, typer.Option(min=0, help="Measure again with noise of this deviation added. May repeat.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="DIR", file_okay=False, help="Plot precision-recall and confusion here.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Measure a model against labelled pictures or FITS files."""
    from burstwatch.datasets.storage import listed_pictures, read_dataset
    from burstwatch.evaluation.report import Evaluation

    if plot:
        check_writable(plot)
    evaluation = Evaluation(load_detector(model_paths(model)), min_score, iou, merge_iii, noise or ())
    entries = read_dataset(dataset, split)
    known = {entry.path for entry in entries}
    quiet = [entry for entry, _ in listed_pictures(dataset, split, quiet=True) if entry.path not in known]
    with progress("Evaluating", len(entries) * (1 + len(evaluation.noise)) + len(quiet)) as advance:
        report = evaluation.run(entries, quiet, advance)
    if report["trained_days"]:
        say(f"warning: the model was trained on {report['trained_days']} of these {report['days']} days")
    if plot:
        from burstwatch.plots.evaluation import draw_confusion, draw_precision_recall
        from burstwatch.plots.saving import save_figure

        save_figure(draw_precision_recall(report["precision_by_recall"]), plot / "precision-recall.png")
        save_figure(draw_confusion(*report["confusion"].values()), plot / "confusion.png")
    if as_json:
        print(json.dumps(report))
    else:
        _print(report)


def _print(report: dict[str, Any]) -> None:
    def with_interval(name: str) -> str:
        return "{:.3f}  (95%: {:.3f} to {:.3f})".format(report[name], *report[f"{name}_interval"])

    rows = [
        ["entries", f"{report['entries']} from {report['days']} days"],
        ["mAP50", with_interval("map50")],
        ["mAP50-95", report["map50_95"]],
        *([f"AP50 {kind}", f"{ap:.3f}  ({report['bursts'][kind]} bursts)"] for kind, ap in report["ap50"].items()),
        ["papers' recall", report["paper_recall"]],
        [f"F1 at IoU {report['iou']:g}, score {report['min_score']:.3g}", with_interval("f1")],
        *([name, report[name]] for name in ("precision", "recall")),
        *([f"with noise {n['deviation']:g}", f"mAP50 {n['map50']:.3f}, F1 {n['f1']:.3f}"] for n in report["noise"]),
    ]
    if report["quiet_entries"]:
        rows.append(["quiet with an alarm", f"{report['quiet_alarms']:.3f} of {report['quiet_entries']}"])
    print_table(rows)
    types, table = report["confusion"].values()
    print()
    print_table([["true \\ found", *types], *([kind, *row] for kind, row in zip(types, table, strict=True))])
