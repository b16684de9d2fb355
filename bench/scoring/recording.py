"""The commands and hook events whose output `bench/record` keeps."""

import json
import os
import random
import re
import shlex
import shutil
import subprocess
from argparse import Namespace
from pathlib import Path

from .host import HOME, Host, Json

CORPUS = Path(__file__).resolve().parents[2] / "fixtures/corpus"
SAMPLED_SYMBOLS = 6
MASKS = [(r" in [\d.]+ m?s\b", " in TIME"), (r"\d{4}-\d\d-\d\d[T ][\d:.]+Z?", "TIME"), (r"\d{4}-\d\d-\d\d", "DAY"),
         (r"\b\d\d:\d\d:\d\d\b", "TIME"), (r"projects/project-\w+", "projects/ID"), (r"\b[\d.]+ ms\b", "TIME")]
SETTINGS = {"claude": ".claude/settings.local.json", "codex": ".codex/hooks.json", "gemini": ".gemini/settings.json",
            "opencode": "opencode.json"}
SAVED_SETTINGS = ["", "{}", '{"a":1}\n', '{\n\t"env": {\n\t\t"A": "1"\n\t},\n\t"hooks": {}\n}\n',
                  '\ufeff{\r\n    "permissions": { "allow": ["Bash(ls)"] },\r\n    "n": 1.50\r\n}\r\n',
                  '{\n  // kept\n  "a": [1, 2,],\n}\n', "{ broken"]


class Recorder(Host):
    """A conversation that keeps all that press prints."""

    def __init__(self, press: Path) -> None:
        super().__init__(Namespace(press=press, hook=None), PRESS_SKELETON="1")
        (self.home / "bin").mkdir()
        (self.home / "bin/press").symlink_to(press)
        self.env["PATH"] = f"{self.home}/bin{os.pathsep}{os.defpath}"
        self.parts: list[str] = []

    def run(self, *words: str, given: str = "") -> str:
        done = subprocess.run([self.press, *words], cwd=self.project, env=self.env, input=given.encode(),
                              capture_output=True, timeout=300, check=False)
        out, errors = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
        self.parts.append(f"$ press {shlex.join(words)} -> {done.returncode}\n{out}{errors and 'stderr: ' + errors}")
        return out

    def both(self, *words: str) -> str:
        self.run(*words, "--json")
        return self.run(*words)

    def shell(self, line: str) -> str:
        return subprocess.run(line, shell=True, cwd=self.project, env=self.env, capture_output=True,
                              check=False).stdout.decode(errors="replace")

    def send(self, event: str, **fields: object) -> Json:
        reply = super().send(event, **fields)
        self.parts.append(f"hook {event} {str(fields.get('tool_input'))[:200]}\n"
                          + json.dumps(reply, ensure_ascii=False).replace("\\n", "\n"))
        return reply

    def persist(self, text: str) -> str:
        # The path counts towards a view's room, so it must not hold the temporary folder's random name.
        return os.path.relpath(super().persist(text), self.project)

    def count(self, text: str) -> int:
        return len(text)

    def text(self) -> str:
        text = "\n".join(self.parts).replace(str(self.home), HOME).replace(self.press, "press")
        for pattern, mask in MASKS:
            text = re.sub(pattern, mask, text)
        return text


def tree(press: Recorder, folder: Path) -> None:
    shutil.copytree(folder, press.project, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".git"))
    press.shell("git add -A && GIT_AUTHOR_DATE=2020-01-01T00:00Z GIT_COMMITTER_DATE=2020-01-01T00:00Z "
                "git -c user.name=a -c user.email=a@example.invalid commit -qm first")
    press.run("build")
    symbols: list[Json] = [json.loads(row) for row in press.run("export", "symbols").splitlines()]
    calls: list[Json] = [json.loads(row) for row in press.run("export", "calls").splitlines()]
    pick = random.Random(0)
    called = {(call["def_path"], call["def_name"].rpartition(".")[2]) for call in calls}
    used = [symbol for symbol in symbols if (symbol["path"], symbol["name"]) in called] or symbols
    sample = pick.sample(used, SAMPLED_SYMBOLS) + pick.sample(symbols, SAMPLED_SYMBOLS)
    largest = sorted(symbols, key=lambda symbol: symbol["start_line"] - symbol["end_line"])[:3]
    for symbol in sample + largest:
        symbol_queries(press, symbol)
    wide_queries(press, symbols, sample, largest)
    reads(press, sample[0]["name"], largest)
    edits(press, sample)
    press.both("stats")


def symbol_queries(press: Recorder, symbol: Json) -> None:
    name, place = symbol["name"], f"{symbol['path']}:{symbol['start_line']}"
    press.both("source", name)
    press.run("source", "-n", place, f"{place}-{symbol['end_line'] + 5}")
    press.both("uses", name)
    press.run("uses", place, "--all")
    press.run("callers", place, "--depth", "3")
    press.run("callees", name, "--depth", "2")
    press.run("find", name[:-1], "--fuzzy")


