from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from burstwatch.core.events import Event
from burstwatch.io.burst_list import read_burst_list
from burstwatch.io.burst_list_writer import burst_list_text


def read(tmp_path, line):
    (tmp_path / "list.txt").write_bytes(b"#Date\tTime\r\n" + line + b"\r\n")
    report = read_burst_list(tmp_path / "list.txt")
    return report.bursts, report.warnings


@pytest.mark.parametrize(
    "times", [b"11:25-11:27", b"11:25-11_27", b"11:25.11:27", b"1125-11:27", b"11:25:11:27", b"11:25-11:27+"]
)
def test_typing_slips(tmp_path, times):
    (burst,), warnings = read(
        tmp_path, b"20220301\t" + times + b"\tIII/V?\t((BIR)),[Malaysia_Banting], SWISS-MUHEN\xa7"
    )
    assert (burst.start, burst.end) == (
        datetime(2022, 3, 1, 11, 25, tzinfo=UTC),
        datetime(2022, 3, 1, 11, 28, tzinfo=UTC),
    )
    assert (burst.codes, burst.stations, warnings) == (("III", "V"), ("BIR", "Malaysia_Banting", "SWISS-MUHEN"), [])


@pytest.mark.parametrize("times", [b"23:59-24:00", b"23:59-00:00"])
def test_midnight(tmp_path, times):
    assert read(tmp_path, b"20220301\t" + times + b"\tIII\tBIR")[0][0].end == datetime(2022, 3, 2, 0, 1, tzinfo=UTC)


@pytest.mark.parametrize("times", [b"14:58-14:53", b"06:06-06:88", b"24:32-14:33", b"00:00-??:??"])
def test_unreadable_line_is_a_warning_never_a_guess(tmp_path, times):
    bursts, (warning,) = read(tmp_path, b"20220301\t" + times + b"\tIII\tBIR")
    assert (bursts, "line 2" in warning) == ([], True)


def test_saved_by_a_spreadsheet(tmp_path):
    assert read(tmp_path, b'"20220301";"11:25-11:27";"III";"BIR, MRO"') == read(
        tmp_path, b"20220301\t11:25-11:27\tIII\tBIR, MRO"
    )


@pytest.mark.parametrize("day", [b"2022031", b"#REF!", b""])
def test_row_without_a_date_is_a_warning(tmp_path, day):
    _, (warning,) = read(tmp_path, b"20220301\t##:##-##:##\n" + day + b"\t11:25-11:27\tIII\tBIR")
    assert "line 3" in warning


@pytest.mark.parametrize(
    ("kind", "codes"),
    [(b"III,V", ("III", "V")), (b"IIIr", ("III",)), (b"CTMCAU", ("CTM",)), (b"iii/2", ("III",)), (b"???", ())],
)
def test_types(tmp_path, kind, codes):
    (burst,), _ = read(tmp_path, b"20220301\t11:25-11:27\t" + kind + b"\tINDIA-OOTY")
    assert (burst.codes, burst.stations) == (codes, ("INDIA-OOTY",))


@pytest.mark.parametrize("kind", [b"", b"IIII", b"CTN"])
def test_a_station_is_never_taken_for_a_missing_type(tmp_path, kind):
    bursts, (warning,) = read(tmp_path, b"20220301\t11:25-11:27\t" + kind + b"\tINPE, UNAM")
    assert (bursts, "no known type" in warning) == ([], True)


@pytest.mark.parametrize("rest", [b"11:25-11:27\tCAU\tBIR", b"00:00-23:59\tREM\tsorry", b"##:##-##:##", b""])
def test_known_non_events(tmp_path, rest):
    assert read(tmp_path, b"20220301\t" + rest) == ([], [])


def test_date_outside_the_month_is_a_warning(tmp_path):
    bursts, (warning,) = read(tmp_path, b"# Product: e-CALLISTO_2021_06.txt\n20220601\t00:34-00:35\tIII\tBIR")
    assert (bursts, "line 3" in warning) == ([], True)


@pytest.mark.parametrize(("legend", "days"), [("", 0), ("##:##-##:## data checked but no burst observed", 1)])
def test_a_blank_day_was_looked_at_only_if_the_legend_says_so(tmp_path, legend, days):
    (tmp_path / "list.txt").write_text(f"20220301\t##:##-##:##\n{legend}")
    assert len(read_burst_list(tmp_path / "list.txt").days) == days


@given(st.lists(st.text("0123456789:-+_.,;#?/()\t IVCTMUJ", max_size=30), max_size=8))
def test_every_line_is_accounted_for(tmp_path_factory, tails):
    path = tmp_path_factory.mktemp("list") / "list.txt"
    path.write_text("".join(f"20220301\t{start}{tail}\n" for tail in ["", *tails] for start in ("", "11:25-11:27\t")))
    report = read_burst_list(path)
    assert len(report.bursts) + len(report.non_events) + len(report.warnings) == 2 * len(tails) + 2
    assert all(burst.start < burst.end for burst in report.bursts)


@given(st.integers(0, 86399), st.integers(1, 200_000), st.sampled_from(["I", "II", "III", "IV", "V"]), st.text())
def test_a_written_list_reads_back(tmp_path_factory, second, length, kind, station):
    start = datetime(2022, 3, 31, tzinfo=UTC) + timedelta(seconds=second)
    event = Event(kind, start, start + timedelta(seconds=length), 1, ("BIR", station), 45, 80, ("BIR",), ("BIR",))
    (path := tmp_path_factory.mktemp("list") / "list.txt").write_text(burst_list_text([event], []), "utf-8")
    report = read_burst_list(path)
    assert (report.warnings, report.bursts[0].start, report.bursts[0].stations[0]) == (
        [],
        start.replace(second=0),
        "BIR",
    )
    assert {burst.type for burst in report.bursts} == {kind}
    assert abs(report.bursts[-1].end - event.end) <= timedelta(minutes=10)


def test_real_lists(real_data):
    reports = list(map(read_burst_list, real_data.glob("lists/ecallisto/*")))
    for report in reports:
        lines = len(report.path.read_bytes().splitlines())
        assert len(report.bursts) + len(report.non_events) + len(report.warnings) == lines
    bursts, warnings = (sum(len(getattr(report, part)) for report in reports) for part in ("bursts", "warnings"))
    assert bursts > 10_000
    assert warnings < 0.005 * bursts
