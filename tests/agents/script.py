"""The scripted model that every client is driven by, and what a client's module provides."""

from __future__ import annotations

import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

Json = dict[str, Any]


@dataclass
class Call:
    """A tool call for the model to make."""

    id: str
    tool: str
    input: Any


@dataclass
class Script:
    """Hands out the calls one at a time, and records what the client answers."""

    steps: list[Json]
    project: Path
    env: dict[str, str]
    tools: list[str] = field(default_factory=list)
    records: list[Json] = field(default_factory=list)
    pending: Call | None = None
    captures: dict[str, str] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)

    def is_finished(self) -> bool:
        return not self.steps and self.pending is None

    def record(self, text: str) -> None:
        """Take `text` as the result of the pending call."""
        self.records[-1]["text"] = text
        self.pending = None
        for name, pattern in self.captures.items():
            if match := re.search(pattern, text):
                self.variables[name] = match[1]

    def next_call(self) -> Call | None:
        """Run the steps that happen outside the client, and give the call after them."""
        while self.steps and "shell" in self.steps[0]:
            command = self.expand(self.steps.pop(0)["shell"])
            done = subprocess.run(
                command, shell=True, cwd=self.project, env=self.env, check=False, errors="replace",
                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            )
            self.records.append({"shell": command, "status": done.returncode, "text": done.stdout})
        if not self.steps:
            return None
        step = self.steps.pop(0)
        self.pending = Call(f"call_{len(self.records):04d}", step["tool"], self.expand(step.get("input", {})))
        self.captures = step.get("capture", {})
        self.records.append({"tool": self.pending.tool, "input": self.pending.input, "text": None})
        return self.pending

    def expand(self, value: Any) -> Any:
        if isinstance(value, str):
            known = self.variables | {"PROJECT": str(self.project)}
            return re.sub(r"\$\{(\w+)\}", lambda match: known.get(match[1], match[0]), value)
        if isinstance(value, dict):
            return {key: self.expand(item) for key, item in value.items()}
        return [self.expand(item) for item in value] if isinstance(value, list) else value


@dataclass
class Launch:
    """How to start a client so that it talks to the mock."""

    command: list[str]
    env: dict[str, str]


@dataclass
class Response:
    """The body of the mock's answer to one request."""

    content_type: str
    body: str


class Agent(Protocol):
    """What a client's module provides."""

    def launch(self, client: Path, home: Path, url: str, arguments: list[str]) -> Launch:
        """Start `client` on one prompt, with the mock at `url` as its model."""

    def answer(self, path: str, request: Json, script: Script) -> Response | None:
        """Answer a request to `path`, or `None` for a route that the mock does not have."""
