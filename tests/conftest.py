import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import matplotlib
import pytest
from builders import run, station_files, write_pictures
from hypothesis import settings
from servers import ArchiveServer, Background

from burstwatch.datasets.simulate.files import write_files, write_simulated
from burstwatch.datasets.simulate.scenarios import demo_hour

matplotlib.use("agg")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    if "BURSTWATCH_DATA" not in os.environ:
        pytest.skip("BURSTWATCH_DATA is not set")
    return Path(os.environ["BURSTWATCH_DATA"]).resolve()


@pytest.fixture(scope="session")
def hour():
    return demo_hour()


@pytest.fixture(scope="session")
def hour_files(hour, tmp_path_factory):
    """Four files. A Type II runs from the second into the third."""
    return [entry.path for entry in write_files(hour, tmp_path_factory.mktemp("hour"))]


@pytest.fixture(scope="session")
def hour_set(hour, tmp_path_factory):
    """The same files with their labels, as the split `train`."""
    write_simulated([hour], folder := tmp_path_factory.mktemp("hour_set"), "train")
    return folder


@pytest.fixture(scope="session")
def pictures(tmp_path_factory):
    return write_pictures(tmp_path_factory.mktemp("pictures"))


@pytest.fixture(scope="session")
def network(hour, tmp_path_factory):
    """A folder with the same hour at three sites. The clock of the last is 150 s ahead."""
    folder = tmp_path_factory.mktemp("network")
    for station, place, late_s in ("ALPS", (47, 8), 0), ("Celtic_Sea", (53, -8), 0), ("LATE", (12, 39), 150):
        station_files(hour, folder, station, place, late_s)
    return folder


@pytest.fixture(scope="session")
def scanned(network, tmp_path_factory):
    run("scan", network, "--catalog", path := tmp_path_factory.mktemp("scanned") / "c.db")
    return path


@pytest.fixture
def catalog(scanned, tmp_path):
    """A copy of the network's catalog, to change."""
    return shutil.copyfile(scanned, tmp_path / "c.db")


@pytest.fixture(scope="session")
def real_catalog(real_data, tmp_path_factory):
    run("scan", real_data / "fits", "--catalog", path := tmp_path_factory.mktemp("real") / "c.db")
    return path


@pytest.fixture
def archive(tmp_path):
    with ArchiveServer(tmp_path / "archive") as server:
        yield server


@pytest.fixture
def start():
    """Starts a command that runs until the test ends."""
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(Background(*arguments, **options))
