"""The token counts in press's log, against o200k_base, for the corpus and for source files."""

import json
from argparse import Namespace
from collections.abc import Iterator
from statistics import median, quantiles

from .common import LANGUAGES, Figure, copy_tree, tokens, truth_names
from .host import INLINE_LIMIT, Host

SMALLEST = 600  # PRESS_MIN_BYTES: a smaller result is never replaced


def figures(args: Namespace, kind: str, texts: list[str]) -> Iterator[Figure]:
    texts = [text.strip() for text in texts if SMALLEST <= len(text) <= INLINE_LIMIT["Bash"]]
    with Host(args) as host:
        for text in texts:
            host.bash("cat it", text)
        rows = host.cli("log", "--json", "-n", str(len(texts))).splitlines()
    estimated, actual = [json.loads(row)["tokens_before"] for row in rows], [tokens(text) for text in texts]
    errors = [100 * abs(ours / theirs - 1) for ours, theirs in zip(estimated, actual, strict=True)]
    yield Figure(f"{kind}: texts", len(texts))
    yield Figure(f"{kind}: % error of the total", 100 * (sum(estimated) / sum(actual) - 1))
    yield Figure(f"{kind}: % error of one text, median", median(errors))
    yield Figure(f"{kind}: % error of one text, 95th percentile", quantiles(errors, n=20)[-1])


def measure(args: Namespace) -> Iterator[Figure]:
    yield from figures(args, "output", [path.read_bytes().decode() for path in sorted(args.corpus.glob("*/output.txt"))])
    with Host(args) as trees:
        for name in truth_names(args):
            copy_tree(args, name, trees.project / name)
        sources = [path.read_text() for path in sorted(trees.project.rglob("*")) if path.suffix in LANGUAGES]
    yield from figures(args, "source", sources)
