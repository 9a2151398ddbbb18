import runpy
import socket
import sys

import pytest

from book import serve


def test_a_taken_port_is_passed_over():
    with serve.open_server(range(1)) as first, pytest.raises(SystemExit, match="taken"):
        serve.open_server(range(first.server_port, first.server_port + 1))


def test_on_windows_it_does_not_ask_to_share_a_port(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with runpy.run_path(serve.__file__)["open_server"](range(1)) as server:
        assert not server.socket.getsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR)
