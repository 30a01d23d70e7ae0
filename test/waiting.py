"""Waiting for another thread or process."""

import time

import pytest


def until(condition, seconds=30):
    give_up, pause = time.monotonic() + seconds, 0.001
    while not (result := condition()):
        if time.monotonic() > give_up:
            pytest.fail(f"it did not happen within {seconds} s")
        time.sleep(pause := min(2 * pause, 0.05))
    return result
