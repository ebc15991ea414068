from collections.abc import Iterable
from os import PathLike
from typing import Literal, Self, final

__all__ = [
    "VERSION",
    "Analysis",
    "Engine",
    "Game",
    "Outcome",
    "Tables",
    "Value",
    "caveats",
    "check_table",
    "encode",
    "parquet_as_text",
    "run_command",
]

_Side = Literal["first", "second"]

VERSION: str

@final
class Outcome:
    """How a game ended."""

    @property
    def result(self) -> Literal["first", "second", "draw"]:
        """`first` or `second` for the side that won, or `draw`."""

    @property
    def winner(self) -> _Side | None:
        """The side that won, or None for a draw."""

    @property
    def ending(self) -> str:
        """Why it ended, as in `games.csv`: `two-pieces`, `repetition` and so on."""

@final
class Game:
    """A game, which accepts only legal turns and knows when it is over."""

    def __new__(cls, variant: str = "morabaraba", position: str | None = None) -> Self: ...
    def legal_turns(self) -> list[str]:
        """Whole turns, such as `a1-a4xg7`, in alphabetical order. None once the game is over."""

    def play(self, turn: str) -> None:
        """Play a turn, or raise a `ValueError` that says which rule it breaks."""

    def undo(self) -> str:
        """Take the last turn back, and give it."""

    def copy(self) -> Game:
        """Another game with the same history, to play on apart."""

    def pieces(self, side: _Side) -> list[str]:
        """The points on which that side's pieces stand."""

    def hand(self, side: _Side) -> int:
        """How many pieces that side has yet to place."""

    @property
    def variant(self) -> str:
        """The name of the game, with any rule options."""

    @property
    def position(self) -> str:
        """First's points, second's points, both hands and the side to move."""

    @property
    def fen(self) -> str:
        """The position in Sanmill's notation."""

    @property
    def side_to_move(self) -> _Side:
        """`first` or `second`."""

    @property
    def opponent(self) -> _Side:
        """The side that is not to move."""

    @property
    def outcome(self) -> Outcome | None:
        """None while the game goes on."""

    @property
    def history(self) -> list[str]:
        """The turns played so far."""

    @property
    def lines(self) -> list[tuple[str, str, str]]:
        """The board's lines of three points, on which mills are made."""

    @property
    def neighbours(self) -> dict[str, list[str]]:
        """Every point of the board, with those next to it."""

@final
class Analysis:
    """What a search found out about a position."""

    @property
    def score(self) -> int:
        """For the side to move. A loss in `n` turns scores `n - 100000`."""

    @property
    def chances(self) -> tuple[float, float, float] | None:
        """From v4, the chances that the side to move has a win, a draw and a loss."""

    @property
    def best(self) -> list[str]:
        """Every turn with that score, or for v3 and v4 one."""

@final
class Engine:
    """One of the built-in engines, such as `medium` or `v2:depth=5`."""

    def __new__(cls, spec: str) -> Self: ...
    def analyse(self, game: Game) -> Analysis:
        """The score and the best turns, for an engine that scores positions."""

    def choose(self, game: Game, seed: int = 1) -> str:
        """The turn that it plays, with all its randomness taken from the seed."""

@final
class Value:
    """What perfect play gives the side to move."""

    @property
    def result(self) -> Literal["win", "draw", "loss"]:
        """`win`, `draw` or `loss`."""

    @property
    def turns(self) -> int | None:
        """How long a win or a loss takes, if the tables have distances."""

@final
class Tables:
    """The tables that `millstat solve` wrote to a folder."""

    def __new__(cls, folder: str | PathLike[str]) -> Self: ...
    @property
    def variant(self) -> str:
        """The game that they are of."""

    def value(self, game: Game) -> Value | None:
        """The value of a game as it stands, or None where the tables do not reach."""

    def values(self, positions: Iterable[str | Game]) -> list[Value | None]:
        """The value of each of many positions, which are texts or games."""

    def turns(self, game: Game) -> dict[str, Value] | None:
        """What each legal turn is worth to the side that plays it."""

def caveats(folder: str | PathLike[str]) -> str: ...
def check_table(path: str | PathLike[str]) -> None: ...
def encode(positions: Iterable[str | Game], variant: str) -> tuple[int, bytes]: ...
def parquet_as_text(path: str | PathLike[str]) -> list[list[str]]: ...
def run_command(words: list[str]) -> int: ...
