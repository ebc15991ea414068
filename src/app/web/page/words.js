// What the page says during a game.

import { partsOf } from "./choice.js";

/**
 * @typedef {import("./board.js").Position} Position
 * @typedef {import("./choice.js").Choice} Choice
 * @typedef {{name: string, is_here: boolean, has_left: boolean, wants_rematch: boolean, is_overdue: boolean}} Player
 * @typedef {{code: ?string, variant: string, round: number, you: number, players: (?Player)[], board: Position,
 *   turns: string[], legal: string[], begun: ?string, outcome: ?string, is_hurried: boolean, can_undo: boolean,
 *   chat: {number: number, is_yours: boolean, text: string}[]}} View
 */

export const COLOURS = ["Dark", "Light"];

/** @param {string} text */
export const sentence = (text) => text && `${text[0].toUpperCase()}${text.slice(1)}${/[.?]$/.test(text) ? "" : "."}`;

/** @param {string} turn @param {string[]} verbs To place, to move and to shoot. */
export function inWords(turn, [place, move, shoot] = ["placed", "moved", "shot"]) {
  const { from, to, shot } = partsOf(turn);
  return `${from ? `${move} from ${from} to` : `${place} a piece on`} ${to}${shot ? ` and ${shoot} the piece on ${shot}` : ""}`;
}

/** @param {View} view @param {Choice} choice @param {boolean} isBrief It leaves room for a word on some trouble. */
export function status(view, choice, isBrief) {
  const { outcome, you, players } = view;
  const other = players[1 - you];
  if (!other) return `Tell your friend the code ${view.code}. The game begins when they join.`;
  if (outcome) return sentence(outcome) + afterwards(players[you], other);
  if (choice.turn) return "Your turn is on its way.";
  if (choice.mill) return `A mill! Choose a ringed piece to shoot${isBrief ? "" : ", or your own again to take the move back"}.`;
  if (choice.from) return choice.marks().target.length ? "Move it to a blue point." : "That piece cannot move. Choose another.";
  return `${isBrief ? "" : lastMoves(view)}${task(view, choice)}`;
}

/** @param {string[]} items The latest first. */
const listed = (items) => new Intl.ListFormat("en-GB").format(items.toReversed());

/** What the last side to play did, with each shot of its turns in a row. @param {View} view */
function lastMoves({ board, you, is_hurried }) {
  if (!board.last_move) return "";
  const [last, player] = board.last_move;
  const stuck = board.mover === you ? `${COLOURS[1 - you]} has no move. ` : "You have no move. ";
  const extra = board.is_extra_turn ? "The mill earns another turn. " : board.last === "pass" ? stuck : "";
  if (player === you) return `${partsOf(last).shot ? "You have shot a piece. " : ""}${extra}`;
  const played = `${inWords(last)}${is_hurried ? ", short of time" : ""}. ${extra}`;
  if (board.earlier_moves.length === 0) return `${COLOURS[player]} ${played}`;
  const shots = board.earlier_moves.flatMap((turn) => partsOf(turn).shot ?? []);
  const earlier = shots.length > 0 ? `shot the piece${shots.length > 1 ? "s" : ""} on ${listed(shots)}` : `played ${listed(board.earlier_moves)}`;
  return `${COLOURS[player]} ${earlier}, and then ${played}`;
}

/** @param {View} view @param {Choice} choice */
function task({ board, you }, choice) {
  const again = board.last === "pass" ? " again" : "";
  if (board.mover !== you) return `${COLOURS[board.mover]} is to move${again}.`;
  const ways = [choice.mayPlace() && "place a piece", choice.mayMove() && "choose a piece to move"];
  return `Your turn${again}: ${board.flying[you] ? "with so few pieces, fly one to any empty point" : ways.filter(Boolean).join(", or ")}.`;
}

/** @param {Player} own @param {Player} other */
function afterwards(own, other) {
  if (other.has_left) return " Your friend has left.";
  if (other.wants_rematch) return " Your friend offers a rematch, with the sides swapped.";
  return own.wants_rematch ? " You have offered a rematch." : "";
}

/** @param {View} view @param {number} seconds How long a player may be away. */
export function absence({ players, you, outcome }, seconds) {
  const other = players[1 - you];
  if (!other || other.is_here || other.has_left) return "";
  if (outcome) return "Your friend is away, and sees no chat or rematch for now.";
  if (other.is_overdue) return "Your friend has not come back. Wait on, or end the game with no winner.";
  return `Your friend is away. After ${seconds} seconds you may end the game.`;
}

/** @param {import("./socket.js").Connection} connection */
export function connectionTrouble({ state, waiting }) {
  if (state !== "lost") return "";
  return `No connection. Trying again…${waiting.length > 0 ? " What you did is sent once it is back." : ""}`;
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
