"""Git repositories for Flux and Argo CD to read."""

import gzip
import subprocess
from http.server import BaseHTTPRequestHandler

from tests.support.node import serve


def commit(folder):
    """Return the commit's hash."""

    def git(*arguments):
        return subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True, text=True).stdout

    git("init", "--initial-branch=main")
    git("add", "--all")
    git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "--message=test")
    return git("rev-parse", "HEAD").strip()


def serve_repository(folder):
    """Over Git's smart HTTP, for fetching only."""

    class Uploads(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer("advertisement", b"001e# service=git-upload-pack\n0000", b"", "--advertise-refs")

        def do_POST(self):
            asked = self.rfile.read(int(self.headers["Content-Length"]))
            self.answer("result", b"", gzip.decompress(asked) if self.headers["Content-Encoding"] else asked)

        def answer(self, kind, opening, asked, *flags):
            command = ["git", "upload-pack", "--stateless-rpc", *flags, folder]
            self.send_response(200)
            self.send_header("Content-Type", f"application/x-git-upload-pack-{kind}")
            self.end_headers()
            self.wfile.write(opening + subprocess.run(command, input=asked, capture_output=True, check=False).stdout)

    return serve(Uploads)
