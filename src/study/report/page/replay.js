// A frame is a position in millstat's notation, then the turn that led to it.
for (const replay of document.querySelectorAll(".replay")) {
  const frames = replay.dataset.frames.split(" ");
  const slider = replay.querySelector("input");
  const [back, forward] = replay.querySelectorAll("button");
  const show = () => {
    const number = Number(slider.value);
    const [first, second, hands, , turn = ""] = frames[number].split("/");
    for (const point of replay.querySelectorAll("[data-point]")) {
      const name = point.dataset.point;
      const [piece, ring] = point.children;
      piece.setAttribute("fill", first.includes(name) ? "#222" : "#fff");
      piece.setAttribute("visibility", (first + second).includes(name) ? "visible" : "hidden");
      ring.setAttribute("visibility", turn.includes(name) ? "visible" : "hidden");
    }
    const [dark, light] = hands.split(",");
    replay.querySelector(".hands").textContent = `In hand: first (dark) ${dark}, second (light) ${light}`;
    const end = number === frames.length - 1 ? `, ${replay.dataset.result}` : "";
    replay.querySelector(".status").textContent = number ? `Turn ${number}: ${turn}${end}` : "Start";
  };
  slider.addEventListener("input", show);
  back.addEventListener("click", () => { slider.stepDown(); show(); });
  forward.addEventListener("click", () => { slider.stepUp(); show(); });
  show();
}
