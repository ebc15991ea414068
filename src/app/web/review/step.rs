//! One turn of a finished game, and what is to be said of it.

use serde::Serialize;

use super::pieces::{Cost, PieceCounter, Slip};
use crate::app::web::board_view::BoardView;
use crate::base::error::Result;
use crate::engine::{Resources, Scorer, guide, v4};
use crate::game::{Game, Point, Turn};
use crate::solve::{Tablebase, ValuedTurn};
use crate::study::review::judging::deciding::Bearing;
use crate::study::review::judging::{Appraiser, EngineJudge, Opinion};

/// The board after a turn, and what solved tables say of that turn, or else an engine.
#[derive(Serialize)]
pub struct Step {
    pub board: BoardView,
    pub truth: Option<Truth>,
    /// From v4, those of a win, a draw and a loss before the turn, for its side, in thousandths.
    chances: Option<[u16; 3]>,
    /// It let a win or a draw go.
    is_mistake: bool,
    pub cost: Option<Cost>,
    /// What to play instead of a mistake, or of a turn with a cost.
    pub better: Option<String>,
    /// Where the other side can now make a mill and shoot, unless it could after the better turn too.
    threat: Option<&'static str>,
    pub trust: Trust,
    #[serde(skip)]
    pub bearing: Option<Bearing>,
}

/// Values are for the side that played.
#[derive(Serialize)]
pub struct Truth {
    value: String,
    best_value: String,
    /// The tables tell how long each turn holds out.
    #[serde(skip)]
    pub has_distance: bool,
}

/// How far a judgement can be trusted: that of v3, of v4, or of solved tables.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Trust {
    Guess,
    Likely,
    Certain,
}

pub struct Reviewer<'a> {
    whole: &'a Game,
    tables: Option<&'a Tablebase>,
    judge: Appraiser,
    /// Of each turn of the game, once some turn is found that the tables do not reach.
    opinions: Vec<Opinion>,
    /// It chooses among turns that have the same result.
    pub guide: Box<dyn Scorer>,
    pieces: PieceCounter,
    /// Of the judge.
    trust: Trust,
}

impl Step {
    pub fn advise(&mut self, better: Turn, cost: Cost) {
        (self.better, self.cost, self.threat) = (Some(better.to_string()), Some(cost), None);
    }
}

impl<'a> Reviewer<'a> {
    pub fn new(
        whole: &'a Game,
        tables: Option<&'a Tablebase>,
        resources: &Resources,
    ) -> Result<Self> {
        let variant = whole.variant();
        let judge = EngineJudge { engine: None, threshold: None, resources: resources.clone() };
        Ok(Self {
            whole,
            tables,
            judge: judge.appraiser(variant)?,
            opinions: Vec::new(),
            guide: Box::new(guide(variant.rules, resources)),
            pieces: PieceCounter::new(variant, resources)?,
            trust: if v4::knows(variant) { Trust::Likely } else { Trust::Guess },
        })
    }

    /// A step of which nothing is said yet.
    pub fn unjudged(&self, game: &Game) -> Step {
        Step {
            board: BoardView::of(game),
            truth: None,
            chances: None,
            is_mistake: false,
            cost: None,
            better: None,
            threat: None,
            trust: self.trust,
            bearing: None,
        }
    }

    pub fn step(&mut self, game: &Game, played: Turn) -> Result<Step> {
        let mut after = game.clone();
        after.play_legal(played);
        let (mut step, slip) = (self.unjudged(&after), self.pieces.slip(game, played));
        let better = match self.values(game)? {
            Some(values) => self.judge_by_tables(game, played, &values, slip, &mut step),
            None => self.judge_by_engine(game, slip, &mut step)?,
        };
        let unavoidable = better.map(|better| mill_points_after(game, better)).unwrap_or_default();
        let threats = mill_points_after(game, played).into_iter();
        let threat =
            threats.filter(|_| after.outcome().is_none()).find(|it| !unavoidable.contains(it));
        Ok(Step {
            is_mistake: step.bearing.is_some_and(|it| it.is_mistake),
            better: better.map(|turn| turn.to_string()),
            threat: threat.map(Point::name),
            ..step
        })
    }

