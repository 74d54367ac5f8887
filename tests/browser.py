#!/usr/bin/env python3
"""Opens a local page in headless Chromium, to test it or to take its picture.

    with open_page(path) as page:
        page.click("#next")
        page.press("ArrowRight")
        assert page.text("#step") == "3"

A script error in the page fails the test, and so does a request for any other file or address.
Chromium is slow to start, so all pages of a test run share one, and take turns.
"""

import argparse
import atexit
import base64
import fcntl
import functools
import json
import os
import select
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

TIME_LIMIT = 90
FLAGS = """--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run
    --disable-background-networking --disable-component-update --disable-sync
    --disable-extensions --disable-dev-shm-usage --hide-scrollbars""".split()
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "PageUp": 33, "PageDown": 34, "End": 35}
KEY_CODES |= {"Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}


class PageError(AssertionError):
    """The page or the browser did something wrong."""


def pipe() -> list[int]:
    """Its ends lie above 3 and 4, which the child's are moved to."""
    ends = os.pipe()
    moved = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5) for end in ends]
    for end in ends:
        os.close(end)
    return moved


class Browser:
    """Chromium, spoken to in the DevTools protocol over its descriptors 3 and 4."""

    def __init__(self) -> None:
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        if program is None:
            raise PageError("chromium is not on PATH")
        self.profile = tempfile.mkdtemp(prefix="parc-browser-")
        words = [program, *FLAGS, f"--user-data-dir={self.profile}"]
        if os.geteuid() == 0:
            words.append("--no-sandbox")  # or it refuses to start
        its_input, self.requests = pipe()
        self.replies, its_output = pipe()
        actions: list[Any] = [(os.POSIX_SPAWN_OPEN, k, os.devnull, os.O_RDWR, 0) for k in range(3)]
        actions += [(os.POSIX_SPAWN_DUP2, its_input, 3), (os.POSIX_SPAWN_DUP2, its_output, 4)]
        environment = os.environ | {"TMPDIR": self.profile}
        self.pid = os.posix_spawn(program, words, environment, file_actions=actions, setsid=True)
        os.close(its_input)
        os.close(its_output)
        self.unread = b""
        self.serial = 0
        self.events: list[Any] = []
        atexit.register(self.close)

    def close(self) -> None:
        os.killpg(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        shutil.rmtree(self.profile, ignore_errors=True)

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            waiting = select.poll()
            waiting.register(self.replies, select.POLLIN)
            more = os.read(self.replies, 1 << 20) if waiting.poll(TIME_LIMIT * 1000) else b""
            if not more:
                raise PageError("Chromium has ended, or does not answer")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, session: str = "", **parameters: Any) -> Any:
        self.serial += 1
        request = {"id": self.serial, "method": method, "params": parameters}
        if session:
            request["sessionId"] = session
        with open(self.requests, "wb", closefd=False) as out:
            out.write(json.dumps(request).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.serial:
            pass
        if "error" in reply:
            raise PageError(f"{method}: {reply['error']}")
        return reply["result"]


def describe_exception(details: Any) -> str:
    return str(details.get("exception", {}).get("description", details["text"]))


class Page:
    def __init__(self, browser: Browser, target: str, address: str) -> None:
        self.browser = browser
        self.address = address
        self.session = browser.call("Target.attachToTarget", targetId=target, flatten=True)[
            "sessionId"
        ]

    def call(self, method: str, **parameters: Any) -> Any:
        return self.browser.call(method, self.session, **parameters)

    def events(self, method: str) -> list[Any]:
        ours = (event for event in self.browser.events if event.get("sessionId") == self.session)
        return [event["params"] for event in ours if event["method"] == method]

    def load(self) -> None:
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        if problem := self.call("Page.navigate", url=self.address).get("errorText"):
            raise PageError(f"{self.address}: {problem}")
        while not self.events("Page.loadEventFired") or self.run("location.protocol") != "file:":
            self.browser.receive()

    def errors(self) -> list[str]:
        """What has gone wrong in the page so far."""
        self.run("0")  # its events come before this reply
        thrown = self.events("Runtime.exceptionThrown")
        logged = [event["entry"] for event in self.events("Log.entryAdded")]
        wanted = [event["request"]["url"] for event in self.events("Network.requestWillBeSent")]
        return (
            [describe_exception(event["exceptionDetails"]) for event in thrown]
            + [entry["text"] for entry in logged if entry["level"] == "error"]
            + [f"needs {url}" for url in wanted[1:] if not url.startswith("data:")]
        )

    def run(self, script: str) -> Any:
        """The value of the script's last expression, as JSON has it. A promise is awaited."""
        reply = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in reply:
            raise PageError(f"{script}: {describe_exception(reply['exceptionDetails'])}")
        return reply["result"].get("value")

    def texts(self, selector: str) -> list[str]:
        elements = f"document.querySelectorAll({json.dumps(selector)})"
        return list(self.run(f"Array.from({elements}, element => element.textContent)"))

    def text(self, selector: str) -> str:
        return str(self.run(f"document.querySelector({json.dumps(selector)}).textContent"))

    def mouse(self, selector: str, *kinds: str) -> None:
        x, y = self.run(
            f"""{{ const element = document.querySelector({json.dumps(selector)});
                   element.scrollIntoView({{block: "nearest", inline: "nearest"}});
                   const box = element.getBoundingClientRect();
                   [box.x + Math.min(box.width / 2, 100), box.y + box.height / 2] }}"""
        )
        for kind in kinds:
            button = {} if kind == "mouseMoved" else {"button": "left", "clickCount": 1}
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, **button)

    def hover(self, selector: str) -> None:
        self.mouse(selector, "mouseMoved")

    def click(self, selector: str) -> None:
        self.mouse(selector, "mousePressed", "mouseReleased")

    def press(self, key: str) -> None:
        """A character, or one of KEY_CODES."""
        code = KEY_CODES.get(key) or ord(key.upper())
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code)

    def screenshot(self, path: Path) -> None:
        """Writes a PNG of the whole page."""
        size = self.call("Page.getLayoutMetrics")["cssContentSize"]
        clip = size | {"height": min(size["height"], 4000), "scale": 1}
        picture = self.call("Page.captureScreenshot", captureBeyondViewport=True, clip=clip)
        path.write_bytes(base64.b64decode(picture["data"]))


