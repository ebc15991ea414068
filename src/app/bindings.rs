//! What the Python package needs beyond the public API. It is no part of that API.

#![allow(missing_docs)]

use std::path::Path;

use itertools::Itertools;

use crate::app::library::EngineSpec;
use crate::base::dice::Dice;
use crate::base::error::{Error, Result, bad_input};
use crate::engine::{Analysis, Resources};
use crate::game::{Board, Game, Point, PointSet, Position, Turn};
use crate::run::archive::caveats_of;
use crate::run::store;
use crate::solve::{Tablebase, TrueValue};

/// A game whose turns can be taken back.
#[derive(Clone)]
pub struct UndoableGame {
    game: Game,
    /// The position before each turn.
    before: Vec<Position>,
}

impl UndoableGame {
    pub fn new(game: Game) -> Self {
        Self { game, before: Vec::new() }
    }

    #[inline]
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// In alphabetical order.
    #[inline(always)]
    pub fn each_legal_turn(&self, visit: impl FnMut(Turn)) {
        self.game.each_legal_turn(visit);
    }

    pub fn play(&mut self, turn: Turn) -> Result<()> {
        let mut position = self.game.position();
        self.game.play(turn)?;
        // A pass that was left out is played too.
        for &played in &self.game.turns()[self.before.len()..] {
            self.before.push(position);
            position = self.game.rules().after(position, played);
        }
        Ok(())
    }

    /// Gives the turn that it takes back.
    pub fn undo(&mut self) -> Option<Turn> {
        let last = *self.game.turns().last()?;
        self.game.take_back(&self.before);
        self.before.pop();
        Some(last)
    }

    pub fn start(&self) -> Position {
        self.game.start()
    }

    pub fn fen(&self) -> String {
        self.game.position().fen()
    }

    #[inline]
    pub fn board(&self) -> BoardPlan {
        BoardPlan(self.game.rules().board)
    }
}

#[derive(PartialEq)]
pub struct BoardPlan(Board);

impl BoardPlan {
    pub fn lines(&self) -> Vec<Vec<Point>> {
        self.0.mill_lines().map(|line| line.iter().collect()).collect()
    }

    pub fn neighbours(&self) -> Vec<(Point, Vec<Point>)> {
        let Self(board) = self;
        let around = |point| board.neighbours(PointSet::of(point)).iter().collect();
        board.points.iter().map(|point| (point, around(point))).collect()
    }
}

pub const MOST_TURNS: usize = crate::game::MOST_TURNS;
pub const TURN_NUMBERS: usize = 1 << 15;

/// A number below `TURN_NUMBERS` that no other turn has.
#[inline]
pub fn turn_number(turn: Turn) -> usize {
    turn.pack().into()
}

pub fn placement(point: Point) -> Turn {
    Turn::place(point)
}

/// One search by an engine, which another thread can call off.
pub struct OneSearch<'a> {
    spec: &'a EngineSpec,
    game: &'a Game,
    resources: Resources,
}

impl<'a> OneSearch<'a> {
    pub fn new(spec: &'a EngineSpec, game: &'a Game) -> Result<Self> {
        Ok(Self { spec, game, resources: Resources::from_environment()?.for_one_search() })
    }

    /// The answer takes a few milliseconds at most, as that of `medium` does.
    pub fn is_quick(&self) -> bool {
        self.spec.0.rough_strength().is_some_and(|nodes| nodes <= 32)
    }

    pub fn halt(&self) {
        self.resources.halt();
    }

    /// Unlike [`EngineSpec::analyse`], this knows the game's history.
    pub fn analyse(&self) -> Result<Analysis> {
        self.spec.0.analyse(self.game, &self.resources)
    }

    pub fn choose(&self, seed: u64) -> Result<Turn> {
        if let Some(outcome) = self.game.outcome() {
            return Err(bad_input!("the game is already over ({})", outcome.ending));
        }
        self.spec.0.check(self.game.variant())?;
        let mut engine = self.spec.0.build(self.game.variant(), &self.resources);
        let turn = engine.choose(self.game, &mut Dice::new(seed));
        turn.map_err(|forfeit| Error::Failed(forfeit.reason))
    }
}

/// For each point in alphabetical order whether the side to move stands there, then the same for its
/// opponent, and then their hands. It also gives the length of such a row.
pub fn encoder(variant: crate::Variant) -> (usize, impl Fn(&Game) -> Result<Vec<u8>>) {
    let board = |variant: &crate::Variant| PointSet::SQUARES | variant.rules.board.points;
    let points = board(&variant).iter().sorted_by_cached_key(Point::to_string).collect_vec();
    (2 * points.len() + 2, move |game: &Game| {
        if board(game.variant()) != board(&variant) {
            let own = game.variant();
            return Err(bad_input!(
                "a game of {own} has other points than {variant}: pass its variant"
            ));
        }
        let Position { mover, opponent } = game.position();
        let pieces = [mover.pieces(), opponent.pieces()].into_iter();
        let pieces = pieces.flat_map(|set| points.iter().map(move |&it| set.contains(it).into()));
        Ok(pieces.chain([mover.hand() as u8, opponent.hand() as u8]).collect())
    })
}

/// Refuses a run's table that is cut short.
pub fn check_table(path: &Path) -> Result<()> {
    store::check_table(path)
}

/// The header and the rows of a Parquet file, as text.
#[cfg(feature = "parquet")]
pub fn parquet_as_text(path: &Path) -> Result<Vec<Vec<String>>> {
    crate::base::error::OnPath::on(
        store::rows::parquet_lines(path).and_then(Iterator::collect),
        path,
    )
}

/// The caveats of a result folder, as JSON.
pub fn caveats(folder: &Path) -> Result<String> {
    let caveats = store::read_manifest(folder)?.and_then(|run| caveats_of(folder, &run));
    Ok(caveats.unwrap_or_default().to_json().text().into_owned())
}

/// `win`, `draw` or `loss` for the side to move, and in how many turns if that is known.
pub type PlainValue = (&'static str, Option<u16>);

pub struct SolvedTables(Tablebase);

fn plain(value: TrueValue) -> PlainValue {
    (value.word(), value.distance())
}

impl SolvedTables {
    pub fn open(folder: &Path) -> Result<Self> {
        Tablebase::open(folder).map(Self)
    }

    pub fn variant(&self) -> crate::Variant {
        self.0.variant
    }

    /// The game of a position that comes with none. Tables of an earlier release may not serve it.
    pub fn usual_variant(&self) -> crate::Variant {
        self.0.label.named
    }

    /// `None`, as for the turns, where the tables do not reach.
    pub fn value(&self, game: &Game) -> Result<Option<PlainValue>> {
        self.0.check_serve(game.variant())?;
        Ok(self.0.value_of_game(game)?.map(plain))
    }

    pub fn turns(&self, game: &Game) -> Result<Option<Vec<(Turn, PlainValue)>>> {
        self.0.check_serve(game.variant())?;
        let turns = self.0.turns(game)?;
        Ok(turns.map(|turns| turns.into_iter().map(|it| (it.turn, plain(it.value))).collect()))
    }
}
