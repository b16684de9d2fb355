"""Codex CLI, against a mock of the Responses API.

A tool in a namespace is NAMESPACE.NAME, such as `mcp__press.source`. A freeform tool
(`apply_patch`, or `exec` in code mode) takes a string as its input. Pass `-m MODEL` for another model.
After a call whose input contains THEN_COMPACT the mock reports a full context, so the client compacts.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

from agents.script import Call, Json, Launch, Response, Script

MODEL = "gpt-5.5"
COMPACT = "THEN_COMPACT"
FULL_CONTEXT = 10_000_000


def launch(client: Path, home: Path, url: str, arguments: list[str]) -> Launch:
    settings = [
        f'model="{MODEL}"',
        'model_provider="mock"',
        f'model_providers.mock={{name="mock",base_url="{url}/v1",request_max_retries=0,stream_max_retries=0}}',
        "analytics.enabled=false",
        "features.plugins=false",
        # Or the sandbox leaves an empty .git in /tmp, which makes all of /tmp one project.
        "sandbox_workspace_write.exclude_slash_tmp=true",
    ]
    flags = [part for setting in settings for part in ("-c", setting)]
    return Launch([str(client), "exec", "--skip-git-repo-check", *flags, *arguments, "Play the script."], {})


def answer(path: str, request: Json, script: Script) -> Response | None:
    if path != "/v1/responses":
        return None
    turn = json.loads(request["client_metadata"]["x-codex-turn-metadata"])
    if turn["request_kind"] != "turn" or turn["thread_source"] != "user":  # A compaction, or a subagent.
        record_result(request, script)
        return stream(message("Done."))
    for holder in (request, *request["input"]):
        script.tools += [name for name in tool_names(holder.get("tools") or []) if name not in script.tools]
    record_result(request, script)
    call = None if script.pending else script.next_call()
    if call is None:
        return stream(message("Done."))
    return stream(call_item(call), FULL_CONTEXT if COMPACT in json.dumps(call.input) else 0)


def record_result(request: Json, script: Script) -> None:
    for item in request["input"]:
        if script.pending and item.get("call_id") == script.pending.id and item["type"].endswith("_output"):
            script.record(text_of(item))


def tool_names(tools: list[Json], prefix: str = "") -> Iterator[str]:
    for tool in tools:
        if tool["type"] == "namespace":
            yield from tool_names(tool["tools"], "" if tool["name"] == "functions" else f"{tool['name']}.")
        else:
            yield prefix + (tool.get("name") or tool["type"])


def text_of(result: Json) -> str:
    if result["type"] == "tool_search_output":
        return json.dumps(result["tools"])
    output = result["output"]
    return output if isinstance(output, str) else "\n".join(part["text"] for part in output if "text" in part)


def call_item(call: Call) -> Json:
    if call.tool == "tool_search":
        return {"type": "tool_search_call", "call_id": call.id, "execution": "client", "arguments": call.input}
    namespace, _, name = call.tool.rpartition(".")
    item = {"call_id": call.id, "name": name} | ({"namespace": namespace} if namespace else {})
    if isinstance(call.input, str):
        return item | {"type": "custom_tool_call", "input": call.input}
    # A captured value is a string, but `write_stdin` takes a number.
    session = {"session_id": int(call.input["session_id"])} if name == "write_stdin" else {}
    return item | {"type": "function_call", "arguments": json.dumps(call.input | session)}


def message(text: str) -> Json:
    return {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}


def stream(item: Json, tokens: int = 0) -> Response:
    usage = {"input_tokens": tokens, "output_tokens": 0, "total_tokens": tokens}
    events: list[Json] = [
        {"type": "response.created", "response": {"id": "response"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "response", "usage": usage}},
    ]
    return Response("text/event-stream", "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events))
