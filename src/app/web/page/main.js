// Keeps the page's state, from what the server says and what the visitor does. `draw` shows it.

import { Board } from "./board.js";
import { Choice } from "./choice.js";
import { ignoreRepeats } from "./clicks.js";
import { byId, draw } from "./draw.js";
import { ownSeat } from "./seats.js";
import { Connection } from "./socket.js";
import { objection, sentence } from "./words.js";

// For so long the end of a game stays on the board, before the turn that lost it is shown.
const LAST_LOOK_MS = 2000;
const UNHEARD = "That did not reach the server. Try again.";

const menu = await (await fetch("menu.json")).json();
byId("variant").append(...menu.variants.map(({ title, name }) => new Option(title, name)));
byId("name").maxLength = menu.longest_name;
byId("line").maxLength = menu.longest_chat_line;

const connection = new Connection((news) => {
  hear(news);
  draw(state);
  offerTheBoard();
});
/** @type {import("./draw.js").State} */
const state = { menu, connection, isInLobby: false, notice: "", inSight: {}, read: { status: "", line: -1 } };
let [lastLook, wantsFocus, wantsReview] = [undefined, false, true];

/** @param {{type: string}} news */
function hear(news) {
  if (news.type === "view") takeView(news);
  if (news.type === "review") takeReview(news);
  if (news.type === "refusal") Object.assign(state, { notice: sentence(news.reason), choice: state.view && new Choice(state.view) });
  if (news.type === "unseated") Object.assign(state, { notice: sentence(news.reason), view: undefined });
  if (news.type === "lost" && news.isUnheard) state.notice = UNHEARD;
  if (news.type === "open") [wantsReview, state.notice] = [true, state.notice === UNHEARD ? UNHEARD : ""];
  state.isInLobby = !ownSeat();
}

/** @param {import("./words.js").View} view */
function takeView(view) {
  const previous = state.view;
  state.view = view;
  if (!previous) {
    state.board = new Board(byId("board"), menu.variants.find(({ name }) => name === view.variant), choose);
    state.read.line = view.chat.findLast((line) => line.is_yours)?.number ?? -1;
    byId("lines").replaceChildren();
    byId("all-rules").open = false;
    scrollTo(0, 0);
  }
  if (previous?.round !== view.round) {
    [state.review, wantsReview, wantsFocus] = [undefined, true, true];
    goTo(undefined);
  }
  // A line of chat must not undo a turn that is half made.
  if (previous?.round !== view.round || `${previous.turns};${previous.legal}` !== `${view.turns};${view.legal}`) {
    Object.assign(state, { choice: new Choice(view), notice: "" });
  }
  if (view.outcome && view.turns.length > 0 && !state.review && wantsReview) {
    wantsReview = false;
    connection.ask({ type: "review" });
  }
}

/** @param {import("./words.js").Review} review */
function takeReview(review) {
  // Another game may have begun meanwhile.
  if (!state.view?.outcome || `${review.steps.slice(1).map(({ board }) => board.last)}` !== `${state.view.turns}`) return;
  state.review = review;
  lastLook = setTimeout(() => {
    goTo(review.defeat?.step ?? undefined);
    draw(state);
  }, LAST_LOOK_MS);
}

/** A new game takes the keyboard, but never from somebody who is typing. */
function offerTheBoard() {
  if (wantsFocus && state.view && !byId("chat").contains(document.activeElement)) state.board.focus();
  wantsFocus = false;
}

/** @param {number | undefined} step */
function goTo(step) {
  clearTimeout(lastLook);
  state.step = step && Math.max(0, Math.min(step, state.view.turns.length));
}

/** @param {object} wish */
function ask(wish) {
  // One request for a seat, a new game or an undo is under way at a time.
  if (["chat", "begin"].includes(wish.type) || !connection.waiting.some(({ type }) => !state.view || type === wish.type)) connection.ask(wish);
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
const mayBreakOff = () => state.view.outcome || state.view.turns.length === 0 || confirm("Break this game off?");
const shownStep = () => state.step ?? state.view.turns.length;

on("variant", "change", () => {});
on("computer", "submit", () => ask({ type: "computer", ...whoAndWhat(), level: byId("level").value, side: byId("side").value, paced: true }));
on("open", "click", () => ask({ type: "open", ...whoAndWhat() }));
on("join", "submit", () => ask({ type: "join", name: byId("name").value, code: byId("code").value }));
on("resign", "click", () => confirm("Resign this game?") && ask({ type: "resign" }));
on("leave", "click", () => mayBreakOff() && ask({ type: "leave" }));
on("new-game", "click", () => mayBreakOff() && ask({ type: "new_game" }));
on("undo", "click", () => ask({ type: "undo" }));
on("rematch", "click", () => ask({ type: "rematch" }));
on("stop-waiting", "click", () => ask({ type: "stop_waiting" }));
on("review", "click", () => goTo(state.step === undefined ? 0 : undefined));
on("step", "input", () => goTo(byId("step").valueAsNumber));
on("back", "click", () => goTo(shownStep() - 1));
on("forward", "click", () => goTo(shownStep() + 1));
on("next-mistake", "click", nextMistake);
on("turns", "click", ({ target }) => {
  if (!target.matches("button")) return;
  goTo(Number(target.value));
  byId("board").scrollIntoView({ block: "nearest" });
});
on("status-sign", "click", () => scrollTo(0, 0));
on("chat-sign", "click", () => byId("chat").scrollIntoView({ block: "center" }));
on("chat", "submit", () => {
  if (byId("line").value.trim()) ask({ type: "chat", text: byId("line").value });
  byId("line").value = "";
});
byId("board").addEventListener("keydown", ({ key }) => {
  if (key === "Escape") alter(() => state.choice.cancel());
  draw(state);
});
document.addEventListener("visibilitychange", () => draw(state));
ignoreRepeats("#back, #forward, #next-mistake");

const sight = new IntersectionObserver((changes) => {
  for (const { target, intersectionRatio } of changes) state.inSight[target.id] = intersectionRatio > 0.9;
  draw(state);
}, { threshold: 0.9 });
for (const id of ["status", "lines"]) sight.observe(byId(id));
