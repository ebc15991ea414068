"""Which small change makes Morabaraba fair? Writes the study's tables and its figure.

python scripts/fairness.py MILLSTAT MORABARABA_TABLES OUT_FOLDER

Some rules leave a choice that no engine knows of, such as whether to swap. Each level makes those
from trial games on one seed, and is then measured on another.
"""

import csv
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import matplotlib.pyplot as plt

Row = dict[str, str]
# First's expected score from a position.
Scorer = Callable[[str], float]

LEVELS = {
    "noisy easy": "v2:depth=2,noise=0.1",
    "easy": "easy",
    "medium": "medium",
    "hard": "hard",
    "v3": "v3:nodes=2000",
    "v4": "v4:nodes=2000",
}
MEASURING_SEED, TRIAL_SEED = 1, 2
GAMES = 1024
# Of each position, by how many turns lead to it: there are 4 of one turn, and 46 of two.
TRIAL_GAMES = {1: 200, 2: 40}
CORNER_COLUMNS, CORNER_ROWS = "abcefg", "123567"
DRAWN_OPENINGS = Path(__file__).parent.parent / "experiments/studies/drawn-morabaraba.txt"
TRUE_SCORES = {"win": 1.0, "draw": 0.5, "loss": 0.0}


@dataclass
class Start:
    """How a rule begins, once any choices are made."""

    position: str = "start"
    # The other player takes over the opener's piece.
    is_swapped: bool = False
    flags: list[str] = field(default_factory=list)


