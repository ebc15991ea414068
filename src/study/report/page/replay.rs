//! A game to step through, with `replay.js`.

use itertools::Itertools;
use maud::{Markup, PreEscaped, html};

use crate::render::board::Scene;
use crate::render::table::counted;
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
        let players = self.players.each_ref().map(|it| &**it);
        let result = self.game.outcome().map_or("the game is unfinished".into(), |end| {
            let winner = end.winner.map(|side| format!("{} wins", players[side as usize]));
            format!(
                "{}: {}",
                winner.as_deref().unwrap_or("it is a draw"),
                end.reason_naming(players)
            )
        });
        let [given, random] = self.opening;
        let opening = [(given, "given"), (random, "random")].into_iter().filter(|it| it.0 > 0);
        let opening =
            opening.map(|(turns, kind)| counted(turns, &format!("{kind} turn"))).join(" and ");
        html! {
            div.replay data-frames=(frames.join(" ")) data-result=(result) data-given=(given) data-random=(random) {
                p {
                    strong { (self.rule) } br; (self.origin)
                    @if !opening.is_empty() { ". It opens with " (opening) ", which a dashed ring marks." }
                }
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
