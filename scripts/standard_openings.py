"""Play the same comparisons from the empty board and on standard openings, and print them as CSV.

python scripts/standard_openings.py MILLSTAT

Each is played a third time from a file of the very same openings, where the games of a pair have
separate luck. The games that a given certainty needs are in proportion to the variance of a pair.
"""

import csv
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

GAMES = 10_000
VARIANTS = ["morabaraba", "nine-mens-morris"]
# A setting moves by a fifth, or else by the least that it can.
SMALL = [
    *((f"v2:{it}", "v2") for it in ["mill=24", "mill=36", "two=8", "two=12"]),
    *((f"v2:{it}", "v2") for it in ["mobility=1", "mobility=3", "quiescence=3"]),
    ("v3:nodes=1200", "v3:nodes=1000"),
]
# A weight is doubled, or the search goes one turn deeper.
LARGE = [
    *((f"v2:{it}", "v2") for it in ["mill=60", "two=20", "mobility=4"]),
    *(
        (f"{engine}:depth={depth}", f"{engine}:depth={depth - 1}")
        for engine, depth in [("v1", 4), ("v2", 3), ("v2", 4), ("v2", 5), ("v3", 3), ("v3", 4)]
    ),
]


class Match(NamedTuple):
    # The estimate and the ends of its interval, which are empty if the games only repeat.
    elo: list[str]
    pair_variance: float

    def leader(self) -> int:
        """1 or -1 where the interval shows who is ahead, and else 0."""
        _, low, high = self.elo
        return 0 if not low else (float(low) > 0) - (float(high) < 0)


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def play(command: list[str], out: Path, *flags: str) -> Match:
    subprocess.run([*command, *flags, "--out", str(out)], check=True, capture_output=True)
    elo = next(row for row in rows_of(out / "summary.csv") if row["metric"] == "elo")
    [pairs] = rows_of(out / "pairs.csv")
    counts = {points / 4: int(pairs[f"p{points}"]) for points in range(5)}
    total = sum(counts.values())
    mean = sum(score * count for score, count in counts.items()) / total
    variance = sum((score - mean) ** 2 * count for score, count in counts.items()) / total
    ends = [elo[key] and f"{float(elo[key]):.1f}" for key in ("estimate", "low", "high")]
    return Match(ends, variance)


def compare(command: list[str]) -> list[object]:
    with tempfile.TemporaryDirectory() as scratch:
        folder, book = Path(scratch), Path(scratch, "openings.txt")
        empty = play(command, folder / "empty", "--opening-turns", "0", "--no-games")
        standard = play(command, folder / "standard", "--opening", "standard")
        games = rows_of(folder / "standard" / "games.csv")
        book.write_text("".join(game["opening"] + "\n" for game in games[::2]), encoding="utf-8")
        apart = play(command, folder / "apart", "--opening", str(book), "--no-games")
    is_reversed = str(empty.leader() * standard.leader() < 0).lower()
    variances = [f"{it.pair_variance:.5f}" for it in (standard, apart)]
    saving = f"{apart.pair_variance / standard.pair_variance:.2f}"
    return [*empty.elo, *standard.elo, is_reversed, *variances, saving]


def main(millstat: str) -> None:
    out = csv.writer(sys.stdout, lineterminator="\n")
    elos = [f"{start}_{it}" for start in ("empty", "standard") for it in ("elo", "low", "high")]
    measures = [*elos, "reversed", "variance", "variance_with_separate_luck", "saving"]
    out.writerow(["variant", "change", "a", "b", "games", *measures])
    for variant in VARIANTS:
        for change, pairings in [("small", SMALL), ("large", LARGE)]:
            for a, b in pairings:
                command = [millstat, "match", a, b, "--variant", variant, "--games", str(GAMES)]
                out.writerow([variant, change, a, b, GAMES, *compare(command)])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
