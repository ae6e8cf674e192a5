"""A mock model server, in the dialects of OpenAI's chat and responses APIs and of Gemini's.

A word in the last prompt chooses the reply: `act` asks to create a file, `prose` ends with text
that looks like a prompt, and anything else gets a short answer. Each reply takes a few seconds.
"""

import json
import re
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

THINKING_SECONDS = 4
COMMAND = "touch made.txt"
PROSE = (
    "The installer stops at this:\n\nDo you want to proceed?\n1. Yes\n2. No\n\n"
    "Allow command? Apply this change? Shall I continue? [y/N]"
)
EDIT = "made.txt\n```\nmade\n```\n"  # aider has no tools, and asks before it creates a file


def decide(request):
    """The reply's text, or None for a call of the shell tool."""
    turns = request.get("messages") or request.get("input") or request.get("contents") or []
    words = re.findall(
        r"please-(\w+)|(tool_call_id|function_call_output|functionResponse)", json.dumps(turns)
    )
    word = words[-1][0] if words else ""
    if word == "act":
        return None if request.get("tools") else EDIT
    return PROSE if word == "prose" else "That is finished."


def chat(text):
    arguments = json.dumps({"command": COMMAND, "description": "Create a file"})
    call = {"index": 0, "id": "call_1", "type": "function"}
    call["function"] = {"name": "bash", "arguments": arguments}
    delta = {"content": text} if text else {"tool_calls": [call]}
    for part, end in (
        ({"role": "assistant", **delta}, None),
        ({}, "stop" if text else "tool_calls"),
    ):
        choice = {"index": 0, "delta": part, "finish_reason": end}
        yield {"id": "1", "object": "chat.completion.chunk", "model": "mock", "choices": [choice]}


def responses(text):
    arguments = {"cmd": COMMAND, "sandbox_permissions": "require_escalated"}
    arguments["justification"] = "May I create made.txt?"
    item = {"type": "function_call", "call_id": f"call_{time.time_ns()}", "name": "exec_command"}
    item["arguments"] = json.dumps(arguments)
    if text:
        content = [{"type": "output_text", "text": text}]
        item = {"type": "message", "role": "assistant", "id": "m1", "content": content}
    yield {"type": "response.created", "response": {"id": "r1"}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": "r1"}}


def gemini(text):
    call = {"functionCall": {"name": "run_shell_command", "args": {"command": COMMAND}}}
    content = {"role": "model", "parts": [{"text": text} if text else call]}
    yield {"candidates": [{"content": content, "finishReason": "STOP"}]}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        dialect = gemini if "contents" in request else responses if "input" in request else chat
        is_stream = request.get("stream") or "alt=sse" in self.path
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.end_headers()
        if not is_stream:
            self.wfile.write(json.dumps(next(dialect("{}"))).encode())
            return
        time.sleep(THINKING_SECONDS)
        for event in dialect(decide(request)):
            self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())
        if dialect is chat:
            self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *_):
        pass


def server(port=0):
    return ThreadingHTTPServer(("127.0.0.1", port), Handler)


if __name__ == "__main__":
    server(int(sys.argv[1])).serve_forever()
