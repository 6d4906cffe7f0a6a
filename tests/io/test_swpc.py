from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from burstwatch import FileError
from burstwatch.io.swpc import is_swpc_report, read_swpc_report

SHOCK = "0010 +     1023   ////      1034  SVI  C   RSP  025-170   II/2    750       1234"


def read(folder, *rows):
    (folder / "events.txt").write_text("\r\n".join([":Date: 2025 06 21", "# Comment", *rows]), "utf-8")
    assert is_swpc_report(folder / "events.txt")
    return read_swpc_report(folder / "events.txt")


def test_a_region_is_not_a_speed(tmp_path):
    with_speed, without = read(tmp_path, SHOCK, SHOCK.replace("750", "   ").replace(" 10", " 11")).bursts
    assert (with_speed.speed_km_s, without.speed_km_s) == (750, None)


def test_two_observatories_report_one_burst(tmp_path):
    (burst,) = read(tmp_path, SHOCK.replace("750", "   ").replace("SVI", "LEA"), SHOCK).bursts
    assert (burst.stations, burst.speed_km_s) == (("LEA", "SVI"), 750)


def test_flare_over_midnight_with_marks_before_its_times(tmp_path):
    (flare,) = read(tmp_path, "  20      B2347  U2355     A0002  G16  5   XRA  1-8A      M1.2    8.1E-03").flares
    assert (flare.goes_class, flare.end) == ("M1.2", datetime(2025, 6, 22, 0, 2, tzinfo=UTC))


@pytest.mark.parametrize("row", [" ".join(SHOCK.split()), SHOCK.replace("1023", "2590"), " " + SHOCK, SHOCK[:50]])
def test_a_damaged_row_is_a_warning(tmp_path, row):
    report = read(tmp_path, row)
    assert (report.bursts, ["line 3" in warning for warning in report.warnings]) == ([], [True])


def test_other_text_is_refused(tmp_path):
    (tmp_path / "x.txt").write_text(SHOCK)
    with pytest.raises(FileError, match="not an SWPC event report"):
        read_swpc_report(tmp_path / "x.txt")


@given(st.integers(0, len(SHOCK)), st.integers(0, 5), st.text("0123456789/ ABU²-", max_size=5))
def test_any_slip_gives_a_row_or_a_warning(tmp_path_factory, place, cut, text):
    report = read(tmp_path_factory.mktemp("swpc"), SHOCK[:place] + text + SHOCK[place + cut :])
    assert len(report.bursts) + len(report.warnings) + len(report.non_events) == 3
    assert all(burst.start < burst.end for burst in report.bursts)


def test_real_reports(real_data):
    reports = list(map(read_swpc_report, real_data.glob("lists/swpc/*")))
    assert not any(report.warnings for report in reports)
    assert sum(burst.speed_km_s is not None for report in reports for burst in report.bursts) == 25
