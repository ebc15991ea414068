// Shows what the server says, and passes on what the visitor does. All text goes in as text.

import { Board } from "./board.js";
import { Choice } from "./choice.js";
import { connect, hasSeat } from "./socket.js";
import { COLOURS, ofStep, sentence, status, whereabouts } from "./words.js";

const menu = await (await fetch("menu.json")).json();
/** @param {string} id */
const byId = (id) => document.getElementById(id);
/** @param {string} name @returns {import("./board.js").Variant} */
const variantOf = (name) => menu.variants.find((variant) => variant.name === name);

/** @type {import("./words.js").View | undefined} */
let view;
/** @type {import("./words.js").Step[] | undefined} While a finished game is stepped through. */
let steps;
/** @type {Choice} */
let choice;
/** @type {Board} */
let board;

/** @param {string} tag @param {...(Node | string)} content */
function element(tag, ...content) {
  const node = document.createElement(tag);
  node.append(...content);
  return node;
}

/** @param {string} text */
function notice(text) {
  Object.assign(byId(view ? "notice" : "lobby-notice"), { textContent: sentence(text), className: "notice" });
}

/** @param {object} wish */
function ask(wish) {
  const isSent = send(wish);
  notice(isSent ? "" : "there is no connection to the server");
  return isSent;
}

/** @param {string} name */
function showRules(name) {
  const rules = variantOf(name).rules;
  byId("rules").replaceChildren(...rules.flatMap(([topic, text]) => [element("dt", topic), element("dd", text)]));
}

/** @param {string} reason */
function showLobby(reason) {
  view = undefined;
  [byId("lobby").hidden, byId("table").hidden] = [false, true];
  byId("title").textContent = "Play a mill game";
  showRules(byId("variant").value);
  notice(reason);
}

/** @param {import("./words.js").View} next */
function showTable(next) {
  const previous = view;
  view = next;
  if (!previous) {
    [byId("lobby").hidden, byId("table").hidden] = [true, false];
    byId("title").textContent = variantOf(view.variant).title;
    byId("lines").replaceChildren();
    showRules(view.variant);
    board = new Board(byId("board"), variantOf(view.variant), choose);
  }
  // A line of chat must not undo a turn that is half made.
  if (previous?.round !== view.round || `${previous.turns};${previous.legal}` !== `${view.turns};${view.legal}`) {
    [choice, steps] = [new Choice(view.board, view.legal), undefined];
    notice("");
  }
  if (previous?.round !== view.round) board.focus();
  showChat(Boolean(previous));
  draw();
}

/** @param {boolean} isNew Whether the lines that are not shown yet have only just been written. */
function showChat(isNew) {
  const [lines, other] = [byId("lines"), view.players[1 - view.you]];
  byId("chat").hidden = !view.code || !other;
  const lastShown = Number(lines.lastChild?.dataset.number ?? -1);
  for (const { number, is_yours, text } of view.chat.filter((line) => line.number > lastShown)) {
    const speaker = element("b", element("bdi", is_yours ? "You" : other.name), ": ");
    lines.appendChild(element("p", speaker, element("bdi", text))).dataset.number = number;
    lines.scrollTop = lines.scrollHeight;
    // On a phone the chat lies out of sight, below the board.
    if (isNew && !is_yours && lines.getBoundingClientRect().bottom > window.innerHeight) {
      Object.assign(byId("notice"), { textContent: `${other.name}: ${text}`, className: "notice quote" });
    }
  }
}

/** @param {import("./board.js").Position} position */
function showPlayers({ pieces, hands, mover }) {
  byId("players").replaceChildren(...view.players.map((player, side) => {
    const counts = element("small", `${hands[side]} in hand, ${pieces[side].length} on the board`);
    const name = element("bdi", player?.name ?? "nobody yet");
    const item = element("li", `${COLOURS[side]}: `, name, whereabouts(player, side === view.you), counts);
    item.classList.toggle("mover", side === mover && !view.outcome);
    return item;
  }));
}

