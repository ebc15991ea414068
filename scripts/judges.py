"""Hold the verdicts of `review`'s judges against the solved games, and print them as CSV.

python scripts/judges.py MILLSTAT TABLES_FOLDER

`scripts/solved.sh` runs this, and millstat has the result built in, to show beside its verdicts.
"""

import csv
import subprocess
import sys
import tempfile
from pathlib import Path

GAMES = 400
# The first is whichever `review` takes by itself.
JUDGES = [[], ["--judge", "v3:nodes=5000"], ["--judge", "hard"]]


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def run(*command: object) -> None:
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)


def review(millstat: str, games: Path, flags: list[str]) -> tuple[str, set[tuple[str, str]]]:
    """The judge's name, and the game and turn of each mistake that it flags."""
    run(millstat, "review", games, "--force", *flags)
    flagged = {(row["game"], row["turn"]) for row in rows_of(games / "mistakes.csv")}
    return rows_of(games / "review.csv")[0]["judge"], flagged


def main(millstat: str, tables: Path) -> None:
    out = csv.writer(sys.stdout, lineterminator="\n")
    out.writerow(["variant", "judge", "games", "flagged", "mistakes", "flagged_mistakes"])
    for variant in ["morabaraba", "nine-mens-morris"]:
        with tempfile.TemporaryDirectory() as folder:
            games = Path(folder)
            flags = f"--variant {variant} --games {GAMES} --opening-turns 4 --seed 1".split()
            run(millstat, "match", "easy", "easy", *flags, "--out", games)
            _, mistakes = review(millstat, games, ["--tables", str(tables / variant)])
            for judge, flagged in (review(millstat, games, flags) for flags in JUDGES):
                counts = len(flagged), len(mistakes), len(flagged & mistakes)
                out.writerow([variant, judge, GAMES, *counts])


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]))
