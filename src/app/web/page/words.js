// What the page says.

/**
 * @typedef {import("./board.js").Position} Position
 * @typedef {{name: string, is_here: boolean, has_left: boolean, wants_rematch: boolean}} Player
 * @typedef {{code: ?string, variant: string, round: number, you: number, players: (?Player)[], board: Position,
 *   turns: string[], legal: string[], outcome: ?string, is_hurried: boolean,
 *   chat: {number: number, is_yours: boolean, text: string}[]}} View
 * @typedef {{value: string, best_value: string, best: string[], is_mistake: boolean}} Truth
 * @typedef {{chances: number[], best: string, is_mistake: boolean}} Opinion
 * @typedef {{board: Position, truth: ?Truth, opinion: ?Opinion}} Step
 */

export const COLOURS = ["Dark", "Light"];

/** @param {string} text */
export const sentence = (text) => text && `${text[0].toUpperCase()}${text.slice(1)}${/[.?]$/.test(text) ? "" : "."}`;

/** @param {View} view @param {import("./choice.js").Choice} choice */
export function status(view, choice) {
  const { outcome, you, players, board } = view;
  const other = players[1 - you];
  if (!other) return `Tell your friend the code ${view.code}. The game begins when they join.`;
  if (outcome) return sentence(outcome) + afterwards(players[you], other);
  if (board.mover !== you) return `${COLOURS[board.mover]} is to move.`;
  if (choice.mill) return "A mill! Choose a ringed piece to shoot, or your own again to take the move back.";
  if (choice.from) {
    return choice.marks().target.length ? `Move ${choice.from} to a blue point.` : `${choice.from} cannot move. Choose another piece.`;
  }
  const last = board.last ? `${COLOURS[1 - you]} played ${board.last}${view.is_hurried ? ", short of time" : ""}. ` : "";
  const ways = [choice.mayPlace() && "place a piece", choice.mayMove() && "choose a piece to move"];
  return `${last}Your turn: ${ways.filter(Boolean).join(", or ")}.`;
}

/** @param {Player} own @param {Player} other */
function afterwards(own, other) {
  if (other.has_left) return " Your friend has left.";
  if (other.wants_rematch) return " Your friend asks for a rematch.";
  return own.wants_rematch ? " You have asked for a rematch." : "";
}

/** @param {?Player} player @param {boolean} isYou */
export function whereabouts(player, isYou) {
  if (isYou) return " (you)";
  if (player?.has_left) return " (has left)";
  return player && !player.is_here ? " (not connected)" : "";
}

/** @param {Step[]} steps @param {number} number */
export function ofStep(steps, number) {
  const { board, truth, opinion } = steps[number];
  if (number === 0) {
    const start = steps[1]?.truth;
    return start ? `The start: a ${start.best_value} for dark.` : "The start.";
  }
  const played = `Turn ${number}: ${COLOURS[1 - board.mover].toLowerCase()} played ${board.last}`;
  if (opinion) {
    const [win, draw, loss] = opinion.chances.map((chance) => Math.round(chance / 10));
    const verdict = opinion.is_mistake ? `Probably a mistake: ${opinion.best} was better.` : "The computer sees no mistake.";
    return `${played}. ${verdict} Its estimate before this turn: ${win}% a win, ${draw}% a draw, ${loss}% a loss.`;
  }
  if (!truth) return steps.some((step) => step.truth) ? `${played}. The tables do not reach here.` : `${played}.`;
  if (truth.value === truth.best_value) return `${played}, a ${truth.value}. No turn was better.`;
  const best = truth.best.slice(0, 3).join(", ") + (truth.best.length > 3 ? " and others" : "");
  return `${played}, a ${truth.value}. ${truth.is_mistake ? "A mistake: there" : "There"} was a ${truth.best_value}, by ${best}.`;
}
