"""How processes start. Ctrl-C reaches every process of the terminal, and is for their parent alone."""

import gc
import signal
import sys
from typing import Any


def context() -> Any:
    """A fork server imports the library once, and then a new worker costs milliseconds. It is safe on Linux alone."""
    import multiprocessing

    return multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")


def preload(module: str) -> None:
    """Start the fork server, which imports `module` for all workers to come."""
    if sys.platform == "linux":
        from multiprocessing import forkserver

        forkserver.set_forkserver_preload([module])
        # It inherits the mask, and so prints no traceback while it imports. Here the signal is only delayed.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            forkserver.ensure_running()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def become_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A collection would otherwise walk over the whole library, and copy the memory that workers share.
    gc.freeze()
    collect_seldom()


def collect_seldom() -> None:
    """Trees and SymPy's classes are many objects and little garbage. Searching them took a third of a short run."""
    gc.set_threshold(50_000, 30)
