"""Set the engines of a league the built-in exam, and print how well it foretells their games.

python scripts/exam_and_elo.py MILLSTAT LEAGUE_FOLDER

`scripts/studies.sh` runs this. The exam's results go to `exam-VARIANT.csv` beside the league.
"""

import csv
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

Row = dict[str, str]
# Two versions of an engine are seldom further apart than this.
CLOSE_ELO = 100


@dataclass
class Pair:
    """How far one engine is ahead of another, in half-widths of an interval, and at what cost."""

    elo: float
    in_match: float
    match_turns: float
    in_exam: float
    exam_turns: float

    def saving(self) -> float:
        """The turns that a match needs to be as sure as the exam, for each turn of the exam."""
        if self.in_match == 0:
            return float("inf")
        return (self.match_turns / self.exam_turns) * (self.in_exam / self.in_match) ** 2


def rows_of(path: Path, **wanted: str) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as file:
        return [row for row in csv.DictReader(file) if wanted.items() <= row.items()]


def lead(row: Row, even: float) -> float:
    """The estimate's distance from `even`, by the half of its interval that faces that."""
    estimate = float(row["estimate"])
    return (estimate - even) / abs(estimate - float(row["low" if estimate > even else "high"]))


def pairs_of(league: Path, exam: Path, variant: str, elo: dict[str, float]) -> list[Pair]:
    scores, lengths = (
        rows_of(league / "summary.csv", variant=variant, metric=it) for it in ["a_score", "turns"]
    )
    pairs = []
    for score, length in zip(scores, lengths, strict=True):
        a, b = score["a"], score["b"]
        [(sign, difference)] = [
            (sign, row)
            for sign, engine, minus in [(-1, a, b), (1, b, a)]
            for row in rows_of(exam, engine=engine, minus=minus, phase="all")
        ]
        opening_turns = int(length["opening_turns"]) * int(length["games"])
        in_match = lead(score, 0.5), float(length["count"]) - opening_turns
        in_exam = sign * lead(difference, 0), 2 * int(difference["total"])
        pairs.append(Pair(elo[a] - elo[b], *in_match, *in_exam))
    return pairs


def findings(millstat: str, league: Path, variant: str) -> dict[str, object]:
    ratings = rows_of(league / "ratings.csv", variant=variant)
    elo = {row["engine"]: float(row["elo"]) for row in ratings}
    # The league's limit on quiet turns has no true values, so the exam is of the game without it.
    game = variant.partition(":")[0]
    exam = league.parent / f"exam-{game}.csv"
    command = [millstat, "exam", *elo, "--variant", game, "--format", "csv"]
    exam.write_bytes(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    wrong = [100 * float(row["estimate"]) for row in rows_of(exam, minus="", phase="all")]
    slope, intercept = statistics.linear_regression(wrong, list(elo.values()))
    misses = [
        rating - intercept - slope * it for it, rating in zip(wrong, elo.values(), strict=True)
    ]
    pairs = pairs_of(league, exam, variant, elo)
    told = [pair for pair in pairs if abs(pair.in_exam) > 1]
    close = [pair for pair in pairs if abs(pair.elo) < CLOSE_ELO]
    return {
        "variant": variant,
        "engines": len(elo),
        "correlation": round(statistics.correlation(wrong, list(elo.values())), 3),
        "elo_a_point": round(slope, 1),
        "elo_missed": round((sum(miss**2 for miss in misses) / (len(misses) - 2)) ** 0.5),
        "pairs": len(pairs),
        "told_apart": len(told),
        "against_ratings": sum(pair.in_exam * pair.elo < 0 for pair in told),
        "saving": round(statistics.median(pair.saving() for pair in pairs), 2),
        "close_pairs": len(close),
        "close_saving": round(statistics.median(pair.saving() for pair in close), 2),
    }


def main(millstat: str, league: Path) -> None:
    variants = dict.fromkeys(row["variant"] for row in rows_of(league / "ratings.csv"))
    rows = [findings(millstat, league, variant) for variant in variants]
    out = csv.DictWriter(sys.stdout, list(rows[0]), lineterminator="\n")
    out.writeheader()
    out.writerows(rows)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]))
