"""A loopback proxy in front of the real API server, for the faults that a server cannot be made to show."""

import http.client
import json
import select
import socket
import struct
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler

from tests.support.node import serve


def tunnel(near, port):
    """Pass bytes both ways between a connection and a loopback port, until one side ends."""
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as far:
        other = {near: far, far: near}
        while data := (source := select.select(list(other), [], [])[0][0]).recv(65536):
            other[source].sendall(data)


class Exchange(BaseHTTPRequestHandler):
    """One request. A fault is a function of it that returns true if it has dealt with it."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    @property
    def is_watch(self):
        return "watch=true" in self.path

    @property
    def is_list(self):
        return "limit=" in self.path

    @property
    def is_schema(self):
        """Not their index, without which the waiter still finds a schema."""
        return self.path.startswith("/openapi/v3/")

    @property
    def is_history(self):
        return "resourceVersionMatch=Exact" in self.path

    @property
    def is_write(self):
        return self.command != "GET" and "dryRun" not in self.path

    def do_PATCH(self):
        self.do_GET()

    def do_GET(self):
        proxy = self.server.proxy
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        proxy.requests.append(self.path)
        with suppress(OSError, http.client.HTTPException):
            if proxy.fault(self) or self.forward():
                return
        self.close_connection = True

    def date_time_string(self, timestamp=None):
        return super().date_time_string(time.time() + self.server.proxy.ahead)

    def answer(self, code, body, content_type="application/json", **headers):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(code)
        for name, value in {"Content-Type": content_type, "Content-Length": len(data), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(data)
        return True

    def refuse(self, code, reason, **headers):
        return self.answer(code, {"kind": "Status", "code": code, "reason": reason, "message": reason}, **headers)

    def reset(self):
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.close_connection = True
        return True

    def hang(self):
        self.server.proxy.closed.wait()
        return self.reset()

    def forward(self, cut=False):
        """With `cut`, the connection ends halfway through the first piece of the answer."""
        proxy, born = self.server.proxy, self.server.proxy.era
        upstream = http.client.HTTPSConnection("127.0.0.1", proxy.api.port, context=proxy.api.trust)
        upstream.request(self.command, self.path, self.body or None, headers=dict(self.headers))
        with upstream.getresponse() as response:
            if response.status == 403:
                proxy.refused.append(self.path)
            self.send_response(response.status)
            self.send_header("Content-Type", response.getheader("Content-Type", ""))
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
            proxy.watches += self.is_watch
            while True:
                piece = response.read1()
                if self.is_watch and proxy.era != born:
                    return self.hang()
                if cut:
                    self.wfile.write(b"%x\r\n%s" % (len(piece), piece[: len(piece) // 2]))
                    return self.reset()
                self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))
                if not piece:
                    return True


class Proxy:
    def __init__(self, api):
        self.api, self.requests, self.watches, self.era = api, [], 0, 0
        self.fault, self.closed = lambda _: False, threading.Event()
        self.refused = []
        self.ahead = 0
        """How much later than it is the server's clock is to seem."""

    def __enter__(self):
        self._server = serve(Exchange, self.api.folder)
        self._server.proxy, self._server.handle_error = self, lambda *_: None
        self.url = f"https://127.0.0.1:{self._server.server_port}"
        return self

    def __exit__(self, *_):
        self.closed.set()
        self._server.shutdown()

    def kill_watches_silently(self):
        self.era += 1

    def fail(self, times, act, when=lambda _: True):
        """Deal with the next few requests that fit. Return the list of those that have been dealt with."""
        struck = []

        def fault(exchange):
            if len(struck) >= times or not when(exchange):
                return False
            struck.append(exchange.path)
            return act(exchange)

        self.fault = fault
        return struck

    def forget_history(self):
        """Answer as the server does once it has compacted."""
        return self.fail(10**6, lambda each: each.refuse(410, "Expired"), lambda each: each.is_history)

    def withhold_schemas(self, times, when=lambda _: True):
        """Answer as the server does before it has published a new CRD's schema."""
        return self.fail(times, lambda each: each.refuse(404, "NotFound"), lambda each: each.is_schema and when(each))
