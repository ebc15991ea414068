"""Playing matches, ratings and experiments."""

import csv
import io
import os
import re
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

from ._results import Results, load, rows_of

PathName = str | os.PathLike[str]
BAD_INPUT = 2
# The further lines of a warning are indented.
WARNING = re.compile(r"^warning: (.*(?:\n  .*)*)", re.MULTILINE)


def match(a: PathName, b: PathName, *, out: PathName | None = None, **flags: object) -> Results:
    """Play `millstat match`. Keywords are its flags: `games=400, seed=2, sprt=(0, 30)`.

    The files are kept only if there is an `out` folder. With `dry_run=True` nothing is written, and
    the only table is `forecast`.
    """
    return play("match", [engine_name(a), engine_name(b)], out, flags)


def rate(*engines: PathName, out: PathName | None = None, **flags: object) -> Results:
    """Rate engines as `millstat rate` does, with keywords as in `match`.

    The table `rating` has a row for each: `rate("./mine.py").rating[0]["rating"]`.
    """
    return play("rate", list(map(engine_name, engines)), out, flags)


def run(file: PathName, *, out: PathName | None = None, **flags: object) -> Results:
    """Play an experiment file as `millstat run` does, with keywords as in `match`."""
    return play("run", [os.fspath(file)], out, flags)


def engine_name(engine: PathName) -> str:
    # A `Path` drops the `./` that marks a program.
    return engine if isinstance(engine, str) else os.path.join(".", engine)


def flag(key: str, value: object) -> str:
    text = ",".join(map(str, value)) if isinstance(value, tuple | list) else value
    return f"--{key.replace('_', '-')}" + ("" if value is True else f"={text}")


def play(command: str, names: list[str], out: PathName | None, flags: dict[str, object]) -> Results:
    """The command gets a process of its own, so that its threads and signals leave ours alone."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "run") if out is None else Path(out)
        given = {key: it for key, it in flags.items() if it is not None and it is not False}
        is_dry_run = "dry_run" in given
        if is_dry_run:
            given["format"] = "csv"
        words = [command, flag("out", folder), *map(flag, given, given.values()), "--", *names]
        ran = subprocess.run(
            [sys.executable, "-P", "-m", "millstat", *words],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if ran.returncode != 0:
            kind = ValueError if ran.returncode == BAD_INPUT else RuntimeError
            raise kind(ran.stderr.removeprefix("error: ").strip())
        for warning in WARNING.findall(ran.stderr):
            warnings.warn(warning, stacklevel=3)
        if is_dry_run:
            return Results({"forecast": rows_of(csv.reader(io.StringIO(ran.stdout)))})
        results = load(folder)
        return Results(dict(results), results.caveats) if out is None else results
