// What the page says of a finished game.

import { COLOURS, inWords } from "./words.js";

/**
 * @typedef {"guess" | "likely" | "certain"} Trust
 * @typedef {{board: import("./board.js").Position, truth: ?{value: string, best_value: string}, chances: ?number[],
 *   is_mistake: boolean, cost: ?string, better: ?string, threat: ?string, trust: Trust}} Step
 * @typedef {{round: number, steps: Step[], defeat: ?{loser: number, cause: string, trust: Trust, lessons: number[]}}} Review
 */

const MISTAKE = { certain: "a mistake", likely: "probably a mistake", guess: "perhaps a mistake" };
const SOURCE = { certain: "", likely: ", by the computer's estimate", guess: ", by the computer's rough guess" };
const COSTS = {
  lost_piece: "gave a piece away",
  hastened_end: "hastened the end",
  risked_piece: "let a piece fall that is hard to win back",
  missed_piece: "missed a chance to win a piece",
  missed_win: "missed a quick win",
  lost_ground: "seems the weakest turn",
};

/** @param {string} turn */
const advice = (turn) => inWords(turn, ["place", "move", "shoot"]);

/** What is wrong with a turn that has a better one, in short. @param {Step} step */
export const fault = ({ is_mistake, cost, trust }) => (is_mistake ? MISTAKE[trust] : COSTS[cost]);

/** @param {Review} review @param {number} you */
export function summary({ steps, defeat }, you) {
  if (!defeat) return "Nobody lost this game.";
  const { loser, cause, trust, lessons } = defeat;
  const [who, source] = [loser === you ? "You" : COLOURS[loser], SOURCE[trust]];
  if (cause === "one_turn") return `${who} lost the game on turn ${lessons[0]}${source}. It was better to ${advice(steps[lessons[0]].better)}.`;
  const verdict = {
    from_the_start: `Against perfect play ${COLOURS[loser]} loses from the start${source}, so the aim is to hold out.`,
    not_lost: `${who} gave up a game that was not lost${source}.`,
    unplayed: `${who} gave up before playing a turn.`,
    gradual: `${who} lost the game little by little${source}.`,
  }[cause];
  return [verdict, ...lessons.map((number) => lesson(steps[number], number))].join(" ");
}

/** @param {Step} step @param {number} number */
function lesson(step, number) {
  const { board, better, cost } = step;
  if (cost === "resigned") return `A good way to go on was for ${COLOURS[board.mover]} to ${advice(better)}.`;
  if (!better) return `The computer finds no better defence. Step up to turn ${number} to see how ${COLOURS[1 - board.mover]} broke through.`;
  return `Turn ${number} ${COSTS[cost] ?? `was ${fault(step)}`}: it was better to ${advice(better)}.`;
}

/** @param {Review} review @param {number} number */
export function ofStep({ steps, defeat }, number) {
  const { board, better, cost } = steps[number];
  if (number === 0) return steps[1]?.truth ? `The start: with perfect play, a ${steps[1].truth.best_value} for dark.` : "The start.";
  const [colour, other] = [COLOURS[1 - board.mover], COLOURS[board.mover]];
  if (cost === "resigned") return `${COLOURS[defeat.loser]} resigned here. ${lesson(steps[number], number)} Green marks that turn.`;
  if (board.is_extra_turn) return `Turn ${number}: ${other}'s mill has earned another turn.`;
  if (board.last === "pass") return `Turn ${number}: ${colour} has no move, so ${other} plays again.`;
  const played = `Turn ${number}: ${colour} ${inWords(board.last)}.`;
  if (!better) return `${played} ${acquittal(steps[number], colour, other)}`;
  return `${played} ${charge(steps[number], other)} It was better to ${advice(better)} (green).`;
}

/** What a turn did to the value of the game, if that is known. @param {Step} step */
function change({ truth, chances, is_mistake }) {
  if (truth) return truth.value === truth.best_value ? "" : `: it made a ${truth.best_value} into a ${truth.value}`;
  return is_mistake && chances ? `: it let a ${chances[0] > chances[1] ? "win" : "draw"} go` : "";
}

/** @param {Step} step @param {string} other */
function charge(step, other) {
  const { is_mistake, cost, threat } = step;
  const what = `That ${is_mistake ? "was " : ""}${fault(step)}${is_mistake || cost === "hastened_end" ? change(step) : ""}.`;
  if (threat) return `${what} Now ${other} can make a mill on ${threat}.`;
  return cost === "lost_piece" ? `${what} Now ${other} can force a shot.` : what;
}

/** A turn that lets a shot through is never just called right. @param {Step} step @param {string} colour @param {string} other */
function acquittal({ truth, chances, threat }, colour, other) {
  if (threat) return `${other} can now make a mill on ${threat}, but any other turn seems to cost as much.${truth ? ` With perfect play it is a ${truth.value}.` : ""}`;
  if (truth) return `With perfect play that is a ${truth.value}, and no turn had a better result.`;
  const [win, draw, loss] = chances?.map((chance) => Math.round(chance / 10)) ?? [];
  return `The computer sees no mistake.${chances ? ` It gave ${colour} ${win}% for a win, ${draw}% for a draw and ${loss}% for a loss.` : ""}`;
}