def table(*command: object) -> list[Row]:
    words = [str(word) for word in (*command, "--format", "csv")]
    # The small trials warn of rough intervals by the hundred, and the tables mark those anyway.
    done = subprocess.run(words, check=False, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return list(csv.DictReader(done.stdout.splitlines()))


def after(first: str, second: str = "") -> str:
    """Second is to move: after one piece each, that is its second placement in a row."""
    return f"{first}/{second}/11,11/second" if second else f"{first}/-/11,12/second"


def starts(openings: list[list[str]], score: Scorer) -> dict[str, Start]:
    """Each rule, with the choices that are best by `score`. Of equal ones the first is taken."""
    firsts = [turns[0] for turns in openings if len(turns) == 1]
    allowed = [it for it in firsts if it[0] not in CORNER_COLUMNS or it[1] not in CORNER_ROWS]
    most_even = min(map(after, firsts), key=lambda position: abs(score(position) - 0.5))
    replies = [[after(*it) for it in openings if it[:-1] == [first]] for first in firsts]
    return {
        "today's rule": Start(),
        "no corner first": Start(max(map(after, allowed), key=score)),
        "swap rule": Start(most_even, is_swapped=score(most_even) > 0.5),
        "11 pieces against 12": Start("-/-/11,12/first"),
        "second places twice": Start(max((min(it, key=score) for it in replies), key=score)),
        "drawn openings": Start(flags=["--opening", str(DRAWN_OPENINGS), "--openings-are=fixed"]),
        "Sesotho board": Start(flags=["--variant", "sesotho-morabaraba"]),
    }


def openings_by_first_move(millstat: str, tables: Path) -> list[list[str]]:
    """Each first move up to symmetry, and each reply to it."""
    probe = [millstat, "probe", "--tables", tables, "--turns", 1]
    firsts = [row["moves"] for row in table(*probe)[1:]]
    replies = [(it, table(*probe, "--position", after(it))[1:]) for it in firsts]
    return [[it] for it in firsts] + [[it, row["moves"]] for it, rows in replies for row in rows]


def true_values(millstat: str, tables: Path, openings: list[list[str]]) -> dict[str, str]:
    """For the opener. A rule that the tables do not reach has none."""

    def score(position: str) -> float:
        value = table(millstat, "probe", "--tables", tables, "--position", position)[0]["value"]
        return 1 - TRUE_SCORES[value] if position.endswith("second") else TRUE_SCORES[value]

    values = {}
    for rule, start in starts(openings, score).items():
        if rule in ("11 pieces against 12", "Sesotho board"):
            continue
        # `openings --tables` has kept only draws.
        own = 0.5 if rule == "drawn openings" else score(start.position)
        own = 1 - own if start.is_swapped else own
        values[rule] = next(word for word, worth in TRUE_SCORES.items() if worth == own)
    return values


def self_play(millstat: str, engine: str, start: Start, games: int, seed: int) -> dict[str, Row]:
    flags = ["--position", start.position, *start.flags, "--games", games, "--seed", seed]
    return {row["metric"]: row for row in table(millstat, "match", engine, engine, *flags)}


def trials(millstat: str, level: str, openings: list[list[str]]) -> Iterator[Row]:
    for turns in openings:
        start, games = Start(after(*turns)), TRIAL_GAMES[len(turns)]
        score = self_play(millstat, LEVELS[level], start, games, TRIAL_SEED)["first_score"]
        shown = {key: score[key] for key in ("games", "estimate", "low", "high", "rough")}
        yield {"level": level, "position": start.position} | shown


def measure(millstat: str, level: str, rule: str, start: Start) -> Iterator[Row]:
    rows = self_play(millstat, LEVELS[level], start, GAMES, MEASURING_SEED)
    for metric in ("first_score", "draw"):
        row = rows[metric]
        bounds = [row[key] for key in ("estimate", "low", "high")]
        if metric == "first_score" and start.is_swapped:
            bounds = [f"{1 - float(bounds[at]):.10g}" for at in (0, 2, 1)]
        yield {
            "rule": rule,
            "level": level,
            "engine": row["a"],
            "position": start.position if start.position[0] != "-" else f"'{start.position}",
            "swapped": str(start.is_swapped).lower(),
            "metric": metric,
            **dict(zip(("estimate", "low", "high"), bounds, strict=True)),
            **{key: row[key] for key in ("games", "distinct_games", "method", "rough")},
        }


def write(path: Path, rows: list[Row]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        out = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        out.writeheader()
        out.writerows(rows)


def draw(rows: list[Row], path: Path) -> None:
    """A band for each rule, narrow enough to be read on a phone."""
    plt.rcParams.update({"svg.hashsalt": "fairness", "svg.fonttype": "none", "font.size": 10})
    rules = list(dict.fromkeys(row["rule"] for row in rows))
    figure = plt.figure(figsize=(4.6, 1.55 * len(rules)), layout="constrained")
    grid = figure.add_gridspec(len(rules))
    for place, rule in enumerate(rules):
        band = figure.add_subfigure(grid[place])
        own = [row for row in rows if row["rule"] == rule]
        truth = own[0]["true_value"]
        value = f"a {truth}{' for first' * (truth != 'draw')}" if truth else "not solved"
        band.suptitle(f"{rule[0].upper()}{rule[1:]}: {value}", x=0.02, ha="left", weight="bold")
        panels = band.subplots(1, 2, sharey=True)
        for axes, metric in zip(panels, ("first_score", "draw"), strict=True):
            for row in (row for row in own if row["metric"] == metric):
                low, middle, high = (100 * float(row[key]) for key in ("low", "estimate", "high"))
                axes.plot([low, high], [row["level"]] * 2, color="#0072b2", linewidth=2)
                axes.plot(middle, row["level"], "o", color="#0072b2", markersize=3.5)
            axes.set(xlim=(-3, 103), xticks=[0, 25, 50, 75, 100])
            axes.margins(y=0.12)
            axes.grid(color="#e5e5e5")
            if rule in (rules[0], rules[-1]):
                axes.set_xlabel("Draws, %" if metric == "draw" else "First's score, %")
        panels[0].axvline(50, color="#d55e00", linewidth=1, zorder=1.8)
        panels[0].invert_yaxis()
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def scorer(tried: Iterable[Row]) -> Scorer:
    return {row["position"]: float(row["estimate"]) for row in tried}.__getitem__


def main(millstat: str, tables: Path, out: Path) -> None:
    openings = openings_by_first_move(millstat, tables)
    values = true_values(millstat, tables, openings)
    tried: list[Row] = []
    measured: list[Row] = []
    for level in LEVELS:
        own = list(trials(millstat, level, openings))
        tried += own
        for rule, start in starts(openings, scorer(own)).items():
            # v4 has not learnt that board.
            if (level, rule) != ("v4", "Sesotho board"):
                truth = {"true_value": values.get(rule, "")}
                measured += [row | truth for row in measure(millstat, level, rule, start)]
    out.mkdir(parents=True, exist_ok=True)
    write(out / "fairness-trials.csv", tried)
    write(out / "fairness.csv", measured)
    draw(measured, out / "fairness.svg")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
