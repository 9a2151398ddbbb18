"""Serve the built book on this machine only, at the first free port from 8000."""

import sys
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SITE = Path(__file__).parents[1] / "_build" / "html"


class Server(ThreadingHTTPServer):
    # On Windows, reusing an address would share a port that another program has.
    allow_reuse_address = sys.platform != "win32"


def open_server(ports: range = range(8000, 8100), folder: Path = SITE) -> Server:
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    for port in ports:
        with suppress(OSError):
            return Server(("127.0.0.1", port), handler)
    raise SystemExit(f"Every port from {ports[0]} to {ports[-1]} is taken.")


if __name__ == "__main__":
    with open_server() as server, suppress(KeyboardInterrupt):
        address = f"http://localhost:{server.server_port}/"
        print(f"The book is at {address} (Ctrl+C stops it)", flush=True)
        server.serve_forever()
