//! Writing what is kept of single games: `forfeits.csv`, `turns.csv` and `logs/`.

use std::fs::File;
use std::io;

use serde::Serialize;

use super::folder::{FORFEITS, Folder, LOGS, TURNS};
use crate::base::error::{OnPath, Result};
use crate::base::input::Named;
use crate::experiment::definition::{CellInfo, Plan, Starts};
use crate::experiment::results::{GameDetails, Pair, TurnNote};
use crate::game::{Game, GamePhase, Side, Turn};
use crate::render::table::{FileRow, cells_of, file_row};

/// Of games with a forfeit, and of the others.
const MOST_LOGS: usize = 200;
/// What stands for the engine in the turns of the opening.
const OPENING: &str = "opening";

#[derive(Default, Serialize)]
struct ForfeitRow<'a> {
    cell: &'a str,
    game: u64,
    engine: &'a str,
    ending: &'a str,
    detail: &'a str,
}
file_row!(ForfeitRow<'_>, FORFEITS);

#[derive(Default, Serialize)]
pub struct PlayedTurnRow<'a> {
    cell: &'a str,
    game: u64,
    turn: usize,
    side: &'a str,
    engine: &'a str,
    r#move: String,
    phase: GamePhase,
    score: Option<f64>,
    nodes: Option<u64>,
    ms: Option<f64>,
}
file_row!(PlayedTurnRow<'_>, TURNS);

/// The files are made when their first row comes.
pub struct DetailsWriter<'a> {
    folder: &'a mut Folder,
    plan: &'a Plan,
    forfeits: Option<csv::Writer<File>>,
    turns: Option<csv::Writer<File>>,
    logs: [usize; 2],
    set_ups: Option<Starts>,
}

impl<'a> DetailsWriter<'a> {
    pub fn new(folder: &'a mut Folder, plan: &'a Plan) -> Self {
        Self { folder, plan, forfeits: None, turns: None, logs: [0; 2], set_ups: None }
    }

    pub fn begin_cell(&mut self, cell: &CellInfo) {
        self.set_ups = self.plan.notes_turns.then(|| self.plan.set_ups(cell)).flatten();
    }

    /// The names that a plan's run may write, which are none if it has nothing to keep.
    pub fn names(plan: &Plan) -> impl Iterator<Item = &'static str> {
        let forfeits = !plan.external.is_empty() || plan.refereeing.has_a_clock();
        let turns = plan.notes_turns.then_some(PlayedTurnRow::FILE);
        forfeits.then_some(ForfeitRow::FILE).into_iter().chain(turns)
    }

    pub fn write(&mut self, cell: &CellInfo, number: u64, pair: Pair) -> Result<()> {
        for (index, details) in pair.details.into_iter().enumerate() {
            let (Some(details), game) = (details, 2 * number + index as u64) else { continue };
            let engine = |side: Side| if side == Side::of_game(game) { &cell.a } else { &cell.b };
            let kind = pair.records[index].kind;
            if let (Some(detail), Some(winner)) = (&details.forfeit, kind.winner) {
                let ending = kind.ending.map_or("", Named::name);
                let row =
                    ForfeitRow { cell: &cell.cell, game, engine: engine(!winner), ending, detail };
                write_row(self.folder, &mut self.forfeits, &row)?;
            }
            for (side, log) in Side::all().zip(&details.logs).filter(|(_, log)| !log.is_empty()) {
                let count = &mut self.logs[usize::from(details.forfeit.is_some())];
                *count += 1;
                if *count <= MOST_LOGS {
                    let name = format!("{LOGS}/{}-{game}-{}.log", cell.cell, side.name());
                    self.folder.write(&name, |to| write!(to, "# {}\n{log}", engine(side)))?;
                }
            }
            if self.plan.notes_turns {
                self.write_turns(cell, game, pair.turns[index], details)?;
            }
        }
        Ok(())
    }

    fn write_turns(
        &mut self,
        cell: &CellInfo,
        number: u64,
        turns: &[Turn],
        details: &GameDetails,
    ) -> Result<()> {
        let Some(&variant) = cell.variant.meaning() else { return Ok(()) };
        let start = self.set_ups.as_ref().map_or(variant.start(), |it| it.position(number / 2));
        let mut game = Game::from_position(variant, start);
        let opening = turns.len().saturating_sub(details.turns.len());
        for (index, &turn) in turns.iter().enumerate() {
            let side = game.position().side_to_move();
            let note = index.checked_sub(opening).map(|own| details.turns[own]);
            let engine = if side == Side::of_game(number) { &cell.a } else { &cell.b };
            let row = PlayedTurnRow {
                cell: &cell.cell,
                game: number,
                turn: index + 1,
                side: side.name(),
                engine: if note.is_some() { engine } else { OPENING },
                r#move: turn.to_string(),
                phase: game.rules().phase(game.position()),
                score: note.and_then(|TurnNote(score, ..)| score),
                nodes: note.map(|TurnNote(_, nodes, _)| nodes).filter(|&nodes| nodes > 0),
                ms: note.and_then(|TurnNote(.., microseconds)| Some(microseconds? as f64 / 1000.0)),
            };
            write_row(self.folder, &mut self.turns, &row)?;
            game.play(turn)?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        let mut files = [self.forfeits, self.turns].into_iter().flatten();
        files.try_for_each(|mut file| file.flush()).on(self.folder.path())
    }
}

fn write_row<R: FileRow + Serialize>(
    folder: &mut Folder,
    file: &mut Option<csv::Writer<File>>,
    row: &R,
) -> Result<()> {
    let (cells, is_first) = (cells_of(row), file.is_none());
    if is_first {
        *file = Some(csv::Writer::from_writer(folder.create(R::FILE)?.0));
    }
    let file = file.as_mut().expect("it has been made");
    let header =
        if is_first { file.write_record(cells.iter().map(|cell| &*cell.0)) } else { Ok(()) };
    folder.count_row(R::FILE);
    let written = header
        .and_then(|()| file.write_record(cells.into_iter().map(|cell| cell.1.into_csv_text())));
    written.map_err(io::Error::from).on(folder.path())
}
