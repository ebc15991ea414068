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


def says(page, text, where="#status"):
    expect(page.locator(where)).to_contain_text(text)


def play(pages, turns):
    for number, turn in enumerate(turns):
        says(pages[number % 2], "Your turn")
        choose(pages[number % 2], turn)
        expect(pages[number % 2].locator("#turns li").last).to_have_text(turn)


def sit_down(address, dark, light, names=("", "")):
    for page, name in zip([dark, light], names, strict=True):
        page.goto(address)
        page.get_by_label("Your name").fill(name)
    press(dark, "Open a table")
    expect(dark.locator("#table-code")).to_have_text(re.compile("^[A-Z0-9]{4}$"))
    light.get_by_label("type a code").fill(dark.locator("#table-code").inner_text().lower())
    press(light, "Join")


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
