"""Half-written code: one line of a real function is broken, and each definition should keep its bounds.

The right bounds are those that press gives the file before the break, which `score graph` checks against a compiler's.
"""

import json
import random
import re
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from .common import LANGUAGES, Figure, copy_tree, language, truth, truth_names
from .host import Host

BREAKS_PER_TREE = 60
FUNCTION_LINES = range(5, 120)
MAX_FILE_BYTES = 60_000
COMMENT = re.compile(r"\s*(?:#|//|/?\*|$)")
CLOSER = re.compile(r"\s*(?:[)\]}]+[;,]?|end)$")
# A definition's qualified name, its first line and its last.
Bounds = tuple[str, int, int]


def indentation(line: str) -> str:
    return line[:len(line) - len(line.lstrip())]


# Each gives the lines that take the place of one, or None where it does not apply.
BREAKS: dict[str, Callable[[str], list[str] | None]] = {
    "cut short": lambda line: [line[:(len(line) + len(indentation(line))) // 2]] if len(line.strip()) > 8 else None,
    "bracket not closed": lambda line: ["".join(line.rsplit(")", 1))] if ")" in line else None,
    "quote not closed": lambda line: ["".join(line.rsplit('"', 1))] if '"' in line else None,
    "opener lost": lambda line: [line[:-1]] if line.endswith(("{", ":", "(")) else None,
    "closer lost": lambda line: [] if CLOSER.match(line) else None,
    "closer doubled": lambda line: [line, line] if CLOSER.match(line) else None,
    "call begun": lambda line: [indentation(line) + "log(items,", line],
    "conflict": lambda line: ["<<<<<<< HEAD", line, "=======", line, ">>>>>>> other"],
}


@dataclass
class Case:
    path: str
    kind: str
    line: int
    added_lines: int
    before: list[Bounds]

    def expected(self, bounds: Bounds) -> Bounds:
        name, first, last = bounds
        return name, first + self.added_lines * (first > self.line), last + self.added_lines * (last >= self.line)


def outlines(host: Host, paths: list[str]) -> dict[str, list[dict[str, str | int]]]:
    by_path = defaultdict(list)
    for row in map(json.loads, host.cli("outline", "--json", *paths).splitlines()):
        by_path[row["path"]].append(row)
    return by_path


def bounds_of(row: dict[str, str | int]) -> Bounds:
    return str(row["qualified_name"]), int(row["start_line"]), int(row["end_line"])


def write_cases(host: Host, paths: list[str], chance: random.Random) -> Iterator[Case]:
    rows = outlines(host, paths)
    functions = [(path, bounds_of(row)) for path in paths for row in rows[path] if row["kind"] in ("function", "method")]
    functions = [(path, it) for path, it in functions if it[2] - it[1] in FUNCTION_LINES]
    count = 0
    while count < BREAKS_PER_TREE:
        path, (_, first, last) = chance.choice(functions)
        kind = chance.choice(sorted(BREAKS))
        lines = (host.project / path).read_text(errors="replace").split("\n")
        places = [it for it in range(first, last + 1) if not COMMENT.match(lines[it - 1]) and BREAKS[kind](lines[it - 1]) is not None]
        if not places:
            continue
        line = chance.choice(places)
        new = BREAKS[kind](lines[line - 1]) or []
        count += 1
        broken = f"broken/{count}/{Path(path).name}"
        (host.project / broken).parent.mkdir(parents=True)
        (host.project / broken).write_text("\n".join(lines[:line - 1] + new + lines[line:]))
        yield Case(broken, kind, line, len(new) - 1, [bounds_of(row) for row in rows[path]])


def says_so(host: Host, case: Case, name: str) -> bool:
    """Whether the answer for a definition names a syntax error."""
    return "syntax error" in host.cli("source", f"{case.path}:{name}", f"{case.path}:1-1")


def judge(host: Host, case: Case, after: list[Bounds], verbose: bool) -> Counter[str]:
    counts: Counter[str] = Counter(breaks=1)
    wrong = []
    for bounds in case.before:
        name, first, last = case.expected(bounds)
        if bounds[1] <= case.line <= bounds[2]:
            # The broken line itself may or may not count as its first or last, and may have had its name.
            slack = 4 if case.line in bounds[1:] else 0
            is_kept = any(abs(it[1] - first) <= slack and abs(it[2] - last) <= slack for it in after)
            counts.update(around=1, around_kept=is_kept)
        else:
            is_kept = (name, first, last) in after
            counts.update(others=1, others_kept=is_kept)
        wrong += [] if is_kept else [name]
    counts["silent"] = not all(says_so(host, case, name) for name in wrong[:3])
    if verbose and wrong:
        line = (host.project / case.path).read_text().split("\n")[case.line - 1]
        print(f"  {case.path}:{case.line} {case.kind}: {len(wrong)} wrong{' in silence' * counts['silent']}, {wrong[0]}: {line.strip()[:70]}")
    return counts


def measure(args: Namespace) -> Iterator[Figure]:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for name in truth_names(args):
        with Host(args) as host:
            copy_tree(args, name, host.project / "tree")
            paths = sorted({f"tree/{row['path']}" for row in truth(args, name, "defs") if Path(row["path"]).suffix in LANGUAGES})
            paths = [it for it in paths if (file := host.project / it).is_file() and file.stat().st_size <= MAX_FILE_BYTES]
            chance = random.Random(name)
            cases = list(write_cases(host, chance.sample(paths, min(len(paths), BREAKS_PER_TREE)), chance))
            after = outlines(host, [case.path for case in cases])
            (host.project / ".gitignore").write_text("/tree\n")
            for case in cases:
                totals[language(args, name)].update(judge(host, case, [bounds_of(row) for row in after[case.path]], args.verbose))
    totals["all"] = sum(totals.values(), Counter())
    for name, counts in totals.items():
        yield Figure(f"{name}: % of other definitions that keep bounds", 100 * counts["others_kept"] / counts["others"], at_least=98)
        yield Figure(f"{name}: % of those around the break that do", 100 * counts["around_kept"] / counts["around"])
    yield Figure("breaks", totals["all"]["breaks"])
    yield Figure("breaks with a wrong answer and no note", totals["all"]["silent"], at_most=0)
