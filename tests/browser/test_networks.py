"""The page of `millstat web` on networks that are cut, silent or slow."""

import pytest
from pages import (
    against_the_computer,
    choose,
    join,
    open_a_table,
    play,
    press,
    say,
    says,
    sit_down,
    turns_of,
    visit,
)
from playwright.sync_api import expect

# A socket that can lose what is sent or heard, as a dead network does, while it stays open.
LOSSY = """
WebSocket = class extends WebSocket {
  constructor(to) {
    window.line = super(to);
    for (const kind of ["message", "close"]) {
      this.addEventListener(kind, (event) => this.isDeaf && event.stopImmediatePropagation());
    }
  }
  send(text) { if (!this.isMute) super.send(text); }
}"""
# Every answer on every socket is five seconds late.
SLOW = """
WebSocket = class extends WebSocket {
  addEventListener(kind, listener, options) {
    const late = (event) => setTimeout(() => options.signal.aborted || listener(event), 5000);
    super.addEventListener(kind, kind === "message" ? late : listener, options);
  }
}"""


def test_what_a_silent_network_swallows_is_sent_again_and_counts_once(desktop, phone, serve):
    for page in [desktop, phone]:
        page.add_init_script(LOSSY)
    sit_down(serve(), desktop, phone)
    says(desktop, "Your turn")
    says(phone, "Dark is to move")
    # Dark's messages never arrive. Light's do, but it hears nothing of that.
    desktop.evaluate("line.isMute = line.isDeaf = true")
    phone.evaluate("line.isDeaf = true")
    choose(desktop, "a1")
    say(desktop, "from dark")
    say(phone, "from light")
    says(desktop, "Sending: from dark", "#unsent")
    says(desktop, "No connection")
    for page in [desktop, phone]:
        expect(turns_of(page)).to_have_text(["a1"])
        expect(page.locator("#lines p")).to_contain_text(["from light", "from dark"])
        expect(page.locator("#unsent")).to_be_hidden()
        expect(page.locator("#lines p")).to_have_count(2)
        expect(page.locator("#trouble")).to_be_empty()


def test_a_turn_that_is_chosen_during_a_cut_is_played_after_it(desktop, serve):
    desktop.add_init_script(LOSSY)
    against_the_computer(desktop, serve())
    desktop.evaluate("line.close()")
    says(desktop, "No connection")
    choose(desktop, "a1")
    expect(turns_of(desktop).first).to_have_text("a1")
    expect(desktop.locator("#trouble")).to_be_empty()


@pytest.mark.parametrize("network", ["lost", "slow", "reloaded"])
def test_a_join_whose_answer_goes_astray_still_gets_its_seat(desktop, small, serve, network):
    address = serve()
    small.add_init_script(SLOW if network == "slow" else LOSSY)
    visit(desktop, address)
    visit(small, address, "Zoë")
    code = open_a_table(desktop)
    if network != "slow":
        small.evaluate("line.isDeaf = true")
    join(small, f" {code[:2]} {code[2:]}")
    says(small, "Asking for your seat")
    says(desktop, "Light: Zoë", "#players")
    if network == "reloaded":
        visit(small, address)
        join(small, code)
    says(small, "Light: Zoë (you)", "#players")
    play([desktop], ["a1"])
    says(small, "Your turn")
    expect(small.locator("#trouble")).to_be_empty()


def test_a_table_whose_answer_is_lost_is_opened_once(desktop, serve):
    desktop.add_init_script(LOSSY)
    visit(desktop, serve("--max-tables 1"))
    desktop.evaluate("line.isDeaf = true")
    press(desktop, "Play")
    says(desktop, "Your turn")
