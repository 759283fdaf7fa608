"""Waits for what another thread or process brings about, however busy the machine is."""

import time

TIMEOUT_SECONDS = 120
"""Only there to end a test that hangs. No test may rely on anything taking less."""


def wait_for(condition, seconds=TIMEOUT_SECONDS, sleep=time.sleep):
    """Returns the first true value of `condition()`, and calls `sleep` with a number of seconds between the tries."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"The condition did not hold within {seconds} s"
        sleep(0.002)
    return found
