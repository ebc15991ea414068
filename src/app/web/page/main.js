// Keeps the page's state, from what the server says and what the visitor does. `draw` shows it.

import { Board } from "./board.js";
import { Choice } from "./choice.js";
import { ignoreRepeats } from "./clicks.js";
import { byId, draw } from "./draw.js";
import { ownSeat } from "./seats.js";
import { Connection } from "./socket.js";
import { objection, sentence } from "./words.js";

// For so long the end of a game stays on the board, before its first lesson is shown.
const LAST_LOOK_MS = 2000;

const menu = await (await fetch("menu.json")).json();
byId("variant").append(...menu.variants.map(({ title, name }) => new Option(title, name)));
byId("name").maxLength = menu.longest_name;
byId("line").maxLength = menu.longest_chat_line;

const connection = new Connection((news) => {
  hear(news);
  draw(state);
  bringTheBoardBack();
});
/** @type {import("./draw.js").State} */
const state = { menu, connection, isInLobby: false, notice: "", isChatInSight: false, seen: "" };
let [lastLook, wantsBoard, wantsReview] = [undefined, false, true];
/** @type {object} What the dialog asks about. */
let proposal;

/** @param {{type: string}} news */
function hear(news) {
  if (news.type === "view") takeView(news);
  if (news.type === "review") takeReview(news);
  if (news.type === "refusal") Object.assign(state, { notice: sentence(news.reason), choice: state.view && new Choice(state.view) });
  if (news.type === "unseated") {
    closeTheGame();
    Object.assign(state, { notice: sentence(news.reason), view: undefined });
  }
  if (news.type === "open") wantsReview = true;
  if (news.type === "open" && news.wasLost) state.notice = "";
  state.isInLobby = !ownSeat();
}

function closeTheGame() {
  [state.review, wantsReview] = [undefined, true];
  goTo(undefined);
  byId("dialog").close();
}

/** @param {import("./words.js").View} view */
function takeView(view) {
  const previous = state.view;
  state.view = view;
  if (!previous) {
    state.board = new Board(byId("board"), menu.variants.find(({ name }) => name === view.variant), choose);
    byId("lines").replaceChildren();
    byId("all-rules").open = false;
  }
  if (previous?.round !== view.round || previous.outcome !== view.outcome) {
    closeTheGame();
    wantsBoard = true;
  }
  // A line of chat must not undo a turn that is half made.
  if (previous?.round !== view.round || `${previous.turns};${previous.legal}` !== `${view.turns};${view.legal}`) {
    Object.assign(state, { choice: new Choice(view), notice: "" });
  }
  if (view.outcome && !state.review && wantsReview) {
    wantsReview = false;
    connection.ask({ type: "review" });
  }
}

/** @param {import("./lessons.js").Review} review */
function takeReview(review) {
  // Another game may have begun meanwhile.
  if (review.round !== state.view?.round) return;
  state.review = review;
  lastLook = setTimeout(() => {
    goTo(review.defeat?.lessons[0]);
    draw(state);
  }, LAST_LOOK_MS);
}

/** A game that begins or ends comes into view. It takes the keyboard, but never from somebody who is typing. */
function bringTheBoardBack() {
  if (!wantsBoard) return;
  wantsBoard = false;
  byId("pane").scrollTo(0, 0);
  // Not a point of it, where one Enter too many would play.
  if (!byId("chat").contains(document.activeElement)) byId("board").focus({ preventScroll: true });
}

/** @param {number | undefined} step */
function goTo(step) {
  clearTimeout(lastLook);
  state.step = step && Math.max(0, Math.min(step, state.review.steps.length - 1));
}

/** @param {object} wish */
function ask(wish) {
  // One request for a seat, a new game or an undo is under way at a time.
  if (["chat", "begin"].includes(wish.type) || !connection.waiting.some(({ type }) => !state.view || type === wish.type)) connection.ask(wish);
}

/** The browser's own dialog would stop the page, which the server takes for being away. @param {string} question @param {object} wish */
function askIfSure(question, wish) {
  [proposal, byId("question").textContent, byId("dialog").returnValue] = [wish, question, ""];
  byId("dialog").showModal();
}

