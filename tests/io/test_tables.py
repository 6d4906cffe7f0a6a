import csv
import json

import pandas
import pytest
from astropy import units
from astropy.table import QTable, Table
from builders import burst

from burstwatch import Bursts, FileError, write_table
from burstwatch.io.atomic import atomic_path

FIRST_COLUMNS = ["station", "receiver", "type", "start", "end", "freq_low_mhz", "freq_high_mhz", "score", "files"]
READERS = {
    "csv": lambda path: pandas.read_csv(path, dtype={"receiver": str}),
    "json": lambda path: pandas.DataFrame(json.loads(path.read_text())),
    "ecsv": lambda path: Table.read(path).to_pandas(),
    "vot": lambda path: Table.read(path, format="votable").to_pandas(),
    "PARQUET": pandas.read_parquet,
}


@pytest.mark.parametrize("extension", READERS)
def test_every_format_reads_back(tmp_path, extension):
    path = tmp_path / f"bursts.{extension}"
    write_table(Bursts([burst(), burst(station="Zürich", receiver="", sun_elevation_deg=None)]), path)
    table = READERS[extension](path)
    assert list(table.columns[:9]) == FIRST_COLUMNS
    first, second = table.iloc[0], table.iloc[1]
    assert (first.receiver, first.files, first.freq_high_mhz, first.peak_db) == ("01", "a.fit;b.fit", 80.5, 7.5)
    assert pandas.to_datetime(first.start, utc=True) == burst().start
    assert second.station == "Zürich"
    assert pandas.isna(second.sun_elevation_deg)


@pytest.mark.parametrize("extension", READERS)
def test_empty_table(tmp_path, extension):
    write_table(Bursts(), tmp_path / f"none.{extension}")
    read = Table.read if extension == "ecsv" else READERS[extension]  # astropy cannot hand pandas an empty Time
    assert len(read(tmp_path / f"none.{extension}")) == 0


def test_astropy_table_has_times_and_units():
    table = Bursts([burst()]).to_table()
    assert isinstance(table, QTable)
    assert table["freq_low_mhz"][0] == 50 * units.MHz
    assert (table["end"] - table["start"]).sec == pytest.approx([30])


def test_text_from_files_stays_text_in_a_spreadsheet(tmp_path):
    write_table(Bursts([burst(station="=1+1", files=("@x.fit",), sun_elevation_deg=-3.0)]), tmp_path / "b.csv")
    (row,) = csv.DictReader((tmp_path / "b.csv").read_text().splitlines())
    assert (row["station"], row["files"], row["sun_elevation_deg"]) == ("'=1+1", "'@x.fit", "-3.0")
    assert row["start"] == "2024-05-01T12:00:10.100Z"


def test_unknown_format(tmp_path):
    with pytest.raises(FileError, match=r"\.parquet"):
        write_table(Bursts(), tmp_path / "bursts.xlsx")


def test_interrupted_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "bursts.csv"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_path(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]
