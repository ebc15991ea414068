//! The rows of a run's games file.

use super::folder::Folder;
use super::games_format::GamesFormat;
use super::rows::ColumnType::{LongText, MaybeWhole, Real, Text, Whole};
use super::rows::{Column, Field, RowBlock, RowFile};
use crate::base::error::Result;
use crate::base::input::Named;
use crate::experiment::definition::{CellInfo, Plan, Starts};
use crate::experiment::results::Pair;
use crate::game::Side;

/// The last is there only in a run that has set-up positions.
const COLUMNS: [Column; 16] = [
    ("cell", Text),
    ("game", Whole),
    ("pair", Whole),
    ("variant", Text),
    ("first", Text),
    ("second", Text),
    ("result", Text),
    ("ending", Text),
    ("turns", Whole),
    ("moves", LongText),
    ("first_name", Text),
    ("second_name", Text),
    ("opening", Text),
    ("a_score", Real),
    ("first_mill_turn", MaybeWhole),
    ("fen", Text),
];

fn column_count(has_set_ups: bool) -> usize {
    COLUMNS.len() - usize::from(!has_set_ups)
}

pub fn create_games_file(
    folder: &mut Folder,
    prefix: &str,
    format: GamesFormat,
    plan: &Plan,
) -> Result<RowFile> {
    let (file, path) = folder.create(&format!("{prefix}{}", format.file_name()))?;
    RowFile::new(&file, &path, format, &COLUMNS[..column_count(plan.has_set_ups())])
}

/// What the rows of one cell have in common.
pub struct CellRows<'a> {
    cell: &'a CellInfo,
    /// The bare names of `a` and `b`.
    names: [String; 2],
    /// For each pair in turn, or one of 0 where they are not known.
    opening_lengths: Vec<usize>,
    set_ups: Option<Starts>,
    columns: usize,
}

impl<'a> CellRows<'a> {
    pub fn new(plan: &Plan, cell: &'a CellInfo, plan_has_set_ups: bool) -> Self {
        Self {
            cell,
            names: [cell.a.bare(), cell.b.bare()],
            opening_lengths: plan.opening_lengths(cell).unwrap_or(vec![0]),
            set_ups: plan.set_ups(cell),
            columns: column_count(plan_has_set_ups),
        }
    }

    pub fn write(&self, number: u64, pair: Pair, to: &mut RowBlock) {
        let Self { cell, names, opening_lengths, set_ups, columns } = self;
        let opening_length = opening_lengths[(number % opening_lengths.len() as u64) as usize];
        let start = set_ups.as_ref().map(|starts| starts.position(number));
        let is_set_up = |start: &_| cell.variant.meaning().is_some_and(|it| it.start() != *start);
        let fen = start.filter(is_set_up).map(|start| start.fen()).unwrap_or_default();
        for (index, (record, turns)) in pair.records.iter().zip(pair.turns).enumerate() {
            let (kind, engines) = (record.kind, [&cell.a, &cell.b]);
            let fields: [Field; COLUMNS.len()] = [
                Field::Text(&cell.cell),
                Field::Whole(2 * number as i64 + index as i64),
                Field::Whole(number as i64),
                Field::Text(&cell.variant),
                Field::Text(engines[index]),
                Field::Text(engines[1 - index]),
                Field::Text(kind.winner.map_or("draw", Side::name)),
                Field::Text(kind.ending.map_or("", Named::name)),
                Field::Whole(turns.len() as i64),
                Field::Turns(turns),
                Field::Text(&names[index]),
                Field::Text(&names[1 - index]),
                Field::Turns(&turns[..opening_length.min(turns.len())]),
                Field::Halves(kind.points(kind.a_side)),
                record.first_shot.map_or(Field::Empty, |turn| Field::Whole(turn.into())),
                Field::Text(&fen),
            ];
            to.push(&fields[..*columns]);
        }
    }
}
