import csv
import io
import subprocess
import sys

import pytest
from builders import noise, run, write_fits
from PIL import Image


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_demo(tmp_path):
    result = run("demo", cwd=tmp_path)
    assert result.returncode == 0
    assert [line.split()[2] for line in result.stdout.splitlines()[1:]] == ["III", "IIIs", "V", "II", "IV"]
    with Image.open(tmp_path / "demo" / "bursts.png") as picture:
        assert picture.width >= 1500


def test_detect_writes_a_table_and_plots(hour_files, tmp_path):
    result = run("detect", hour_files[0].parent, "-o", "new/bursts.csv", "--plot", "plots", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, "")
    assert len(rows((tmp_path / "new" / "bursts.csv").read_text())) == 5
    assert [path.name for path in (tmp_path / "plots").iterdir()] == ["SIMULATED_20250621_100000_01.png"]


@pytest.mark.parametrize("workers", [1, 2])
def test_bad_files_are_named_and_the_rest_completes(hour_files, tmp_path, workers):
    (tmp_path / "empty.fit").touch()
    (tmp_path / "page.fit.gz").write_text("<html>")
    (tmp_path / "cut.fit.gz").write_bytes(hour_files[0].read_bytes()[:50_000])
    write_fits(tmp_path / "bare.fit", table=False)
    result = run("detect", ".", "gone.fit", *hour_files, "--workers", workers, cwd=tmp_path)
    assert result.returncode == 1
    assert len(rows(result.stdout)) == 5
    for message in (
        "empty.fit: empty",
        "page.fit.gz: not a FITS",
        "cut.fit.gz: truncated",
        "bare.fit: no table",
        "gone.fit: cannot",
    ):
        assert result.stderr.count(message) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["detect", "gone.fit", "-o", "kept.csv"], "gone.fit"),
        (["detect", "a.fit", "-o", "bursts.xlsx"], "unknown table format"),
        (["detect", "a.fit", "-o", "kept.csv/x.csv"], "cannot be written"),
        (["detect", "a.fit", "--model", "kept.csv"], "not an ONNX model"),
        (["detect", "a.fit", "--min-score", "2"], "--min-score"),
        (["plot", "a.fit", "-o", "kept.csv"], "unknown picture format"),
        (["simulate", "-o", "."], "not an empty folder"),
        (["simulate", "-o", "new", "--burst", "VII"], "choose from I, II"),
        (["simulate", "-o", "new", "--band", "90", "45"], "LOW HIGH"),
        (["train", "gone", "-o", "run"], "no such file"),
    ],
)
def test_nothing_done_is_status_2_and_loses_nothing(tmp_path, arguments, message):
    write_fits(tmp_path / "a.fit")
    (tmp_path / "kept.csv").write_text("kept")
    result = run(*arguments, cwd=tmp_path)
    assert result.returncode == 2
    assert message in result.stderr
    assert (tmp_path / "kept.csv").read_text() == "kept"


def test_plot_to_one_file(hour_files, tmp_path):
    result = run("plot", *hour_files, "--bursts", "-o", tmp_path / "hour.pdf")
    assert result.stdout.strip() == str(tmp_path / "hour.pdf")
    assert (tmp_path / "hour.pdf").read_bytes().startswith(b"%PDF")


def test_a_long_file_is_plotted_hour_by_hour(tmp_path):
    write_fits(tmp_path / "a.fit", noise(samples=4 * 3600), range(4 * 3600), CDELT1=1)
    assert run("plot", "a.fit", cwd=tmp_path).stdout.split() == [
        f"TEST_20240501_{hour}0000.png" for hour in range(12, 16)
    ]


def test_station_name_cannot_lead_a_plot_out_of_its_folder(tmp_path):
    run("plot", write_fits(tmp_path / "a.fit", INSTRUME="../../x"), "-o", tmp_path / "plots")
    assert [path.name for path in (tmp_path / "plots").iterdir()] == ["x_20240501_120000.png"]


def test_detecting_loads_no_heavy_library(hour_files, tmp_path):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "burstwatch.cli",
        "detect",
        hour_files[0],
        "-o",
        tmp_path / "b.csv",
    ]
    loaded = {
        line.split("|")[-1].strip()
        for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert "onnxruntime" in loaded
    assert not loaded & {"torch", "pandas", "matplotlib", "pyarrow", "astropy.table"}
