"""Uploads. They are kept in a folder beside the catalog, and scanned into it like any other file."""

import hashlib
import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from burstwatch.catalog.bursts import corrected_bursts
from burstwatch.core.clock import DAY_S, to_datetime
from burstwatch.core.errors import FileError
from burstwatch.io.atomic import atomic_path
from burstwatch.io.callisto import read_file
from burstwatch.pipeline.scan import Scanner
from burstwatch.pipeline.workers import Workers
from burstwatch.web.context import Server, Settings
from burstwatch.web.schema import BurstJson

router = APIRouter(tags=["files"])


class Uploaded(BaseModel):
    station: str
    start: datetime
    end: datetime
    bursts: list[BurstJson]


@router.post("/files", response_model=Uploaded)
async def upload(server: Server, request: Request, name: Annotated[str, Query(min_length=1, max_length=200)]) -> Any:
    """The body is one FITS file, gzipped or not, of at most 100 MiB. Its `name` gives the receiver's focus code."""
    return await run_in_threadpool(_scan, server, name, await request.body())


def _scan(server: Settings, name: str, content: bytes) -> dict[str, Any]:
    folder = server.catalog.resolve().with_name(f"{server.catalog.stem}-uploads")
    safe_name = re.sub(r"[^\w.() +-]|^\.", "_", re.split(r"[/\\]", name)[-1], flags=re.ASCII) or "upload.fit"
    path = Path(folder, hashlib.sha256(content).hexdigest()[:16], safe_name)
    try:
        if not path.exists():
            with atomic_path(path) as scratch:
                scratch.write_bytes(content)
        data = read_file(path)
    except FileError as error:
        path.unlink(missing_ok=True)
        with suppress(OSError):
            path.parent.rmdir()
        raise FileError(name, error.cause) from error
    station, (_, start, end) = data.receiver.station, data.sources[0]
    with server.open() as catalog:
        scanner = Scanner(catalog, Workers(1), server.models)
        scanner.finish(scanner.add([path]))
        bursts = corrected_bursts(catalog, start - DAY_S, end, station, ending_after=start)
    own = [burst._asdict() for burst in bursts if data.receiver.code in ("", burst.receiver)]
    return {"station": station, "start": to_datetime(start), "end": to_datetime(end), "bursts": own}
