import hashlib
import os

import pytest
from cachetools import cached
from hypothesis import settings

from latentstream_ros.config import Config

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"
os.environ["ROS_DOMAIN_ID"] = str(1 + os.getpid() % 100)
if os.environ.get("ROS_DISTRO") == "humble":
    os.environ["ROS_LOCALHOST_ONLY"] = "1"
else:
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"


def pytest_collection_modifyitems(items):
    """Files with real weights or nodes go first, so that a parallel run ends on short ones."""
    with_weights = {item.path for item in items if "models" in item.fixturenames}
    items.sort(key=lambda item: item.path not in with_weights and item.path.parent.name != "nodes")


@pytest.fixture(autouse=True)
def _own_ros_home(tmp_path, monkeypatch):
    monkeypatch.setenv("ROS_HOME", str(tmp_path / "ros_home"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture
def disk(tmp_path):
    """A real file system of its own, which the test can fill or make read-only."""
    from disks import SmallDisk

    with SmallDisk(tmp_path / "disk") as disk:
        yield disk


@pytest.fixture(scope="session")
def reader():
    from latentstream_ros.language.reader import Reader

    return Reader.load()


@pytest.fixture(scope="session")
def models():
    """The default models, with their real weights. They work out each picture or text only once."""
    from latentstream_ros.query.policies import POLICIES
    from latentstream_ros.query.startup import load_models

    def pixels(picture):
        return picture.size, hashlib.sha256(picture.tobytes()).digest()

    models = load_models(Config(), [POLICIES["default"]])
    encoder, vlm = models.encoder, models.vlm
    encoder.embed_texts = cached({}, key=tuple)(encoder.embed_texts)
    encoder.embed_with_regions = cached({}, key=pixels)(encoder.embed_with_regions)
    vlm.encode = cached({}, key=pixels)(vlm.encode)
    return models


@pytest.fixture(scope="session")
def tour(tmp_path_factory):
    """A video at one frame a second; `footage.TOUR` says what it shows when."""
    import footage

    return footage.write_video(tmp_path_factory.mktemp("tour") / "tour.mp4", footage.tour())
