import gzip
import warnings
from datetime import UTC, datetime

import numpy as np
import pytest
from astropy.io import fits
from builders import NOON, fits_bytes, noise, write_fits
from hypothesis import given, settings
from hypothesis import strategies as st

from burstwatch import FileError
from burstwatch.detection.strip import to_strips
from burstwatch.io.callisto import peek_file, read_file
from burstwatch.io.fits import MAX_BYTES

CLEAN = fits_bytes()


@pytest.mark.parametrize("name", ["plain.fit.gz", "noextension", "x (1).FIT"])
@pytest.mark.parametrize(
    "content",
    [CLEAN, gzip.compress(CLEAN), gzip.compress(CLEAN[:4000]) + gzip.compress(CLEAN[4000:])],
    ids=["plain", "gzip", "two members"],
)
def test_content_decides_not_the_name(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    read = read_file(tmp_path / name)
    assert (read.values == noise()).all()
    assert read.receiver.station == "TEST"
    assert read.sources == ((name, NOON, NOON + 60),)


@pytest.mark.parametrize(
    ("date", "time", "expected"),
    [
        ("2024/05/01", "24:00:06", "2024-05-02T00:00:06"),
        ("2024/12/31", "23:59:60.500", "2025-01-01T00:00:00.5"),
        ("2024-05-01", "03:59:60", "2024-05-01T04:00:00"),
        ("20240501", "184025", "2024-05-01T18:40:25"),
        ("2024-05-01T07:08:09.25", "", "2024-05-01T07:08:09.25"),
        ("2024/05/01", "7:08:09", "2024-05-01T07:08:09"),
    ],
)
def test_start_time_spellings(tmp_path, date, time, expected):
    path = write_fits(tmp_path / "a.fit", DATE__OBS=date, TIME__OBS=time, DATE__END=date, TIME__END="24:00:06")
    assert read_file(path).times[0] == np.datetime64(expected)


@pytest.mark.parametrize("kind", ["int16", "uint16", "int32", "float32", "float64"])
def test_other_data_types(tmp_path, kind):
    assert (read_file(write_fits(tmp_path / "a.fit", noise().astype(kind))).values == noise()).all()


def test_nan_and_infinity_are_masked(tmp_path):
    values = noise().astype(float)
    values[4], values[7, 10], values[8, 11] = np.nan, np.nan, np.inf
    read = read_file(write_fits(tmp_path / "a.fit", values))
    assert (read.mask == ~np.isfinite(values)).all()


@pytest.mark.parametrize("filler", [0, np.nan])
def test_filler_samples_become_a_gap(tmp_path, filler):
    values = noise().astype(float)
    values[:, 80:160] = filler
    start = np.datetime64("2024-05-01T12:00:20")
    assert read_file(write_fits(tmp_path / "a.fit", values)).gaps == [(start, start + 20)]


def test_test_pattern_and_dead_rows_are_found_by_content(tmp_path):
    values = noise(samples=600)
    values[5], values[13], values[14:] = 0, 100, (np.arange(600) + 230) % 255
    read = read_file(write_fits(tmp_path / "a.fit", values))
    assert np.flatnonzero(read.bad_channels).tolist() == [5, *range(13, 20)]


@pytest.mark.parametrize("order", [1, -1])
def test_padding_is_masked_but_a_repeat_in_mid_band_is_not(tmp_path, order):
    frequencies = np.array([90, 85, 80, 80, *range(75, 35, -5), *[35] * 8], float)
    read = read_file(write_fits(tmp_path / "a.fit", noise()[::order], frequencies=frequencies[::order]))
    assert read.frequencies[~read.bad_channels].tolist() == frequencies[:13].tolist()
    assert (read.values[~read.bad_channels][-1] == noise()[12]).all()


def test_axis_step_the_wrong_way_is_sorted_with_its_data(tmp_path):
    order = [0, 2, 1, *range(3, 20)]
    read = read_file(write_fits(tmp_path / "a.fit", noise()[order], frequencies=np.linspace(90, 45, 20)[order]))
    assert (read.values == noise()).all()


def test_times_rounded_to_seconds_are_spread(tmp_path):
    read = read_file(write_fits(tmp_path / "a.fit", times=np.arange(240) // 10))
    assert read.seconds - NOON == pytest.approx(np.arange(240) / 10, abs=1e-5)


@pytest.mark.parametrize(
    ("unit", "db"), [("digits", 0.3845), ("45*log(sfu+10)", 1 / 4.5), ("40*log(Tant)", 0.25), ("dB", 1)]
)
def test_units(tmp_path, unit, db):
    assert read_file(write_fits(tmp_path / "a.fit", BUNIT=unit)).db_per_unit == pytest.approx(db, abs=1e-4)


@pytest.mark.parametrize("sign", [1, -1])
def test_hemispheres(tmp_path, sign):
    path = write_fits(tmp_path / "a.fit", OBS_LAT=sign * 7.2, OBS_LAC="S", OBS_LON=sign * 35.9, OBS_LOC="W")
    assert read_file(path).receiver.location == (-7.2, -35.9)


@pytest.mark.parametrize(
    ("name", "code"),
    [("Malaysia_Banting_20170906_120000_60.fit", "60"), ("A_20151104_120000_02 (1).fit", "02"), ("type2.fit", "")],
)
def test_focus_code(tmp_path, name, code):
    assert peek_file(write_fits(tmp_path / name)).receiver.code == code


def flipped(content, at):
    return content[:at] + bytes([content[at] ^ 0xFF]) + content[at + 1 :]


REFUSED = {
    "empty": b"",
    "not a FITS": b"<html>404</html>",
    "truncated": gzip.compress(CLEAN)[:1500],
    "truncated: the file ends": CLEAN[:2880],
    "no table": fits_bytes(table=False),
    "damaged gzip": flipped(gzip.compress(CLEAN), -6),
    "single spectrum": fits_bytes(noise(samples=1)),
    "not two-dimensional": fits_bytes(noise()[None]),
    "table has 20 frequencies and 5 times": fits_bytes(times=np.arange(5)),
    "no valid start": fits_bytes(DATE__OBS="2024/13/01"),
    "not a time axis": fits_bytes(times=np.zeros(240)),
    "at most two days": fits_bytes(times=np.arange(240) * 1e6),
    "not a frequency axis": fits_bytes(frequencies=np.zeros(20)),
    "no channel holds a signal": fits_bytes(np.zeros((20, 240), np.uint8)),
    "too large": CLEAN.replace(b"NAXIS1  =                  240", b"NAXIS1  =            240000000"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusal_names_the_file_and_the_cause(tmp_path, cause):
    (tmp_path / "bad.fit").write_bytes(REFUSED[cause])
    with pytest.raises(FileError, match=rf"bad\.fit: .*{cause}"):
        read_file(tmp_path / "bad.fit")


def test_gzip_bomb_behind_a_sound_file_is_refused(tmp_path):
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(CLEAN) + gzip.compress(bytes(2**24)) * (MAX_BYTES // 2**24 + 1))
    with pytest.raises(FileError, match="too large"):
        read_file(tmp_path / "bomb.gz")


HEADER_BYTES = st.integers(0, 11 * 80) | st.integers(8640, 8640 + 13 * 80)


@settings(max_examples=400)
@given(
    st.lists(
        st.tuples(HEADER_BYTES | st.integers(0, len(CLEAN) - 1), st.sampled_from(b"019-. 'E\0\xff\x7f")), max_size=6
    )
)
def test_any_damage_gives_data_or_a_file_error(tmp_path_factory, edits):
    content = bytearray(CLEAN)
    for at, byte in edits:
        content[at] = byte
    path = tmp_path_factory.getbasetemp() / "damaged.fit"
    path.write_bytes(content)
    try:
        peek_file(path)
        assert to_strips(read_file(path))
    except FileError as error:
        assert error.cause


def test_samples_without_a_finite_time_are_dropped(tmp_path):
    times = np.where(np.arange(240) < 230, 0.25 * np.arange(240), np.inf)
    assert read_file(write_fits(tmp_path / "a.fit", times=times)).values.shape == (20, 230)


def test_every_real_file_agrees_with_astropy(real_data):
    paths = sorted(real_data.glob("fits/*/*"))
    assert len(paths) > 400
    for path in paths:
        read = read_file(path)
        with warnings.catch_warnings(action="ignore"), fits.open(path) as file:
            header, values, (times, frequencies) = file[0].header, file[0].data, file[1].data[0]
            order = np.argsort(-np.ravel(frequencies), kind="stable")
            np.testing.assert_allclose(read.values, values[order], rtol=1e-6, err_msg=path.name)
            np.testing.assert_allclose(read.frequencies, np.ravel(frequencies)[order], rtol=1e-6)
        start = datetime.strptime(header["DATE-OBS"] + header["TIME-OBS"], "%Y/%m/%d%H:%M:%S.%f").replace(tzinfo=UTC)
        assert np.abs(read.seconds - start.timestamp() - np.ravel(times)).max() < (1 if "i.fit" in path.name else 1e-3)
        sawtooth = (read.values == np.arange(len(read.times)) % 255).all(axis=1)
        assert read.bad_channels[sawtooth].all(), path.name
        assert read.bad_channels.sum() < 12, path.name


def test_real_odd_files(real_data):
    odd = real_data / "odd"
    assert read_file(odd / "GREENLAND_20201007_084656_63.fit.gz.fit.gz").bad_channels.sum() == 7
    assert read_file(odd / "PHOENIX-2_20050804_071500i.fit.gz").cadence == pytest.approx(0.1, abs=1e-4)
    causes = {"truncated*": "truncated", "SDR_01_20220514*": "truncated", "SDR_01_20220501*": "single spectrum"}
    for pattern, cause in causes.items():
        with pytest.raises(FileError, match=cause):
            read_file(next(odd.glob(pattern)))
