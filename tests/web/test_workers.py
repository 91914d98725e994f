"""The pool, with jobs that sleep, die and fail."""

import asyncio
import os
import signal
import time
from functools import partial
from multiprocessing import active_children
from multiprocessing.connection import wait

import pytest
from starlette.requests import ClientDisconnect, Request

from derive.web import app
from derive.web.workers import Unfinished, Workers

SLOW = partial(time.sleep, 600)


def with_pool(scenario, most=3, **options):
    with Workers(most, "time", **options) as workers:
        asyncio.run(scenario(workers))


def has_ended(pid):
    return all(wait([child.sentinel], timeout=20) for child in active_children() if child.pid == pid)


def test_slow_jobs_hold_up_no_other():
    async def scenario(workers):
        slow = [asyncio.create_task(workers.run(SLOW)) for _ in range(2)]
        await asyncio.sleep(0)
        assert await workers.run(partial(pow, 2, 5)) == 32
        assert not any(job.done() for job in slow)

    with_pool(scenario)


def test_the_pool_is_bounded():
    async def scenario(workers):
        jobs = [workers.run(job) for job in [partial(time.sleep, 0.3), os.getpid] * 2]
        assert len(set(await asyncio.gather(*jobs)) - {None}) == 1

    with_pool(scenario, most=1)


def test_a_worker_that_dies_costs_at_most_its_own_job():
    async def scenario(workers):
        with pytest.raises(Unfinished, match="was ended"):
            await workers.run(partial(os._exit, 1))
        idle = await workers.run(os.getpid)
        os.kill(idle, signal.SIGKILL)
        assert has_ended(idle)
        assert await workers.run(os.getpid) != idle

    with_pool(scenario, most=1)


def test_a_bug_is_reported_and_its_worker_lives_on():
    async def scenario(workers):
        worker = await workers.run(os.getpid)
        with pytest.raises(Unfinished, match="ZeroDivisionError"):
            await workers.run(partial(divmod, 1, 0))
        assert await workers.run(os.getpid) == worker

    with_pool(scenario)


def test_a_job_is_stopped_at_the_deadline():
    async def scenario(workers):
        with pytest.raises(Unfinished, match=r"limit of 0\.2 seconds"):
            await workers.run(SLOW)

    with_pool(scenario, deadline=0.2)


def test_a_job_is_stopped_when_its_visitor_leaves(monkeypatch):
    async def departure():
        return {"type": "http.disconnect"}

    async def scenario(workers):
        worker = await workers.run(os.getpid)
        with pytest.raises(ClientDisconnect):
            await app._while_wanted(Request({"type": "http"}, departure), workers, SLOW)
        assert await workers.run(os.getpid) != worker
        assert has_ended(worker)

    monkeypatch.setattr(app, "GRACE", 0.1)
    with_pool(scenario, most=1)
