from datetime import UTC, datetime

import pytest

from burstwatch.io.burst_list import read_burst_list


def read(tmp_path, line):
    (tmp_path / "list.txt").write_bytes(b"#Date\tTime\r\n" + line + b"\r\n")
    return read_burst_list(tmp_path / "list.txt")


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
    assert (burst.codes, burst.stations, warnings) == (["III", "V"], ("BIR", "Malaysia_Banting", "SWISS-MUHEN"), [])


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


def test_row_without_a_date_is_a_warning(tmp_path):
    _, (warning,) = read(tmp_path, b"20220301\t##:##-##:##\n2022031\t11:25-11:27\tIII\tBIR")
    assert "line 3" in warning


def test_real_lists(real_data):
    results = [read_burst_list(path) for path in real_data.glob("lists/ecallisto/*202[1-4]*")]
    bursts, warnings = (sum(len(result[part]) for result in results) for part in (0, 1))
    assert bursts > 5000
    assert warnings < 0.01 * bursts
