"""Time random games through our Python package and through OpenSpiel's, side by side.

pip install . open_spiel==2.0.2 && python scripts/compare_python.py
"""

import random
import statistics
import time
from collections.abc import Callable

import millstat
import pyspiel

GAMES, ROUNDS = 3000, 7
THEIR_GAME = pyspiel.load_game("nine_mens_morris")


def ours(rng: random.Random) -> int:
    # OpenSpiel knows no draw but that after 200 turns.
    game = millstat.Game("nine-mens-morris:turn_limit=200,three_piece_limit=0,repetition=false")
    while turns := game.legal_turns():
        game.play(rng.choice(turns))
    return len(game.history)


def openspiel(rng: random.Random) -> int:
    """A shot counts as an action of its own here."""
    state = THEIR_GAME.new_initial_state()
    while actions := state.legal_actions():
        state.apply_action(rng.choice(actions))
    return int(state.move_number())


def rates(play: Callable[[random.Random], int]) -> tuple[float, float]:
    rng, began = random.Random(1), time.perf_counter()
    turns = sum(play(rng) for _ in range(GAMES))
    seconds = time.perf_counter() - began
    return GAMES / seconds, turns / seconds


rounds = [(rates(ours), rates(openspiel)) for _ in range(ROUNDS)]
for index, unit in enumerate(["games/s", "turns/s"]):
    own, other = (statistics.median(both[side][index] for both in rounds) for side in (0, 1))
    ratios = sorted(a[index] / b[index] for a, b in rounds)
    print(
        f"{own:,.0f} {unit} against {other:,.0f}: "
        f"{statistics.median(ratios):.2f} times ({ratios[0]:.2f} to {ratios[-1]:.2f})"
    )
