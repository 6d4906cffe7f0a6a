import gzip
import shutil
from dataclasses import replace

import numpy as np
import pytest
from builders import noise, write_fits

import burstwatch
from burstwatch import BurstwatchError, FileError, Spectrogram
from burstwatch.analysis.corona import DensityModel
from burstwatch.datasets.simulate.files import write_files
from burstwatch.datasets.simulate.inject import BURSTS
from burstwatch.datasets.simulate.observation import Observation, Recorded
from burstwatch.datasets.simulate.scenarios import START
from burstwatch.datasets.simulate.shock import Shock, render_shock
from burstwatch.io.callisto_writer import write_file


@pytest.fixture(scope="module")
def found(hour_files):
    return burstwatch.detect(hour_files)


def without_files(bursts):
    return [burst._replace(files=()) for burst in bursts]


def test_each_type_is_found_once_where_it_was_put(hour, found):
    assert [burst.type for burst in found] == [label.type for label in hour.labels] == ["III", "IIIs", "V", "II", "IV"]
    for burst, label in zip(found, hour.labels, strict=True):
        slack = 8 + 0.2 * (label.end - label.start)
        assert [burst.start.timestamp(), burst.end.timestamp()] == pytest.approx(
            [label.start, label.end], abs=slack, rel=0
        )
        assert label.low < burst.peak_freq_mhz < label.high
        assert burst.start <= burst.peak_time <= burst.end
        assert 60 < burst.sun_elevation_deg < 67


def test_burst_across_files_is_one_row(hour_files, found):
    assert [b.files for b in found if b.type == "II"] == [(hour_files[1].name, hour_files[2].name)]


def test_files_and_their_joined_spectrogram_agree(hour_files, found):
    assert burstwatch.detect(burstwatch.read(*reversed(hour_files))) == found


def test_a_lower_threshold_only_adds_rows(hour_files, found):
    assert [burst for burst in burstwatch.detect(hour_files, min_score=0.02) if burst.score >= 0.7] == list(found)


def test_a_model_fused_with_itself_finds_the_same(hour_files, found):
    fused = burstwatch.detect(hour_files, model=["scout", "scout"], min_score=0.7)
    assert [(b.type, b.files) for b in fused] == [(b.type, b.files) for b in found]


def test_separate_spectrograms_of_a_receiver_are_joined(hour_files, found):
    assert burstwatch.detect(map(burstwatch.read, hour_files)) == found


def test_files_with_different_focus_codes_are_never_copies(hour_files, tmp_path):
    twin = shutil.copy(hour_files[0], tmp_path / hour_files[0].name.replace("_01.", "_02."))
    assert {burst.receiver for burst in burstwatch.detect(hour_files[0], twin)} == {"01", "02"}


def test_bare_arrays(hour, found):
    data = hour.spectrogram
    bursts = burstwatch.detect(Spectrogram(data.values[:193][::-1], data.times, data.frequencies[:193][::-1]))
    assert [(b.type, b.start, b.score) for b in bursts] == [(b.type, b.start, b.score) for b in found]


def test_copies_count_once(hour_files, found, tmp_path):
    (tmp_path / "unzipped").write_bytes(gzip.decompress(hour_files[0].read_bytes()))
    shutil.copy(hour_files[1], tmp_path / hour_files[1].name.replace(".fit", " (1).fit"))
    assert burstwatch.detect(tmp_path, hour_files, hour_files[0].parent, hour_files[2]) == found


def test_renamed_file_still_joins_its_neighbours(hour_files, found, tmp_path):
    renamed = shutil.copy(hour_files[1], tmp_path / "type2.fit.gz")
    assert without_files(burstwatch.detect(hour_files[0], renamed, *hour_files[2:])) == without_files(found)


def test_damaged_copy_is_named_and_the_sound_one_used(hour_files, found, tmp_path):
    damaged = tmp_path / hour_files[1].name
    damaged.write_bytes(hour_files[1].read_bytes()[:100_000])
    with pytest.warns(UserWarning, match="truncated"):
        bursts = burstwatch.detect(damaged, hour_files)
    assert bursts == found
    assert [problem.path for problem in bursts.problems] == [damaged]


