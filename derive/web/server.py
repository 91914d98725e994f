"""The socket, and the server's start and end."""

import errno
import os
import signal
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from ipaddress import ip_address

import uvicorn

from derive.expr import DeriveError
from derive.homework import Assignment
from derive.web.app import create_app
from derive.web.guard import Guard
from derive.web.workers import Workers

MOST_CONNECTIONS = 900
"""Below the 1,024 open files that a process is commonly allowed."""
MOST_WORKERS = 12
READY_WORKERS = min(os.process_cpu_count() or 1, 4)
_WARMING = "derive.web.warming"


def serve(
    assignment: Assignment | None, host: str, port: int, names: Sequence[str], announce: Callable[[str], None]
) -> None:
    """Serve until Ctrl-C. `announce` gets the address once it answers; `names` are further names that it has."""
    with (
        _listen(host, port) as listener,
        Workers(MOST_WORKERS, _WARMING) as workers,
        Workers(READY_WORKERS, _WARMING, give_way=True) as menders,
    ):
        address, port = listener.getsockname()[:2]
        own_names = [host, "localhost"]
        if ip_address(address).is_unspecified:
            host = socket.gethostname()
            own_names += [host, f"{host}.local"]
        config = uvicorn.Config(
            Guard(create_app(assignment, workers, menders), [*own_names, *names]),
            log_level="error",
            lifespan="off",
            ws="none",
            server_header=False,
            limit_concurrency=MOST_CONNECTIONS,
            timeout_keep_alive=30,
            timeout_graceful_shutdown=2,
        )
        url = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
        # uvicorn raises the signal again when it has stopped. By default SIGTERM would then skip all cleaning up.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            _Server(config, workers, menders, lambda: announce(url)).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no address has that name"
        cure = "; --port 0 takes a free port" if error.errno in (errno.EADDRINUSE, errno.EACCES) else ""
        raise DeriveError(f"cannot listen on {host}, port {port}: {cause.lower()}{cure}") from None
    # asyncio does this only for sockets of its own making. Without it a body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


class _Server(uvicorn.Server):
    def __init__(
        self, config: uvicorn.Config, workers: Workers, menders: Workers, announce: Callable[[], None]
    ) -> None:
        super().__init__(config)
        self._workers = workers
        self._menders = menders
        self._announce = announce

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await self._workers.start(READY_WORKERS)
        await super().startup(sockets)
        if not self.should_exit:
            self._announce()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # The server waits for each open request, so the slow ones are ended first.
        self._workers.close()
        self._menders.close()
        await super().shutdown(sockets)
