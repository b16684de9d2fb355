"""Break one function at a time. Does `press impact` name the test files that really run it?

Each table starts with the repository, its commit and the number of its test files. A row is a function's path, the
first line of its body, its name, and the test files that ran it, found by tracing the project's suite.
"""

import json
from argparse import Namespace
from collections.abc import Iterator
from statistics import mean

from .common import Figure, check_out
from .host import Host

CAUGHT = "% of breaks that a listed test catches"
EARLY = "% that one of the first five files catches"
FOUND = "% of the failing files that are listed"
LISTED = "% of the suite that is listed"
TARGETS = {CAUGHT: (98, None), EARLY: (90, None), FOUND: (90, None), LISTED: (None, 50)}


def measure(args: Namespace) -> Iterator[Figure]:
    projects = []
    for table in sorted(args.traces.glob("*.tsv")):
        (repo, commit, suite), *rows = (line.split("\t") for line in table.read_text().splitlines())
        total = dict.fromkeys(TARGETS, 0.0)
        with Host(args) as host:
            check_out(repo, commit, host.project)
            host.cli("build")
            for relative, line, name, tests in rows:
                path, failing = host.project / relative, set(tests.split())
                lines = (text := path.read_text()).split("\n")
                body = lines[int(line) - 1]
                lines.insert(int(line) - 1, body[:len(body) - len(body.lstrip())] + "raise SystemError")
                path.write_text("\n".join(lines))
                found = map(json.loads, host.cli("impact", "--json").splitlines())
                listed = list(dict.fromkeys(row["path"] for row in found if row["row"] == "test"))
                path.write_text(text)
                hits = failing & set(listed)
                total[CAUGHT] += bool(hits)
                total[EARLY] += bool(failing & set(listed[:5]))
                total[FOUND] += len(hits) / len(failing)
                total[LISTED] += min(1, len(listed) / int(suite))
                if args.verbose and not hits:
                    print(f"  missed: {relative}:{line} {name}, run by {min(failing)}")
        projects.append({name: 100 * value / len(rows) for name, value in total.items()})
        yield from (Figure(f"{table.stem}: {name}", value) for name, value in projects[-1].items())
    for name, (at_least, at_most) in TARGETS.items():
        yield Figure(f"mean {name}", mean(project[name] for project in projects), at_least, at_most)
