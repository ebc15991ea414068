//! Every turn of a set of games as a row, for others to learn from.

use std::path::Path;

use itertools::{Itertools, chain};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::review::judging::{GameSource, PlayedGame, TurnValues, tables_for};
use crate::base::disk::{check_is_new, check_is_other};
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::Named;
use crate::base::input::file::TextFile;
use crate::base::progress::Progress;
use crate::engine::{LoadedSpec, Resources};
use crate::game::{Game, Side, Symmetry, Variant};
use crate::render::table::{Value, row};
use crate::run::archive::GameSetup;
use crate::run::store::ColumnType::{MaybeText, Text, Truth, Whole};
use crate::run::store::{Column, RowFile, check_table};
use crate::solve::Tablebase;

const COLUMNS: [Column; 9] = [
    ("game", Whole),
    ("turn", Whole),
    ("position", Text),
    ("played", Text),
    ("result", MaybeText),
    ("ending", MaybeText),
    ("is_opening", Truth),
    ("cell", Text),
    ("variant", Text),
];
const FROM_TABLES: [Column; 2] = [("value", MaybeText), ("best", MaybeText)];
const FROM_JUDGE: Column = ("score", Whole);
/// So many games are worked on at once.
const BATCH: usize = 128;

pub struct PositionsJob<'a> {
    pub games: TextFile,
    pub out: &'a Path,
    pub force: bool,
    /// In place of the one that a file's games name.
    pub variant: Option<Variant>,
    pub tables: &'a [Tablebase],
    pub judge: Option<LoadedSpec>,
    pub is_distinct: bool,
    pub resources: Resources,
    pub progress: &'a dyn Progress,
}

/// A game, and which of its turns get a row.
type ChosenTurns = (PlayedGame, Vec<bool>);

impl PositionsJob<'_> {
    /// Works on the threads of the current pool, and gives the number of rows.
    pub fn run(&self, notes: &mut Vec<String>) -> Result<u64> {
        if self.judge.as_ref().is_some_and(LoadedSpec::has_tables) {
            return Err(bad_input!("--judge: for true values, name the tables with --tables"));
        }
        let source = GameSource::find(&self.games)?;
        check_table(&source.file.path)?;
        check_is_other(self.out, &source.file.path)?;
        check_is_new(self.out, self.force)?;
        let from_tables = FROM_TABLES.into_iter().filter(|_| !self.tables.is_empty());
        let columns = chain!(COLUMNS, from_tables, self.judge.as_ref().map(|_| FROM_JUDGE));
        let mut file = RowFile::create(self.out, &columns.collect_vec())?;
        let (mut count, mut unreached) = (0, 0);
        let mut write = |batch: &mut Vec<ChosenTurns>| -> Result<()> {
            let rows: Vec<_> = batch.par_drain(..).map(|game| self.rows(game)).collect();
            self.progress.advance(rows.len() as u64);
            rows.into_iter().flatten_ok().try_for_each(|row| {
                let row = row?;
                count += 1;
                unreached += u64::from(row.get(COLUMNS.len()) == Some(&Value::Empty));
                file.push(row)
            })
        };
        let (mut batch, mut seen) = (Vec::new(), FxHashMap::<_, FxHashSet<_>>::default());
        self.progress.expect(source.expected_games());
        source.each_game(GameSetup::new(self.variant, None), false, notes, |played| {
            let variant = *played.game.variant();
            let mut is_new = |position| {
                let canonical = Symmetry::canonical(&variant.rules.board, position).0;
                seen.entry(variant).or_default().insert(canonical)
            };
            let chosen = played.turns.iter().map(|it| !self.is_distinct || is_new(it.0)).collect();
            batch.push((played, chosen));
            if batch.len() < BATCH { Ok(()) } else { write(&mut batch) }
        })?;
        write(&mut batch)?;
        notes.extend((unreached > 0).then(|| {
            format!("the tables do not reach {unreached} of the positions, whose `value` is empty")
        }));
        file.finish().map(|()| count)
    }

    /// A fresh engine scores each game, so that no score depends on the threads.
    fn rows(&self, (played, chosen): ChosenTurns) -> Result<Vec<Vec<Value>>> {
        let (variant, origin) = (played.game.variant(), &played.origin);
        let tables =
            (!self.tables.is_empty()).then(|| tables_for(self.tables, variant)).transpose()?;
        let scorer = self.judge.as_ref().map(|judge| judge.scorer(variant, &self.resources));
        let mut scorer = scorer.transpose().at("--judge")?;
        let result = played.result.map(|winner| winner.map_or("draw", Side::name));
        let ending = played.game.outcome().map(|outcome| outcome.ending.name());
        let name = variant.to_string();
        let (mut game, mut rows) = (played.game.after(0), Vec::new());
        for (index, (&(position, turn), is_chosen)) in played.turns.iter().zip(chosen).enumerate() {
            if is_chosen {
                let mut row = row![
                    origin.number,
                    index + 1,
                    position.to_string(),
                    turn.to_string(),
                    result,
                    ending,
                    index < origin.opening,
                    &origin.cell,
                    &name
                ];
                row.extend(tables.map(|it| truth(it, &game)).transpose()?.into_iter().flatten());
                row.extend(scorer.as_mut().map(|scorer| scorer.analyse(&game).score.into()));
                rows.push(row);
            }
            game.play_legal(turn);
        }
        Ok(rows)
    }
}

/// The value for the side to move, and the turns that keep it.
fn truth(tables: &Tablebase, game: &Game) -> Result<[Value; 2]> {
    let Some(values) = TurnValues::in_game(tables, game)? else {
        return Ok([Value::Empty, Value::Empty]);
    };
    Ok([values.word().into(), values.keeping().iter().join(" ").into()])
}