/** @param {object} wish */
function breakOff(wish) {
  if (state.view.outcome || state.view.turns.length === 0) ask(wish);
  else askIfSure("Break this game off?", wish);
}

function undo() {
  state.choice.cancel();
  ask({ type: "undo" });
}

/** Tells the server of what `change` does to the turn that is being chosen. @param {() => void} change */
function alter(change) {
  const { choice, view } = state;
  if (choice.turn) return;
  const [mill, number] = [choice.mill, view.turns.length];
  change();
  if (choice.turn) connection.ask({ type: "turn", turn: choice.turn, number });
  else if (choice.mill !== mill) ask({ type: "begin", turn: choice.mill ?? null, number });
}

/** @param {string} point */
function choose(point) {
  const { choice, view, board } = state;
  alter(() => { state.notice = choice.choose(point) ? "" : objection(point, view, choice, board.variant.edges); });
  draw(state);
}

/** For a button that may be far from the board. @param {number | undefined} step */
function showStep(step) {
  goTo(step);
  byId("pane").scrollTo(0, 0);
}

function nextMistake() {
  const mistakes = state.review.steps.flatMap(({ better }, number) => (better ? [number] : []));
  goTo(mistakes.find((number) => number > (state.step ?? 0)) ?? mistakes[0]);
}

/** @param {string} id @param {string} kind @param {(event: Event) => void} act */
function on(id, kind, act) {
  byId(id).addEventListener(kind, (event) => {
    event.preventDefault();
    state.notice = "";
    act(event);
    draw(state);
  });
}

const whoAndWhat = () => ({ name: byId("name").value, variant: byId("variant").value });
const shownStep = () => state.step ?? state.view.turns.length;

on("variant", "change", () => {});
on("computer", "submit", () => ask({ type: "computer", ...whoAndWhat(), level: byId("level").value, side: byId("side").value, paced: true }));
on("open", "click", () => ask({ type: "open", ...whoAndWhat() }));
on("join", "submit", () => ask({ type: "join", name: byId("name").value, code: byId("code").value }));
on("resign", "click", () => askIfSure("Resign this game?", { type: "resign" }));
on("leave", "click", () => breakOff({ type: "leave" }));
on("new-game", "click", () => breakOff({ type: "new_game" }));
on("undo", "click", undo);
on("rematch", "click", () => ask({ type: "rematch" }));
on("stop-waiting", "click", () => ask({ type: "stop_waiting" }));
on("review", "click", () => showStep(state.step === undefined ? 0 : undefined));
on("step", "input", () => goTo(byId("step").valueAsNumber));
on("back", "click", () => goTo(shownStep() - 1));
on("forward", "click", () => goTo(shownStep() + 1));
on("next-mistake", "click", nextMistake);
on("turns", "click", ({ target }) => target.matches("button") && showStep(Number(target.value)));
on("chat-sign", "click", () => byId("chat").scrollIntoView({ block: "start" }));
on("chat", "submit", () => {
  if (byId("line").value.trim()) ask({ type: "chat", text: byId("line").value });
  byId("line").value = "";
});
byId("board").addEventListener("keydown", (event) => {
  if (event.key === "Escape") alter(() => state.choice.cancel());
  if (event.key.startsWith("Arrow") && event.target === byId("board")) {
    event.preventDefault();
    state.board.focus();
  }
  draw(state);
});
byId("dialog").addEventListener("close", ({ target }) => target.returnValue && ask(proposal));
document.addEventListener("visibilitychange", () => draw(state));
// A phone's keyboard may open over the field that it is for.
addEventListener("resize", () => document.querySelector("input:focus")?.scrollIntoView({ block: "nearest" }));
ignoreRepeats("#back, #forward, #next-mistake");

new IntersectionObserver((changes) => {
  state.isChatInSight = changes.at(-1).intersectionRatio > 0.9;
  draw(state);
}, { threshold: 0.9 }).observe(byId("lines"));