def wide_queries(press: Recorder, symbols: list[Json], sample: list[Json], largest: list[Json]) -> None:
    names = [symbol["name"] for symbol in symbols]
    commonest = max(sorted(set(names)), key=names.count)
    path = largest[0]["path"]
    folder = str(Path(path).parent)
    press.both("source", *names[::len(names) // 60 + 1], "no_such_name", "no/such.py", path)
    press.both("source", path, f"{path}:1-", folder, f"{path}:999999")
    press.both("source", commonest, commonest + "x")
    press.both("uses", commonest, "no_such_name")
    press.run("uses", *(f"{it['path']}:{it['name']}" for it in largest))
    press.run("uses", sample[0]["name"], "--in", folder)
    for words in ["parse the input and report an error", " ".join(it["name"] for it in sample[:3]), "zzzz"]:
        press.both("explore", words)
        press.run("explore", "-n", "--tokens", "300", words)
        press.both("find", words)
    press.run("find", commonest, "--kind", "method", "--limit", "3")
    for command in ["callers", "callees"]:
        press.both(command, commonest)
        press.both(command, f"{sample[0]['path']}:{sample[0]['name']}", "--depth", "4")
        press.run(command, f"{sample[1]['path']}:{sample[1]['name']}", "--depth", "4", "--format", "dot")
    press.both("map")
    press.run("map", folder, "--tokens", "6000")
    press.run("outline", path)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "record", "version": "1"}}
    start: list[Json] = [{"id": 0, "method": "initialize", "params": hello}, {"method": "notifications/initialized"}]
    for tool, arguments in [("source", {"names": [commonest, path, largest[0]["name"], "no_such_name"]}),
                            ("uses", {"symbol": largest[0]["name"]}), ("explore", {"query": "error", "tokens": 300})]:
        call = {"id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        press.run("mcp", given="".join(json.dumps({"jsonrpc": "2.0", **it}) + "\n" for it in [*start, call]))


def reads(press: Recorder, name: str, largest: list[Json]) -> None:
    press.prompt(f"Fix {name}")
    for line in [f"git grep -n -w {shlex.quote(name)}", "git grep -n return", "git ls-files",
                 f"press source {largest[2]['path']}"]:
        press.bash(line, press.shell(line))
    press.end_turn()
    for symbol in largest:
        path = press.project / symbol["path"]
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        shown = press.read(path, text).shown
        press.end_turn()
        middle = text.split("\n")[(symbol["start_line"] + symbol["end_line"]) // 2:][:3]
        press.denial("Edit", file_path=str(path), old_string="\n".join(middle), new_string="")
        press.denial("Write", file_path=str(path), content=shown)
        press.end_turn()
        press.run("show", symbol["path"], "--symbol", symbol["name"])
        line = f"press source {symbol['path']}:{symbol['name']}"
        press.bash(line, press.shell(line))
        press.end_turn()


def edits(press: Recorder, sample: list[Json]) -> None:
    press.both("impact")
    for number, symbol in enumerate(sample[:4]):
        path = press.project / symbol["path"]
        lines = path.read_bytes().split(b"\n")
        for row in range(symbol["start_line"] - 1, symbol["end_line"]):
            # Half are renamed, and the others only change their text.
            new = symbol["name"] + ("_renamed" if number % 2 else " ")
            lines[row] = lines[row].replace(symbol["name"].encode(), new.encode())
        path.write_bytes(b"\n".join(lines))
        press.both("impact")
    (press.project / sample[5]["path"]).unlink()
    press.both("impact", "HEAD")
    press.run("impact", "no-such-branch")
    press.run("export", "calls")
    press.bash("git diff", press.shell("git diff"))
    (press.project / ".claude").mkdir(exist_ok=True)
    rules = {"permissions": {"deny": [f"Read(./{sample[0]['path']})"]}}
    (press.project / ".claude/settings.json").write_text(json.dumps(rules))
    press.both("source", sample[0]["name"], sample[0]["path"])
    press.both("uses", sample[2]["name"])
    press.both("impact")
    press.run("map")


def corpus(press: Recorder) -> None:
    for case in sorted(CORPUS.glob("*/case.json")):
        press.bash(json.loads(case.read_text())["command"], case.with_name("output.txt").read_text(errors="replace"))
        press.end_turn()
    press.run("last")
    press.both("stats")
    press.run("log", "-n", "100")


def setup(press: Recorder) -> None:
    def settings_files(*extra: Path) -> None:
        tops = [press.project, press.home]
        found = [path for top in tops for folder in sorted(top.glob(".*")) if folder.name != ".git"
                 for path in sorted(folder.rglob("*")) if path.is_file() and path.suffix != ".jsonl"]
        press.parts += [f"{path}:\n{path.read_bytes().decode()}" for path in [*found, *extra]]

    for agent, name in SETTINGS.items():
        for flags in [[], ["--user"], ["--project", "--skeleton"], ["--failures"]]:
            press.run("init", "--host", agent, *flags)
            settings_files()
            press.run("doctor", "--host", agent)
            press.run("uninstall", "--host", agent)
            settings_files()
        path = press.project / name
        for text in SAVED_SETTINGS:
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(text.encode())
            press.run("init", "--host", agent)
            settings_files()
            press.run("uninstall", "--host", agent)
            press.parts.append(f"restored: {path.is_file() and path.read_bytes() == text.encode()}")
        path.unlink(missing_ok=True)


def help_texts(press: Recorder) -> None:
    press.run("--help")
    press.run("man")
    press.run("completions", "bash")
    press.run("demo")
