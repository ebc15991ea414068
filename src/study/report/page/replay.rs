//! A game to step through, with `replay.js`.

use maud::{Markup, PreEscaped, html};

use crate::base::input::Named;
use crate::render::board::Scene;
use crate::study::report::replays::Replay;

impl Replay {
    /// The final position, with every earlier one for the script to step through.
    pub(super) fn html(&self) -> Markup {
        let (turns, mut game) = (self.game.turns(), self.game.after(0));
        let mut frames = vec![game.position().to_string()];
        frames.extend(turns.iter().map(|&turn| {
            game.play_legal(turn);
            format!("{}/{turn}", game.position())
        }));
        let result = self.game.outcome().map_or("unfinished".into(), |end| match end.winner {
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
