//! The board as SVG.

use maud::{Markup, html};

use super::scene::Scene;
use crate::game::{Board, Point, Side, Turn};
use crate::render::table::printable;

const STEP: i32 = 64;
const EDGE: i32 = 48;
const SIZE: i32 = 6 * STEP + 2 * EDGE;
const INK: &str = "#222";
const MARK: &str = "#d55e00";
const SHOT: &str = "#e0182d";
const BETTER: &str = "#0072b2";

fn centre(point: Point) -> (i32, i32) {
    let (column, row) = point.coordinates();
    (EDGE + STEP * i32::from(column), EDGE + STEP * (6 - i32::from(row)))
}

/// The lines, the points, and the letters and numbers that name them.
fn lines(board: &Board) -> Markup {
    let (columns, rows): (Vec<_>, Vec<_>) = board.points.iter().map(Point::coordinates).unzip();
    html! {
        g stroke=(INK) stroke-width="2" {
            @for [(x1, y1), (x2, y2)] in board.edges().map(|ends| ends.map(centre)) {
                line x1=(x1) y1=(y1) x2=(x2) y2=(y2) {}
            }
        }
        @for (x, y) in board.points.iter().map(centre) { circle cx=(x) cy=(y) r="5" fill=(INK) {} }
        g fill="#555" font-size="19" text-anchor="middle" {
            @for index in 0..7_u8 {
                @if columns.contains(&index) {
                    text x=(EDGE + STEP * i32::from(index)) y=(SIZE - 2) { (char::from(b'a' + index)) }
                }
                @if rows.contains(&index) { text x="9" y=(SIZE - EDGE - STEP * i32::from(index) + 7) { (index + 1) } }
            }
        }
    }
}

fn document(width: i32, height: i32, title: &str, content: &Markup) -> String {
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) } font-family="sans-serif" {
            title { (printable(title)) }
            rect width=(width) height=(height) fill="#fff" {}
            (content)
        }
    };
    svg.into_string() + "\n"
}

impl Scene {
    /// The position with its hands and the marks of the last turn, and with a better one boxed. Each point has a piece,
    /// hidden if it is empty, so that a page can step through a game by changing attributes.
    pub fn svg(&self) -> String {
        let Self { board, position, last, better } = self;
        let is_better =
            |point| better.is_some_and(|it| it.points().iter().any(|set| set.contains(point)));
        let content = html! {
            (lines(board))
            @for point in board.points.iter() {
                @let ((x, y), owner) = (centre(point), self.owner(point));
                g data-point=(point.name()) {
                    circle cx=(x) cy=(y) r="19" stroke=(INK) stroke-width="2"
                        fill=(if owner == Some(Side::First) { INK } else { "#fff" })
                        visibility=(visibility(owner.is_some())) {}
                    @if is_better(point) {
                        rect.better x=(x - 28) y=(y - 28) width="56" height="56" rx="6" fill="none" stroke=(BETTER) stroke-width="4" {}
                    }
                }
            }
            (marks(*last))
            text.hands x=(SIZE / 2) y=(SIZE + 26) font-size="19" text-anchor="middle" fill=(INK) {
                "In hand: first (dark) " (position.hand(Side::First)) ", second (light) " (position.hand(Side::Second))
            }
        };
        document(SIZE, SIZE + 34, &position.to_string(), &content)
    }
}

fn visibility(is_shown: bool) -> &'static str {
    if is_shown { "visible" } else { "hidden" }
}

/// As on the browser's board: a ring where the piece goes, a small dashed one where it comes from, and a cross
/// on its victim.
fn marks(turn: Option<Turn>) -> Markup {
    let mark = |class: &str, point: Option<Point>, shape: Markup| {
        let (x, y) = point.map_or((SIZE / 2, SIZE / 2), centre);
        html! { g class=(class) transform={ "translate(" (x) " " (y) ")" } visibility=(visibility(point.is_some())) { (shape) } }
    };
    html! {
        g.marks fill="none" stroke=(MARK) stroke-width="3" {
            (mark("left", turn.and_then(Turn::from), html! { circle r="13" stroke-dasharray="6 4" {} }))
            (mark("arrived", turn.map(Turn::to), html! { circle r="24" {} }))
            (mark("shot", turn.and_then(Turn::shot), html! { path d="M-15-15 15 15M-15 15 15-15" stroke=(SHOT) stroke-width="6" {} }))
        }
    }
}
