"""Making an engine of a function."""

import inspect
import json
import math
import os
import random
import sys
from collections.abc import Callable, Mapping
from typing import Any

from ._native import Game

CLOCK = ("time_left", "opponent_time_left", "increment")


def serve(choose: Callable[..., str | Mapping[str, Any]]) -> None:
    """Answer millstat's requests with `choose(game, rng, **settings)`, until they end.

    It gives a turn, or a dict with the `turn` and perhaps its `score` and `nodes`. Under a clock it
    also gets those of `time_left`, `opponent_time_left` and `increment` that it names, in seconds.
    Whatever it prints goes to the log.
    """
    if sys.stdin.isatty():
        sys.exit(f"This is an engine. Try: millstat match {sys.argv[0]} medium")
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    clock = [key for key in CLOCK if key in inspect.signature(choose).parameters]
    for line in sys.stdin.buffer:
        request = json.loads(line)
        keywords = {key.replace("-", "_"): it for key, it in request.get("options", {}).items()}
        keywords |= {key: request[key] for key in clock if key in request}
        chosen = choose(game_of(request), random.Random(request["seed"]), **keywords)
        answers.write(json.dumps(answer_of(chosen)) + "\n")
        answers.flush()


def game_of(request: Mapping[str, Any]) -> Game:
    """The game with its history, which the draw rules need, if the request has one."""
    if not request.get("history"):
        return Game(request["variant"], request["position"])
    game = Game(request["variant"], request.get("start"))
    for turn in request["history"]:
        game.play(turn)
    return game


def answer_of(chosen: object) -> dict[str, object]:
    fields: Mapping[str, Any] = chosen if isinstance(chosen, Mapping) else {"turn": chosen}
    if not isinstance(fields.get("turn"), str):
        raise TypeError(f"an engine must give a turn such as 'd2', and it gave {chosen!r}")
    numbers = {key: float(fields[key]) for key in ("score", "nodes") if fields.get(key) is not None}
    # JSON has no infinity.
    return {"turn": fields["turn"]} | {key: it for key, it in numbers.items() if math.isfinite(it)}
