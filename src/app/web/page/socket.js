// The connection to the server. It comes back by itself, takes its seat again, and sends once more
// whatever has no receipt yet.

import { browserSecret, dropSeat, findSeat, keepSeat, newSecret, ownSeat } from "./seats.js";

// The server speaks every five seconds, and gives a receipt at once.
const LONGEST_SILENCE_MS = 14_000;
const FIRST_WAIT_MS = 4000;
const RETRY_MS = 1000;

export class Connection {
  /** @type {"opening" | "open" | "lost"} It is open once any seat has been asked for. */
  state = "opening";
  /** @type {{type: string, receipt: string}[]} The wishes that have no receipt yet. */
  waiting = [];
  /** How long an answer may take. It grows when one is late, or a slow network would never get any through. */
  patience = FIRST_WAIT_MS;

  /** @param {(news: {type: string}) => void} onNews It also hears of `open` and `lost`. */
  constructor(onNews) {
    this.onNews = onNews;
    this.#open();
  }

  /** @param {{type: string}} wish */
  ask(wish) {
    this.waiting.push({ ...wish, receipt: newSecret(), browser: browserSecret() });
    if (this.state !== "open") return;
    this.#send(this.waiting.at(-1));
    if (this.waiting.length === 1) this.#watch();
  }

  /** @param {object} message */
  #send(message) {
    this.socket.send(JSON.stringify(message));
  }

  #watch() {
    clearTimeout(this.watchdog);
    const isAnswerDue = this.waiting.length > 0 || this.state !== "open";
    this.watchdog = setTimeout(() => {
      if (isAnswerDue) this.patience = Math.min(2 * this.patience, LONGEST_SILENCE_MS);
      this.#startOver();
    }, isAnswerDue ? this.patience : LONGEST_SILENCE_MS);
  }

  async #open() {
    this.isOwnSeat = Boolean(ownSeat());
    // Only a page that has just been opened looks for the seat of another.
    if (this.state === "opening") await findSeat();
    this.listening = new AbortController();
    const { signal } = this.listening;
    this.socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
    this.socket.addEventListener("close", () => this.#startOver(), { signal });
    this.socket.addEventListener("open", () => this.#resume(), { signal });
    this.socket.addEventListener("message", ({ data }) => this.#hear(JSON.parse(data)), { signal });
    this.#watch();
  }

  #resume() {
    const wasLost = this.state === "lost";
    this.state = "open";
    if (ownSeat()) this.#send({ type: "resume", token: ownSeat() });
    for (const wish of this.waiting) this.#send(wish);
    this.#watch();
    this.onNews({ type: "open", wasLost });
  }

  /** @param {{type: string, token?: string, receipt?: string}} news */
  #hear(news) {
    if (news.type === "beat") this.#send({ type: "beat" });
    if (news.type === "done") this.waiting = this.waiting.filter((wish) => wish.receipt !== news.receipt);
    if (news.type === "seated") {
      keepSeat(news.token);
      this.isOwnSeat = true;
    }
    if (news.type === "unseated") {
      dropSeat();
      this.waiting = [];
    }
    // If the seat of a closed tab is gone, the next is tried.
    if (news.type === "unseated" && !this.isOwnSeat) this.#hangUp("opening", 0);
    // The server's beat does not stand in for an answer.
    else if (news.type !== "beat" || this.waiting.length === 0) this.#watch();
    this.onNews(news);
  }

  #startOver() {
    this.#hangUp("lost", RETRY_MS);
    this.onNews({ type: "lost" });
  }

  /** @param {"opening" | "lost"} state @param {number} pause */
  #hangUp(state, pause) {
    clearTimeout(this.watchdog);
    this.listening.abort();
    this.socket.close();
    this.state = state;
    setTimeout(() => this.#open(), pause);
  }
}
