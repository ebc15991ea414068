"""Rate the engines that the manual lists, and hold the scales against fresh games.

python scripts/ratings.py MILLSTAT TABLES FOLDER

It needs the Python package, Sanmill's `tgf` on PATH, and in TABLES a folder for each game from
`millstat solve --wdl`. Run it in the top folder of the checkout.
"""

import csv
import itertools
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from ladder import RUNGS, SCALES, write

Row = dict[str, str]
BUILT_IN = ["random", "v0", "v1", "easy", "medium", "hard", "v3", "v4", "mcts"]
PROGRAMS = ["examples/alphabeta.py", "sanmill:depth=4"]
# A match between engines that are further apart has too few upsets to measure.
WIDEST_GAP = 400
GAMES_OF_A_RUNG = 8000
# The rungs were fitted with none of these seeds.
SEED_OF_RUNGS, SEED_OF_MATCHES = 2, 3


def table(*command: str) -> list[Row]:
    ran = subprocess.run([*command, "--format=csv"], check=True, stdout=subprocess.PIPE, text=True)
    return list(csv.DictReader(ran.stdout.splitlines()))


def rate(millstat: str, variant: str, engines: list[str], *flags: str) -> dict[str, Row]:
    rows = table(millstat, "rate", *engines, f"--variant={variant}", *flags)
    return dict(zip(engines, rows, strict=True))


def single_matches(millstat: str, variant: str, rated: dict[str, Row]) -> Iterator[list[object]]:
    """Each Elo beside the difference of the two ratings."""
    ratings = {engine: float(row["rating"]) for engine, row in rated.items()}
    for b, a in itertools.combinations(sorted(ratings, key=ratings.__getitem__), 2):
        if (difference := round(ratings[a] - ratings[b])) <= WIDEST_GAP:
            flags = [f"--variant={variant}", "--games=2000", f"--seed={SEED_OF_MATCHES}"]
            summary = table(millstat, "match", a, b, *flags)
            row = next(row for row in summary if row["metric"] == "elo")
            elo, low, high = (round(float(row[key])) for key in ("estimate", "low", "high"))
            yield [a, b, difference, elo, low, high, elo - difference]


def main(millstat: str, tables: Path, folder: Path) -> None:
    columns = ["rating", "low", "high", "games", "forfeits"]
    listed: list[list[object]] = [["scale", "engine", *columns]]
    again: list[list[object]] = [["scale", "engine", *columns]]
    matches: list[list[object]] = [["scale", "a", "b", "difference", "elo", "low", "high", "gap"]]
    for scale, variant in SCALES.items():
        rated = rate(millstat, variant, [*BUILT_IN, *PROGRAMS])
        matches += ([scale, *match] for match in single_matches(millstat, variant, rated))
        [rated["perfect"]] = rate(
            millstat, variant, [f"perfect:tables={tables / variant}"]
        ).values()
        flags = [f"--games={GAMES_OF_A_RUNG}", f"--seed={SEED_OF_RUNGS}"]
        for rows, ratings in [(listed, rated), (again, rate(millstat, variant, RUNGS, *flags))]:
            rows += ([scale, name, *(row[key] for key in columns)] for name, row in ratings.items())
    write(folder / "engines.csv", listed)
    write(folder / "rungs-again.csv", again)
    write(folder / "matches.csv", matches)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
