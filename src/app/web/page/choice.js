// A turn, put together from one to three chosen points. Only the server says what is legal.

/** @typedef {import("./board.js").Position} Position */

/**
 * @param {string} turn Such as d2, d2-d3 or d2-d3xg7.
 * @returns {{from?: string, to: string, shot?: string, move: string}}
 */
export function partsOf(turn) {
  const [move, shot] = turn.split("x");
  const [to, from] = move.split("-").toReversed();
  return { from, to, shot, move };
}

export class Choice {
  /** @type {string | undefined} The piece that is to move. */
  from;
  /** @type {string | undefined} A move that makes a mill, while it waits for its shot. */
  mill;

  /**
   * @param {Position} position
   * @param {string[]} legal
   */
  constructor(position, legal) {
    this.position = position;
    this.legal = legal.map(partsOf);
  }

  cancel() {
    this.from = this.mill = undefined;
  }

  /**
   * @param {string} point
   * @returns {string | undefined} The turn to offer, once it is whole, even if it is not legal.
   */
  choose(point) {
    if (this.mill && point === partsOf(this.mill).to) {
      this.cancel();
    } else if (this.mill) {
      return `${this.mill}x${point}`;
    } else if (this.position.pieces[this.position.mover].includes(point) && this.mayMove()) {
      this.from = point === this.from ? undefined : point;
    } else {
      const move = this.from ? `${this.from}-${point}` : point;
      if (!this.legal.some((turn) => turn.move === move && turn.shot)) return move;
      this.mill = move;
    }
    return undefined;
  }

  mayMove() {
    return this.legal.some((turn) => turn.from);
  }

  mayPlace() {
    return this.legal.some((turn) => !turn.from);
  }

  /** @returns {Position} With the move made that waits for its shot. */
  shown() {
    if (!this.mill) return this.position;
    const { from, to } = partsOf(this.mill);
    const { pieces, hands, mover } = this.position;
    return {
      pieces: pieces.with(mover, [...pieces[mover].filter((point) => point !== from), to]),
      hands: hands.with(mover, hands[mover] - (from ? 0 : 1)),
      mover,
      last: this.mill,
    };
  }

  /** @returns {Record<string, (string | undefined)[]>} The points to mark, by what they are. */
  marks() {
    if (this.mill) {
      return { victim: this.legal.filter((turn) => turn.move === this.mill).map((turn) => turn.shot) };
    }
    return {
      target: this.legal.filter((turn) => turn.from === this.from).map((turn) => turn.to),
      movable: this.from ? [] : this.legal.map((turn) => turn.from),
      chosen: [this.from],
    };
  }
}
