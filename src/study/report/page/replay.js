// A frame is a position in millstat's notation, then the turn that led to it.
for (const replay of document.querySelectorAll(".replay")) {
  const frames = replay.dataset.frames.split(" ");
  const slider = replay.querySelector("input");
  const [back, forward] = replay.querySelectorAll(".controls button");
  const mark = (kind, point) => {
    const [shape, piece] = [`.marks .${kind}`, `[data-point="${point}"] circle`].map((it) => replay.querySelector(it));
    shape.setAttribute("visibility", piece ? "visible" : "hidden");
    if (piece) shape.setAttribute("transform", `translate(${piece.getAttribute("cx")} ${piece.getAttribute("cy")})`);
  };
  const show = () => {
    const number = Number(slider.value);
    const [first, second, hands, , turn = ""] = frames[number].split("/");
    const given = Number(replay.dataset.given);
    const isOpening = number <= given + Number(replay.dataset.random);
    for (const point of replay.querySelectorAll("[data-point]")) {
      const [name, piece] = [point.dataset.point, point.firstChild];
      piece.setAttribute("fill", first.includes(name) ? "#222" : "#fff");
      piece.setAttribute("visibility", (first + second).includes(name) ? "visible" : "hidden");
    }
    const [, from, to, victim] = turn.match(/^(?:(..)-)?(..)(?:x(..))?$/) ?? [];
    mark("left", from);
    mark("arrived", to);
    mark("shot", victim);
    replay.classList.toggle("opening", isOpening);
    const [dark, light] = hands.split(",");
    replay.querySelector(".hands").textContent = `In hand: first (dark) ${dark}, second (light) ${light}`;
    const kind = isOpening ? ` (${number <= given ? "given" : "random"} opening turn)` : "";
    const end = number === frames.length - 1 ? `, and ${replay.dataset.result}` : "";
    replay.querySelector(".status").textContent = number ? `Turn ${number}: ${turn}${kind}${end}` : "Start";
  };
  slider.addEventListener("input", show);
  back.addEventListener("click", () => { slider.stepDown(); show(); });
  forward.addEventListener("click", () => { slider.stepUp(); show(); });
  for (const note of replay.querySelectorAll(".notes button")) {
    note.addEventListener("click", () => {
      slider.value = note.value;
      show();
      replay.querySelector("svg").scrollIntoView({ block: "nearest" });
    });
  }
  // After Back, the browser puts the slider where it was, and sends no input event.
  addEventListener("pageshow", () => setTimeout(show));
  show();
}
