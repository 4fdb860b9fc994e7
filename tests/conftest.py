"""Keeps every test away from the player's games, settings, screen and cameras."""

import base64
import os
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """The cache of compiled kernels stays shared: it holds nothing of the player's, and is slow to remake."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("CARDSIGHT_DATA", str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_leaked_threads():
    before = set(threading.enumerate())
    yield
    # tqdm keeps one monitor thread for the life of the process.
    started = [thread for thread in set(threading.enumerate()) - before if type(thread).__module__ != "tqdm._monitor"]
    for thread in started:
        thread.join(10)
    assert not [thread.name for thread in started if thread.is_alive()]


@pytest.fixture
def serve():
    """Starts a phone's camera app on this machine: it sends what `pictures()` yields as MJPEG. Returns its address."""
    servers = []

    def started(pictures, password=None):
        class App(BaseHTTPRequestHandler):
            def do_GET(self):
                expected = "Basic " + base64.b64encode(f"me:{password}".encode()).decode()
                if password and self.headers["Authorization"] != expected:
                    self.answer(401, "WWW-Authenticate", 'Basic realm="camera"')
                elif not self.path.startswith("/video"):
                    self.answer(404, "Content-Length", "0")
                else:
                    self.answer(200, "Content-Type", "multipart/x-mixed-replace; boundary=frame")
                    with suppress(ConnectionError):
                        for picture in pictures():
                            self.send_picture(picture)

            def answer(self, status, *header):
                self.send_response(status)
                self.send_header(*header)
                self.end_headers()

            def send_picture(self, picture):
                import cv2

                data = cv2.imencode(".jpg", picture)[1].tobytes()
                head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(data)}\r\n\r\n"
                self.wfile.write(head.encode() + data + b"\r\n")

            def log_message(self, *_):
                pass

        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), App))
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        return f"http://127.0.0.1:{server.server_port}/video"

    yield started
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def webcams(monkeypatch):
    """Stands in for the system's cameras. Add `webcams[number] = name, read`; `read` gives a picture, or None."""
    from cardsight.vision import cameras

    plugged = {}

    class Capture:
        def __init__(self, number, backend):
            self._number = number

        def isOpened(self):
            return self._number in plugged and plugged[self._number][1] is not None

        def read(self):
            time.sleep(0.02)
            picture = plugged[self._number][1]() if self.isOpened() else None
            return picture is not None, picture

        def set(self, *_):
            return True

        def release(self):
            self._number = None

    def listed(backend):
        return [SimpleNamespace(index=number, name=name) for number, (name, _) in plugged.copy().items()]

    monkeypatch.setattr(cameras, "enumerate_cameras", listed)
    monkeypatch.setattr(cameras.cv2, "VideoCapture", Capture)
    return plugged
