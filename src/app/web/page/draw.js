// Draws the whole page from its state. All text goes in as text.

import { partsOf } from "./choice.js";
import { fault, ofStep, summary } from "./lessons.js";
import { lastRead, markRead } from "./seats.js";
import { COLOURS, absence, connectionTrouble, status, whereabouts } from "./words.js";

/**
 * @typedef {object} State
 * @property {{variants: import("./board.js").Variant[], patience_seconds: number}} menu
 * @property {import("./socket.js").Connection} connection
 * @property {boolean} isInLobby
 * @property {string} notice
 * @property {import("./words.js").View} [view]
 * @property {import("./board.js").Board} [board]
 * @property {import("./choice.js").Choice} [choice]
 * @property {import("./lessons.js").Review} [review]
 * @property {number} [step] How many turns are shown, while a finished game is stepped through.
 * @property {boolean} isChatInSight
 * @property {string} seen The status as it was when the tab was last in front.
 */

/** @param {string} id */
export const byId = (id) => document.getElementById(id);

/** @param {string} tag @param {...(Node | string)} content */
function element(tag, ...content) {
  const node = document.createElement(tag);
  node.append(...content);
  return node;
}

/** Leaves the same text alone, which a screen reader would say again. @param {string} id @param {string} text */
function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** Leaves the same content alone, with its focus. @param {string} id @param {unknown} source @param {() => Node[]} make */
function fill(id, source, make) {
  const [node, key] = [byId(id), JSON.stringify(source)];
  if (node.filledFrom !== key) node.replaceChildren(...make());
  node.filledFrom = key;
}

/** @param {Record<string, unknown>} parts Whether to show each, by its id. */
function show(parts) {
  for (const [id, isShown] of Object.entries(parts)) byId(id).hidden = !isShown;
}

/** @param {State} state */
export function draw(state) {
  const { menu, view, connection, isInLobby, notice } = state;
  const variant = menu.variants.find(({ name }) => name === (view?.variant ?? byId("variant").value));
  const [other, isOver] = [view?.players[1 - view.you], Boolean(view?.outcome)];
  document.body.className = view ? (isOver ? "over" : "playing") : "";
  show({ lobby: isInLobby && !view, table: view, rematch: isOver && other && !other.has_left, "stop-waiting": !isOver && other?.is_overdue });
  say("title", view ? variant.title : "Play a mill game");
  say("goal", variant.rules[0][1]);
  const trouble = [notice, connectionTrouble(connection) || (view && absence(view, menu.patience_seconds))].filter(Boolean).join(" ");
  say("trouble", trouble);
  say("news", view ? status(view, state.choice, Boolean(trouble)) : connection.waiting.length > 0 ? "Asking for your seat…" : "");
  fill("rules", variant.name, () => variant.rules.flatMap(([topic, text]) => [element("dt", topic), element("dd", text)]));
  // A game that lacks the chosen level gets its hardest.
  const chosen = byId("level").value || variant.levels[0];
  const level = variant.levels.includes(chosen) ? chosen : variant.levels.at(-1);
  fill("level", variant.levels, () => variant.levels.map((name) => new Option(name, name, false, name === level)));
  if (view) drawTable(state);
  drawSigns(state);
}

/** @param {State} state */
function drawTable(state) {
  const { view, review, step } = state;
  const [other, isOn, isStepping] = [view.players[1 - view.you], !view.outcome, step !== undefined];
  drawPlayers(view, drawBoard(state));
  drawTurns(state);
  drawChat(state);
  say("summary", review ? summary(review, view.you) : "Looking for the turn that decided it…");
  say("comment", isStepping ? ofStep(review, step) : "");
  say("table-code", view.code ?? "");
  say("review", isStepping ? "Back to the end" : "Step through");
  say("rematch", other?.wants_rematch ? "Accept the rematch" : "Rematch, swap sides");
  Object.assign(byId("step"), { max: (review?.steps.length ?? 1) - 1, value: step ?? view.turns.length });
  byId("undo").disabled = !view.can_undo;
  show({
    invitation: !other, chat: view.code && other, speaking: !other?.has_left, resign: isOn && other,
    undo: isOn && !view.code, "new-game": !view.code, afterwards: !isOn, stepper: review, review, "legend-better": review,
    "next-mistake": review?.steps.some(({ better }) => better), caveat: review?.steps.some(({ truth }) => truth),
  });
}

