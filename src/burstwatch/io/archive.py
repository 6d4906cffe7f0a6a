"""A client for the e-CALLISTO archive: day listings and files over HTTP."""

import re
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path
from urllib.parse import quote, unquote

import httpx

from burstwatch.core.errors import BurstwatchError, FileError
from burstwatch.io.atomic import atomic_path
from burstwatch.io.callisto import read_file
from burstwatch.io.fits import MAX_BYTES

DEFAULT_URL = "https://soleil.i4ds.ch/solarradio/data/2002-20yy_Callisto"
CONNECTIONS = 4
RETRY_AFTER_S = 0.5, 2, 8
# Nothing that could lead out of the download folder is a file name.
FILE_NAME = re.compile(r"[\w+-][\w.+ -]*_(\d{4})(\d\d)(\d\d)_\d{6}\w*\.fit\.gz")


class Archive:
    """Close it after use."""

    def __init__(self, url: str = DEFAULT_URL) -> None:
        if not url.lower().startswith(("http://", "https://")):
            raise BurstwatchError(f"the archive's address must start with http:// or https://, not {url!r}")
        self._client = httpx.Client(
            base_url=url, timeout=30, follow_redirects=True, headers={"User-Agent": "burstwatch"}
        )

    def close(self) -> None:
        self._client.close()

    def list_day(self, day: date) -> list[str]:
        """The names of a day's files."""
        page = self._get(f"{day:%Y/%m/%d}/").decode("utf-8", "replace")
        links = map(unquote, re.findall(r'href="([^"]+)"', page))
        return sorted({link for link in links if FILE_NAME.fullmatch(link)})

    def fetch(self, names: Iterable[str], folder: Path) -> Iterator[Path | FileError]:
        """Each file's path in `folder`, or why it could not be had. Files that are there already are not fetched."""
        pool = ThreadPoolExecutor(CONNECTIONS)
        try:
            yield from pool.map(lambda name: self._fetch(name, folder), names)
        finally:
            pool.shutdown(cancel_futures=True)

    def _fetch(self, name: str, folder: Path) -> Path | FileError:
        if not (parts := FILE_NAME.fullmatch(name)):
            return FileError(name, "not the name of an archive file")
        try:
            if not (folder / name).exists():
                content = self._get("/".join([*parts.groups(), quote(name)]))
                with atomic_path(folder / name) as scratch:
                    scratch.write_bytes(content)
                    read_file(scratch)  # a damaged file must not stay, or it would never be fetched again
        except FileError as error:
            return FileError(name, error.cause)
        return folder / name

    def _get(self, address: str) -> bytes:
        for pause in (0, *RETRY_AFTER_S):
            time.sleep(pause)
            try:
                with self._client.stream("GET", address) as response:
                    if response.is_success:
                        return _body(response, address)
                    cause = f"HTTP {response.status_code}"
                    if response.status_code == httpx.codes.NOT_FOUND:
                        raise FileError(address, "not in the archive, or not published yet")
                    if not response.is_server_error and response.status_code != httpx.codes.TOO_MANY_REQUESTS:
                        break
            except httpx.HTTPError as error:
                cause = str(error) or type(error).__name__
        raise FileError(address, f"the request failed: {cause}")


def _body(response: httpx.Response, address: str) -> bytes:
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > MAX_BYTES:
            raise FileError(address, f"too large: over {MAX_BYTES >> 20} MiB")
    return bytes(content)
