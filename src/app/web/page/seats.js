// The secrets that are this browser's claims to its seats. A tab has one, and the browser keeps them
// all, so that a new tab can take over from one that was closed.

const SEAT = "millstat-seat";
const ANSWER_MS = 250;
const otherTabs = new BroadcastChannel(SEAT);
const ROLL_CALL = "who sits where?";

export const ownSeat = () => sessionStorage.getItem(SEAT);

/** @param {string} token */
export function keepSeat(token) {
  sessionStorage.setItem(SEAT, token);
  localStorage.setItem(`${SEAT} ${token}`, Date.now());
}

export function dropSeat() {
  localStorage.removeItem(`${SEAT} ${ownSeat()}`);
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
