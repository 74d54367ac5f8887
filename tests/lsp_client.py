"""A scripted editor, which talks to `parc lsp` over pipes."""

import json
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

Json = Any


def position_of(text: str, marked: str) -> dict[str, int]:
    """Where the | of `marked` lies in the text, in lines and UTF-16 units."""
    before = text[: text.index(marked.replace("|", "")) + marked.index("|")]
    lines = re.split("\r\n|\r|\n", before)
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


class Editor:
    def __init__(self, command: Sequence[str | Path], environment: Mapping[str, str]) -> None:
        self.server = subprocess.Popen(
            command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert self.server.stdin and self.server.stdout
        self.input, self.output = self.server.stdin, self.server.stdout
        self.texts: dict[str, str] = {}
        self.published: dict[str, Json] = {}
        self.count = 0

    def stop(self) -> None:
        with self.server:
            self.server.kill()

    def send_bytes(self, data: bytes) -> None:
        self.input.write(data)
        self.input.flush()

    def send_body(self, body: bytes) -> None:
        self.send_bytes(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def notify(self, method: str, params: Json = None, **more: Json) -> None:
        message = {"jsonrpc": "2.0", "method": method, "params": params} | more
        self.send_body(json.dumps(message).encode())

    def response(self) -> Json:
        """The next one. Diagnostics that come before it are kept."""
        while True:
            header = self.output.readline() + self.output.readline()
            length = re.fullmatch(rb"Content-Length: (\d+)\r\n\r\n", header)
            assert length, header
            message = json.loads(self.output.read(int(length[1])))
            if "id" in message:
                return message
            self.published[message["params"]["uri"]] = message["params"]

    def request(self, method: str, params: Json = None) -> Json:
        self.count += 1
        self.notify(method, params, id=self.count)
        response = self.response()
        assert response["id"] == self.count, response
        return response

    def open(self, uri: str, text: str) -> None:
        self.texts[uri] = text
        document = {"uri": uri, "languageId": "par", "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def change(self, uri: str, text: str, version: int = 2) -> None:
        self.texts[uri] = text
        document = {"uri": uri, "version": version}
        self.notify(
            "textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]}
        )

    def close(self, uri: str) -> None:
        self.notify("textDocument/didClose", {"textDocument": {"uri": uri}})

    def diagnostics(self, uri: str) -> Json:
        self.request("$/nothing")  # its response follows all that is due
        return self.published[uri]["diagnostics"]

    def ask(self, question: str, uri: str, marked: str = "|") -> Json:
        params = {"textDocument": {"uri": uri}, "position": position_of(self.texts[uri], marked)}
        return self.request(f"textDocument/{question}", params)["result"]

    def hover(self, uri: str, marked: str) -> str | None:
        """The text between the fences."""
        result = self.ask("hover", uri, marked)
        return result and "\n".join(result["contents"]["value"].split("\n")[1:-1])
