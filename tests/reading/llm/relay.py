"""Stands before the rig's mock model, inside the rig: `relay.py STATUS`.

With 200 it turns the mock's reply into an answer that fits a schema, and its call to a shell into one to the only tool
that is declared. With another status it refuses every request.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import urlopen

STATUS = int(sys.argv[1])
ERRORS = {
    400: {"type": "invalid_request_error", "status": "INVALID_ARGUMENT"},
    401: {"type": "authentication_error", "status": "UNAUTHENTICATED"},
    429: {"type": "rate_limit_error", "status": "RESOURCE_EXHAUSTED"},
}


class Relay(BaseHTTPRequestHandler):
    def do_POST(self):
        request = self.rfile.read(int(self.headers["content-length"]))
        with urlopen(f"http://127.0.0.1:8765{self.path}", request) as reply:
            kind, body = reply.headers["content-type"], reply.read().decode()
        body = body.replace('"Bash"', '"StructuredOutput"').replace("mock reply", r"{\"command\": \"x\"}")
        body = body.replace('"run_shell_command", "args": {"command"', '"list_directory", "args": {"dir_path"')
        if STATUS != 200:
            error = {"code": STATUS, "message": "No.", **ERRORS[STATUS]}
            kind, body = "application/json", json.dumps({"type": "error", "error": error})
        self.send_response(STATUS)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


ThreadingHTTPServer(("127.0.0.1", 8766), Relay).serve_forever()
