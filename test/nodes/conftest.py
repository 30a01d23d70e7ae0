import pytest
import rclpy
import tiny
from graph import Robot
from rclpy.signals import SignalHandlerOptions


@pytest.fixture(scope="session", autouse=True)
def _ros():
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    yield
    rclpy.try_shutdown()


@pytest.fixture
def robot():
    with Robot() as robot:
        yield robot


@pytest.fixture(scope="session")
def light(tmp_path_factory):
    """Settings for a server that starts quickly, and babbles."""
    folder, stock = tmp_path_factory.mktemp("model"), tiny.stock("smolvlm")
    stock.model.generation_config.eos_token_id = -1
    stock.model.save_pretrained(folder)
    stock.processor.save_pretrained(folder)
    return {"model": folder, "policy": "recent", "max_new_tokens": 4}
