"""Gemini CLI, and a mock of the Gemini API."""

from __future__ import annotations

import json
from pathlib import Path

from agents.script import Json, Launch, Response, Script


def launch(client: Path, home: Path, url: str, arguments: list[str]) -> Launch:
    # The Vertex AI route needs no settings file, which leaves the user's and the project's to the test.
    env = {
        "GOOGLE_GENAI_USE_VERTEXAI": "true",
        "GOOGLE_API_KEY": "mock",
        "GOOGLE_VERTEX_BASE_URL": url,
        "GEMINI_MODEL": "gemini-3-pro-preview",  # A named model spares the router's request.
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
        # Only a setting turns usage statistics off, so they go to the mock, which refuses them.
        "HTTPS_PROXY": url,
        "NO_PROXY": "127.0.0.1",
    }
    return Launch([str(client), *arguments, "-p", "Play the script."], env)


def answer(path: str, request: Json, script: Script) -> Response | None:
    if ":streamGenerateContent" in path:
        return Response("text/event-stream", f"data: {reply(turn(request, script))}\n\n")
    if ":generateContent" in path:
        return Response("application/json", reply({"text": "{}"}))
    return None


def turn(request: Json, script: Script) -> Json:
    """Record the result that `request` carries, and give the model's next part."""
    script.tools = [tool["name"] for group in request.get("tools", []) for tool in group.get("functionDeclarations", [])]
    if script.pending:
        results = [part["functionResponse"] for part in request["contents"][-1]["parts"] if "functionResponse" in part]
        if not results:
            return {"text": "No result came."}
        script.record(text_of(results[-1]["response"]))
    if call := script.next_call():
        return {"functionCall": {"id": call.id, "name": call.tool, "args": call.input}, "thoughtSignature": "mock"}
    return {"text": "Done."}


def text_of(response: Json) -> str:
    """The text of a result. Each field other than `output` starts with its name, as in `[error] `."""
    return "\n".join(str(value) if key == "output" else f"[{key}] {value}" for key, value in response.items())


def reply(part: Json) -> str:
    return json.dumps({
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
    })
