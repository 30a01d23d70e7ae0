from pathlib import Path

import pytest

from latentstream_ros.config import POLICY_NAMES, SETTINGS, Config
from latentstream_ros.errors import InputError
from latentstream_ros.paramfile import read_parameters

ROOT = Path(__file__).parent.parent


def test_text_and_typed_values_give_the_same_config():
    typed = {
        "sample_rate": 2,
        "evolve": False,
        "device": "CPU",
        "policy": "Recent",
        "frames": 3.0,
        "image_topic": ["a", "b"],
    }
    text = {
        "sample_rate": "2.0",
        "evolve": "False",
        "device": "cpu",
        "policy": "recent",
        "frames": "3",
        "image_topic": "[a, 'b']",
    }
    config = Config().updated(typed)
    assert config == Config().updated(text)
    assert (config.camera.image_topic, config.query.frames) == (("a", "b"), 3)


@pytest.mark.parametrize(
    ("name", "value", "says"),
    [
        ("policy", "best", "policy must be one of default, wrws"),
        ("sample_rate", 0, "sample_rate must be a number from 0.01 to 30"),
        ("sample_rate", "nan", "sample_rate must be"),
        ("frames", 2.5, "frames must be a whole number"),
        ("frames", True, "frames must be a whole number"),
        ("evolve", "maybe", "evolve must be true or false"),
        ("model", 3, "model must be text"),
        ("sample_rte", 1, "did you mean sample_rate"),
    ],
)
def test_a_bad_setting_is_named_with_what_is_allowed(name, value, says):
    with pytest.raises(InputError, match=says):
        Config().updated({name: value})


def test_every_default_is_allowed():
    assert Config().updated({name: s.default for name, s in SETTINGS.items()}) == Config()


def test_every_policy_name_has_a_policy():
    from latentstream_ros.query.policies import POLICIES

    assert tuple(POLICIES) == POLICY_NAMES


@pytest.mark.parametrize("path", sorted(ROOT.glob("config/*.yaml")), ids=lambda path: path.name)
def test_shipped_parameter_files_are_valid(path):
    given = read_parameters(path)
    assert Config().updated(given).query.policy == given["policy"]


def test_a_parameter_file_may_hold_other_nodes(tmp_path):
    path = tmp_path / "robot.yaml"
    path.write_bytes(
        b"\xef\xbb\xbfamcl:\r\n  ros__parameters: {alpha1: 2}\r\n"
        b"robot1:\r\n  latentstream_query:\r\n    ros__parameters: {frames: 2}\r\n"
    )
    assert read_parameters(path) == {"frames": 2}
