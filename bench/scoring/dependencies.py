"""Whether `press source` finds each name that a project imports from its installed packages.

Give `--project` a checkout whose packages are installed, in `.venv` or in `node_modules`. Nothing is written in it.
"""

import ast
import json
import re
import subprocess
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from .common import Figure, git
from .host import Host

NAMED_IMPORTS = re.compile(r"""^import\s+(?:type\s+)?(?:(\w+)\s*,?\s*)?(?:\{([^}]*)\})?\s*from\s+["']([^."'][^"']*)["']""", re.MULTILINE)
# Each is a module, the name that it exports, and the name that the importing file has for that.
Import = tuple[str, str, str]


def python_imports(project: Path) -> Iterator[Import]:
    for path in git(project, "ls-files", "*.py").splitlines():
        for node in ast.walk(ast.parse((project / path).read_bytes())):
            if not isinstance(node, ast.ImportFrom) or node.level or not node.module:
                continue
            top = node.module.split(".")[0]
            # A compiled module with no stub ships no source.
            places = [f".venv/lib/*/site-packages/{top}{end}" for end in ("", ".py", ".pyi")]
            if any(any(project.glob(place)) for place in places):
                yield from ((node.module, it.name, it.asname or it.name) for it in node.names if it.name != "*")


def typescript_imports(project: Path) -> Iterator[Import]:
    for path in git(project, "ls-files", "*.ts", "*.tsx").splitlines():
        for default, names, module in NAMED_IMPORTS.findall((project / path).read_text()):
            package = "/".join(module.split("/")[:2 if module.startswith("@") else 1])
            if not any((project / folder / "node_modules" / package).is_dir() for folder in Path(path).parents):
                continue
            if default:
                yield module, "default", default
            for entry in filter(None, map(str.split, re.sub(r"//.*|\btype\s+", "", names).split(","))):
                yield module, entry[0], entry[-1]


def measure(args: Namespace) -> Iterator[Figure]:
    if not args.project:
        sys.exit("give --project a checkout whose packages are installed")
    for project in args.project:
        imports = sorted({*python_imports(project), *typescript_imports(project)})
        found: Counter[str] = Counter()
        with Host(args, CLAUDE_PROJECT_DIR=str(project)) as host:
            for module, name, own_name in imports:
                for form, wanted in [("with its module", f"{module}.{name}"), ("alone", own_name)]:
                    done = subprocess.run([host.press, "source", "--json", wanted], cwd=project, env=host.env, capture_output=True, check=False)
                    rows = [json.loads(row) for row in done.stdout.splitlines()]
                    is_printed = any(row["row"] == "source" and row.get("package") for row in rows)
                    # Where the project defines the name too, that is printed, and a note has the dependency's place.
                    is_found = is_printed or any(row.get("kind") == "also_in_dependency" for row in rows)
                    found[form] += is_found
                    if args.verbose and not is_found:
                        print(f"  missed: {wanted} ({module})")
        yield Figure(f"{project.name}: imported names", len(imports), at_least=1)
        for form, count in found.items():
            yield Figure(f"{project.name}: % found, asked {form}", 100 * count / len(imports), at_least=95)
