"""Runs a Python program as `python PROGRAM` would, and tells millstat which files it uses."""

from __future__ import annotations

import os
import sys
import time

# Python's own files and the system's are no part of an engine, and differ between machines.
SYSTEM = (
    "/bin/",
    "/dev/",
    "/etc/",
    "/lib/",
    "/lib64/",
    "/proc/",
    "/sys/",
    "/usr/bin/",
    "/usr/lib/",
    "/usr/lib64/",
    "/usr/share/",
)
FOREIGN = (*SYSTEM, os.path.dirname(os.__file__) + os.sep, sys.executable)
PACKAGES = {"site-packages", "dist-packages"}
# For each event, which of its arguments is the file.
READS = {"import": 1, "ctypes.dlopen": 0, "subprocess.Popen": 0, "os.exec": 0}
WRITES = {"os.rename": 1, "os.remove": 0, "os.truncate": 0}

folder, began, errors = os.getcwd(), time.time(), os.dup(2)
told: set[tuple[object, ...]] = set()
has_children = False


def hear(event: str, arguments: tuple[object, ...]) -> None:
    global has_children
    has_children |= event in ("subprocess.Popen", "os.system", "os.fork")
    try:
        if event == "open" and isinstance(flags := arguments[2], int):
            tell(arguments[0], is_written=bool(flags & (os.O_WRONLY | os.O_RDWR)))
        elif event in READS or event in WRITES:
            tell(arguments[{**READS, **WRITES}[event]], is_written=event in WRITES)
    except (OSError, ValueError):
        pass  # The program finds out for itself that there is no such file.


def tell(file: object, is_written: bool) -> None:
    if not isinstance(file, (str, bytes, os.PathLike)):
        return
    path = os.path.abspath(os.fsdecode(file))
    parent, name = os.path.split(path)
    if os.path.basename(parent) == "__pycache__":
        path, is_written = os.path.join(os.path.dirname(parent), name.split(".")[0] + ".py"), False
    is_foreign = path.startswith(FOREIGN) or not PACKAGES.isdisjoint(path.split(os.sep))
    if is_foreign and os.path.dirname(path) != folder:
        return
    changed = 0.0 if is_written else os.stat(path).st_mtime
    # What its children write goes unheard.
    is_written |= has_children and changed > began
    if (path, is_written, changed) not in told:
        told.add((path, is_written, changed))
        verb = "writes" if is_written else "reads"
        os.write(errors, os.fsencode(f"\x1emillstat: {verb} {os.path.relpath(path, folder)}\n"))


def show_own_frames(kind: type[BaseException], error: BaseException, _: object) -> None:
    error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
    sys.__excepthook__(kind, error, error.__traceback__)


del sys.argv[0]
sys.excepthook = show_own_frames
if sys.argv[0] == "-m":
    del sys.argv[0]
    sys.addaudithook(hear)
    __import__("runpy").run_module(sys.argv[0], run_name="__main__", alter_sys=True)
elif os.path.isdir(sys.argv[0]) or sys.argv[0].endswith((".pyz", ".zip", ".pyc", ".pex")):
    sys.addaudithook(hear)
    __import__("runpy").run_path(sys.argv[0], run_name="__main__")
else:
    program = sys.modules["__main__"] = type(sys)("__main__")
    program.__file__ = sys.argv[0]
    if sys.path[:1] == [""]:
        sys.path[0] = os.path.dirname(os.path.realpath(sys.argv[0]))
    with open(sys.argv[0], "rb") as source:
        code = compile(source.read(), sys.argv[0], "exec", dont_inherit=True)
    sys.addaudithook(hear)
    exec(code, vars(program))
