"""Processes that do the mathematics, so that a slow claim holds up nobody else and can be stopped."""

import asyncio
import logging
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any, Self

from derive.processes import become_worker, context, preload

type Job = Callable[[], Any]
"""It must pickle, and so must its result."""

PATIENCE = 0.15
"""If no worker comes free for this many seconds, all have slow jobs, and the next job gets a new one."""
DEADLINE = 30.0
"""Seconds for a job, waiting included. The library's budgets end its work long before; this is for a bug in them."""


class Unfinished(Exception):
    """A job gave no result. The text is fit to show to its author."""


class Workers:
    """A pool that grows up to `most` workers. Cancelling `run` kills the worker that has the job.

    Each has imported `module` before its first job. Workers that `give_way` run at the lowest priority.
    """

    def __init__(self, most: int, module: str, *, give_way: bool = False, deadline: float = DEADLINE) -> None:
        self._module = module
        self._give_way = give_way
        self._deadline = deadline
        self._all: set[_Worker] = set()
        # The worker that was used last has the warmest caches.
        self._idle: asyncio.LifoQueue[_Worker] = asyncio.LifoQueue()
        self._places = asyncio.Semaphore(most)
        self._front_of_queue = asyncio.Lock()
        self._threads = ThreadPoolExecutor(2 * most)
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        self._threads.shutdown()

    async def start(self, count: int) -> None:
        """Start the first workers, and wait until each answers."""
        preload(self._module)
        await asyncio.gather(*(self._call(self._new(), os.getpid) for _ in range(count)))

    async def run(self, job: Job) -> Any:
        try:
            async with asyncio.timeout(self._deadline), self._places:
                async with self._front_of_queue:
                    worker = await self._take()
                return await self._call(worker, job)
        except TimeoutError:
            raise Unfinished(f"This was stopped at the limit of {self._deadline:g} seconds.") from None

    def close(self) -> None:
        self._is_closed = True
        for worker in list(self._all):
            self._dismiss(worker)

    async def _take(self) -> _Worker:
        while self._all:
            try:
                async with asyncio.timeout(PATIENCE):
                    worker = await self._idle.get()
            except TimeoutError:
                break
            if worker.process.is_alive():
                return worker
            self._dismiss(worker)
        return self._new()

    def _new(self) -> _Worker:
        if self._is_closed:
            raise Unfinished("The server is stopping.")
        worker = _Worker(self._module, self._give_way)
        self._all.add(worker)
        return worker

    async def _call(self, worker: _Worker, job: Job) -> Any:
        try:
            result = await asyncio.get_running_loop().run_in_executor(self._threads, worker.call, job)
        except BaseException:
            self._dismiss(worker)
            raise
        self._idle.put_nowait(worker)
        if isinstance(result, Unfinished):
            raise result
        return result

    def _dismiss(self, worker: _Worker) -> None:
        self._all.discard(worker)
        worker.process.kill()


class _Worker:
    def __init__(self, module: str, give_way: bool) -> None:
        self._pipe, far_end = context().Pipe()
        self.process = context().Process(target=_work, args=(far_end, module, give_way), daemon=True)
        self.process.start()
        far_end.close()

    def call(self, job: Job) -> Any:
        try:
            self._pipe.send(job)
            return self._pipe.recv()
        except EOFError, OSError:
            raise Unfinished("The work was ended: the server is stopping, or it ran out of memory.") from None


def _work(pipe: Connection, module: str, give_way: bool) -> None:
    """Do jobs until the server's end of the pipe closes."""
    become_worker()
    import_module(module)
    if give_way and sys.platform != "win32":
        os.nice(19)
    try:
        while True:
            pipe.send(_outcome(pipe.recv()))
    except EOFError, OSError:
        return


def _outcome(job: Job) -> Any:
    try:
        return job()
    except Exception as error:
        logging.getLogger(__name__).exception("internal error")
        return Unfinished(f"Internal error ({type(error).__name__}); please report this input.")
