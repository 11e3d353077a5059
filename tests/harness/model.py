"""A model that follows a script, served on loopback.

A harness sends the conversation so far, and the model answers with the script's next tool call.
The harness runs the call or refuses it, and sends the result in its next request:

    request: "go"                        answer: call_0, Bash {"command": "spec-root"}
    request: ..., the result of call_0   answer: call_1, ...
    request: ..., the last result        answer: "Done."

Each `Protocol` spells this as one vendor's streaming API does.
"""

import json
import threading
from abc import ABC, abstractmethod
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from socketserver import ThreadingMixIn
from typing import Any, Self

Json = dict[str, Any]

LAST_WORDS = "Done."


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: Json


def call_id(index: int) -> str:
    return f"call_{index}"


class Protocol(ABC):
    @abstractmethod
    def results(self, request: Json) -> dict[str, str]:
        """The text of each tool result in the request, by the id of its call."""

    @abstractmethod
    def call(self, identifier: str, call: Call) -> list[Json]:
        """The events of an answer that calls a tool."""

    @abstractmethod
    def say(self, text: str) -> list[Json]:
        """The events of an answer that ends the turn."""


class Anthropic(Protocol):
    def results(self, request: Json) -> dict[str, str]:
        return {
            block["tool_use_id"]: text_of(block["content"])
            for message in request["messages"]
            if isinstance(message["content"], list)
            for block in message["content"]
            if block["type"] == "tool_result"
        }

    def call(self, identifier: str, call: Call) -> list[Json]:
        block = {"type": "tool_use", "id": identifier, "name": call.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
        return self.message(f"msg_{identifier}", block, delta, "tool_use")

    def say(self, text: str) -> list[Json]:
        delta = {"type": "text_delta", "text": text}
        return self.message("msg_last", {"type": "text", "text": ""}, delta, "end_turn")

    def message(self, message_id: str, block: Json, delta: Json, stop_reason: str) -> list[Json]:
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": message_id, "type": "message", "role": "assistant", "model": "script"}
        return [
            {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
            {"type": "message_stop"},
        ]


class Google(Protocol):
    def results(self, request: Json) -> dict[str, str]:
        responses = [
            part["functionResponse"]
            for content in request["contents"]
            for part in content["parts"]
            if "functionResponse" in part
        ]
        return {each["id"]: "\n".join(map(str, each["response"].values())) for each in responses}

    def call(self, identifier: str, call: Call) -> list[Json]:
        function_call = {"id": identifier, "name": call.tool, "args": call.arguments}
        return self.candidate({"functionCall": function_call})

    def say(self, text: str) -> list[Json]:
        return self.candidate({"text": text})

    def candidate(self, part: Json) -> list[Json]:
        content = {"role": "model", "parts": [part]}
        return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


class OpenAi(Protocol):
    def results(self, request: Json) -> dict[str, str]:
        return {
            item["call_id"]: text_of(item["output"])
            for item in request["input"]
            if item.get("type") == "function_call_output"
        }

    def call(self, identifier: str, call: Call) -> list[Json]:
        item = {"type": "function_call", "call_id": identifier, "name": call.tool}
        return self.response({**item, "arguments": json.dumps(call.arguments)})

    def say(self, text: str) -> list[Json]:
        content = [{"type": "output_text", "text": text}]
        return self.response({"type": "message", "role": "assistant", "content": content})

    def response(self, item: Json) -> list[Json]:
        return [
            {"type": "response.created", "response": {"id": "response"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": "response"}},
        ]


def text_of(content: str | list[Json]) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(block.get("text", "") for block in content)


class Model(ThreadingMixIn, HTTPServer):
    """Serves one conversation, for as long as its `with` block lasts."""

    daemon_threads = True

    def __init__(self, protocol: Protocol, script: list[Call]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.protocol = protocol
        self.script = script
        self.results: list[str] = []
        self.requests: list[Json] = []

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def answer(self, request: Json) -> list[Json]:
        # A request that offers no tools is a side job, such as finding a title.
        if not request.get("tools"):
            return self.protocol.say(LAST_WORDS)
        self.requests.append(request)
        result = self.protocol.results(request).get(call_id(len(self.results)))
        if result is not None:
            self.results.append(result)
        if len(self.results) == len(self.script):
            return self.protocol.say(LAST_WORDS)
        return self.protocol.call(call_id(len(self.results)), self.script[len(self.results)])


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not (request.get("stream") or ":streamGenerateContent" in self.path):
            self.send_error(404)
            return
        events = self.server.answer(request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_: object) -> None:
        """Keeps the requests out of the tests' output."""
