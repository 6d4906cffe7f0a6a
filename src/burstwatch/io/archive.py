"""A client for the e-CALLISTO archive: day listings and files over HTTP."""

import io
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path
from urllib.parse import quote, unquote

import httpx
from isal import igzip, igzip_lib

from burstwatch.core.ahead import map_ahead
from burstwatch.core.errors import BurstwatchError, FileError
from burstwatch.io.atomic import atomic_path
from burstwatch.io.fits import MAX_BYTES

DEFAULT_URL = "https://soleil.i4ds.ch/solarradio/data/2002-20yy_Callisto"
CONNECTIONS = 4
RETRY_AFTER_S, LONGEST_WAIT_S, TIMEOUT_S = (0.5, 2, 8), 60, 30
FILES_AHEAD = 512
# Nothing that could lead out of the download folder is a file name.
FILE_NAME = re.compile(r"[\w+-][\w.+ -]*_(\d{4})(\d\d)(\d\d)_\d{6}\w*\.fit\.gz")


class Missing(FileError):
    """The archive answered that it has no such thing."""


class Unreachable(FileError):
    """The archive did not answer, or only with errors of its own."""


class Archive:
    """Close it after use. It never has more than four connections open."""

    def __init__(self, url: str | None = None) -> None:
        url = url or DEFAULT_URL
        try:
            self._client = httpx.Client(
                base_url=url,
                timeout=httpx.Timeout(TIMEOUT_S, pool=None),
                follow_redirects=True,
                headers={"User-Agent": "burstwatch"},
                limits=httpx.Limits(max_connections=CONNECTIONS),
            )
        except httpx.InvalidURL as error:
            raise BurstwatchError(f"the archive's address is not a URL: {error}") from error
        if self._client.base_url.scheme not in ("http", "https"):
            raise BurstwatchError("the archive's address must start with http:// or https://")
        self._pool, self._closed = ThreadPoolExecutor(CONNECTIONS), threading.Event()

    def close(self) -> None:
        self._closed.set()
        self._pool.shutdown(cancel_futures=True)
        self._client.close()

    def list_day(self, day: date) -> list[str]:
        """The names of a day's files."""
        try:
            page = self._get(f"{day:%Y/%m/%d}/", _listing_fault).decode("utf-8", "replace")
        except FileError as error:
            cause = "not published yet: the archive has no folder for this day" * isinstance(error, Missing)
            raise type(error)(day.isoformat(), cause or error.cause) from None
        links = map(unquote, re.findall(r'href="([^"]+)"', page))
        return sorted({link for link in links if FILE_NAME.fullmatch(link)})

    def fetch(self, names: Iterable[str], folder: Path, by_day: bool = False) -> Iterator[Path | FileError]:
        """Each file's path, or why it could not be had. Files that are there already are not fetched.

        Downloads run ahead of the caller. `by_day` puts the files into folders YYYY/MM/DD. A full disk raises.
        """
        return map_ahead(self._pool, lambda name: self._fetch(name, folder, by_day), names, FILES_AHEAD)

    def _fetch(self, name: str, folder: Path, by_day: bool) -> Path | FileError:
        if not (parts := FILE_NAME.fullmatch(name)):
            return FileError(name, "not the name of an archive file")
        path = folder.joinpath(*parts.groups() * by_day, name)
        if not path.exists():
            try:
                content = self._get("/".join([*parts.groups(), quote(name)]), _file_fault)
            except FileError as error:
                return type(error)(name, error.cause)
            with atomic_path(path) as scratch:
                scratch.write_bytes(content)
        return path

    def _get(self, address: str, fault_of: Callable[[bytes], str]) -> bytes:
        cause, asked, kind = "", 0, FileError
        for pause in (0, *RETRY_AFTER_S):
            if self._closed.wait(min(max(pause, asked), LONGEST_WAIT_S)):
                break
            try:
                with self._client.stream("GET", address) as response:
                    if response.status_code == httpx.codes.NOT_FOUND:
                        raise Missing(address, "not in the archive")
                    busy = response.is_server_error or response.status_code == httpx.codes.TOO_MANY_REQUESTS
                    kind = Unreachable if busy else FileError
                    if response.is_success:
                        if not (cause := fault_of(content := _body(response, address))):
                            return content
                        continue
                    cause, wait = f"HTTP {response.status_code}", response.headers.get("Retry-After", "")
                    asked = int(wait) if wait.isdecimal() else 0
                    if not busy:
                        break
            except httpx.HTTPError as error:
                cause, kind = str(error) or type(error).__name__, Unreachable
        raise kind(address, f"request failed: {cause}")


def _body(response: httpx.Response, address: str) -> bytes:
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > MAX_BYTES:
            raise FileError(address, f"too large: over {MAX_BYTES >> 20} MiB")
    return bytes(content)


def _listing_fault(content: bytes) -> str:
    """A server need not state a length, so a page that was cut off must tell by itself."""
    page = content.lower()
    return "the listing was cut short" * (b"<html" in page and b"</html>" not in page)


def _file_fault(content: bytes) -> str:
    """A damaged download must not be kept, or it would never be fetched again."""
    if content.startswith(b"SIMPLE  ="):  # sent with a gzip encoding, which the client has undone
        return ""
    try:
        with igzip.open(io.BytesIO(content)) as inflated:
            while inflated.read(1 << 20) and inflated.tell() <= MAX_BYTES:
                pass
    except (EOFError, OSError, igzip_lib.IsalError):  # type: ignore[misc]
        return "what came was not a whole gzip file"
    return "nothing came" * (not content)
