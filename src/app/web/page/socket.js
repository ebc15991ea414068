// The connection to the server, which comes back by itself and takes its seat again.

const TOKEN = "millstat-seat";
// The server speaks at least every 15 seconds.
const LONGEST_SILENCE_MS = 40_000;
const RETRY_MS = 1000;

export const hasSeat = () => sessionStorage.getItem(TOKEN) !== null;

/**
 * @param {(news: {type: string}) => void} onNews
 * @param {(isOnline: boolean) => void} onChange
 * @returns {(wish: object) => boolean} Sends a wish, unless there is no connection.
 */
export function connect(onNews, onChange) {
  /** @type {WebSocket} */
  let socket;

  /** @param {object} wish */
  function send(wish) {
    const isOpen = socket.readyState === WebSocket.OPEN;
    if (isOpen) socket.send(JSON.stringify(wish));
    return isOpen;
  }

  function open() {
    const listening = new AbortController();
    const { signal } = listening;
    let watchdog = setTimeout(startOver, LONGEST_SILENCE_MS);

    function startOver() {
      clearTimeout(watchdog);
      listening.abort();
      socket.close();
      onChange(false);
      setTimeout(open, RETRY_MS);
    }

    socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
    socket.addEventListener("close", startOver, { signal });
    socket.addEventListener("open", () => {
      onChange(true);
      if (hasSeat()) send({ type: "resume", token: sessionStorage.getItem(TOKEN) });
    }, { signal });
    socket.addEventListener("message", ({ data }) => {
      clearTimeout(watchdog);
      watchdog = setTimeout(startOver, LONGEST_SILENCE_MS);
      const news = JSON.parse(data);
      if (news.type === "beat") send({ type: "beat" });
      if (news.type === "seated") sessionStorage.setItem(TOKEN, news.token);
      if (news.type === "unseated") sessionStorage.removeItem(TOKEN);
      onNews(news);
    }, { signal });
  }

  open();
  return send;
}
