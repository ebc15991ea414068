//! A picture as SVG.

use std::fmt;

use itertools::Itertools;
use maud::{Markup, html};

use super::font::FAMILIES;
use super::shapes::{Anchor, Colour, Picture, Shape, Spot, TEXT_SIZE, Text};

impl Picture {
    pub fn svg(&self) -> String {
        let [width, height] = [self.width, self.height].map(short);
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) } font-family=(FAMILIES) font-size=(TEXT_SIZE)
                stroke-linejoin="round" {
                "\n" rect width=(width) height=(height) fill="#fff" {} "\n"
                @for shapes in self.shapes.chunk_by(are_like_strokes) { (element(shapes)) "\n" }
            }
        };
        svg.into_string() + "\n"
    }
}

/// Such strokes share one element, as a chart may have a thousand.
fn are_like_strokes(one: &Shape, other: &Shape) -> bool {
    matches!((one, other), (Shape::Line(a, pen), Shape::Line(b, same)) if pen == same && a.len().max(b.len()) == 2)
}

fn element(shapes: &[Shape]) -> Markup {
    match &shapes[0] {
        Shape::Line(spots, pen) => {
            let dashes = (!pen.dashes.is_empty()).then(|| pen.dashes.iter().join(" "));
            let strokes = shapes.iter().filter_map(|shape| match shape {
                Shape::Line(spots, _) if !spots.is_empty() => Some(format!("M{}", points(spots))),
                _ => None,
            });
            html! {
                @if shapes.len() == 1 {
                    polyline points=(points(spots)) fill="none" stroke=(pen.colour) stroke-width=(pen.width)
                        stroke-dasharray=[dashes] {}
                } @else {
                    path d=(strokes.collect::<String>()) fill="none" stroke=(pen.colour) stroke-width=(pen.width)
                        stroke-dasharray=[dashes] {}
                }
            }
        }
        Shape::Polygon(corners, colour) => {
            html! { polygon points=(points(corners)) fill=(colour) {} }
        }
        Shape::Disc((x, y), radius, colour) => {
            html! { circle cx=(short(*x)) cy=(short(*y)) r=(short(*radius)) fill=(colour) {} }
        }
        Shape::Text(Text { words, at: (x, y), anchor, size, colour, is_turned, .. }) => {
            let anchor = match anchor {
                Anchor::Start => None,
                Anchor::Middle => Some("middle"),
                Anchor::End => Some("end"),
            };
            let turn = is_turned.then(|| format!("rotate(-90 {} {})", short(*x), short(*y)));
            html! {
                text x=(short(*x)) y=(short(y + Text::BASELINE * size)) text-anchor=[anchor] fill=(colour)
                    font-size=[Some(size).filter(|size| **size != TEXT_SIZE)] transform=[turn] { (words) }
            }
        }
    }
}

fn points(spots: &[Spot]) -> String {
    spots.iter().map(|&(x, y)| format!("{},{}", short(x), short(y))).join(" ")
}

fn short(length: f64) -> String {
    ((length * 10.0).round() / 10.0 + 0.0).to_string()
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{:02x}", self.0.iter().format(""))
    }
}
