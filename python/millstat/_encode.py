"""Positions as numbers, for learning from."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from . import _native

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray


def encode(
    positions: Iterable[str | _native.Game], variant: str = "morabaraba"
) -> "NDArray[float32]":
    """A numpy array with a row of 50 numbers for each position, as the side to move sees it.

    The first 24 are 1 where it has a piece, for the points in alphabetical order from a1 to g7.
    The next 24 are the same for its opponent, and the last two are its hand and its opponent's.
    The Sesotho board has `d4` too, so its rows have 52 numbers.
    A position is a `Game`, or a text that is read as a position of `variant`.
    """
    try:
        import numpy
    except ImportError:
        raise ImportError("millstat.encode needs numpy: pip install numpy") from None
    columns, rows = _native.encode(positions, variant)
    return numpy.frombuffer(rows, numpy.uint8).reshape(-1, columns).astype(numpy.float32)
