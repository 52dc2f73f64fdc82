"""Times the language server: from an edit of a villain to the diagnostics for that edit.

It starts the real `rulesdsl lsp`, and types a mistake into a file and out again.
"""

import argparse
import gc
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from rulesdsl.apps.lsp.project import Project

ROOT = Path(__file__).resolve().parent.parent
FILES = ("content/amazons/ares.rules", "content/amazons-fan/medusa.rules")
TARGET_MS = 200


class Server:
    def __init__(self):
        command = [sys.executable, "-m", "rulesdsl", "lsp"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        headers = dict(line.split(b":") for line in iter(self.process.stdout.readline, b"\r\n"))
        return json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))

    def diagnostics(self, version):
        while (params := self.receive().get("params") or {}).get("version") != version:
            pass
        return params["diagnostics"]


def measure(path, edits):
    server, text, uri = Server(), path.read_text("utf-8"), path.as_uri()
    try:
        server.send("initialize", {"capabilities": {}}, id=1)
        server.receive()
        server.send("initialized", {})
        start = time.perf_counter()
        document = {"uri": uri, "languageId": "rules", "version": 0, "text": text}
        server.send("textDocument/didOpen", {"textDocument": document})
        server.diagnostics(0)
        opening, times = time.perf_counter() - start, []
        for version in range(1, edits + 1):
            is_wrong = version % 2 == 1
            changed = text.replace("  deploy ", "  dploy ", 1) if is_wrong else text
            change = {
                "textDocument": {"uri": uri, "version": version},
                "contentChanges": [{"text": f"{changed}# {version}\n"}],
            }
            start = time.perf_counter()
            server.send("textDocument/didChange", change)
            found = server.diagnostics(version)
            times.append(time.perf_counter() - start)
            if any(problem["severity"] == 1 for problem in found) != is_wrong:
                sys.exit(f"Edit {version} of {path} got the wrong diagnostics: {found}")
        return opening * 1000, sorted(seconds * 1000 for seconds in times)
    finally:
        server.process.kill()
        server.process.wait()


def processor_time(path, edits):
    """Of the check alone, in this process. Unlike the others, it holds on a busy machine."""
    project, text, times = Project(), path.read_text("utf-8"), []
    gc.set_threshold(50_000)  # As the command does.
    for edit in range(edits):
        project.change(path, f"{text}# {edit}\n")
        start = time.process_time()
        project.focused(path)
        times.append(time.process_time() - start)
    return statistics.median(times) * 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=40)
    edits = parser.parse_args().edits
    for name in FILES:
        opening, times = measure(ROOT / name, edits)
        print(
            f"{name}: edit to diagnostics {statistics.median(times):.0f} ms (median of {edits}), "
            f"slowest {times[-1]:.0f} ms, target {TARGET_MS} ms; opening {opening:.0f} ms; "
            f"processor time of the check {processor_time(ROOT / name, 11):.0f} ms"
        )


if __name__ == "__main__":
    main()
