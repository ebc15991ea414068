// The secrets that are this browser's claims to its seats. A tab has one, and the browser keeps them
// all, so that a new tab can take over from one that was closed.

const SEAT = "millstat-seat";
const READ = "millstat-read";
const ANSWER_MS = 250;
const otherTabs = new BroadcastChannel(SEAT);
const ROLL_CALL = "who sits where?";

export const ownSeat = () => sessionStorage.getItem(SEAT);

export const newSecret = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** All tabs share it. It leads to a seat whose token has not arrived, or is another tab's. */
export const browserSecret = () => (localStorage["millstat-browser"] ??= newSecret());

/** The number of the last line of this seat's chat that has been in sight. */
export const lastRead = () => Number(localStorage.getItem(`${READ} ${ownSeat()}`) ?? -1);

/** @param {number} line */
export const markRead = (line) => localStorage.setItem(`${READ} ${ownSeat()}`, line);

/** @param {string} token */
export function keepSeat(token) {
  sessionStorage.setItem(SEAT, token);
  localStorage.setItem(`${SEAT} ${token}`, Date.now());
}

export function dropSeat() {
  for (const kind of [SEAT, READ]) localStorage.removeItem(`${kind} ${ownSeat()}`);
  sessionStorage.removeItem(SEAT);
}

/** Takes the latest seat that no other tab has, if this tab has none. */
export async function findSeat() {
  const kept = Object.keys(localStorage).filter((key) => key.startsWith(`${SEAT} `));
  if (ownSeat() || kept.length === 0) return;
  const taken = new Set();
  otherTabs.addEventListener("message", ({ data }) => taken.add(data), { signal: AbortSignal.timeout(ANSWER_MS) });
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- A channel has no target.
  otherTabs.postMessage(ROLL_CALL);
  await new Promise((resolve) => { setTimeout(resolve, ANSWER_MS); });
  const tokens = kept.toSorted((a, b) => localStorage[b] - localStorage[a]).map((key) => key.split(" ")[1]);
  const free = tokens.find((token) => !taken.has(token));
  if (free) keepSeat(free);
}

// oxlint-disable-next-line unicorn/require-post-message-target-origin -- A channel has no target.
otherTabs.addEventListener("message", ({ data }) => data === ROLL_CALL && otherTabs.postMessage(ownSeat()));
