import json

import httpx
import pytest
from builders import run, station_files

from burstwatch.detection.loading import load_detector


def test_from_verdicts_to_a_model_that_detect_takes(hour, hour_files, tmp_path, start):
    for day in range(3):
        station_files(hour, tmp_path / "files", "MINE", (47, 8), 86400 * day)
    run("scan", "files", "--catalog", "c.db", cwd=tmp_path)
    url = start("serve", "--catalog", tmp_path / "c.db", "--port", 0).line_with("serving").split()[-1] + "api/events"
    for event in httpx.get(url, timeout=60).json():
        httpx.post(
            f"{url}/{event['id']}/verdict", json={"verdict": "rejected" if event["type"] == "IV" else "accepted"}
        )
    run("dataset", "from-reviews", "--catalog", "c.db", "-o", "set", cwd=tmp_path)

    result = json.loads(
        run("finetune", "set", "-o", "tuned", "--steps", 3, "--workers", 0, "--json", cwd=tmp_path).stdout
    )
    assert (result["days"], result["before"]) == (1, {"found": 5, "missed": 0, "false_alarms": 2})
    assert result["after"]["found"] == 5
    model = tmp_path / result["model"]
    assert len(load_detector((model,)).trained_days - load_detector().trained_days) == 2
    assert load_detector((model,)).min_score == pytest.approx(load_detector().min_score)
    assert str(tmp_path).encode() not in model.read_bytes()
    assert ",II," in run("detect", *hour_files, "--model", model).stdout


def test_it_needs_days_to_judge_by(hour_set, tmp_path):
    result = run("finetune", hour_set, "-o", tmp_path)
    assert (result.returncode, "review at least two days" in result.stderr) == (2, True)
