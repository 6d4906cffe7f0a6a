"""The network's receivers."""

from typing import Any

from fastapi import APIRouter

from burstwatch.catalog.health import chance_rate, receiver_health
from burstwatch.web.context import Period, Server
from burstwatch.web.schema import ChanceJson, HealthJson

router = APIRouter(tags=["stations"])


@router.get("/stations")
def list_stations(server: Server) -> list[str]:
    with server.open() as catalog:
        return catalog.column("SELECT DISTINCT station FROM records ORDER BY station COLLATE NOCASE")


@router.get("/health", response_model=list[HealthJson])
def get_health(server: Server, period: Period) -> Any:
    with server.open() as catalog, catalog.reading():
        return [receiver._asdict() for receiver in receiver_health(catalog, *period)]


@router.get("/chance", response_model=ChanceJson)
def get_chance(server: Server, period: Period) -> Any:
    with server.open() as catalog, catalog.reading():
        return chance_rate(catalog, *period)._asdict()