shared_browser = functools.cache(Browser)
turn = threading.RLock()


@contextmanager
def open_page(
    path: Path, width: int = 1400, height: int = 900, dark: bool = False
) -> Iterator[Page]:
    with turn:
        browser = shared_browser()
        target = browser.call("Target.createTarget", url="about:blank")["targetId"]
        try:
            page = Page(browser, target, path.resolve().as_uri())
            screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
            page.call("Emulation.setDeviceMetricsOverride", **screen)
            scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
            page.call("Emulation.setEmulatedMedia", features=[scheme])
            page.load()
            if not page.errors():
                yield page
            if errors := page.errors():
                raise PageError("\n".join([f"in {path}:", *errors]))
        finally:
            browser.call("Target.closeTarget", targetId=target)


def main() -> None:
    parser = argparse.ArgumentParser(description="Writes a picture PAGE.png beside each page.")
    parser.add_argument("pages", nargs="+", type=Path, metavar="PAGE.html")
    parser.add_argument("--run", metavar="SCRIPT", help="run this first, and print its value")
    parser.add_argument("--width", type=int, default=1400)
    parser.add_argument("--dark", action="store_true")
    arguments = parser.parse_args()
    for path in arguments.pages:
        with open_page(path, arguments.width, dark=arguments.dark) as page:
            if arguments.run:
                print(page.run(arguments.run))
            page.screenshot(path.with_suffix(".png"))


if __name__ == "__main__":
    main()
