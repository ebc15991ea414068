"""The rules, engines, solved tables and tournaments of Morabaraba and the other mill games."""

from ._commands import match, rate, run
from ._encode import encode
from ._native import VERSION, Analysis, Engine, Game, Outcome, Tables, Value
from ._results import Results, load
from ._serve import serve

__version__ = VERSION
__all__ = [
    "Analysis",
    "Engine",
    "Game",
    "Outcome",
    "Results",
    "Tables",
    "Value",
    "encode",
    "load",
    "match",
    "rate",
    "run",
    "serve",
]
