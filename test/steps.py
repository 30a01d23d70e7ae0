"""Counting the work that a call does, in steps and not in seconds."""

import _thread
import functools
import signal


class TooManyStepsError(Exception):
    pass


class _Rearm:
    """Marks the signal as pending when it is dropped, which is just after the handler returns."""

    __del__ = staticmethod(functools.partial(_thread.interrupt_main, signal.SIGUSR1))


def count_steps(call, most):
    """Runs `call`, and stops it with an error once it has taken more than `most` steps.

    Python looks for signals at every call and turn of a loop, and `re` does after each 4,096
    operations. A signal that is always pending therefore counts both, and can interrupt both.
    """
    steps, counting = 0, True

    def on_step(*_):
        nonlocal steps
        steps += counting
        if counting and steps > most:
            raise TooManyStepsError(f"more than {most} steps")
        return _Rearm() if counting else None

    before = signal.signal(signal.SIGUSR1, on_step)
    try:
        _Rearm()
        call()
    finally:
        counting = False
        signal.signal(signal.SIGUSR1, before)
    return steps
