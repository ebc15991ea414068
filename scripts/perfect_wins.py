"""Does `perfect` win every game in which it once holds a win? Prints the counts as CSV.

python scripts/perfect_wins.py MILLSTAT TABLES_FOLDER

It plays 10,000 games of each big game, and looks every position of them up.
`scripts/solved.sh` runs this.
"""

import csv
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

GAMES = 2500
MOST_PIECES = {"morabaraba": 11, "nine-mens-morris": 9}
RANKS = {"a": "147", "b": "246", "c": "345", "d": "123567", "e": "345", "f": "246", "g": "147"}
POINTS = [file + rank for file, ranks in RANKS.items() for rank in ranks]
OPENING_TURNS = 8
COUNTS = ["games", "distinct", "held_a_win", "won_those", "held_a_draw", "lost_those"]


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def run(*command: object) -> None:
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)


def sliding_position(most: int, dice: random.Random) -> str:
    """The sides differ by a piece at most, as any other game is soon over."""
    first = dice.randint(4, most)
    second = min(max(first + dice.randint(-1, 1), 4), most)
    points = dice.sample(POINTS, first + second)
    return f"{','.join(points[:first])}/{','.join(points[first:])}/0,0/first"


def write_starts(millstat: str, variant: str, path: Path) -> None:
    """A position for each pair of games, in which first is not blocked."""
    dice = random.Random(1)
    starts: list[str] = []
    while len(starts) < GAMES // 2:
        start = sliding_position(MOST_PIECES[variant], dice)
        perft = [millstat, "perft", "--depth", "1", "--variant", variant, "--position", start]
        if subprocess.check_output(perft, text=True).split()[-1] != "0":
            starts.append(start)
    path.write_text("\n".join(starts), encoding="utf-8")


def count(games: list[dict[str, str]], positions: list[dict[str, str]]) -> Counter[str]:
    """A side holds a value if it is to move in a position that has it."""
    held = {
        (row["game"], row["position"].rsplit("/")[-1], row["value"])
        for row in positions
        if row["is_opening"] == "false"
    }
    distinct = {(game.get("fen"), game["moves"]) for game in games}
    counts = Counter(games=len(games), distinct=len(distinct))
    for game in games:
        for side, other in [("first", "second"), ("second", "first")]:
            if not game[side].startswith("perfect"):
                continue
            if (game["game"], side, "win") in held:
                counts.update(held_a_win=1, won_those=int(game["result"] == side))
            if (game["game"], side, "draw") in held:
                counts.update(held_a_draw=1, lost_those=int(game["result"] == other))
    return counts


def study(millstat: str, variant: str, tables: Path, folder: Path) -> list[list[object]]:
    starts, out, positions = folder / "starts.txt", folder / "run", folder / "positions.csv"
    write_starts(millstat, variant, starts)
    perfect, rows = f"perfect:tables={tables}", []
    for start, flag in [
        ("openings", f"--opening-turns={OPENING_TURNS}"),
        ("sliding", f"--position={starts}"),
    ]:
        for name, opponent in [("perfect", perfect), ("v4", "v4")]:
            flags = [flag, f"--variant={variant}", f"--games={GAMES}", "--seed=1"]
            run(millstat, "match", perfect, opponent, *flags, "--force", "--out", out)
            run(millstat, "positions", out, "--tables", tables, "--force", "--out", positions)
            counts = count(rows_of(out / "games.csv"), rows_of(positions))
            rows.append([variant, start, name, *(counts[key] for key in COUNTS)])
    return rows


def main(millstat: str, tables: Path) -> None:
    out = csv.writer(sys.stdout, lineterminator="\n")
    out.writerow(["variant", "start", "opponent", *COUNTS])
    for variant in MOST_PIECES:
        with tempfile.TemporaryDirectory() as folder:
            out.writerows(study(millstat, variant, tables / variant, Path(folder)))
        sys.stdout.flush()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]))
