"""What a stand-in runs. It writes its PID to a note when it is ready."""

import argparse
import ctypes
import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

parser = argparse.ArgumentParser()
parser.add_argument("note", type=Path)
parser.add_argument("--listen", metavar="LOOPBACK_ADDRESS")
parser.add_argument("--port", type=int, default=0)
parser.add_argument("--udp", action="store_true")
parser.add_argument("--fork", action="store_true", help="share the socket with a worker")
parser.add_argument("--child", metavar="PROGRAM", help="start a stand-in of its own")
parser.add_argument("--respawn", action="store_true", help="start the child again when it ends")
parser.add_argument("--window", action="store_true")
parser.add_argument("--stubborn", action="store_true", help="stay when asked to close")
options, _ = parser.parse_known_args()
WM_CLOSE, WS_VISIBLE_WINDOW = 0x10, 0x10CF0000


def asked_to_close(*_):
    options.note.with_suffix(".asked").touch()
    if not options.stubborn:
        os._exit(0)


def open_window():
    from ctypes import wintypes

    user32, message = ctypes.windll.user32, wintypes.MSG()
    user32.CreateWindowExW(
        0, "STATIC", "Unsaved letter", WS_VISIBLE_WINDOW, 0, 0, 200, 100, None, None, None, None
    )

    def pump():
        while user32.PeekMessageW(ctypes.byref(message), None, 0, 0, 1):
            if message.message == WM_CLOSE:
                asked_to_close()

    return pump


def start_child(generation):
    note = options.note.with_suffix(f".child{generation}")
    return subprocess.Popen([options.child, "-S", __file__, note])


signal.signal(signal.SIGTERM, asked_to_close)
pump = open_window() if options.window else lambda: None
port = None
if options.listen:
    family = socket.AF_INET6 if ":" in options.listen else socket.AF_INET
    server = socket.socket(family, socket.SOCK_DGRAM if options.udp else socket.SOCK_STREAM)
    server.bind((options.listen, options.port))
    if not options.udp:
        server.listen()
    port = server.getsockname()[1]
    # Wine names a socket's owner only once the process has used it.
    server.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
if options.fork and os.fork() == 0:
    options.note = options.note.with_suffix(".child1")
generation = 1
child = start_child(generation) if options.child else None
options.note.write_text(json.dumps({"pid": os.getpid(), "port": port}))

deadline = time.monotonic() + 300
while options.note.exists() and not options.note.with_name("stop").exists():
    if time.monotonic() > deadline:
        sys.exit(1)
    pump()
    if child and child.poll() is not None and options.respawn:
        generation += 1
        child = start_child(generation)
    time.sleep(0.05)
