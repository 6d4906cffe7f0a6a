import os
from pathlib import Path

import matplotlib
import pytest
from builders import write_pictures
from hypothesis import settings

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
