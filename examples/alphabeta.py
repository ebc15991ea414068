"""An alpha-beta engine. Try: millstat match examples/alphabeta.py:depth=3 easy --opening-turns 4"""

from random import Random

import millstat

WIN = 10_000


def evaluate(game: millstat.Game, mobility: int) -> int:
    """What the position is worth to the side to move."""
    us, them = game.side_to_move, game.opponent
    lead = len(game.pieces(us)) + game.hand(us) - len(game.pieces(them)) - game.hand(them)
    return 100 * lead + mobility * len(game.legal_turns())


def search(game: millstat.Game, depth: int, alpha: int, beta: int, mobility: int) -> int:
    if outcome := game.outcome:
        return {None: 0, game.side_to_move: WIN + depth}.get(outcome.winner, -WIN - depth)
    if depth == 0:
        return evaluate(game, mobility)
    for turn in game.legal_turns():
        game.play(turn)
        alpha = max(alpha, -search(game, depth - 1, -beta, -alpha, mobility))
        game.undo()
        if alpha >= beta:
            break
    return alpha


def choose(
    game: millstat.Game, rng: Random, depth: int = 2, mobility: int = 0
) -> dict[str, object]:
    turns, best, best_score = game.legal_turns(), None, -2 * WIN
    for turn in rng.sample(turns, len(turns)):
        game.play(turn)
        score = -search(game, depth - 1, -2 * WIN, -best_score, mobility)
        game.undo()
        if score > best_score:
            best, best_score = turn, score
    return {"turn": best, "score": best_score}


millstat.serve(choose)
