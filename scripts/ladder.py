"""Fit the numbers of the rungs that `millstat rate` plays against.

python scripts/ladder.py MILLSTAT FOLDER

Every two rungs play a match, and `pairings.csv` has the scores. `rungs.csv` has the numbers at
which each rung's expected score against the whole ladder is its measured one.
"""

import csv
import itertools
import random
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

SCALES = {"morabaraba-1": "morabaraba", "nine-mens-morris-1": "nine-mens-morris"}
RUNGS = [
    "random",
    "v2:depth=1,noise=0.8",
    "v2:depth=1,noise=0.6",
    "v2:depth=1,noise=0.3",
    "v2:depth=1",
    "easy",
    "medium",
    "v3:nodes=400",
    "v4:nodes=300",
    "v4:nodes=4000",
]
ANCHOR, ANCHOR_RATING = RUNGS.index("medium"), 1500
# By how many steps two rungs are apart. Far ones seldom surprise, and so need fewer games.
GAMES = {1: 24_000, 2: 12_000, 3: 8_000}
GAMES_OF_FAR_RUNGS = 4_000
# The games of the rungs up to the anchor are cheap, and the way down to `random` is long.
FACTOR_FOR_CHEAP_RUNGS = 4
# Each match has a seed of its own, so that their errors are independent.
FIRST_SEED = 1_000_001
REFITS = 400


class Pairing(NamedTuple):
    weaker: int
    stronger: int
    seed: int
    games: int
    # That of the stronger, and its standard error.
    score: float
    error: float


def play(millstat: str, variant: str, weaker: int, stronger: int, seed: int) -> Pairing:
    games = GAMES.get(stronger - weaker, GAMES_OF_FAR_RUNGS)
    if stronger <= ANCHOR:
        games *= FACTOR_FOR_CHEAP_RUNGS
    flags = [f"--variant={variant}", f"--games={games}", f"--seed={seed}", "--format=csv"]
    command = [millstat, "match", RUNGS[stronger], RUNGS[weaker], *flags]
    summary = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    row = next(row for row in csv.DictReader(summary.splitlines()) if row["metric"] == "a_score")
    score = float(row["estimate"])
    error = (score * (1 - score) / float(row["effective_n"])) ** 0.5
    return Pairing(weaker, stronger, seed, games, score, error)


def expected_score(lead: float) -> float:
    return float(1 / (1 + 10 ** (-lead / 400)))


def fit(pairings: list[Pairing]) -> list[float]:
    """Move each rung by what it scored beyond its expectation, until nothing is left."""
    ratings = [0.0] * len(RUNGS)
    while True:
        surplus = [0.0] * len(RUNGS)
        for it in pairings:
            beyond = it.score - expected_score(ratings[it.stronger] - ratings[it.weaker])
            surplus[it.stronger] += beyond
            surplus[it.weaker] -= beyond
        if max(map(abs, surplus)) < 1e-7:
            return [rating - ratings[ANCHOR] + ANCHOR_RATING for rating in ratings]
        ratings = [rating + 100 * more for rating, more in zip(ratings, surplus, strict=True)]


def standard_errors(pairings: list[Pairing]) -> list[float]:
    """How far each rung moves when the scores are shaken by their own errors."""
    rng = random.Random(1)
    refits = [
        fit([it._replace(score=rng.gauss(it.score, it.error)) for it in pairings])
        for _ in range(REFITS)
    ]
    return [statistics.stdev(ratings) for ratings in zip(*refits, strict=True)]


def write(path: Path, rows: list[list[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def main(millstat: str, folder: Path) -> None:
    matches: list[list[object]] = [["scale", "a", "b", "seed", "games", "score", "error"]]
    rungs: list[list[object]] = [["scale", "engine", "rating", "error"]]
    seeds = itertools.count(FIRST_SEED)
    for scale, variant in SCALES.items():
        meetings = itertools.combinations(range(len(RUNGS)), 2)
        pairings = [play(millstat, variant, *meeting, next(seeds)) for meeting in meetings]
        for it in pairings:
            figures = [it.seed, it.games, f"{it.score:.6f}", f"{it.error:.6f}"]
            matches.append([scale, RUNGS[it.stronger], RUNGS[it.weaker], *figures])
        fitted = zip(RUNGS, fit(pairings), standard_errors(pairings), strict=True)
        rungs += [[scale, rung, round(rating), f"{error:.1f}"] for rung, rating, error in fitted]
    folder.mkdir(parents=True, exist_ok=True)
    write(folder / "pairings.csv", matches)
    write(folder / "rungs.csv", rungs)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]))
