"""An HTTP server on the loopback interface, for the tests of downloads."""

import contextlib
import http.server
import threading


class Handler(http.server.BaseHTTPRequestHandler):
    """Serves `server.files`. Under /cut/ it stops halfway, and /moved/URL redirects to URL."""

    def do_GET(self):
        self.server.requests.append(self.path)
        path = self.path.split("?")[0]
        body = self.server.files.get(path.split("/")[-1])
        if path.startswith("/moved/"):
            self.send_response(302)
            self.send_header("Location", path.removeprefix("/moved/"))
            self.end_headers()
        elif body is None:
            self.send_error(404)
        else:
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if path.startswith("/cut/") else body)

    def log_message(self, *args):
        pass


@contextlib.contextmanager
def serving():
    """A server with `url`, `files` (name to bytes) and the `requests` that it got."""
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/"
        server.files, server.requests = {}, []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