    /// The turn to play in a game that is not over.
    pub fn best_turn(&mut self, game: &Game) -> Result<Turn> {
        Ok(match self.values(game)? {
            Some(values) => self.best_valued(game, &values),
            None => self.judge.scorer.analyse(game).best[0],
        })
    }

    fn values(&self, game: &Game) -> Result<Option<Vec<ValuedTurn>>> {
        self.tables.map_or(Ok(None), |tables| tables.turns(game))
    }

    /// `turns` has the best values first.
    fn best_valued(&mut self, game: &Game, turns: &[ValuedTurn]) -> Turn {
        let best = turns.iter().take_while(|it| it.value == turns[0].value);
        self.guide.best_of(game, best.map(|it| it.turn).collect()).0
    }

    /// Gives the better turn, if there is one.
    fn judge_by_tables(
        &mut self,
        game: &Game,
        played: Turn,
        values: &[ValuedTurn],
        slip: Option<Slip>,
        step: &mut Step,
    ) -> Option<Turn> {
        let (own, best) = (values.iter().find(|it| it.turn == played)?.value, values[0].value);
        let bearing = Bearing::between(best.result(), own.result());
        let has_distance = best.distance().is_some();
        step.truth =
            Some(Truth { value: own.to_string(), best_value: best.to_string(), has_distance });
        (step.bearing, step.trust) = (Some(bearing), Trust::Certain);
        if let Some(Slip { cost, safer }) = slip {
            let is_sound = |it: &&ValuedTurn| match bearing.was_lost {
                true => it.value >= own,
                false => it.value.result() == best.result(),
            };
            let safer = values.iter().filter(is_sound).filter(|it| safer.contains(&it.turn));
            let safer: Vec<_> = safer.copied().collect();
            if !safer.is_empty() {
                step.cost = Some(cost);
                return Some(self.best_valued(game, &safer));
            }
        }
        let hastens = bearing.was_lost && has_distance && own < best;
        step.cost = hastens.then_some(Cost::HastenedEnd);
        (bearing.is_mistake || hastens).then(|| self.best_valued(game, values))
    }

    /// Gives the better turn, if there is one.
    fn judge_by_engine(
        &mut self,
        game: &Game,
        slip: Option<Slip>,
        step: &mut Step,
    ) -> Result<Option<Turn>> {
        if self.opinions.is_empty() {
            self.opinions = self.judge.opinions(self.whole, 0)?;
        }
        let opinion = self.opinions[game.turns().len()];
        step.bearing = Some(opinion.bearing);
        step.chances = self.judge.scorer.chances(game, opinion.best, opinion.score);
        if let Some(Slip { cost, safer }) = slip {
            // In a lost game v4 sees the same result after every turn.
            let chooser =
                if opinion.bearing.was_lost { &mut self.guide } else { &mut self.judge.scorer };
            let (safest, _) = chooser.best_of(game, safer);
            if self.opinion(game, safest)?.loss.is_none() {
                step.cost = Some(cost);
                return Ok(Some(safest));
            }
        }
        Ok(opinion.loss.map(|_| opinion.best))
    }

    /// Of a turn that was not played.
    fn opinion(&mut self, game: &Game, turn: Turn) -> Result<Opinion> {
        let mut after = game.clone();
        after.play_legal(turn);
        Ok(self.judge.opinions(&after, game.turns().len())?.swap_remove(0))
    }
}

/// Where the other side could make a mill and shoot, after a turn.
fn mill_points_after(game: &Game, turn: Turn) -> Vec<Point> {
    let replies = game.rules().turns(game.rules().after(game.position(), turn));
    replies.into_iter().filter(|reply| reply.shot().is_some()).map(Turn::to).collect()
}
