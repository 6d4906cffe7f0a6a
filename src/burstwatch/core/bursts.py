"""Detected bursts, and the table they make."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any, NamedTuple, overload

import numpy as np

from burstwatch.core.errors import FileError

if TYPE_CHECKING:
    import pandas
    from astropy.table import QTable


class Burst(NamedTuple):
    """One burst at one receiver, however many files it crosses. Times are UTC."""

    station: str
    receiver: str
    type: str
    start: datetime
    end: datetime
    freq_low_mhz: float
    freq_high_mhz: float
    score: float
    files: tuple[str, ...]
    peak_time: datetime
    peak_freq_mhz: float
    peak_db: float
    sun_elevation_deg: float | None


TEXT_COLUMNS = ("station", "receiver", "type", "files")
TIME_COLUMNS = ("start", "end", "peak_time")
UNITS = {
    "freq_low_mhz": "MHz",
    "freq_high_mhz": "MHz",
    "peak_freq_mhz": "MHz",
    "peak_db": "dB",
    "sun_elevation_deg": "deg",
}


class Bursts(Sequence[Burst]):
    """Bursts in order of start time. `problems` names each input file that could not be used."""

    def __init__(self, bursts: Iterable[Burst] = (), problems: Iterable[FileError] = ()) -> None:
        self._bursts = sorted(bursts, key=lambda b: (b.start, b.station, b.receiver, b.type, b.freq_low_mhz, b.files))
        self.problems = tuple(problems)

    def __len__(self) -> int:
        return len(self._bursts)

    def __iter__(self) -> Iterator[Burst]:
        return iter(self._bursts)

    @overload
    def __getitem__(self, index: int) -> Burst: ...
    @overload
    def __getitem__(self, index: slice) -> "Bursts": ...
    def __getitem__(self, index: int | slice) -> "Burst | Bursts":
        return Bursts(self._bursts[index]) if isinstance(index, slice) else self._bursts[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Bursts) and self._bursts == other._bursts

    def __repr__(self) -> str:
        lines = [
            f"  {b.station} {b.receiver} {b.type:4} {b.start:%F %T} - {b.end:%T}  {b.score:.2f}" for b in self[:20]
        ]
        return "\n".join([f"<Bursts: {len(self)}>", *lines, *["  ..."] * (len(self) > 20)])

    def columns(self) -> dict[str, np.ndarray]:
        """One typed array for each column, even when there are no rows. An unknown number is NaN."""
        columns: dict[str, Any] = {name: [getattr(burst, name) for burst in self] for name in Burst._fields}
        columns["files"] = [";".join(files) for files in columns["files"]]
        for name in TIME_COLUMNS:
            columns[name] = np.array([moment.replace(tzinfo=None) for moment in columns[name]], "datetime64[ms]")
        kinds = dict.fromkeys(TEXT_COLUMNS, str) | dict.fromkeys(TIME_COLUMNS)
        return {name: np.asarray(values, kinds.get(name, float)) for name, values in columns.items()}

    def to_pandas(self) -> "pandas.DataFrame":
        """Times are timezone-aware."""
        import pandas

        frame = pandas.DataFrame(self.columns())
        return frame.assign(**{name: frame[name].dt.tz_localize("UTC") for name in TIME_COLUMNS})

    def to_table(self) -> "QTable":
        """An astropy table with `Time` columns and units."""
        from astropy.table import QTable
        from astropy.time import Time

        columns: dict[str, Any] = self.columns()
        for name in TIME_COLUMNS:
            columns[name] = Time(np.datetime_as_string(columns[name]), format="isot", scale="utc")
        return QTable(columns, units=UNITS)
