"""An alpha-beta engine to start from. Try: millstat match ./mine.py easy"""

from collections.abc import Callable
from functools import partial
from random import Random

import millstat

WIN = 10_000
Evaluation = Callable[[millstat.Game], float]


def evaluate(game: millstat.Game, mobility: float, two: float) -> float:
    """What the position is worth to the side to move."""
    us, them = game.side_to_move, game.opponent
    ours, theirs = set(game.pieces(us)), set(game.pieces(them))
    score = 100.0 * (len(ours) + game.hand(us) - len(theirs) - game.hand(them))
    if mobility:
        score += mobility * len(game.legal_turns())
    if two:  # for each line with two pieces of one side and an empty point
        leads = [len(ours & line) - len(theirs & line) for line in map(set, game.lines)]
        score += two * (leads.count(2) - leads.count(-2))
    return score


def search(game: millstat.Game, depth: int, alpha: float, beta: float, worth: Evaluation) -> float:
    if outcome := game.outcome:
        return {None: 0, game.side_to_move: WIN + depth}.get(outcome.winner, -WIN - depth)
    if depth == 0:
        return worth(game)
    for turn in game.legal_turns():
        game.play(turn)
        alpha = max(alpha, -search(game, depth - 1, -beta, -alpha, worth))
        game.undo()
        if alpha >= beta:
            break
    return alpha


def choose(
    game: millstat.Game, rng: Random, depth: int = 2, mobility: float = 0, two: float = 0
) -> dict[str, object]:
    """Settings arrive as keywords, as in ./mine.py:depth=3,mobility=2."""
    worth = partial(evaluate, mobility=mobility, two=two)
    turns, best, best_score = game.legal_turns(), None, -2.0 * WIN
    for turn in rng.sample(turns, len(turns)):
        game.play(turn)
        score = -search(game, depth - 1, -2 * WIN, -best_score, worth)
        game.undo()
        if score > best_score:
            best, best_score = turn, score
    return {"turn": best, "score": best_score}


millstat.serve(choose)
