"""Peak memory, and how time grows with the project, the store and the transcript."""

import shutil
import subprocess
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from .common import Figure, copy_tree
from .host import Host
from .speed import timed

READ = "django/forms/models.py"
NEAR_60_KB = {"django": READ, "tokio": "src/sync/broadcast.rs", "effect": "src/JsonSchema.ts"}
COPIES = 10
PAST_CALLS = 20_000
# Growth may be this much over linear, for the noise of a single run.
SLACK = 1.3


def cost(host: Host, command: list[str], stdin: bytes = b"") -> tuple[float, float]:
    """Seconds and peak megabytes. A child of this process would inherit its peak, so GNU time measures."""
    report = host.home / "time"
    seconds, _ = timed(host, ["time", "-f", "%M", "-o", str(report), *command], stdin)
    return seconds, int(report.read_text()) / 1024


def cold_build(host: Host, rounds: int) -> tuple[float, float]:
    costs = []
    for _ in range(rounds):
        shutil.rmtree(host.home / "store", ignore_errors=True)
        costs.append(cost(host, [host.press, "build"]))
    return median(seconds for seconds, _ in costs), max(megabytes for _, megabytes in costs)


def first_read(host: Host, path: Path) -> bytes:
    host.session += "+"
    file = {"filePath": str(path), "content": path.read_text(), "startLine": 1}
    return host.payload("PostToolUse", **host.new_call("Read", {"file_path": str(path)}),
                        tool_response={"type": "text", "file": file})


def skeleton_milliseconds(host: Host, path: Path) -> float:
    rounds = [timed(host, host.command, first_read(host, path)) for _ in range(60)]
    return 1000 * median(seconds if reply else float("inf") for seconds, reply in rounds)


def unindexed(args: Namespace) -> Iterator[Figure]:
    for name, relative in NEAR_60_KB.items():
        with Host(args, PRESS_SKELETON="1") as host:
            copy_tree(args, name, host.project)
            path = host.project / relative
            file = f"{path.stat().st_size // 1000} KB {path.suffix}"
            yield Figure(f"skeleton, no index, {file}: ms", skeleton_milliseconds(host, path), at_most=40)
            yield Figure(f"skeleton, no index, {file}: MB", cost(host, host.command, first_read(host, path))[1], at_most=30)


def growth(name: str, small: tuple[float, float], large: tuple[float, float]) -> Iterator[Figure]:
    for unit, before, after in zip(("seconds", "MB"), small, large, strict=True):
        yield Figure(f"{name}: {unit}", after)
        yield Figure(f"{name}: {unit} / a tenth of it", after / before, at_most=COPIES * SLACK)


def fill_store(host: Host) -> None:
    """Each call adds a stashed text, a line of the log and a line of the transcript."""
    for n in range(PAST_CALLS):
        payload = host.payload("PostToolUse", **host.new_call("Bash", {"command": "cat notes"}),
                               tool_response={"stdout": f"note {n}\n" * 200})
        subprocess.run(host.command, input=payload, env=host.env, check=True)
        with host.transcript.open("ab") as transcript:
            transcript.write(payload + b"\n")


def query_after_edit(host: Host) -> Iterator[Figure]:
    query, idle, edited = [host.press, "source", "0/django/utils/text.py:slugify"], [], []
    for n in range(9):
        idle.append(timed(host, query)[0])
        with (host.project / "0/django/utils/text.py").open("a") as file:
            file.write(f"\ndef added_{n}():\n    return slugify('x')\n")
        edited.append(timed(host, query)[0])
    yield Figure("ten djangos, query with no change: ms", 1000 * median(idle))
    yield Figure("ten djangos, query after an edit / no change", median(edited) / median(idle), at_most=3)


def django(args: Namespace) -> Iterator[Figure]:
    with Host(args, PRESS_SKELETON="1") as host:
        copy_tree(args, "django", host.project / "0")
        path = host.project / "0" / READ
        one = cold_build(host, 3)
        yield Figure("django, cold: seconds", one[0])
        yield Figure("django, cold: MB", one[1], at_most=200)
        yield Figure("skeleton, index of django: ms", skeleton_milliseconds(host, path))
        for copy in range(1, COPIES):
            shutil.copytree(host.project / "0", host.project / str(copy))
        yield from growth("ten djangos, cold", one, cold_build(host, 1))
        yield from query_after_edit(host)
        yield Figure("skeleton, index of ten djangos: ms", skeleton_milliseconds(host, path))
        fill_store(host)
        yield Figure(f"skeleton, and {PAST_CALLS:,} past calls: ms", skeleton_milliseconds(host, path))
        yield Figure("skeleton, at that size: MB", cost(host, host.command, first_read(host, path))[1], at_most=30)


def small_files(args: Namespace, count: int) -> tuple[float, float]:
    with Host(args) as host:
        for n in range(count):
            path = host.project / f"p{n // 100}/m{n}.py"
            path.parent.mkdir(exist_ok=True)
            path.write_text(f"from p{n // 200}.m{n // 2} import f{n // 2}\n\ndef f{n}():\n    return f{n // 2}()\n")
        return cold_build(host, 3)


def measure(args: Namespace) -> Iterator[Figure]:
    yield from unindexed(args)
    yield from django(args)
    yield from growth("50,000 files, cold", small_files(args, 5_000), small_files(args, 50_000))
