"""A static file server for this computer alone."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from predictor.errors import ForewordError


class Handler(SimpleHTTPRequestHandler):
    # The system's own table may lack these, and browsers refuse scripts of the wrong type.
    extensions_map = {  # noqa: RUF012
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
        ".webmanifest": "application/manifest+json",
    }

    def log_message(self, *_arguments: object) -> None:
        pass


def make_server(folder: Path, port: int, handler: type[Handler] = Handler) -> ThreadingHTTPServer:
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), partial(handler, directory=folder))
    except (OSError, OverflowError) as error:
        raise ForewordError(
            f"Port {port} cannot be used ({error}). Choose another with --port."
        ) from None
