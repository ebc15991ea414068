# /// script
# requires-python = ">=3.11"
# dependencies = ["open_spiel==2.0.2"]
# ///
"""Measure millstat beside OpenSpiel, a textbook alpha-beta and a Sanmill binary of your own.

    uv run scripts/compare_peers.py --sanmill PATH/tgf
    uv run scripts/compare_peers.py --sanmill PATH/tgf --strength results/studies

Run it from the repository, on a machine that is otherwise idle. Speeds vary from minute to minute,
so each ratio is the median of several rounds that time all the programs in turn.
"""

import argparse
import csv
import math
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import pyspiel

MILLSTAT = Path("target/release/millstat").resolve()
STUDIES = Path("experiments/studies")
VARIANTS = ["morabaraba", "nine-mens-morris"]
PILOT_GAMES = 20
# A search to depth 4 is quickest with the smallest hash table, as Sanmill wipes it again and again,
# and with no limit on time, as it then does not deepen step by step.
QUICKEST = 'options = { Hash = 1, MoveTimeMs = 0 }\nenv = { TGF_TT_CLUSTER_BITS = "14" }\n'
# What is compared: our workload and its column, and the peer's figure.
RATIOS = [
    ("medium", "games_per_second", "textbook"),
    ("medium", "games_per_second", "sanmill"),
    ("hard", "games_per_second", "medium"),
    ("random-nine", "turns_per_second", "openspiel"),
    ("random-morabaraba", "turns_per_second", "openspiel"),
]


def output(*words: str | Path) -> str:
    return subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True).stdout


def play(sanmill: Path, experiment: str, files: list[Path], *flags: str | Path) -> float:
    """Run an experiment beside a copy of Sanmill, so that no path enters it. Give its seconds."""
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(sanmill, Path(scratch, "tgf"))
        for file in files:
            shutil.copy(file, scratch)
        Path(scratch, "sanmill.toml").write_text(experiment)
        began = time.perf_counter()
        output(MILLSTAT, "run", Path(scratch, "sanmill.toml"), *flags)
        return time.perf_counter() - began


def sanmill_games_per_second(sanmill: Path, games: int = 200) -> float:
    experiment = f"a = 'sanmill:depth=4'\ngames = {games}\nopening_turns = 4\n"
    experiment += "variant = 'morabaraba:quiet_limit=50'\n"
    experiment += "[external.sanmill]\ncommand = './tgf'\nprotocol = 'sanmill'\n" + QUICKEST
    with tempfile.TemporaryDirectory() as out:
        return games / play(sanmill, experiment, [], "--threads", "1", "--no-games", "--out", out)


def openspiel_turns_per_second(games: int = 20_000, turns_a_game: int = 146) -> float:
    """Its random playouts in C++. A search of one simulation is just the playouts of its root."""
    game = pyspiel.load_game("nine_mens_morris")
    bot = pyspiel.MCTSBot(
        game, pyspiel.RandomRolloutEvaluator(games, 1), 1.0, 1, 100, False, 1, False
    )
    began = time.perf_counter()
    bot.mcts_search(game.new_initial_state())
    return games * turns_a_game / (time.perf_counter() - began)


def one_round(sanmill: Path | None) -> dict[str, float]:
    columns = {workload: column for workload, column, _ in RATIOS}
    rates = {"textbook": float(output("cargo", "bench", "-q", "--bench", "textbook").split()[-1])}
    for row in csv.DictReader(output(MILLSTAT, "bench", *columns, "--format", "csv").splitlines()):
        rates[row["workload"]] = float(row[columns[row["workload"]]])
    rates["openspiel"] = openspiel_turns_per_second()
    if sanmill:
        rates["sanmill"] = sanmill_games_per_second(sanmill)
    return rates


def speed(sanmill: Path | None, rounds: int) -> None:
    measured = [one_round(sanmill) for _ in range(rounds)]
    print("| Ours | Rate | Against | Rate | Ratio | Least and greatest |\n" + "|---" * 6 + "|")
    for ours, column, peer in (ratio for ratio in RATIOS if ratio[2] in measured[0]):
        ratios = [rates[ours] / rates[peer] for rates in measured]
        our_rate, its_rate = (statistics.median(r[name] for r in measured) for name in (ours, peer))
        unit = column.replace("_per_second", "/s")
        print(
            f"| {ours} | {our_rate:,.0f} {unit} | {peer} | {its_rate:,.1f} {unit} "
            f"| {statistics.median(ratios):.3g} | {min(ratios):.3g} to {max(ratios):.3g} |"
        )


def mean_ms(folder: Path) -> dict[str, float]:
    """Each engine's time for a turn, as the folder's report has it."""
    with (folder / "figures/strength-by-time.csv").open(newline="") as file:
        return {row["series"]: float(row["milliseconds per turn"]) for row in csv.DictReader(file)}


def timed_match(sanmill: Path, variant: str, out: Path, games: int, ms: int, its_ms: int) -> None:
    experiment = (STUDIES / f"sanmill-{variant}.toml").read_text().replace("ms=50", f"ms={ms}")
    experiment = re.sub(r"sanmill:ms=\d+", f"sanmill:ms={its_ms}", experiment)
    book = STUDIES / f"balanced-{variant}.txt"
    play(sanmill, experiment, [book], "--out", out, "--games", str(games), "--force")
    output(MILLSTAT, "report", out)


def matching_ms(sanmill: Path, variant: str, ms: int) -> int:
    """What to tell Sanmill so that it uses as much time as the slower of ours does with `ms`.

    It starts its clock anew for each depth, and ours stop early once they see the end.
    """
    told = math.ceil(ms * 0.3)
    with tempfile.TemporaryDirectory() as out:
        timed_match(sanmill, variant, Path(out), PILOT_GAMES, ms, told)
        means = mean_ms(Path(out))
    its = means.pop(f"sanmill:ms={told}")
    return math.ceil(told * max(means.values()) / its)


def strength(sanmill: Path, out: Path, variants: list[str], games: int, ms: int) -> None:
    for variant in variants:
        folder = out / f"sanmill-{variant}"
        timed_match(sanmill, variant, folder, games, ms, matching_ms(sanmill, variant, ms))
        print(output(MILLSTAT, "verify", folder / "games.csv"))
        print(output(MILLSTAT, "export", folder, "--rounded"), mean_ms(folder), "ms a turn")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--sanmill", type=Path, metavar="PATH", help="Sanmill's `tgf` binary")
    add("--rounds", type=int, default=5, help="of timing (default: 5)")
    add("--strength", type=Path, metavar="DIR", help="play v3 and v4 against it, into DIR")
    add("--variant", choices=VARIANTS, action="append", help="for --strength (default: both)")
    add("--games", type=int, default=400, help="for --strength (default: 400)")
    add("--ms", type=int, default=50, help="for --strength: the time for a turn (default: 50)")
    options = parser.parse_args()
    if (options.strength or options.sanmill) and not (options.sanmill or Path()).is_file():
        parser.error("--sanmill must name Sanmill's binary")
    subprocess.run(["cargo", "build", "--release", "--quiet"], check=True)
    if options.strength:
        variants = options.variant or VARIANTS
        strength(options.sanmill, options.strength, variants, options.games, options.ms)
    else:
        speed(options.sanmill, max(options.rounds, 1))


if __name__ == "__main__":
    main()
