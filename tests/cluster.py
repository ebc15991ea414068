"""The Dask driver on two loopback workers, one of them killed: `python tests/cluster.py BINARY`."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

from distributed import Client

DRIVER = Path(__file__).parent.parent / "scripts" / "cluster.py"
EXPERIMENT = "games = 1600\na = ['medium', 'easy']\nb = 'v1:depth=3'\nopening = 'book.txt'\n"
# A stand-in for the package's command, which notes the Python that engines would get.
PACKAGE = """
import os, sys

def main():
    with open({log!r}, "a") as log:
        print(sys.argv[1], os.environ.setdefault("MILLSTAT_PYTHON", sys.executable), file=log)
    os.execv({binary!r}, sys.argv)
"""


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)


def check(millstat, scratch, started):
    def start(*words):
        # Each in a group of its own, so that a kill takes a worker's shard with it.
        started.append(subprocess.Popen(words, cwd=scratch, start_new_session=True))
        return started[-1]

    (scratch / "it.toml").write_text(EXPERIMENT)
    assert start(millstat, "openings", "--turns", "3", "--out", "book.txt").wait() == 0
    assert start(millstat, "run", "it.toml", "--out", "whole").wait() == 0

    dask = [sys.executable, "-m", "dask"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    start(*dask, "scheduler", *local, "--port", "0", "--scheduler-file", "scheduler.json")
    with Client(scheduler_file=str(scratch / "scheduler.json"), timeout=120) as client:
        address = client.scheduler.address
        worker = [*dask, "worker", address, *local, "--nthreads", "1", "--no-nanny", "--name"]
        doomed, _ = start(*worker, "doomed"), start(*worker, "other")
        client.wait_for_workers(2, timeout=120)
        workers = client.scheduler_info()["workers"]
        (doomed_address,) = [key for key, info in workers.items() if info["name"] == "doomed"]

        flags = ["--scheduler", address, "--shards", "12", "--millstat", millstat]
        driver = start(sys.executable, DRIVER, "it.toml", "--out", "merged", *flags)
        wait_for(lambda: any("run_shard" in key for key in client.processing()[doomed_address]))
        os.killpg(doomed.pid, signal.SIGKILL)
        assert driver.wait(timeout=300) == 0

    tables = sorted(path.name for path in (scratch / "whole").glob("*.csv"))
    assert "games.csv" in tables
    for name in tables:
        assert (scratch / "merged" / name).read_bytes() == (scratch / "whole" / name).read_bytes()


def check_engine_file(millstat, scratch):
    """On a local cluster, the programs that an experiment names are sent along and started."""
    engine = scratch / "engine.sh"
    engine.write_text(f"#!/bin/sh\nexec '{millstat}' uci --engine random\n")
    engine.chmod(0o755)
    shutil.copy(DRIVER.parent.parent / "examples" / "alphabeta.py", scratch)
    experiment = "games = 4\na = 'mine'\nb = './alphabeta.py:depth=1'\n"
    experiment += "[external.mine]\ncommand = './engine.sh'\n"
    (scratch / "mine.toml").write_text(experiment)
    flags = ["--shards", "2", "--workers", "1", "--millstat", millstat]
    command = [sys.executable, DRIVER, "mine.toml", "--out", "mine", *flags]
    subprocess.run(command, cwd=scratch, check=True)
    games = (scratch / "mine" / "games.csv").read_text()
    assert len(games.splitlines()) == 5 and "crash" not in games


def check_pip_launcher(millstat, scratch):
    """With millstat in an environment that is not the driver's, as under `uv run`."""
    home = scratch / "environment"
    venv.create(home, symlinks=True)
    python, launcher = home / "bin" / "python", scratch / "bin" / "millstat"
    package = next(home.glob("lib/*/site-packages")) / "millstat"
    package.mkdir()
    (package / "__init__.py").touch()
    (package / "__main__.py").write_text(PACKAGE.format(binary=millstat, log=str(scratch / "log")))
    launcher.parent.mkdir()
    launcher.write_text(f"#!{python}\nfrom millstat.__main__ import main\nmain()\n")
    launcher.chmod(0o755)
    (scratch / "pip.toml").write_text("games = 4\na = 'easy'\nb = 'random'\n")
    plain = {key: value for key, value in os.environ.items() if key != "MILLSTAT_PYTHON"}
    on_path = plain | {"PATH": f"{launcher.parent}{os.pathsep}{plain['PATH']}"}
    ways = [([], on_path), (["--installed"], on_path), (["--millstat", "bin/millstat"], plain)]
    for number, (flags, env) in enumerate(ways):
        (scratch / "log").write_text("")
        command = [sys.executable, DRIVER, "pip.toml", "--out", f"pip-{number}", *flags]
        subprocess.run([*command, "--shards=2", "--workers=1"], cwd=scratch, env=env, check=True)
        ran = (scratch / "log").read_text().splitlines()
        assert ran == [f"{word} {python}" for word in ("run", "run", "merge")]


def main():
    started = []
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TMPDIR"] = scratch
        try:
            millstat = str(Path(sys.argv[1]).resolve())
            check(millstat, Path(scratch), started)
            check_engine_file(millstat, Path(scratch))
            check_pip_launcher(millstat, Path(scratch))
        finally:
            for process in started:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)
                    process.wait()
    print("cluster: 3 passed, 0 failed")


if __name__ == "__main__":
    main()
