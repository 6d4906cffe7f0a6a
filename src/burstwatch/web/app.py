"""Puts the server together."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from burstwatch.core.errors import BurstwatchError, describe
from burstwatch.web.context import Settings
from burstwatch.web.guard import Guard
from burstwatch.web.routes import events, files, pictures, reviews, stations

STATIC = Path(__file__).with_name("static")


def make_app(settings: Settings) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from a CDN.
    app = FastAPI(
        title="burstwatch",
        version=version("burstwatch"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
    )
    app.state.settings = settings
    for module in events, pictures, reviews, files, stations:
        app.include_router(module.router, prefix="/api")
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    app.add_exception_handler(BurstwatchError, _refuse)
    app.add_exception_handler(RequestValidationError, _refuse)
    app.add_middleware(Guard, token=settings.token)
    return app


def _refuse(_: Request, error: Exception) -> JSONResponse:
    """Every refusal has one sentence as its `detail`."""
    return JSONResponse({"detail": describe(error) if isinstance(error, RequestValidationError) else str(error)}, 422)
