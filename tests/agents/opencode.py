"""OpenCode: `opencode run` against a mock of the Chat Completions API."""

from __future__ import annotations

import json
from pathlib import Path

from .script import Json, Launch, Response, Script

PROMPT = "Play the scripted calls."
# The client offers apply_patch in place of edit and write to the second, which `-m mock/gpt-5` selects.
MODELS = ("scripted", "gpt-5")
CONTEXT = 1_000_000
# A call with this in its input is reported to fill the context, so the client compacts after it.
FILL = "fill-the-context"


def launch(client: Path, home: Path, url: str, arguments: list[str]) -> Launch:
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1", "apiKey": "mock"},
        "models": {name: {"limit": {"context": CONTEXT, "output": 32_000}} for name in MODELS},
    }
    config = {"provider": {"mock": provider}, "enabled_providers": ["mock"], "model": f"mock/{MODELS[0]}"}
    env = {
        "OPENCODE_CONFIG_CONTENT": json.dumps(config),
        "OPENCODE_DISABLE_AUTOUPDATE": "1",
        "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        # Plugins load only after the client has tried to install its plugin library beside them.
        "npm_config_offline": "true",
    }
    return Launch([str(client), "run", PROMPT, *arguments], env)


def answer(path: str, request: Json, script: Script) -> Response | None:
    if path != "/v1/chat/completions":
        return None
    messages = request["messages"]
    # Titles and summaries are asked for without tools, and a subagent has a prompt of its own.
    # The prompt is the reply to all three, so that it is still there after a compaction.
    if not request.get("tools") or not any(PROMPT in text_of(message) for message in messages):
        return stream({"content": PROMPT}, "stop")
    script.tools = [tool["function"]["name"] for tool in request["tools"]]
    for message in messages:
        if script.pending and message.get("tool_call_id") == script.pending.id:
            script.record(text_of(message))
    if script.pending and FILL in json.dumps(script.pending.input):
        script.record("")  # The summary has replaced the result.
    call = None if script.pending else script.next_call()
    if call is None:
        return stream({"content": "Done."}, "stop")
    function = {"name": call.tool, "arguments": json.dumps(call.input)}
    delta = {"tool_calls": [{"index": 0, "id": call.id, "type": "function", "function": function}]}
    return stream(delta, "tool_calls", CONTEXT if FILL in function["arguments"] else 1)


def text_of(message: Json) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def stream(delta: Json, reason: str, tokens: int = 1) -> Response:
    choices = [{"index": 0, "delta": {"role": "assistant"} | delta}, {"index": 0, "delta": {}, "finish_reason": reason}]
    usage = {"prompt_tokens": tokens, "completion_tokens": 1}
    events = [json.dumps({"id": "mock", "choices": [choice], "usage": usage}) for choice in choices]
    return Response("text/event-stream", "".join(f"data: {event}\n\n" for event in [*events, "[DONE]"]))
