//! An engine as a judge: which one, and what it takes for a mistake.

use super::deciding::Bearing;
use super::hindsight::{ScoredTurn, in_hindsight};
use crate::base::error::{Locate, Result, bad_input};
use crate::engine::v4::{self, CERTAIN};
use crate::engine::{LoadedSpec, PlayerSpec, Resources, Scorer};
use crate::game::{Game, Turn, Variant};

/// The usual judges, where v4 knows the game and where it does not.
const USUAL: [&str; 2] = ["v4:nodes=10000", "v3:nodes=5000"];
/// A forced win counts as ten pieces, or as v4's certain one, so that a slower one is no mistake.
const GREATEST_SCORE: i32 = CERTAIN;

/// What a judge's scores mean, and how it comes by them.
#[derive(Clone, Copy)]
struct Standard {
    /// The least loss that is a mistake, unless the user names another.
    threshold: i32,
    /// A side is taken for lost at or below this, and for behind below that.
    lost: i32,
    behind: i32,
    /// What a loss is divided by.
    unit: f64,
    /// Scores that estimate true values can be carried back from one position to the one before.
    has_hindsight: bool,
}

/// A piece is worth about 100.
const IN_PIECES: Standard =
    Standard { threshold: 50, lost: -150, behind: 0, unit: 1.0, has_hindsight: false };
/// A quarter of a point is half way from one result to the next. At a fifth, false alarms and missed
/// mistakes are about as many.
const IN_POINTS: Standard = Standard {
    threshold: CERTAIN * 2 / 5,
    lost: -CERTAIN / 2,
    behind: 1 - CERTAIN / 2,
    unit: 2.0 * CERTAIN as f64,
    has_hindsight: true,
};

#[derive(Clone)]
pub struct EngineJudge {
    /// `None` leaves it to the game.
    pub engine: Option<LoadedSpec>,
    pub threshold: Option<i32>,
    pub resources: Resources,
}

/// What an engine makes of one turn.
#[derive(Clone, Copy)]
pub struct Opinion {
    pub best: Turn,
    /// The score of `best`.
    #[cfg_attr(not(feature = "web"), expect(dead_code))]
    pub score: i32,
    /// `None` for no mistake.
    pub loss: Option<f64>,
    pub bearing: Bearing,
}

pub fn usual_judge(variant: &Variant) -> LoadedSpec {
    LoadedSpec::open(USUAL[usize::from(!v4::knows(variant))]).expect("it is built in")
}

/// Whether an engine's scores are chances, so that its losses are in points of the game.
pub fn judges_in_points(engine: &PlayerSpec) -> bool {
    matches!(engine, PlayerSpec::V4(_))
}

impl EngineJudge {
    pub fn engine_for(&self, variant: &Variant) -> LoadedSpec {
        self.engine.clone().unwrap_or_else(|| usual_judge(variant))
    }

    pub fn appraiser(&self, variant: &Variant) -> Result<Appraiser> {
        let engine = self.engine_for(variant);
        let scorer = engine.scorer(variant, &self.resources).at("--judge")?;
        if engine.has_tables() {
            return Err(bad_input!("--judge: to judge by solved tables, name them with --tables"));
        }
        let usual = if judges_in_points(&engine) { IN_POINTS } else { IN_PIECES };
        let standard = Standard { threshold: self.threshold.unwrap_or(usual.threshold), ..usual };
        Ok(Appraiser { scorer, standard })
    }

    /// Of each turn from the one with this index on. A fresh engine judges each game, so that no
    /// opinion depends on the game before.
    pub fn opinions(&self, whole: &Game, first: usize) -> Result<Vec<Opinion>> {
        self.appraiser(whole.variant())?.opinions(whole, first)
    }
}

/// A judge at work on one game.
pub struct Appraiser {
    pub scorer: Box<dyn Scorer>,
    standard: Standard,
}

impl Appraiser {
    /// Of each turn from the one with this index on.
    pub fn opinions(&mut self, whole: &Game, first: usize) -> Result<Vec<Opinion>> {
        let scored = match self.standard.has_hindsight {
            true => in_hindsight(&mut *self.scorer, whole, first, self.standard.threshold),
            false => whole.before_each_turn(first, |game, played| Ok(self.scored(game, played))),
        };
        Ok(scored?.into_iter().map(|turn| self.standard.opinion(turn)).collect())
    }

    fn scored(&mut self, game: &Game, played: Turn) -> ScoredTurn {
        let analysis = self.scorer.analyse(game);
        let (best, own) = match analysis.best.contains(&played) {
            true => (played, analysis.score),
            false => (analysis.best[0], self.scorer.score_of(game, played)),
        };
        let [before, after] =
            [analysis.score, own].map(|it| it.clamp(-GREATEST_SCORE, GREATEST_SCORE));
        ScoredTurn { best, before, after }
    }
}

impl Standard {
    fn opinion(&self, ScoredTurn { best, before, after }: ScoredTurn) -> Opinion {
        let loss =
            (before - after >= self.threshold).then(|| f64::from(before - after) / self.unit);
        let bearing = Bearing {
            is_mistake: loss.is_some(),
            was_lost: before <= self.lost,
            is_behind: after < self.behind,
            is_ahead: -after < self.behind,
        };
        Opinion { best, score: before, loss, bearing }
    }
}
