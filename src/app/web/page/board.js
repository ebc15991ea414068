// The board: lines in SVG, and a button for each point.

import { partsOf } from "./choice.js";

/**
 * @typedef {{pieces: string[][], hands: number[], mover: number, last: ?string, last_move: ?[string, number],
 *   earlier_moves: string[], is_extra_turn: boolean, flying: boolean[]}} Position
 * @typedef {{name: string, title: string, points: string[], edges: string[][], mills: string[][], rules: string[][],
 *   levels: string[]}} Variant
 */

// What each mark means, for those who hear the board.
const MARKS = {
  dark: "dark", light: "light", mill: "in a mill", arrived: "moved last", left: "just left", shot: "just shot",
  movable: "may move", chosen: "chosen", target: "may be played", victim: "may be shot", better: "of the better turn",
};
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {string} point @returns {number[]} From the top left, in steps. */
const placeOf = (point) => ["abcdefg".indexOf(point[0]), 7 - Number(point[1])];

/** @param {string} tag @param {object} attributes @param {...(Node | string)} content */
function shape(tag, attributes, ...content) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...content);
  return node;
}

/** @param {string[]} points From one end to the other. @param {string} kind */
function line(points, kind) {
  const [[x1, y1], [x2, y2]] = [placeOf(points[0]), placeOf(points.at(-1))];
  return shape("line", { x1, y1, x2, y2, class: kind });
}

export class Board {
  /**
   * @param {HTMLElement} element
   * @param {Variant} variant
   * @param {(point: string) => void} onChoose
   */
  constructor(element, variant, onChoose) {
    this.variant = variant;
    const steps = [...new Set(variant.points.map((point) => placeOf(point)[0]))];
    const [least, most] = [Math.min(...steps), Math.max(...steps)];
    // The letters and numbers get room on the left and below.
    const [left, top, span] = [least - 0.8, least - 0.55, most - least + 1.35];
    const labels = steps.flatMap((step) => [
      shape("text", { x: step, y: most + 0.6 }, "abcdefg"[step]),
      shape("text", { x: least - 0.62, y: step }, String(7 - step)),
    ]);
    this.mills = shape("g", {});
    const edges = variant.edges.map((ends) => line(ends, "edge"));
    const frame = { viewBox: `${left} ${top} ${span} ${span}`, "aria-hidden": true };

    /** @type {Map<string, HTMLButtonElement>} */
    this.buttons = new Map(variant.points.map((point, index) => {
      const [button, [x, y]] = [document.createElement("button"), placeOf(point)];
      Object.assign(button.style, { left: `${100 * (x - left) / span}%`, top: `${100 * (y - top) / span}%` });
      button.dataset.point = point;
      button.tabIndex = index === 0 ? 0 : -1;
      button.addEventListener("click", () => onChoose(point));
      button.addEventListener("keydown", (event) => this.followArrow(point, event));
      // The whole board is one stop for the tab key.
      button.addEventListener("focus", () => {
        for (const other of this.buttons.values()) other.tabIndex = other === button ? 0 : -1;
      });
      return [point, button];
    }));
    element.style.setProperty("--span", span);
    element.replaceChildren(shape("svg", frame, ...edges, this.mills, ...labels), ...this.buttons.values());
  }

  focus() {
    [...this.buttons.values()].find((button) => button.tabIndex === 0).focus({ preventScroll: true });
  }

  /** Goes to the nearest point in the same row or column. @param {string} point @param {KeyboardEvent} event */
  followArrow(point, event) {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [[x, y], [dx, dy]] = [placeOf(point), ARROWS[event.key]];
    const ahead = [1, 2, 3, 4, 5, 6].map((steps) => `${"abcdefg"[x + steps * dx]}${7 - y - steps * dy}`);
    this.buttons.get(ahead.find((name) => this.buttons.has(name)))?.focus();
  }

  /** @param {Position} position @param {Record<string, (string | undefined)[]>} marks */
  show({ pieces, last_move, earlier_moves }, marks) {
    const mills = this.variant.mills.filter((mill) => pieces.some((own) => mill.every((point) => own.includes(point))));
    this.mills.replaceChildren(...mills.map((mill) => line(mill, "mill")));
    const { from, to, shot } = partsOf(last_move?.[0] ?? "");
    const shots = [shot, ...earlier_moves.map((turn) => partsOf(turn).shot)];
    const all = { dark: pieces[0], light: pieces[1], mill: mills.flat(), arrived: [to], left: [from], shot: shots, ...marks };
    for (const [point, button] of this.buttons) {
      const kinds = Object.keys(MARKS).filter((kind) => all[kind]?.includes(point));
      const emptiness = pieces.flat().includes(point) ? [] : ["empty"];
      button.className = ["point", "spot", ...kinds].join(" ");
      button.ariaLabel = [point, ...emptiness, ...kinds.map((kind) => MARKS[kind])].join(", ");
    }
  }
}
