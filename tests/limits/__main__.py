"""`python -m tests.limits` puts each bad input through each interface, in a process of its own, under the caps."""

import os
import re
import resource
import signal
import subprocess
import sys
import traceback

import click

from tests.fuzzing.faults import cause_of, interrupt
from tests.limits.expectations import hold
from tests.limits.inputs import INPUTS, Input
from tests.limits.interfaces import INTERFACES

SECONDS, MEGABYTES = 5, 500


def _start_up():
    """The CPU seconds of a small command from a cold start. A forked child has all that loaded, so they are added."""
    subprocess.run([sys.executable, "-m", "derive", "gradient", "w^2", "--wrt", "w"], check=True, capture_output=True)
    return sum(os.times()[2:4])


def measure(name, interface, seconds):
    """The CPU seconds, the peak megabytes, and whether it ended well."""
    if not (child := os.fork()):
        os._exit(_in_child(name, interface, seconds))
    _, status, usage = os.wait4(child, 0)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024, status == 0


def _in_child(name, interface, seconds):
    resource.setrlimit(resource.RLIMIT_AS, (3 * 2**30,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS + 1,) * 2)
    signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        hold(name, INPUTS[name], interface)
    except BaseException as error:
        callers = dict.fromkeys(
            frame.name for frame in traceback.extract_tb(error.__traceback__) if "/derive/" in frame.filename
        )
        click.echo(f"  {cause_of(error)}: {str(error)[:300]!r}\n  through {' '.join(callers)[:500]}")
        return 1
    return 0


@click.command()
@click.option("--input", "names", default="", metavar="PATTERN", help="Only the inputs whose names match.")
@click.option("--interface", "interfaces", default="", metavar="PATTERN", help="Only these interfaces.")
def main(names, interfaces):
    start_up = _start_up()
    for interface in INTERFACES:
        hold("", Input("w^T A w"), interface)
    pairs = [
        (name, way) for way in INTERFACES for name in INPUTS if re.search(names, name) and re.search(interfaces, way)
    ]
    costs, failures = [], 0
    for name, interface in pairs:
        seconds, megabytes, is_sound = measure(name, interface, SECONDS - start_up)
        costs.append((seconds + start_up, megabytes))
        if not is_sound or seconds + start_up > SECONDS or megabytes > MEGABYTES:
            failures += 1
            click.echo(f"FAILED {name} | {interface} | {seconds + start_up:.1f} s, {megabytes} MB")
    seconds, megabytes = map(max, zip(*costs, strict=True))
    click.echo(
        f"{failures} of {len(pairs)} failed; at most {seconds:.1f} s (start-up {start_up:.1f} s) and {megabytes} MB"
    )
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
