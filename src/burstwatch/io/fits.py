"""The FITS container, gzipped or not: an image followed by a table of its axes.

astropy parses the headers. The two arrays are mapped straight from the bytes, which spares the cost of
astropy's table machinery and lets every size be checked before anything is inflated.
"""

import math
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, cast

import numpy as np
from isal import igzip, igzip_lib

from burstwatch.core.errors import FileError

# A whole day is 69 MB as CALLISTO writes it, and 553 MB as 64-bit floats.
MAX_BYTES = 600 * 2**20
BLOCK = 2880
CARD = 80
MAX_HEADER_BLOCKS = 1000
END_CARD = re.compile(rb"(?:.{80})*?END     ", re.DOTALL)
IMAGE_TYPES = {8: "u1", 16: ">i2", 32: ">i4", 64: ">i8", -32: ">f4", -64: ">f8"}
COLUMN_TYPES = {"B": "u1", "I": ">i2", "J": ">i4", "K": ">i8", "E": ">f4", "D": ">f8", "A": "S1", "L": "S1"}
TOO_LARGE = f"too large: it inflates past the limit of {MAX_BYTES >> 20} MiB"


@lru_cache(maxsize=4096)  # most cards are the same in every file of a receiver
def _parse_card(card: str) -> Any:
    from astropy.io.fits import Card, VerifyError  # slow, and many commands read no FITS file

    try:
        return Card.fromstring(card).value
    except VerifyError:
        return None


class Header:
    """Header cards, each parsed when it is asked for."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __contains__(self, key: str) -> bool:
        return bool(self._card(key))

    def _card(self, key: str) -> str:
        """The last of that name; empty if there is none."""
        at = self._text.rfind(start := f"{key:8}= ")
        while at > 0 and at % CARD:  # inside another card
            at = self._text.rfind(start, 0, at + len(start) - 1)
        return self._text[at : at + CARD] if at >= 0 else ""

    def _value(self, key: str) -> Any:
        return _parse_card(card) if (card := self._card(key)) else None

    def text(self, key: str) -> str:
        """Empty if the card is missing or cannot be parsed."""
        value = self._value(key)
        return str(value).strip() if isinstance(value, str | int | float) else ""

    def number(self, key: str, default: float) -> float:
        try:
            return float(self._value(key))
        except (TypeError, ValueError):
            return default

    def count(self, key: str) -> int:
        value = self._value(key)
        if not isinstance(value, int) or value < 0:
            raise ValueError(f"damaged header: {key} is missing or not a count")
        return value


@contextmanager
def open_fits(path: Path) -> Iterator["FitsStream"]:
    """Any fault of the file, or `ValueError` about its content, leaves the block as a `FileError`."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise ValueError("not a regular file")
        with path.open("rb") as file:
            gzipped = file.peek(2).startswith(b"\x1f\x8b")
            yield FitsStream(cast(BinaryIO, igzip.open(file)) if gzipped else file)
    except EOFError as error:
        raise FileError(path, "truncated: the file ends before its data does") from error
    except (igzip.BadGzipFile, igzip_lib.IsalError) as error:  # type: ignore[misc]
        raise FileError(path, f"damaged gzip data ({error})") from error
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror or error}") from error
    except (ValueError, OverflowError) as error:
        raise FileError(path, str(error)) from error


class FitsStream:
    """Reads the parts of a file in order: `header` on opening, then `image`, `table` and `finish`."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        first = stream.read(BLOCK)
        self._position = len(first)
        if not first:
            raise ValueError("empty file")
        if not first.startswith(b"SIMPLE  ="):
            raise ValueError("not a FITS file")
        self.header = self._header(first)
        if self.header.count("NAXIS") != 2:
            raise ValueError("not a spectrogram: the primary array is not two-dimensional")
        self.shape = self.header.count("NAXIS2"), self.header.count("NAXIS1")

    def image(self) -> np.ndarray:
        """The primary array, scaled, with NaN for blanks."""
        kind = IMAGE_TYPES.get(int(self.header.number("BITPIX", 0)))
        if kind is None:
            raise ValueError("damaged header: BITPIX is not a FITS type")
        stored = np.frombuffer(self.read(math.prod(self.shape) * np.dtype(kind).itemsize), kind).reshape(self.shape)
        scale, zero = self.header.number("BSCALE", 1), self.header.number("BZERO", 0)
        if kind == "u1" and (scale, zero) == (1, 0) and "BLANK" not in self.header:
            return stored
        with np.errstate(all="ignore"):
            values = stored.astype(np.float32)
            values *= scale
            values += zero
        values[np.isinf(values) | (stored == self.header.number("BLANK", np.nan))] = np.nan
        return values

    def table(self) -> dict[str, np.ndarray]:
        """The numeric columns of the first extension, scaled and flattened, under upper-case names."""
        self._stream.read(-self._position % BLOCK)
        first = self._stream.read(BLOCK)
        self._position += -self._position % BLOCK + BLOCK
        if not first.startswith(b"XTENSION= 'BINTABLE"):
            raise ValueError("no table of times and frequencies follows the image")
        header = self._header(first)
        numbers = range(1, header.count("TFIELDS") + 1)
        row = np.dtype([(str(number), *_column_type(header.text(f"TFORM{number}"))) for number in numbers])
        if not 0 < row.itemsize == header.count("NAXIS1"):
            raise ValueError("damaged header: the table's columns do not add up to its width")
        rows = np.frombuffer(self.read(row.itemsize * header.count("NAXIS2")), row)
        with np.errstate(all="ignore"):
            return {
                header.text(f"TTYPE{n}").upper(): rows[str(n)].ravel().astype(float) * header.number(f"TSCAL{n}", 1)
                + header.number(f"TZERO{n}", 0)
                for n in numbers
                if rows[str(n)].dtype.kind != "S"
            }

    def finish(self) -> None:
        """Reads on to the end, where gzip keeps its checksum."""
        while chunk := self._stream.read(1 << 16):
            self._advance(len(chunk))

    def read(self, size: int) -> bytes:
        self._advance(size)
        data = self._stream.read(size)
        if len(data) < size:
            raise EOFError
        return data

    def _advance(self, size: int) -> None:
        self._position += size
        if self._position > MAX_BYTES:
            raise ValueError(TOO_LARGE)

    def _header(self, block: bytes) -> Header:
        if len(block) < BLOCK:
            raise EOFError
        blocks = [block]
        while not END_CARD.match(blocks[-1]):
            if len(blocks) == MAX_HEADER_BLOCKS:
                raise ValueError("damaged header: it has no END card")
            blocks.append(self.read(BLOCK))
        return Header(b"".join(blocks).decode("ascii", "replace").replace("\ufffd", "?"))


def _column_type(form: str) -> tuple[str, tuple[int]]:
    """A TFORM as a NumPy type and shape. CALLISTO appends a display width, as in `3600D8.3`."""
    found = re.match(r"(\d*)([A-Z])", form)
    if not found or found[2] not in COLUMN_TYPES:
        raise ValueError(f"the table has a column of the unsupported format {form!r}")
    return COLUMN_TYPES[found[2]], (int(found[1] or 1),)
