//! The games that a report shows: from the games file, or played again from their seeds.

use std::path::Path;

use itertools::Itertools;
use maud::{Markup, PreEscaped, html};

use crate::base::error::Result;
use crate::base::input::Named;
use crate::engine::Resources;
use crate::experiment::definition::{Cell, CellInfo, Labels};
use crate::game::{Game, Side};
use crate::render::board::Scene;
use crate::render::table::counted;
use crate::run::archive::RecordedGame;
use crate::run::store::{GamesFormat, Manifest};
use crate::run::tournament::Players;

pub const MARKS: &str = "First has the dark pieces. A ring marks the piece that was just played, a small dashed \
    ring the point that it left, and a cross the piece that it shot.";

pub struct Replay {
    /// What links to it say.
    pub id: Option<String>,
    /// Why this game is shown.
    pub title: String,
    /// Which game it is.
    pub origin: String,
    pub game: Game,
    /// What to call first and second.
    pub players: [String; 2],
    /// How many turns were given, and how many then played at random, before the players took over.
    pub opening: [usize; 2],
    /// What there is to say of some turns, each with its number.
    pub notes: Vec<(usize, String)>,
}

impl Replay {
    /// The first position, with every later one for `replay.js` to step through.
    pub fn html(&self) -> Markup {
        let (turns, start) = (self.game.turns(), self.game.after(0));
        let mut game = start.clone();
        let mut frames = vec![game.position().to_string()];
        frames.extend(turns.iter().map(|&turn| {
            game.play_legal(turn);
            format!("{}/{turn}", game.position())
        }));
        let players = self.players.each_ref().map(|it| &**it);
        let result = self.game.outcome().map_or("the game is unfinished".into(), |end| {
            let winner = end.winner.map(|side| format!("{} wins", players[side as usize]));
            let result = winner.as_deref().unwrap_or("it is a draw");
            format!("{result}: {}", end.reason_naming(players))
        });
        let [given, random] = self.opening;
        let opening = [(given, "given"), (random, "random")].into_iter().filter(|it| it.0 > 0);
        let opening =
            opening.map(|(turns, kind)| counted(turns, &format!("{kind} turn"))).join(" and ");
        html! {
            div.replay id=[&self.id] data-frames=(frames.join(" ")) data-result=(result) data-given=(given) data-random=(random) {
                p {
                    strong { (self.title) } br; (self.origin) ". "
                    @if !opening.is_empty() { "It opens with " (opening) ", whose marks are grey. " }
                    "After " (counted(turns.len(), "turn")) ", " (result) "."
                }
                div {
                    (PreEscaped(Scene::of(&start).svg()))
                    div.controls {
                        button aria-label="Previous turn" { "◀" }
                        input type="range" min="0" max=(turns.len()) value="0" aria-label="Turn";
                        button aria-label="Next turn" { "▶" }
                    }
                    p.status aria-live="polite" { "Start" }
                    @if !self.notes.is_empty() {
                        ul.notes { @for (turn, note) in &self.notes {
                            li { button value=(turn) { "Turn " (turn) } " " (note) }
                        } }
                    }
                }
            }
        }
    }
}

/// The typical game is from the `main_cell`.
pub fn of(
    folder: &Path,
    manifest: &Manifest,
    main_cell: usize,
    resources: &Resources,
) -> Result<Vec<Replay>> {
    let Some(run) = manifest.job.played() else { return Ok(Vec::new()) };
    let plan = &run.experiment;
    let cells = || run.cells.iter().map(|cell| cell.examples).enumerate().take(plan.cells.len());
    let typical = cells().nth(main_cell).and_then(|(cell, games)| Some((cell, games.typical?)));
    let shortest = cells()
        .filter(|(_, games)| games.shortest.is_some())
        .min_by_key(|(_, games)| games.shortest_turns)
        .and_then(|(cell, games)| Some((cell, games.shortest?)));
    let full_board = cells().find_map(|(cell, games)| Some((cell, games.full_board?)));
    let why_typical = match manifest.is_of_format_1() {
        true => "A game of the median length",
        false => "A typical game, by its result and length",
    };
    let chosen = [
        (why_typical, typical),
        ("The shortest game", shortest),
        ("The first full board", full_board),
    ];
    let mut replays = Vec::new();
    // A game that is an example of two things is shown once.
    for (title, chosen) in chosen.into_iter().unique_by(|(_, game)| *game) {
        let Some((cell, number)) = chosen else { continue };
        let info = &plan.cells[cell];
        let game = match GamesFormat::find_in(folder) {
            Some(file) => Some(
                RecordedGame::find(&file.as_path().into(), None, &info.cell, Some(number))?.game,
            ),
            None => (Cell::from_info(info).filter(|_| run.are_reproducible()))
                .map(|cell| Players::new(&cell, plan.seed, resources).play_game(number).clone()),
        };
        let labels = Labels::of(plan);
        let CellInfo { a, b, variant, cell, .. } = info;
        let in_order = if Side::of_game(number) == Side::First { [a, b] } else { [b, a] };
        let [first, second] = in_order.map(|name| labels.label(name));
        let origin = format!(
            "{first} moves first against {second} in {variant} (cell {cell}, game {number})"
        );
        let players = match first == second {
            true => [Side::First, Side::Second].map(|side| side.name().into()),
            false => [first, second].map(|name| name.to_string()),
        };
        let random = info.opening_turns.unwrap_or(0) as usize;
        let lengths = plan.opening_lengths(info).unwrap_or(vec![random]);
        let opening = [lengths[(number / 2) as usize % lengths.len()] - random, random];
        let (id, title, notes) = (None, title.into(), Vec::new());
        replays.extend(game.map(|game| Replay {
            id,
            title,
            origin,
            game,
            players,
            opening,
            notes,
        }));
    }
    Ok(replays)
}
