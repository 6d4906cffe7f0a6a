import socket
from typing import Annotated

import typer

from burstwatch.catalog.database import Catalog
from burstwatch.cli.console import say
from burstwatch.cli.options import CatalogPath, ModelNames
from burstwatch.core.errors import BurstwatchError, extra
from burstwatch.detection.loading import load_detector, model_paths

MIN_TOKEN = 16


def serve(
    path: CatalogPath,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8470,
    host: Annotated[str, typer.Option(help="Any address but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[str | None, typer.Option(envvar="BURSTWATCH_TOKEN", help="What the API asks for.")] = None,
    model: ModelNames = None,
) -> None:
    """Browse and review a catalog in a browser."""
    with extra("live"):
        import uvicorn

        from burstwatch.web.app import make_app
        from burstwatch.web.context import Settings
        from burstwatch.web.guard import is_loopback

    if token is None and not is_loopback(host):
        raise BurstwatchError(f"to listen on {host!r}, set a token: BURSTWATCH_TOKEN or --token")
    if token is not None and (len(token) < MIN_TOKEN or not token.isascii()):
        raise BurstwatchError(f"the token must be at least {MIN_TOKEN} ASCII characters")
    load_detector(models := model_paths(model))
    is_new, six = not path.exists(), ":" in host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if six else socket.AF_INET)
    except OSError as error:
        raise BurstwatchError(f"cannot listen on {host}, port {port}: {error.strerror}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with listener, Catalog(path, create=True):
        address = f"http://{f'[{host}]' if six else host}:{listener.getsockname()[1]}/"
        say(f"serving {'the new catalog ' * is_new}{path} at {address}")
        config = uvicorn.Config(make_app(Settings(path, models, token)), log_level="warning", ws="none")
        uvicorn.Server(config).run([listener])
