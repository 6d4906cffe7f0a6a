"""Real servers on loopback, and commands that run in the background."""

import json
import shutil
import subprocess
import threading
import time
from collections import Counter
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer

from builders import command, wait_for


class Server(ThreadingHTTPServer):
    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class ArchiveServer(Server):
    """Serves a folder. The first requests for each address meet the `faults`, one each."""

    def __init__(self, folder):
        self.folder, self.faults, self.requests, self.open, self.most_open = folder, [], Counter(), set(), 0
        super().__init__(partial(_ArchiveHandler, directory=folder))
        self.options = "--archive", self.url

    def publish(self, paths):
        for path in paths:
            day = path.name.split("_")[-3]
            (folder := self.folder / day[:4] / day[4:6] / day[6:]).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / ".part").rename(folder / path.name)


class _ArchiveHandler(SimpleHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        self.fault = next(iter(server.faults[server.requests[self.path] :]), None)
        server.requests[self.path] += 1
        server.open.add(self)
        time.sleep(0.1 if self.fault == "slow" else 0)
        server.most_open = max(server.most_open, len(server.open))
        server.open.discard(self)
        if self.fault in ("busy", "forbidden"):
            self.send_error(503 if self.fault == "busy" else 403)
        elif self.fault != "dropped":
            super().do_GET()

    def send_header(self, name, value):
        if (name, self.fault) != ("Content-Length", "cut without a length"):
            super().send_header(name, value)

    def copyfile(self, source, target):
        content = source.read()
        with suppress(ConnectionError):
            target.write(content[: len(content) // 2] if str(self.fault).startswith("cut") else content)

    def log_message(self, *_):
        pass


class Receiver(Server):
    """Keeps the JSON that is posted to it, and answers with `status`."""

    def __init__(self):
        self.status, self.posts, self.taken = 200, [], []
        super().__init__(_ReceiverHandler)


class _ReceiverHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, status = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server.status
        self.server.posts.append(body)
        self.server.taken += [body] * (status == 200)
        self.send_response(status)
        self.end_headers()

    def log_message(self, *_):
        pass


class Background(subprocess.Popen):
    """`lines` are those of both its outputs so far."""

    def __init__(self, *arguments, program=command, **options):
        super().__init__(program(*arguments), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
        self.lines = []
        self._reader = threading.Thread(target=self.lines.extend, args=[self.stdout], daemon=True)
        self._reader.start()

    def line_with(self, text):
        return wait_for(lambda: next((line for line in self.lines if text in line), None))

    def __exit__(self, *error):
        self.kill()
        self._reader.join()
        super().__exit__(*error)
        assert self.args[2] != "burstwatch.cli" or "Traceback" not in "".join(self.lines), "".join(self.lines)
