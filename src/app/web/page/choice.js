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
  /** @type {string | undefined} The whole turn, while it is on its way to the server. */
  turn;

  /** @param {import("./words.js").View} view */
  constructor({ board, legal, begun }) {
    this.position = board;
    this.legal = legal.map(partsOf);
    this.mill = begun ?? undefined;
  }

  cancel() {
    this.from = this.mill = undefined;
  }

  /** @param {string} point @returns {boolean} Whether it may be chosen. */
  choose(point) {
    if (this.mill && point === partsOf(this.mill).to) {
      this.cancel();
    } else if (this.mill) {
      if (!this.marks().victim.includes(point)) return false;
      this.turn = `${this.mill}x${point}`;
    } else if (this.position.pieces[this.position.mover].includes(point) && this.mayMove()) {
      this.from = point === this.from ? undefined : point;
    } else {
      const found = this.legal.find((turn) => turn.from === this.from && turn.to === point);
      if (!found) return false;
      this[found.shot ? "mill" : "turn"] = found.move;
    }
    return true;
  }

  mayMove() {
    return this.legal.some((turn) => turn.from);
  }

  mayPlace() {
    return this.legal.some((turn) => !turn.from);
  }

  /** @returns {Position} With as much of the turn made as has been chosen. */
  shown() {
    const made = this.turn ?? this.mill;
    if (!made) return this.position;
    const { from, to, shot } = partsOf(made);
    const { pieces, hands, mover } = this.position;
    const left = pieces.map((own) => own.filter((point) => point !== from && point !== shot));
    return {
      ...this.position,
      pieces: left.with(mover, [...left[mover], to]),
      hands: hands.with(mover, hands[mover] - (from ? 0 : 1)),
      last_move: [made, mover],
      earlier_moves: [],
    };
  }

  /** @returns {Record<string, (string | undefined)[]>} The points to mark, by what they are. */
  marks() {
    if (this.turn) return {};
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
