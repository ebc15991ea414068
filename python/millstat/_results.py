"""The tables of a result folder, as rows."""

import csv
import gzip
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat
from pathlib import Path
from typing import Any

from . import _native

Rows = list[dict[str, Any]]

ENDINGS = (".csv", ".csv.gz", ".parquet")
# Hashes and people's names may look like numbers.
TEXT = re.compile(
    r"cells?|minus|a|b|first|second|engines?|claim|contrast|openings?|subject|.*_name"
)
# What millstat puts before text that a spreadsheet would run as a formula.
GUARD = re.compile(r"^'(?=\s*[-=+@])")
WHOLE = re.compile(r"-?(0|[1-9]\d*)")
REAL = re.compile(r"-?(inf|(0|[1-9]\d*)(\.\d+)?(e-?\d+)?)")


class Results(Mapping[str, Rows]):
    """The tables by name: `results["summary"]`, or `results.summary`, is `summary.csv`.

    Each is a list of dicts, which `pandas.DataFrame` takes, and is read when it is first wanted.
    `results.caveats` has the same form, and lists what a reader must know beside the numbers.
    """

    def __init__(self, tables: Mapping[str, Rows | Path], caveats: Rows | None = None) -> None:
        self._tables = dict(tables)
        self.caveats = caveats or []

    def __getitem__(self, name: str) -> Rows:
        table = self._tables[name]
        rows = self._tables[name] = read(table) if isinstance(table, Path) else table
        return rows

    def __getattr__(self, name: str) -> Rows:
        if name.startswith("_") or name not in self._tables:
            raise AttributeError(f"there is no table `{name}`")
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)

    def __repr__(self) -> str:
        return f"Results({', '.join(self)})"


def load(folder: str | os.PathLike[str]) -> Results:
    """The tables of a folder that millstat wrote."""
    # macOS leaves `._summary.csv` beside a file, and Excel `~$summary.csv`.
    files = sorted(
        path
        for path in Path(folder).iterdir()
        if path.name.endswith(ENDINGS) and not path.name.startswith((".", "~$"))
    )
    if not files:
        raise ValueError(f"{folder} holds no table of millstat's")
    tables = {
        path.name.partition(".csv")[0].removesuffix(".parquet"): path.absolute() for path in files
    }
    return Results(tables, json.loads(_native.caveats(folder)))


def read(path: Path) -> Rows:
    if path.suffix == ".parquet":
        return rows_of(_native.parquet_as_text(path))
    _native.check_table(path)
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
        return rows_of(csv.reader(file))


def rows_of(lines: Iterable[list[str]]) -> Rows:
    header, *rows = lines
    columns = map(typed, header, zip(*rows, strict=True))
    return list(map(dict, map(zip, repeat(header), zip(*columns, strict=True))))


def typed(name: str, column: tuple[str, ...]) -> list[Any]:
    """A column has one type, with None where it is empty."""
    texts = set(filter(None, column))
    values: Mapping[str, Any]
    if not TEXT.fullmatch(name) and texts <= {"true", "false"}:
        values = {"true": True, "false": False}
    elif not TEXT.fullmatch(name) and all(map(WHOLE.fullmatch, texts)):
        return [int(text) if text else None for text in column]
    elif not TEXT.fullmatch(name) and all(map(REAL.fullmatch, texts)):
        values = {text: float(text) for text in texts}
    else:
        values = {text: GUARD.sub("", text) if text[0] == "'" else text for text in texts}
    return list(map(values.get, column))
