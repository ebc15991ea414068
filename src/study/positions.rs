//! Every turn of a set of games as a row, for others to learn from.

use std::ops::ControlFlow;
use std::path::Path;
use std::slice;

use arrayvec::ArrayVec;
use itertools::{Itertools, chain};
use rustc_hash::{FxHashMap, FxHashSet};

use super::review::judging::{GameSource, PlayedGame, TurnValues, tables_for};
use crate::base::conveyor::{Conveyor, Made};
use crate::base::disk::{check_is_new, check_is_other, open_atomically};
use crate::base::error::{Locate, OnPath, Result, bad_input};
use crate::base::input::Named;
use crate::base::input::file::TextFile;
use crate::base::progress::Progress;
use crate::engine::{LoadedSpec, Resources};
use crate::game::{Side, Symmetry, Variant};
use crate::run::archive::GameSetup;
use crate::run::store::rows::ColumnType::{LongText, MaybeText, Text, Truth, Whole};
use crate::run::store::rows::{Column, Field, RowBlock, RowFile};
use crate::run::store::{GamesFormat, check_table};
use crate::solve::Tablebase;

const COLUMNS: [Column; 9] = [
    ("game", Whole),
    ("turn", Whole),
    ("position", LongText),
    ("played", Text),
    ("result", MaybeText),
    ("ending", MaybeText),
    ("is_opening", Truth),
    ("cell", Text),
    ("variant", Text),
];
const FROM_TABLES: [Column; 2] = [("value", MaybeText), ("best", MaybeText)];
const FROM_JUDGE: Column = ("score", Whole);
/// A thread takes so many games at a time, unless it must search them.
const BATCH: usize = 32;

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
    pub threads: usize,
    pub progress: &'a dyn Progress,
}

/// A game, and which of its turns get a row.
type ChosenTurns = (PlayedGame, Vec<bool>);

/// The rows of some games.
struct PositionRows {
    block: RowBlock,
    games: u64,
    rows: u64,
    /// Those that the tables do not reach.
    unreached: u64,
}

impl PositionsJob<'_> {
    /// Gives the number of rows.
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
        let format = GamesFormat::of_name(self.out)?;
        let new = open_atomically(self.out)?;
        let file = RowFile::new(&new.content, self.out, format, &columns.collect_vec())?;
        let mut games = source.games(GameSetup::new(self.variant, None), false)?;
        let mut seen = FxHashMap::<_, FxHashSet<_>>::default();
        let mut choose = |played: PlayedGame| {
            let variant = *played.game.variant();
            let seen = seen.entry(variant).or_default();
            let mut is_new =
                |position| seen.insert(Symmetry::canonical(&variant.rules.board, position).0);
            let chosen = played.turns.iter().map(|it| !self.is_distinct || is_new(it.0)).collect();
            (played, chosen)
        };
        let next = || {
            let batch = games.take(if self.judge.is_some() { 1 } else { BATCH })?;
            Ok((!batch.is_empty()).then(|| batch.into_iter().map(&mut choose).collect_vec()))
        };
        let make = |batch: Vec<ChosenTurns>| {
            file.pack()?;
            let mut made =
                PositionRows { block: file.new_block(), games: 0, rows: 0, unreached: 0 };
            batch.into_iter().try_for_each(|game| self.add_rows(game, &mut made))?;
            Ok(Made { bytes: made.block.bytes(), batch: made })
        };
        let (mut count, mut unreached) = (0, 0);
        self.progress.expect(source.expected_games());
        Conveyor::new().run(
            self.threads,
            next,
            || make,
            |made| {
                file.add(|block| block.append(&made.block));
                self.progress.advance(made.games);
                (count, unreached) = (count + made.rows, unreached + made.unreached);
                Ok(ControlFlow::Continue(()))
            },
        )?;
        notes.extend(games.finish()?);
        notes.extend((unreached > 0).then(|| {
            format!("the tables do not reach {unreached} of the positions, whose `value` is empty")
        }));
        file.finish()?;
        new.commit().on(self.out).map(|()| count)
    }

    /// A fresh engine scores each game, so that no score depends on the threads.
    fn add_rows(&self, (played, chosen): ChosenTurns, to: &mut PositionRows) -> Result<()> {
        let (variant, origin) = (played.game.variant(), &played.origin);
        let tables =
            (!self.tables.is_empty()).then(|| tables_for(self.tables, variant)).transpose()?;
        let scorer = self.judge.as_ref().map(|judge| judge.scorer(variant, &self.resources));
        let mut scorer = scorer.transpose().at("--judge")?;
        let result = played.result.map(|winner| winner.map_or("draw", Side::name));
        let ending = played.game.outcome().map(|outcome| outcome.ending.name());
        let name = variant.to_string();
        to.games += 1;
        let added = played.game.before_each_turn(0, |game, turn| {
            let index = game.turns().len();
            if !chosen[index] {
                return Ok(());
            }
            let values = tables.map(|it| TurnValues::in_game(it, game)).transpose()?.flatten();
            let best = values.as_ref().map(TurnValues::keeping);
            let mut row = ArrayVec::<_, { COLUMNS.len() + FROM_TABLES.len() + 1 }>::new();
            row.extend([
                Field::Whole(origin.number as i64),
                Field::Whole(index as i64 + 1),
                Field::Position(game.position()),
                Field::Turns(slice::from_ref(&turn)),
                result.map_or(Field::Empty, Field::Text),
                ending.map_or(Field::Empty, Field::Text),
                Field::Truth(index < origin.opening),
                Field::Text(&origin.cell),
                Field::Text(&name),
            ]);
            if tables.is_some() {
                row.push(values.as_ref().map_or(Field::Empty, |it| Field::Text(it.word())));
                row.push(best.as_deref().map_or(Field::Empty, Field::Turns));
                to.unreached += u64::from(values.is_none());
            }
            row.extend(scorer.as_mut().map(|it| Field::Whole(it.analyse(game).score.into())));
            to.block.push(&row);
            to.rows += 1;
            Ok(())
        });
        added.map(drop)
    }
}
