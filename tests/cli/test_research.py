import json

import pytest
from builders import run, write_pictures
from scipy.stats import ttest_rel

from burstwatch.detection.loading import load_detector
from burstwatch.training.checkpoint import read_checkpoint
from burstwatch.training.study import summarise

QUICK = "--set", "preset=small", "--steps", 3, "--workers", 0


@pytest.fixture(scope="module")
def days(tmp_path_factory):
    return write_pictures(tmp_path_factory.mktemp("days"), count=24, days=12)


def test_evaluate_on_fits(hour_set, tmp_path):
    result = run("evaluate", hour_set, "--split", "train", "--iou", 0.2, "--noise", 60, "--plot", tmp_path, "--json")
    report = json.loads(result.stdout)
    assert report["bursts"] == {"II": 2, "III": 1, "IIIs": 1, "IV": 2, "V": 1}
    assert report["f1"] == 1
    assert report["noise"][0]["f1"] < 0.5
    assert {path.name for path in tmp_path.iterdir()} == {"precision-recall.png", "confusion.png"}
    assert "mAP50-95" in run("evaluate", hour_set / "train").stdout


def test_render_convert_stats_and_audit(hour_set, tmp_path):
    assert (
        run(
            "dataset", "render", hour_set, "-o", "grey", "--style", "channels", "--size", 896, 192, cwd=tmp_path
        ).returncode
        == 0
    )
    assert run("dataset", "convert", "grey", "-o", "voc", "--format", "VOC", cwd=tmp_path).returncode == 0
    stats = json.loads(run("dataset", "stats", "voc", hour_set, "--json", cwd=tmp_path).stdout)
    assert [split["stations"] for split in stats["splits"].values()] == [{"SIMULATED": 4}] * 2
    assert stats["shared"][0]["events"] == ["2025-06-21 10:00"]
    annotation = tmp_path / "voc/Annotations/SIMULATED_20250621_101500_01.xml"
    annotation.write_text(annotation.read_text().replace("<name>II<", "<name>IV<"))
    assert "101500_01.png,another type,IV,II," in run("dataset", "audit", "voc", cwd=tmp_path).stdout


def test_ensemble_is_tuned_on_days_that_no_member_saw(days, tmp_path):
    assert run("ensemble", "train", days, "-o", tmp_path, "--members", 2, "--method", "best", *QUICK).returncode == 0
    ensemble = load_detector((tmp_path / "ensemble.zip",))
    tuning_days = read_checkpoint(tmp_path / "member-0/checkpoint.ckpt").plan.excluded_days
    assert tuning_days
    assert not ensemble.trained_days.intersection(tuning_days)
    assert ensemble.members[0].trained_days != ensemble.members[1].trained_days
    assert "trained on" in run("evaluate", days, "--model", tmp_path / "ensemble.zip").stderr


def test_study_resumes_and_refuses_a_leaky_test_set(days, tmp_path):
    (tmp_path / "study.toml").write_text('model = "yolov5"\nshuffles = 1\n[grid]\nmerge_iii = [false, true]\n')
    run("dataset", "split", days, "-o", "data", "--by", "day", cwd=tmp_path)
    first = run("study", "study.toml", "data", "-o", "runs", "--json", *QUICK, cwd=tmp_path)
    assert [variant["name"] for variant in json.loads(first.stdout)["variants"]] == [
        "merge_iii=False",
        "merge_iii=True",
    ]
    models = {path: path.stat().st_mtime_ns for path in tmp_path.glob("runs/*/*/*.onnx")}
    assert "merge_iii=True" in run("study", "study.toml", "data", "-o", "runs", *QUICK, cwd=tmp_path).stdout
    assert len(models) == 2
    assert all(path.stat().st_mtime_ns == modified for path, modified in models.items())
    assert "shares" in run("study", "study.toml", "data", "--test", days, "-o", "other", *QUICK, cwd=tmp_path).stderr


def test_study_summary():
    a, b = [0.5, 0.6, 0.55], [0.6, 0.65, 0.7]
    summary, expected = summarise({"a": a, "b": b, "same": b}), ttest_rel(b, a)
    assert (summary["variants"][0]["mean"], summary["variants"][0]["deviation"]) == pytest.approx((0.55, 0.05))
    assert [pair["p"] for pair in summary["pairs"]] == [expected.pvalue, expected.pvalue, None]


def test_models():
    scout, yolov5 = json.loads(run("models", "scout", "yolov5", "--json").stdout)
    assert scout["name"] == "scout"
    assert (yolov5["parameters"], yolov5["macs"]) == pytest.approx((7.03e6, 7.94e9), rel=0.01)
