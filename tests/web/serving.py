"""A real `derive serve` on a free port of the loopback, and a client for it."""

import json
import re
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

CASES = Path(__file__).parent.parent / "cases"
JSON = {"Content-Type": "application/json"}


class Reply(NamedTuple):
    status: int
    text: str
    headers: dict


class Server(NamedTuple):
    process: subprocess.Popen
    port: int

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/"

    def connect(self):
        return closing(HTTPConnection("127.0.0.1", self.port, timeout=30))

    def request(self, path, body=None, headers=JSON):
        with self.connect() as connection:
            return exchange(connection, path, body, headers)

    def ask(self, name, **fields):
        return self.request(f"/answers/{name}", json.dumps(fields))


def exchange(connection, path, body=None, headers=JSON):
    connection.request("GET" if body is None else "POST", path, body, headers)
    response = connection.getresponse()
    return Reply(response.status, response.read().decode(errors="replace"), dict(response.headers))


@contextmanager
def serving(*arguments):
    command = [sys.executable, "-m", "derive", "serve", "--port", "0", *map(str, arguments)]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, start_new_session=True, **streams) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())
            assert address, process.stderr.read()
            yield Server(process, int(address[1]))
        finally:
            process.terminate()
