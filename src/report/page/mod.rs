//! One HTML page with everything in it, so that it works offline.

mod tables;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::drawing::Scene;
use crate::game::Game;
use crate::input::Named;
pub use tables::Excerpt;

pub struct Page {
    pub title: String,
    pub introduction: String,
    pub sections: Vec<Section>,
}

#[derive(Default)]
pub struct Section {
    pub title: String,
    pub text: String,
    /// Shown before the figures.
    pub lead: Vec<Excerpt>,
    /// Each figure's SVG, caption and CSV file.
    pub figures: Vec<(String, String, String)>,
    /// Folded away after them.
    pub tables: Vec<Excerpt>,
    pub replays: Vec<Replay>,
}

pub struct Replay {
    /// Why this game is shown.
    pub rule: &'static str,
    /// Which game it is.
    pub origin: String,
    pub game: Game,
}

impl Page {
    pub fn html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    h1 { (self.title) }
                    p { (self.introduction) }
                    @if self.sections.len() > 1 {
                        nav { @for (number, section) in self.sections.iter().enumerate() {
                            a href={ "#part-" (number) } { (section.title) } " "
                        } }
                    }
                    @for (number, part) in self.sections.iter().enumerate() {
                        section id={ "part-" (number) } { (part.html()) }
                    }
                    script { (PreEscaped(include_str!("replay.js"))) }
                }
            }
        };
        page.into_string() + "\n"
    }
}

impl Section {
    fn html(&self) -> Markup {
        html! {
            h2 { (self.title) }
            p { (self.text) }
            @for table in &self.lead { (table.html()) }
            @for (svg, caption, data) in &self.figures {
                // The figures escape their own text.
                figure {
                    div role="img" aria-label=(caption) { (PreEscaped(svg)) }
                    figcaption { (caption) " Data: " code { (data) } }
                }
            }
            @for table in &self.tables { details { summary { (table.title) } (table.html()) } }
            @if !self.replays.is_empty() {
                details open[self.figures.len() < 3] {
                    summary { "Games" }
                    div.replays { @for replay in &self.replays { (replay.html()) } }
                }
            }
        }
    }
}

impl Replay {
    /// The final position, with every earlier one for the script to step through.
    fn html(&self) -> Markup {
        let (turns, mut game) = (self.game.turns(), Game::new(*self.game.variant()));
        let mut frames = vec![game.position().to_string()];
        frames.extend(turns.iter().map(|&turn| {
            game.play_legal(turn);
            format!("{}/{turn}", game.position())
        }));
        let result = game.outcome().map_or("unfinished".into(), |end| match end.winner {
            Some(side) => format!("{} wins: {}", side.name(), end.ending),
            None => format!("draw: {}", end.ending),
        });
        html! {
            div.replay data-frames=(frames.join(" ")) data-result=(result) {
                p { strong { (self.rule) } br; (self.origin) }
                (PreEscaped(Scene::of(&game).svg()))
                div.controls {
                    button aria-label="Previous turn" { "◀" }
                    input type="range" min="0" max=(turns.len()) value=(turns.len()) aria-label="Turn";
                    button aria-label="Next turn" { "▶" }
                }
                p.status aria-live="polite" { (result) }
            }
        }
    }
}
