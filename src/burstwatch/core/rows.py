"""A sorted table of named tuples. Their annotations give each column its kind, and their names its unit."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, overload

import numpy as np

if TYPE_CHECKING:
    import pandas
    from astropy.table import QTable

Row = TypeVar("Row", bound=tuple)
UNITS = {"_mhz": "MHz", "_mhz_s": "MHz/s", "_db": "dB", "_deg": "deg", "_km_s": "km/s", "_rsun": "solRad"}


class Rows(Sequence[Row]):
    """A subclass names its `row` type. A tuple of names is one text column, joined by `;`."""

    row: ClassVar[Any]

    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self._rows = sorted(rows, key=self.order)

    @staticmethod
    def order(row: Row) -> Any:
        return row

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Row | Self:
        return type(self)(self._rows[index]) if isinstance(index, slice) else self._rows[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._rows == other._rows

    @classmethod
    def names_of(cls, *kinds: Any) -> list[str]:
        return [name for name, kind in cls.row.__annotations__.items() if kind in kinds]

    @classmethod
    def units(cls) -> dict[str, str]:
        return {name: unit for name in cls.row._fields for ending, unit in UNITS.items() if name.endswith(ending)}

    def columns(self) -> dict[str, np.ndarray]:
        """One typed array for each column, even when there are no rows. An unknown number is NaN."""
        columns = {}
        for index, (name, kind) in enumerate(self.row.__annotations__.items()):
            values = [row[index] for row in self]
            if kind is datetime:
                columns[name] = np.array([moment.replace(tzinfo=None) for moment in values], "datetime64[ms]")
            elif kind == tuple[str, ...]:
                columns[name] = np.array([";".join(names) for names in values], str)
            else:
                columns[name] = np.array(values, str if kind is str else float)
        return columns

    def to_pandas(self) -> "pandas.DataFrame":
        """Times are timezone-aware."""
        import pandas

        frame = pandas.DataFrame(self.columns())
        return frame.assign(**{name: frame[name].dt.tz_localize("UTC") for name in self.names_of(datetime)})

    def to_table(self) -> "QTable":
        """An astropy table with `Time` columns and units."""
        from astropy.table import QTable
        from astropy.time import Time

        columns: dict[str, Any] = self.columns()
        for name in self.names_of(datetime):
            columns[name] = Time(np.datetime_as_string(columns[name]), format="isot", scale="utc")
        return QTable(columns, units=self.units())
