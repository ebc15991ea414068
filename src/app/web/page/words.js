// What the page says.

import { partsOf } from "./choice.js";

/**
 * @typedef {import("./board.js").Position} Position
 * @typedef {import("./choice.js").Choice} Choice
 * @typedef {{name: string, is_here: boolean, has_left: boolean, wants_rematch: boolean, is_overdue: boolean}} Player
 * @typedef {{code: ?string, variant: string, round: number, you: number, players: (?Player)[], board: Position,
 *   turns: string[], legal: string[], begun: ?string, outcome: ?string, is_hurried: boolean, can_undo: boolean,
 *   chat: {number: number, is_yours: boolean, text: string}[]}} View
 * @typedef {"guess" | "likely" | "certain"} Trust
 * @typedef {{board: Position, truth: ?{value: string, best_value: string}, opinion: ?{chances: number[]},
 *   better: ?string, trust: Trust}} Step
 * @typedef {{steps: Step[], defeat: ?{loser: number, cause: string, step: ?number, trust: Trust}}} Review
 */

export const COLOURS = ["Dark", "Light"];
export const MISTAKE = { certain: "a mistake", likely: "probably a mistake", guess: "perhaps a mistake" };

/** @param {string} text */
export const sentence = (text) => text && `${text[0].toUpperCase()}${text.slice(1)}${/[.?]$/.test(text) ? "" : "."}`;

/** @param {string} level */
export const levelName = (level) => (level === "v4" ? "v4, the hardest" : level);

/** @param {string} turn @param {string[]} verbs To place, to move and to shoot. */
function inWords(turn, [place, move, shoot] = ["placed", "moved", "shot"]) {
  const { from, to, shot } = partsOf(turn);
  return `${from ? `${move} from ${from} to` : `${place} a piece on`} ${to}${shot ? ` and ${shoot} the piece on ${shot}` : ""}`;
}

/** @param {string} turn */
const advice = (turn) => `to ${inWords(turn, ["place", "move", "shoot"])}`;

/** @param {View} view @param {Choice} choice */
export function status(view, choice) {
  const { outcome, you, players, board } = view;
  const [other, [last, player] = []] = [players[1 - you], board.last_move ?? undefined];
  if (!other) return `Tell your friend the code ${view.code}. The game begins when they join.`;
  if (outcome) return sentence(outcome) + afterwards(players[you], other);
  if (choice.turn) return "Your turn is on its way.";
  if (board.mover !== you) {
    const hasShot = player === you && partsOf(last).shot;
    return `${hasShot ? "You have shot a piece. " : ""}${COLOURS[board.mover]} is to move${player === board.mover ? " again" : ""}.`;
  }
  if (choice.mill) return "A mill! Choose a ringed piece to shoot, or your own again to take the move back.";
  if (choice.from) return choice.marks().target.length ? "Move it to a blue point." : "That piece cannot move. Choose another.";
  const ways = [choice.mayPlace() && "place a piece", choice.mayMove() && "choose a piece to move"];
  const task = board.flying[you] ? "with so few pieces, fly one to any empty point" : ways.filter(Boolean).join(", or ");
  if (!last || player === you) return `Your turn${last ? " again" : ""}: ${task}.`;
  return `${COLOURS[player]} ${inWords(last)}${view.is_hurried ? ", short of time" : ""}. Your turn: ${task}.`;
}

/** @param {Player} own @param {Player} other */
function afterwards(own, other) {
  if (other.has_left) return " Your friend has left.";
  if (other.wants_rematch) return " Your friend asks for a rematch.";
  return own.wants_rematch ? " You have asked for a rematch." : "";
}

/** @param {View} view @param {number} seconds How long a player may be away. */
export function absence({ players, you, outcome }, seconds) {
  const other = players[1 - you];
  if (outcome || !other || other.is_here) return "";
  if (other.is_overdue) return "Your friend has not come back. You can wait on, or end the game with no winner.";
  return `Your friend has closed the page or lost the connection. If they are not back in ${seconds} seconds, you can end the game.`;
}

/** Why a point may not be chosen. @param {string} point @param {View} view @param {Choice} choice @param {string[][]} edges */
export function objection(point, { outcome, legal, board, you, players }, { from, mill }, edges) {
  const [isOwn, isOthers] = [you, 1 - you].map((side) => board.pieces[side].includes(point));
  if (outcome) return "The game is over.";
  if (legal.length === 0) return players[1 - you] ? "It is not your turn." : "Nobody has joined yet.";
  if (mill) return isOthers ? "That piece is in a mill, which protects it." : "Choose one of the ringed pieces to shoot.";
  if (isOwn) return "Place all your pieces before you move one.";
  if (isOthers) return "That point is taken.";
  if (!from) return "You have no piece left to place. Choose one of your pieces, and then where it goes.";
  const isInReach = board.flying[you] || edges.some((ends) => ends.includes(from) && ends.includes(point));
  return isInReach ? "A piece that went from one mill into another may not go straight back."
    : "A piece slides along a line, and only as far as the next point.";
}

/** @param {?Player} player @param {boolean} isYou */
export function whereabouts(player, isYou) {
  if (isYou) return " (you)";
  if (player?.has_left) return " (has left)";
  return player && !player.is_here ? " (not connected)" : "";
}

/** @param {Review} review */
export function summary({ steps, defeat }) {
  if (!defeat) return "Nobody lost this game.";
  const [loser, winner] = [defeat.loser, 1 - defeat.loser].map((side) => COLOURS[side]);
  const said = {
    one_turn: () => `${loser} lost the game on turn ${defeat.step}. It was better ${advice(steps[defeat.step].better)}.`,
    from_the_start: () => `No turn lost this game. With perfect play ${loser} was lost from the start, and ${winner} never let the win go.`,
    not_lost: () => `No turn lost this game for ${loser}, who gave it up.`,
    gradual: () => `No single turn lost this game. It slipped away from ${loser} over several.`,
  };
  const source = { certain: "", likely: " That is the computer's estimate.", guess: " That is only the computer's guess, which is often wrong." };
  return said[defeat.cause]() + source[defeat.trust];
}

/** @param {Step[]} steps @param {number} number */
export function ofStep(steps, number) {
  const { board, truth, opinion, better, trust } = steps[number];
  if (number === 0) {
    const start = steps[1]?.truth;
    return start ? `The start: with perfect play, a ${start.best_value} for dark.` : "The start.";
  }
  const colour = COLOURS[1 - board.mover];
  const played = `Turn ${number}: ${colour} ${board.last === "pass" ? "passed" : inWords(board.last)}.`;
  if (better) {
    const cost = truth ? `: it made a ${truth.best_value} into a ${truth.value}` : "";
    return `${played} That was ${MISTAKE[trust]}${cost}. Orange marks it, and green a better turn.`;
  }
  if (truth) return `${played} With perfect play that is a ${truth.value}, and no turn had a better result.`;
  if (!opinion) return played;
  const [win, draw, loss] = opinion.chances.map((chance) => Math.round(chance / 10));
  return `${played} The computer sees no mistake. It gave ${colour} ${win}% for a win, ${draw}% for a draw and ${loss}% for a loss.`;
}
