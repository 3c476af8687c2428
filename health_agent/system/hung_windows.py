"""Which programs Windows itself marks as "Not responding"."""

import ctypes
import sys

if sys.platform == "win32":
    from ctypes import wintypes

    _DWMWA_CLOAKED = 14
    _user32, _dwmapi = ctypes.WinDLL("user32"), ctypes.WinDLL("dwmapi")

    def hung_process_ids() -> set[int] | None:
        """The owners of visible windows that have ignored their messages for five seconds."""
        owners = set()

        def visit(handle: int, _: int) -> bool:
            window = wintypes.HWND(handle)
            if _is_seen(window) and _user32.IsHungAppWindow(window):
                pid = wintypes.DWORD()
                _user32.GetWindowThreadProcessId(window, ctypes.byref(pid))
                owners.add(pid.value)
            return True

        visitor = ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)(visit)
        return owners if _user32.EnumWindows(visitor, 0) else None

    def _is_seen(window: wintypes.HWND) -> bool:
        """Leaves out suspended Store apps, and the stand-in Windows draws over a hung window."""
        if not _user32.IsWindowVisible(window):
            return False
        cloaked, kind = wintypes.DWORD(), ctypes.create_unicode_buffer(16)
        _dwmapi.DwmGetWindowAttribute(
            window, _DWMWA_CLOAKED, ctypes.byref(cloaked), ctypes.sizeof(cloaked)
        )
        _user32.GetClassNameW(window, kind, len(kind))
        return not cloaked.value and kind.value != "Ghost"

else:

    def hung_process_ids() -> set[int] | None:
        """None, since there is no such verdict to ask for."""
        return None
