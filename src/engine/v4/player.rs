//! v4 as a player and a scorer, with its settings.

use std::cmp::Ordering;
use std::sync::Arc;

use itertools::Itertools;

use super::built_in::{LearntGame, OpeningBook};
use super::evaluation::{LearntEvaluation, SURE_WIN};
use super::weights::V4Weights;
use crate::base::cpu::{Cpu, dispatch};
use crate::base::dice::Dice;
use crate::base::input::{Setting, Settings, Spelling, boolean, setting};
use crate::engine::common::clock::TimeLeft;
use crate::engine::common::player::{
    Analysis, Engine, Focus, Forfeit, Remarks, Scorer, WIN, Window,
};
use crate::engine::common::resources::Resources;
use crate::engine::v3::{Aim, V3Search, V3Spec, WON};
use crate::game::{Game, Position, Rules, Turn};

#[derive(Clone, Debug, PartialEq)]
pub struct V4Spec {
    /// Only its limits can be set.
    pub search: V3Spec,
    /// It keeps the true value in the first turns, which it knows by heart.
    pub book: bool,
    /// In place of the built-in ones: a file's path, or once it is loaded the name that it has by its content.
    pub weights: Option<String>,
}

impl V4Spec {
    pub const DEFAULT: Self = Self { search: V3Spec::DEFAULT, book: true, weights: None };

    pub fn spelling(&self) -> Spelling {
        self.spell("v4", &Self::DEFAULT, &["depth"])
    }
}

macro_rules! limit {
    ($key:literal) => {
        Setting {
            key: $key,
            get: |spec| spec.search.get($key).unwrap_or_default(),
            set: |spec, text| (V3Spec::setting($key)?.set)(&mut spec.search, text),
        }
    };
}

impl Settings for V4Spec {
    const KIND: &'static str = "setting of `v4`";
    const SETTINGS: &'static [Setting<Self>] = &[
        limit!("depth"),
        limit!("nodes"),
        limit!("ms"),
        setting!(book, boolean),
        Setting {
            key: "weights",
            get: |spec| spec.weights.clone().unwrap_or_default(),
            set: |spec, text| Ok(_ = spec.weights.insert(text.to_owned())),
        },
    ];
}

/// The score that it gives out is its chance of a win less that of a loss, in thousandths.
pub const CERTAIN: i32 = 1000;

pub struct V4 {
    search: V3Search<LearntEvaluation>,
    book: Option<&'static OpeningBook>,
    rules: Rules,
    cpu: Cpu,
    score: i32,
}

impl V4 {
    pub fn new(
        spec: &V4Spec,
        weights: Option<Arc<V4Weights>>,
        rules: Rules,
        resources: &Resources,
    ) -> Self {
        let weights = weights.unwrap_or_else(|| LearntGame::nearest(&rules).weights());
        Self {
            search: V3Search::with(
                &spec.search,
                LearntEvaluation::new(weights, &rules),
                rules,
                resources,
            ),
            book: LearntGame::of(&rules).filter(|_| spec.book).map(LearntGame::book),
            rules,
            cpu: resources.cpu,
            score: 0,
        }
    }

    fn known(&self, position: Position) -> Option<Ordering> {
        self.book?.result(self.cpu, position)
    }

    /// The true result of a turn for the side that plays it, if the book has it.
    fn known_after(&self, game: &Game, turn: Turn) -> Option<Ordering> {
        self.known(self.rules.after(game.position(), turn)).map(Ordering::reverse)
    }

    /// The search chooses among the turns that the book leaves.
    fn search_for(&mut self, mut aim: Aim, game: &Game, mut turns: Vec<Turn>) -> (Turn, i32) {
        if turns.iter().all(|&turn| self.known_after(game, turn).is_some()) {
            aim = Aim::Turn;
            turns = turns.into_iter().max_set_by_key(|&turn| self.known_after(game, turn));
        }
        let (turn, score) = self.search.search_for(aim, game, turns);
        let score = match self.known_after(game, turn) {
            _ if score.abs() > WON => score,
            Some(result) => CERTAIN * result as i32,
            None => (score * CERTAIN / SURE_WIN).clamp(1 - CERTAIN, CERTAIN - 1),
        };
        (turn, score)
    }
}

impl Scorer for V4 {
    fn analyse(&mut self, game: &Game) -> Analysis {
        let (turn, score) = self.best_of(game, game.legal_turns());
        let known = self.known(game.position()).filter(|_| score.abs() <= WON);
        let score = known.map_or(score, |result| CERTAIN * result as i32);
        Analysis { chances: self.chances(game, turn, score), ..Analysis::new(score, vec![turn]) }
    }

    fn score_of(&mut self, game: &Game, turn: Turn) -> i32 {
        self.best_of(game, vec![turn]).1
    }

    /// The score fixes the win less the loss. What they have in common is the network's doubt
    /// between the two at the end of the best line.
    fn chances(&self, game: &Game, turn: Turn, score: i32) -> Option<[u16; 3]> {
        let (end, lead) =
            (self.search.end_of_line(game.position(), turn), score.clamp(-CERTAIN, CERTAIN));
        let ([win, loss], _) = dispatch!(self.cpu, simd => self.search.evaluation.win_and_loss(simd, &self.rules, end));
        let is_settled = self.known(game.position()).is_some() || self.rules.ending(end).is_some();
        let doubt = if is_settled { 0 } else { win.min(loss) * CERTAIN / SURE_WIN };
        let doubt = doubt.min((CERTAIN - lead.abs()) / 2);
        let chances =
            [lead.max(0) + doubt, CERTAIN - lead.abs() - 2 * doubt, (-lead).max(0) + doubt];
        Some(chances.map(|it| it as u16))
    }

    fn known_score(&self, game: &Game) -> Option<i32> {
        self.known(game.position()).map(|result| CERTAIN * result as i32)
    }

    fn focus(&mut self, Focus { effort, window }: Focus) {
        let inner = |score: i32| (score * (SURE_WIN / CERTAIN)).clamp(-WIN, WIN);
        let window = Window { alpha: inner(window.alpha), beta: inner(window.beta) };
        self.search.focus = Focus { effort, window };
    }

    fn best_of(&mut self, game: &Game, turns: Vec<Turn>) -> (Turn, i32) {
        self.search_for(Aim::Score, game, turns)
    }
}

impl Engine for V4 {
    fn new_game(&mut self) {
        self.search.forget();
    }

    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        if !game.rules().are_classic() {
            super::built_in::check_knows(game.variant())
                .map_err(|why| Forfeit::new(why.to_string()))?;
        }
        // Of equally good turns the first is played, so their order is what varies the games.
        let mut turns = game.legal_turns();
        dice.shuffle(&mut turns);
        let (turn, score) = self.search_for(Aim::Turn, game, turns);
        self.score = score;
        Ok(turn)
    }

    fn watch_clock(&mut self, time: TimeLeft) {
        self.search.watch_clock(time);
    }

    fn remarks(&self) -> Remarks {
        Remarks { score: Some(self.score.into()), ..Remarks::default() }
    }

    fn nodes(&self) -> u64 {
        self.search.nodes()
    }
}
