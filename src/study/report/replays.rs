//! The games that a report shows: from the games file, or played again from their seeds.

use std::path::Path;

use itertools::Itertools;

use crate::base::error::Result;
use crate::base::input::Named;
use crate::engine::Resources;
use crate::experiment::definition::{Cell, CellInfo, Labels};
use crate::game::{Game, Side};
use crate::run::archive::RecordedGame;
use crate::run::store::{Games, GamesFormat};
use crate::run::tournament::Players;

pub struct Replay {
    /// Why this game is shown.
    pub rule: &'static str,
    /// Which game it is.
    pub origin: String,
    pub game: Game,
    /// What to call first and second.
    pub players: [String; 2],
    /// How many turns were given, and how many then played at random, before the players took over.
    pub opening: [usize; 2],
}

/// The typical game is from the `main_cell`.
pub fn of(
    folder: &Path,
    run: &Games,
    main_cell: usize,
    resources: &Resources,
) -> Result<Vec<Replay>> {
    let plan = &run.experiment;
    let cells = || run.cells.iter().map(|cell| cell.examples).enumerate().take(plan.cells.len());
    let typical = cells().nth(main_cell).and_then(|(cell, games)| Some((cell, games.typical?)));
    let shortest = cells()
        .filter(|(_, games)| games.shortest.is_some())
        .min_by_key(|(_, games)| games.shortest_turns)
        .and_then(|(cell, games)| Some((cell, games.shortest?)));
    let full_board = cells().find_map(|(cell, games)| Some((cell, games.full_board?)));
    let chosen = [
        ("A typical game: the first of the median length", typical),
        ("The shortest game", shortest),
        ("The first full board", full_board),
    ];
    let mut replays = Vec::new();
    // A game that is an example of two things is shown once.
    for (rule, chosen) in chosen.into_iter().unique_by(|(_, game)| *game) {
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
        replays.extend(game.map(|game| Replay { rule, origin, game, players, opening }));
    }
    Ok(replays)
}
