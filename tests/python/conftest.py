import signal

import pytest


@pytest.fixture(autouse=True)
def pythons_own_handler():
    """A job in the background starts with SIGINT ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)
