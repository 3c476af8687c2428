"""Policy on plain data: no repair is aimed at anything here."""

import os

import pytest

from health_agent.repairs.protection import Protection, current_protection
from health_agent.settings import Settings
from health_agent.system import process_details
from health_agent.system.process_details import Process

WINDOWS = Protection(r"C:\WINDOWS", ("Backup.exe", "sync"))


def process(path, **facts):
    name = path.replace("\\", "/").rpartition("/")[2]
    return Process(**{"pid": 900, "create_time": 1, "name": name, "path": path} | facts)


@pytest.mark.parametrize(
    "path",
    [
        r"C:\Windows\System32\svchost.exe",
        r"c:\windows\SysWOW64\SVCHOST.EXE",
        r"\\?\C:\Windows\System32\lsass.exe",
        r"C:\Windows\explorer.exe",
        r"C:\Windows\System32\wbem\WmiPrvSE.exe",
        r"C:\Windows\WinSxS\amd64_servicingstack\TiWorker.exe",
        r"C:\ProgramData\Microsoft\Windows Defender\Platform\4.18\MsMpEng.exe",
    ],
)
def test_windows_components_are_protected(path):
    assert WINDOWS.reason(process(path)) == "part of Windows"


@pytest.mark.parametrize(
    "path",
    [
        r"C:\Users\a\AppData\Local\Temp\svchost.exe",
        r"C:\Windows\Temp\svchost.exe",
        r"C:\Windows\System32\Tasks\lsass.exe",
        r"C:\Windows\System32\spool\drivers\color\csrss.exe",
        r"C:\Windows.old\System32\svchost.exe",
        r"C:\Users\a\Windows\System32\svchost.exe",
        r"C:\Users\a\Program Files\Windows Defender\MsMpEng.exe",
        r"D:\Windows\System32\svchost.exe",
    ],
)
def test_an_impostor_is_not_sheltered(path):
    assert WINDOWS.is_impostor(process(path))
    assert WINDOWS.reason(process(path)) is None


def test_a_component_whose_path_cannot_be_read_is_protected():
    assert WINDOWS.reason(process("", name="csrss.exe")) == "part of Windows"


def test_ordinary_programs_in_the_windows_folder_may_be_ended():
    assert WINDOWS.reason(process(r"C:\Windows\System32\notepad.exe")) is None


def test_a_critical_process_is_protected_whatever_it_is_called():
    assert WINDOWS.reason(process(r"C:\Temp\svchost.exe", is_critical=True))


@pytest.mark.parametrize("path", [r"D:\x\BACKUP.exe", r"D:\x\sync.exe", "/opt/backup"])
def test_additional_names_ignore_case_and_extension(path):
    assert "additional_protected_names" in WINDOWS.reason(process(path))


def test_linux_components_go_by_place_too():
    assert Protection().reason(process("/usr/sbin/sshd")) == "part of the system"
    assert Protection().reason(process("/tmp/sshd")) is None


@pytest.mark.parametrize(
    ("arguments", "protected"),
    [
        ((r"C:\py\Scripts\health-agent.exe", "monitor"), True),
        (("python3", "/opt/bin/health-agent", "mcp"), True),
        (("pythonw.exe", "-I", "-m", "health_agent", "monitor"), True),
        (("vim", "health-agent"), False),
        (("python", "serve.py", "health-agent"), False),
        ((), False),
    ],
)
def test_other_copies_of_this_program_are_protected(arguments, protected):
    assert bool(WINDOWS.reason(process("x", arguments=arguments))) is protected


def test_this_process_and_its_parent_are_protected():
    protection = current_protection(Settings())
    assert protection.reason(process_details.find(os.getpid())) == "health-agent itself"
    assert protection.reason(process_details.find(os.getppid()))
