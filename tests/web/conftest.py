import httpx
import pytest


@pytest.fixture
def serve(start):
    return lambda catalog, *options: (
        start("serve", "--catalog", catalog, "--port", 0, *options).line_with("serving").split()[-1]
    )


@pytest.fixture
def api(serve, catalog):
    with httpx.Client(base_url=serve(catalog) + "api/", timeout=60) as client:
        yield client
