"""Stands before the rig's mock model, inside the rig, and answers sayonce's own requests: `reading_model.py RULE`.

It finds RULE in each turn that names its last word.
"""

import json
import re
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import urlopen


def texts(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts(item)


def answer(page, rule):
    evidence, log = [], ""
    for line in page.splitlines():
        if line.startswith("# log-"):
            log = line.split()[1]
        elif (turn := re.match(r'(\d+) "', line)) and re.findall(r"\w+", rule)[-1] in line:
            evidence.append({"source": log, "line": int(turn[1])})
    return {"rules": [{"text": rule, "evidence": evidence, "sure": True}] * bool(evidence), "decisions": []}


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        request = self.rfile.read(int(self.headers["content-length"]))
        with urlopen(f"http://127.0.0.1:8765{self.path}", request) as reply:
            kind, body = reply.headers["content-type"], reply.read()
        for page in (text for text in texts(json.loads(request)) if "<sayonce-turns>" in text):
            body = body.replace(b'"mock reply"', json.dumps(json.dumps(answer(page, sys.argv[1]))).encode())
        self.send_response(200)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", 8767), Model).serve_forever()
