//! An engine as a judge: which one, and what it takes for a mistake.

use super::deciding::Bearing;
use crate::base::error::{Locate, Result, bad_input};
use crate::engine::v4::{self, CERTAIN};
use crate::engine::{Analysis, LoadedSpec, PlayerSpec, Resources, Scorer};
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
    /// How often a suspect turn is searched. Each search builds on the one before, and so sees further.
    looks: u32,
    /// A judge that estimates the true values of positions ignores the turns that led to them.
    has_history: bool,
}

/// A piece is worth about 100.
const IN_PIECES: Standard =
    Standard { threshold: 50, lost: -150, behind: 0, unit: 1.0, looks: 1, has_history: true };
/// A quarter of a point is half way from one result to the next.
const IN_POINTS: Standard = Standard {
    threshold: CERTAIN / 2,
    lost: -CERTAIN / 2,
    behind: 1 - CERTAIN / 2,
    unit: 2.0 * CERTAIN as f64,
    looks: 4,
    has_history: false,
};

#[derive(Clone)]
pub struct EngineJudge {
    /// `None` leaves it to the game.
    pub engine: Option<LoadedSpec>,
    pub threshold: Option<i32>,
    pub resources: Resources,
}

/// What an engine makes of one turn.
pub struct Opinion {
    /// Of the position before it.
    #[cfg_attr(not(feature = "web"), expect(dead_code, reason = "only the browser shows it"))]
    pub analysis: Analysis,
    pub best: Turn,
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
        let mut appraiser = self.appraiser(whole.variant())?;
        whole.before_each_turn(first, |game, played| Ok(appraiser.opinion(game, played)))
    }
}

/// A judge at work on one game.
pub struct Appraiser {
    pub scorer: Box<dyn Scorer>,
    standard: Standard,
}

impl Appraiser {
    pub fn opinion(&mut self, game: &Game, played: Turn) -> Opinion {
        let Self { scorer, standard } = self;
        let bare = Game::from_position(*game.variant(), game.position());
        let game = if standard.has_history { game } else { &bare };
        let mut looks = 0;
        let (analysis, best, [before, after]) = loop {
            let analysis = scorer.analyse(game);
            let (best, own) = match analysis.best.contains(&played) {
                true => (played, analysis.score),
                false => (analysis.best[0], scorer.score_of(game, played)),
            };
            let scores = [analysis.score, own].map(|it| it.clamp(-GREATEST_SCORE, GREATEST_SCORE));
            looks += 1;
            if looks == standard.looks || scores[0] - scores[1] < standard.threshold / 2 {
                break (analysis, best, scores);
            }
        };
        let loss = (before - after >= standard.threshold)
            .then(|| f64::from(before - after) / standard.unit);
        let bearing = Bearing {
            is_mistake: loss.is_some(),
            was_lost: before <= standard.lost,
            is_behind: after < standard.behind,
            is_ahead: -after < standard.behind,
        };
        Opinion { analysis, best, loss, bearing }
    }
}
