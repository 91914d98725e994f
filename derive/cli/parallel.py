"""One function over many items, on all cores, with progress on standard error."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator

import click

from derive.processes import become_worker, context, preload

CHUNK = 16
"""Items sent to a worker at once."""
WORTH_A_POOL = 200
"""Fewer verdicts than this are done before the workers would be warm."""


def map_in_order[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], count: int, label: str, *, pool_from: int = WORTH_A_POOL
) -> Iterator[Result]:
    """`map(function, items)` for about `count` items, which are read only as needed. `function` must pickle."""
    cores = os.process_cpu_count() or 1
    # Each worker costs memory, and needs enough items to get warm.
    cores = min(cores, 2 * count // pool_from)
    if cores > 1:
        results = _in_pool(function, items, cores, max(1, min(CHUNK, count // (4 * cores))))
    else:
        results = (function(item) for item in items)
    hidden = count < pool_from or not sys.stderr.isatty()
    with click.progressbar(results, count, label, hidden=hidden, show_pos=True, file=sys.stderr) as progress:
        yield from progress


def _in_pool[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], cores: int, chunk: int
) -> Iterator[Result]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    preload("derive.checking")
    with ProcessPoolExecutor(cores, context(), initializer=become_worker) as pool:
        try:
            yield from pool.map(function, items, chunksize=chunk, buffersize=4 * cores)
        except BrokenExecutor:
            raise ChildProcessError("a worker process was killed, perhaps for lack of memory") from None
        except BaseException:
            # After Ctrl-C or a closed pipe, nobody wants to wait for the work in hand.
            pool.terminate_workers()
            raise
