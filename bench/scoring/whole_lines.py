"""Whether `press uses` accounts for every line that `git grep -w` finds, in real applications."""

import json
import re
import subprocess
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Iterator

from .common import Figure, check_out, git
from .host import Host, Json

APPLICATIONS = {
    "healthchecks/healthchecks": "29b5ec251059034b79e0120e2ff0c3e35d7bd9f8",
    "lobsters/lobsters": "57268d762e1c2c95b7a8e64ee8deb259cddd8cc0",
    "BookStackApp/BookStack": "6f1c54d018f7d55301eb4c31055b04769f5924d7",
}
DEFINED, WORDS, LITERALS = 120, 50, 30
Lines = dict[str, set[int]]


def spread(items: set[str], count: int) -> list[str]:
    ordered = sorted(items)
    return [ordered[len(ordered) * n // count] for n in range(count)]


def sample(host: Host) -> list[str]:
    """Names that the project defines, other words from any of its files, and texts with a dot or a slash."""
    symbols = map(json.loads, host.cli("export", "symbols").splitlines())
    defined = {row["name"] for row in symbols if re.fullmatch(r"[A-Za-z_]\w*", row["name"])}
    text = git(host.project, "grep", "-hI", "", "--", ":!*.svg", ":!*lock*")
    counts = Counter(re.findall(r"\b[A-Za-z_]\w{2,30}(?:[./]\w{2,30})*\b", text, re.ASCII))
    others = {word for word, count in counts.items() if count > 3} - defined
    literals = {word for word in others if not word.isidentifier()}
    return spread(defined, DEFINED) + spread(others - literals, WORDS) + spread(literals, LITERALS)


def grepped(host: Host, name: str, secrets: set[str]) -> Lines:
    lines = defaultdict(set)
    for row in git(host.project, "grep", "-znwIF", "-e", name).split("\n")[:-1]:
        path, number, _ = row.split("\0", 2)
        if path not in secrets:
            lines[path].add(int(number))
    return lines


def ask(host: Host, *words: str) -> str:
    return subprocess.run([host.press, "uses", *words], cwd=host.project, env=host.env,
                          capture_output=True, check=False).stdout.decode()


def unaccounted(wanted: Lines, output: str) -> int:
    """How many lines are neither in a row nor in their file's count."""
    rows: list[Json] = [json.loads(row) for row in output.split("\n")[:-1]]
    listed, counted = defaultdict(set), Counter[str]()
    for row in rows:
        if row["row"] in ("use", "definition"):
            listed[row["path"]].add(row["line"])
        elif row["row"] == "counted":
            counted[row["path"]] += row["lines"]
    return sum(max(len(lines - listed[path]) - counted[path], 0) for path, lines in wanted.items())


def measure(args: Namespace) -> Iterator[Figure]:
    for repo, commit in APPLICATIONS.items():
        total: Counter[str] = Counter()
        with Host(args) as host:
            check_out(repo, commit, host.project)
            omissions = host.cli("build", "-v").splitlines()
            secrets = {row.removesuffix(": holds secrets") for row in omissions if row.endswith(": holds secrets")}
            for name in sample(host):
                wanted, text = grepped(host, name, secrets), ask(host, name)
                faults = {"unaccounted": unaccounted(wanted, ask(host, "--json", name)),
                          "unlisted": unaccounted(wanted, ask(host, "--json", "--all", name)),
                          "unnamed": sum(path not in text for path in wanted)}
                total.update(faults, names=1, lines=sum(map(len, wanted.values())), crowded=faults["unnamed"] > 0,
                             silent=faults["unnamed"] > 0 and "not every line fits" not in text)
                if args.verbose and any(faults.values()):
                    print(f"  {repo} {name}: {faults}")
        short = repo.split("/")[1]
        yield Figure(f"{short}: git grep's lines, for {total['names']} names", total["lines"], at_least=1)
        yield Figure(f"{short}: neither listed nor counted", total["unaccounted"], at_most=0)
        yield Figure(f"{short}: not listed with --all", total["unlisted"], at_most=0)
        yield Figure(f"{short}: answers with no room to name each file", total["crowded"])
        yield Figure(f"{short}: of those, that do not say so", total["silent"], at_most=0)