/** @param {number} shown How many turns lead to the board that is shown. */
function showTurns(shown) {
  const list = byId("turns");
  const isValued = steps?.some((step) => step.truth) ?? false;
  list.replaceChildren(...view.turns.map((turn, index) => {
    const { truth, opinion } = steps?.[index + 1] ?? {};
    const item = element("li", turn, truth ? `: ${truth.value}${truth.is_mistake ? ", a mistake" : ""}` : "");
    if (opinion?.is_mistake) item.append(": probably a mistake");
    item.classList.toggle("mistake", (truth ?? opinion)?.is_mistake ?? false);
    item.classList.toggle("shown", index + 1 === shown);
    return item;
  }));
  list.classList.toggle("valued", steps?.some((step) => step.truth ?? step.opinion) ?? false);
  list.hidden = view.turns.length === 0;
  list.scrollTop = (list.children[shown - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
  byId("caveat").hidden = !isValued;
}

function draw() {
  const shown = steps ? byId("step").valueAsNumber : view.turns.length;
  const position = steps ? steps[shown].board : choice.shown();
  const other = view.players[1 - view.you];
  board.show(position, choice.marks());
  showPlayers(position);
  showTurns(shown);
  const said = steps ? ofStep(steps, shown) : status(view, choice);
  // A screen reader would say it again.
  if (byId("status").textContent !== said) byId("status").textContent = said;
  byId("table-code").textContent = view.code;
  byId("invitation").hidden = Boolean(other);
  byId("stepper").hidden = !steps;
  byId("resign").hidden = Boolean(view.outcome) || !other;
  byId("review").hidden = !view.outcome || view.turns.length === 0;
  byId("review").textContent = steps ? "Back to the end" : "Step through";
  byId("rematch").hidden = !view.outcome || other.has_left;
  byId("rematch").textContent = other?.wants_rematch ? "Accept the rematch" : "Rematch";
}

/** @param {string} point */
function choose(point) {
  const turn = choice.choose(point);
  if (turn) ask({ type: "turn", turn, number: view.turns.length });
  else notice("");
  draw();
}

/** @param {import("./words.js").Step[]} all */
function showReview(all) {
  // A rematch may have begun meanwhile.
  if (!view?.outcome || all.length !== view.turns.length + 1) return;
  steps = all;
  Object.assign(byId("step"), { max: view.turns.length, value: 0 });
  draw();
  byId("step").focus();
}

/** @param {string} id @param {string} kind @param {() => void} act */
function on(id, kind, act) {
  byId(id).addEventListener(kind, (event) => {
    event.preventDefault();
    act();
  });
}

const whoAndWhat = () => ({ name: byId("name").value, variant: byId("variant").value });
const isPlaying = () => !view.outcome && view.turns.length > 0;

on("variant", "change", () => showRules(byId("variant").value));
on("computer", "submit", () => ask({ type: "computer", ...whoAndWhat(), level: byId("level").value, side: byId("side").value }));
on("open", "click", () => ask({ type: "open", ...whoAndWhat() }));
on("join", "submit", () => ask({ type: "join", name: byId("name").value, code: byId("code").value }));
on("resign", "click", () => confirm("Resign this game?") && ask({ type: "resign" }));
on("leave", "click", () => (!isPlaying() || confirm("Break this game off?")) && ask({ type: "leave" }));
on("rematch", "click", () => ask({ type: "rematch" }));
on("review", "click", () => {
  if (!steps) ask({ type: "review" });
  steps = undefined;
  draw();
});
on("step", "input", draw);
on("back", "click", () => { byId("step").stepDown(); draw(); });
on("forward", "click", () => { byId("step").stepUp(); draw(); });
on("chat", "submit", () => {
  if (ask({ type: "chat", text: byId("line").value })) byId("line").value = "";
});
byId("board").addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  choice.cancel();
  draw();
});

byId("variant").append(...menu.variants.map(({ title, name }) => new Option(title, name)));
byId("level").append(...menu.levels.map((level) => new Option(level)));
byId("name").maxLength = menu.longest_name;
byId("line").maxLength = menu.longest_chat_line;

const send = connect((news) => {
  if (news.type === "view") showTable(news);
  if (news.type === "review") showReview(news.steps);
  if (news.type === "refusal") notice(news.reason);
  if (news.type === "unseated") showLobby(news.reason);
}, (isOnline) => {
  byId("offline").hidden = isOnline;
  if (!view && !hasSeat()) showLobby(byId("lobby-notice").textContent);
});
