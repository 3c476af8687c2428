import subprocess
import sys
import time

import pytest

from health_agent.system.hung_windows import hung_process_ids

FREEZE = """
import ctypes, os, sys
user32 = ctypes.windll.user32
VISIBLE_WINDOW = 0x10CF0000
window = user32.CreateWindowExW(0, "STATIC", "Frozen", VISIBLE_WINDOW, 0, 0, 99, 99, *[None] * 4)
user32.PeekMessageW(ctypes.create_string_buffer(64), None, 0, 0, 1)
user32.PostMessageW(window, 0, 0, 0)
print(os.getpid() if window else 0, flush=True)
sys.stdin.read()
"""


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows gives this verdict")
def test_a_window_that_ignores_its_messages_is_reported():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", FREEZE], **pipes) as frozen:
        pid, deadline = int(frozen.stdout.readline()), time.monotonic() + 40
        if not pid:
            pytest.skip("there is no desktop to open a window on")
        while pid not in hung_process_ids():
            assert time.monotonic() < deadline
            time.sleep(0.5)
    assert pid not in hung_process_ids()