@pytest.mark.parametrize("named", [True, False])
def test_twin_receivers_stay_apart(hour, hour_files, found, tmp_path, named):
    twin = replace(
        hour.spectrogram, values=hour.spectrogram.values + 1, receiver=replace(hour.spectrogram.receiver, code="02")
    )
    for number, entry in enumerate(write_files(Recorded(twin, []), tmp_path)):
        if not named:
            entry.path.rename(tmp_path / f"{number}.fit.gz")
    bursts = burstwatch.detect(hour_files, tmp_path)
    assert [b for b in bursts if b.receiver == "01"] == list(found)
    assert [b.type for b in bursts if b.receiver != "01"] == [b.type for b in found]


def test_read_refuses_two_receivers(hour_files, tmp_path):
    with pytest.raises(BurstwatchError, match="SIMULATED 01, TEST"):
        burstwatch.read(hour_files[0], write_fits(tmp_path / "other.fit"))


def test_read_refuses_unnamed_files_that_disagree(tmp_path):
    with pytest.raises(BurstwatchError, match="different data for the same time"):
        burstwatch.read(write_fits(tmp_path / "a.fit"), write_fits(tmp_path / "b.fit", noise(seed=1)))


def test_name_in_another_encoding_can_be_written(hour_files, tmp_path):
    bursts = burstwatch.detect(shutil.copy(hour_files[0], tmp_path / "Z\udcfcrich.fit.gz"))
    burstwatch.write_table(bursts, tmp_path / "bursts.csv")
    assert "Z?rich.fit.gz" in (tmp_path / "bursts.csv").read_text()


def test_nothing_usable_raises(tmp_path):
    with pytest.raises(FileError, match=r"missing\.fit"):
        burstwatch.detect(tmp_path / "missing.fit")


@pytest.mark.parametrize("gap_s", [3, 20, 300])
def test_nothing_is_found_at_the_edges_of_a_gap(tmp_path, gap_s):
    quiet = Observation.synthetic(np.random.default_rng(1), START, 1800, (45, 170)).record().spectrogram
    for name, part, step in ("a.fit", np.s_[:3000], 0), ("b.fit", np.s_[3000 + 4 * gap_s :], 12 * (gap_s > 10)):
        write_file(
            replace(quiet, values=quiet.values[:, part] + step, times=quiet.times[part]), tmp_path / name, "test"
        )
    assert len(burstwatch.read(tmp_path).gaps) == (gap_s > 10)
    assert list(burstwatch.detect(tmp_path)) == list(burstwatch.detect(burstwatch.read(tmp_path))) == []


def test_long_run_gives_the_same_rows_however_it_is_shared_out(tmp_path):
    rng = np.random.default_rng(5)
    observation = Observation.synthetic(rng, START, 17 * 3600, (30, 150), channels=100)
    axes = observation.frequencies, observation.cadence
    for edge in range(1800, 17 * 3600, 3600):  # windows meet every half hour, and jobs at some of these
        shock = Shock(700, 65, 600, DensityModel(fold=2))
        observation.add_burst("II", render_shock(rng, shock, *axes), edge - rng.uniform(60, 400), 14)
        observation.add_burst("III", BURSTS["III"](rng, *axes), edge + 1795, 16)
    recorded = observation.record()
    write_files(recorded, tmp_path)
    bursts = burstwatch.detect(tmp_path, workers=2)
    assert bursts == burstwatch.detect(tmp_path, workers=1) == burstwatch.detect(burstwatch.read(tmp_path))
    assert [len(b.files) for b in bursts if b.type == "II"] == [2] * 17
    assert 16 <= sum(b.type != "II" for b in bursts) <= 18


@pytest.mark.parametrize(("channel_step", "sample_step"), [(2, 1), (1, 2), (4, 4)])
def test_other_shapes_and_cadences(hour, channel_step, sample_step):
    data = hour.spectrogram
    coarse = Spectrogram(
        data.values[:193:channel_step, ::sample_step], data.times[::sample_step], data.frequencies[:193:channel_step]
    )
    assert [burst.type for burst in burstwatch.detect(coarse)][-2:] == ["II", "IV"]
