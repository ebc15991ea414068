"""What a visitor does on the page of `millstat web`."""

import csv
import re

from playwright.sync_api import expect


def point(page, name):
    return page.locator(f'.point[data-point="{name}"]')


def marked(page, kind):
    points = page.locator(f".point.{kind}")
    return sorted(points.evaluate_all("all => all.map(point => point.dataset.point)"))


def choose(page, turn):
    is_phone = page.evaluate("navigator.maxTouchPoints") > 0
    for name in re.split("[-x]", turn):
        if is_phone and getattr(page, "last_tapped", None) == name:
            # Any sooner, it would be a double tap.
            page.wait_for_timeout(400)
        page.last_tapped = name
        point(page, name).tap() if is_phone else point(page, name).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def confirm(page, name):
    press(page, name)
    press(page, "Yes")


def say(page, text):
    page.get_by_label("Your message").fill(text)
    page.keyboard.press("Enter")


def says(page, text, where="#status"):
    expect(page.locator(where)).to_contain_text(text)


def play(pages, turns):
    for number, turn in enumerate(turns):
        says(pages[number % 2], "Your turn")
        choose(pages[number % 2], turn)
        expect(pages[number % 2].locator("#turns li").last).to_have_text(turn)


def visit(page, address, name=""):
    page.goto(address)
    page.get_by_label("Your name").fill(name)


def open_a_table(page):
    press(page, "Open a table")
    expect(page.locator("#table-code")).to_have_text(re.compile("^[A-Z0-9]{4}$"))
    return page.locator("#table-code").inner_text()


def join(page, code):
    page.get_by_label("type a code").fill(code)
    press(page, "Join")


def sit_down(address, dark, light, names=("", "")):
    visit(dark, address, names[0])
    visit(light, address, names[1])
    code = open_a_table(dark)
    join(light, code.lower())
    return code


def in_view(page, *parts):
    """Each part is whole on the screen, and nothing lies over a point."""
    for part in parts:
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    covered = """points => points.filter(point => {
      const {x, y, width, height} = point.getBoundingClientRect();
      return !document.elementFromPoint(x + width / 2, y + height / 2)?.matches(".point");
    }).length"""
    assert "#board" not in parts or page.locator(".point").evaluate_all(covered) == 0


def rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def against_the_computer(page, address, game="Morabaraba"):
    page.goto(address)
    page.get_by_label("Game").first.select_option(label=game)
    press(page, "Play")
    says(page, "Your turn")


def turns_of(page):
    return page.locator("#turns li")
