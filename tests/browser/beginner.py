"""A scripted beginner, who plays the computer on the page."""

import re

from pages import press, says

# The computer answers at once, and the test can see what the page is told.
WATCHED = """
WebSocket = class extends WebSocket {
  constructor(to) {
    super(to);
    this.addEventListener("message", ({data}) => {
      const news = JSON.parse(data);
      if (news.type === "view") window.viewHeard = news;
    });
  }
  send(text) { super.send(text.replace('"paced":true', '"paced":false')); }
}"""
DUE = """async least => {
  const isDue = ({turns, legal, outcome}) => turns.length >= least && (legal.length > 0 || outcome);
  for (let waited = 0; !isDue(viewHeard); waited += 5) {
    if (waited > 30000) throw new Error(`no answer after ${viewHeard.turns}`);
    await new Promise(resolve => setTimeout(resolve, 5));
  }
  return viewHeard;
}"""
CLICK = "names => names.forEach(name => board.querySelector(`[data-point=${name}]`).click())"


class Beginner:
    def __init__(self, page, address, game="Morabaraba"):
        self.page = page
        page.add_init_script(WATCHED)
        page.goto(address)
        page.get_by_label("Game").first.select_option(label=game)
        variants = page.evaluate("fetch('menu.json').then(it => it.json())")["variants"]
        self.mills = next(variant["mills"] for variant in variants if variant["title"] == game)

    def begin(self, level="easy", side="first"):
        self.page.get_by_label("Level").select_option(level)
        self.page.get_by_label("Your side").select_option(side)
        press(self.page, "Play")
        says(self.page, "Your turn")

    def view(self, least_turns=0):
        """Waits until it is the beginner's turn, or the game is over."""
        return self.page.evaluate(DUE, least_turns)

    def click(self, turn):
        # Any quicker, it would pass the server's limit on messages.
        self.page.wait_for_timeout(60)
        self.page.evaluate(CLICK, re.split("[-x]", turn))

    def gaps(self, own, others):
        """The empty points that would close a mill."""
        lacking = [set(mill) - set(own) for mill in self.mills]
        return {point for rest in lacking if len(rest) == 1 for point in rest - set(others)}

    def choice(self, view, dice, care):
        """It sees a shot of its own, and a threat, each with the chance `care`."""
        own, others = (view["board"]["pieces"][side] for side in [view["you"], 1 - view["you"]])
        shots = [turn for turn in view["legal"] if "x" in turn]
        blocks = [turn for turn in view["legal"] if turn[-2:] in self.gaps(others, own)]
        seen = (turns for turns in [shots, blocks] if turns and dice.random() < care)
        return dice.choice(next(seen, view["legal"]))

    def play_out(self, dice, care):
        view = self.view()
        while not view["outcome"]:
            self.click(self.choice(view, dice, care))
            view = self.view(len(view["turns"]) + 1)
        return view