/** A mistake is shown on the board that it was played on. @param {State} state @returns {import("./board.js").Position} */
function drawBoard({ board, choice, review, step }) {
  const { better, board: after } = review?.steps[step] ?? {};
  if (!better) {
    board.show(after ?? choice.shown(), choice.marks());
    return after ?? choice.shown();
  }
  const { from, to, shot } = partsOf(better);
  const before = { ...review.steps[step - 1].board, last_move: after.last_move, earlier_moves: [] };
  board.show(before, { better: [from, to, shot] });
  return before;
}

/** @param {import("./words.js").View} view @param {import("./board.js").Position} position */
function drawPlayers(view, { pieces, hands, mover, flying }) {
  byId("players").replaceChildren(...view.players.map((player, side) => {
    const flight = flying[side] && !view.outcome ? ", and flies to any empty point" : "";
    const counts = element("small", `${hands[side]} in hand, ${pieces[side].length} on the board${flight}`);
    const name = element("bdi", player?.name ?? "nobody yet");
    const item = element("li", `${COLOURS[side]}: `, name, whereabouts(player, side === view.you), counts);
    item.classList.toggle("mover", side === mover && !view.outcome);
    return item;
  }));
}

/** @param {State} state */
function drawTurns({ view, review, step }) {
  const [list, shown] = [byId("turns"), step ?? view.turns.length];
  fill("turns", [view.turns, Boolean(review)], () => view.turns.map((turn, index) => {
    const judged = review?.steps[index + 1];
    const played = turn === "pass" ? `${COLOURS[(index + 1) % 2]} goes on` : turn;
    const text = judged?.better ? `${played}: ${fault(judged)}` : played;
    const item = element("li", review ? Object.assign(element("button", text), { value: index + 1, tabIndex: -1 }) : text);
    item.classList.toggle("mistake", Boolean(judged?.better));
    return item;
  }));
  list.hidden = view.turns.length === 0;
  const item = list.children[shown - 1];
  if (item?.classList.contains("shown")) return;
  list.querySelector(".shown")?.classList.remove("shown");
  item?.classList.add("shown");
  list.scrollTop = (item?.offsetTop ?? 0) - list.clientHeight / 2;
}

/** Lines are only ever added, so that a screen reader says just the new ones. @param {State} state */
function drawChat({ view, connection }) {
  const [lines, other] = [byId("lines"), view.players[1 - view.you]];
  const lastShown = Number(lines.lastChild?.dataset.number ?? -1);
  for (const { number, is_yours, text } of view.chat.filter((line) => line.number > lastShown)) {
    const speaker = element("b", element("bdi", is_yours ? "You" : other.name), ": ");
    lines.appendChild(element("p", speaker, element("bdi", text))).dataset.number = number;
    lines.scrollTop = lines.scrollHeight;
  }
  const unsent = connection.waiting.filter(({ type }) => type === "chat").map(({ text }) => text);
  say("unsent", unsent.length > 0 ? `Sending: ${unsent.join(" / ")}` : "");
}

/** Unread lines get a sign, and so does the tab's title while it is hidden and has news. @param {State} state */
function drawSigns(state) {
  const [chat, news] = [state.view?.chat ?? [], byId("status").textContent];
  if (!document.hidden) state.seen = news;
  if (!document.hidden && state.isChatInSight && chat.length > 0) markRead(chat.at(-1).number);
  const read = lastRead();
  const unread = chat.filter((line) => !line.is_yours && line.number > read);
  say("chat-sign", unread.length > 0 ? `${unread.length} unread: ${unread.at(-1).text}` : "");
  document.title = news !== state.seen || unread.length > 0 ? "● millstat" : "millstat";
}
