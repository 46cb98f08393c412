"""Keeping a lock usable in a forked child."""

import os
from typing import Any


def hold_while_forking(lock: Any) -> None:
    """A child has only the thread that forked, so a lock that another held would never open."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(
            before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release
        )
