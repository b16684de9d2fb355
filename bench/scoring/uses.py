"""Whether `press uses` lists each call that a compiler finds, as resolved or at least as unresolved.

`whole_lines` has the other half: that no line is lost, in any kind of file.
"""

import json
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Iterator

from . import whole_lines
from .common import Figure, copy_tree, truth, truth_names
from .host import Host

DEFINITIONS_IN_TREE = 300
LISTED = ("resolved", "indirect", "unresolved")


def true_calls(args: Namespace, name: str) -> dict[str, set[tuple[str, int]]]:
    """The places of the calls to each definition, for an even sample of the definitions."""
    calls = defaultdict(set)
    for row in truth(args, name, "calls"):
        if row["def_kind"] != "signature":
            symbol = f"{row['def_path']}:{row['def_lines'].split(',')[-1]}"
            calls[symbol].add((row["path"], int(row["line"])))
    step = max(-(-len(calls) // DEFINITIONS_IN_TREE), 1)
    return {symbol: calls[symbol] for symbol in sorted(calls)[::step]}


def measure(args: Namespace) -> Iterator[Figure]:
    if not args.languages:
        yield from whole_lines.measure(args)
    total: Counter[str] = Counter()
    for name in truth_names(args):
        with Host(args) as host:
            copy_tree(args, name, host.project)
            defined = {f"{row['path']}:{row['line']}" for row in map(json.loads, host.cli("export", "symbols").splitlines())}
            for symbol, places in true_calls(args, name).items():
                if symbol not in defined:
                    continue
                rows = [row for row in map(json.loads, host.cli("uses", "--json", symbol).splitlines()) if row["row"] == "use"]
                for place in places:
                    found = {row["status"] for row in rows if (row["path"], row["line"]) == place}
                    status = next((it for it in LISTED if it in found), "missing")
                    total[status] += 1
                    if args.verbose and status == "missing":
                        print(f"  missing: {name} {symbol} at {place[0]}:{place[1]}")
    yield Figure("calls checked", total.total())
    yield Figure("% listed as resolved", 100 * total["resolved"] / total.total())
    yield Figure("% listed at all", 100 * (1 - total["missing"] / total.total()), at_least=99)
