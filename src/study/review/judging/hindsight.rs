//! v4's scores for the turns of a game, found from its end backwards.
//!
//! A turn is worth what the next position is, which has been judged already. So only the other turns
//! need a search, and that goes deeper only while one of them seems better.
//!
//! The numbers here were chosen against the solved games, on other seeds than `scripts/judges.py` has.

use std::ops::RangeInclusive;

use crate::base::error::Result;
use crate::engine::v4::CERTAIN;
use crate::engine::{Focus, Scorer, WIN, Window};
use crate::game::{Ending, Game, PointSet, Turn};

/// One search of a position's other turns. Losses and leads are shares of the threshold.
struct Look {
    effort: f64,
    /// It is taken if the loss seems to be in this range.
    doubt: RangeInclusive<f64>,
    /// It passes over turns that lead the played one by no more than this.
    least_lead: f64,
}

const ANY: f64 = 2.0 * CERTAIN as f64;
/// At such a loss the played turn is searched too, in case the rest of the game was misjudged.
const SUSPECT: f64 = 0.375;
const LOOKS: [Look; 4] = [
    Look { effort: 0.2, doubt: -ANY..=ANY, least_lead: -ANY },
    Look { effort: 0.8, doubt: 0.075..=ANY, least_lead: 0.0 },
    Look { effort: 3.2, doubt: SUSPECT..=ANY, least_lead: 0.25 },
    Look { effort: 8.0, doubt: 0.5..=1.5, least_lead: 0.25 },
];
/// No search is spent on how far a score lies beyond this.
const CLEAR: i32 = CERTAIN * 9 / 10;
/// Where a search of the played turn and the rest of the game differ by more than this, a mistake may
/// have been missed, and so many of the turns that follow get a second look.
const SURPRISE: i32 = CERTAIN / 5;
const REVISITED: usize = 4;

/// A turn's score beside that of the best one, both for the side that played.
pub struct ScoredTurn {
    pub best: Turn,
    pub before: i32,
    pub after: i32,
}

struct Case {
    /// The position alone, as in a game the search would take a first repetition for a draw.
    /// Under the three-piece limit the count matters more, so there it is the game.
    searched: Game,
    played: Turn,
    known: Option<i32>,
    /// What becomes of a chance that the search cannot prove, as the three-piece limit draws near.
    fading: f64,
    looks: usize,
    /// The best of the other turns, if one is worth knowing.
    rival: Option<(Turn, i32)>,
    /// The played turn's score by a search of its own.
    checked: Option<i32>,
    after: i32,
}

struct Hindsight<'a> {
    scorer: &'a mut dyn Scorer,
    threshold: f64,
    cases: Vec<Case>,
    /// The score after the last turn, for the side that would move, and whether it is certain.
    end: (i32, bool),
}

/// Of each turn from the one with this index on.
pub fn in_hindsight(
    scorer: &mut dyn Scorer,
    whole: &Game,
    first: usize,
    threshold: i32,
) -> Result<Vec<ScoredTurn>> {
    let cases =
        whole.before_each_turn(first, |game, played| Ok(Case::new(scorer, game, played)))?;
    let end = score_at_the_end(scorer, whole);
    let mut hindsight = Hindsight { scorer, threshold: threshold.into(), cases, end };
    for index in (0..hindsight.cases.len()).rev() {
        if hindsight.judge(index, 1) {
            for later in (index + 1..hindsight.cases.len().min(index + 1 + REVISITED)).rev() {
                hindsight.judge(later, 2);
            }
            hindsight.judge(index, 1);
        }
    }
    hindsight.scorer.focus(Focus::USUAL);
    Ok(hindsight.cases.iter().map(Case::scored).collect())
}

fn alone(game: &Game) -> Game {
    Game::from_position(*game.variant(), game.position())
}

/// A limit that the searches cannot see coming is not held against the last turn, as some earlier
/// one has let the win go.
fn score_at_the_end(scorer: &mut dyn Scorer, whole: &Game) -> (i32, bool) {
    let last = alone(whole);
    let is_foreseen = |ending| matches!(ending, Ending::Repetition | Ending::ThreePieceLimit);
    let draw = whole.outcome().filter(|outcome| is_foreseen(outcome.ending));
    let side = last.position().side_to_move();
    let shown = last.outcome().or(draw).map(|outcome| CERTAIN * outcome.sign_for(side));
    match shown.or_else(|| scorer.known_score(&last)) {
        Some(score) => (score, true),
        None => (scorer.analyse(&last).score.clamp(-CERTAIN, CERTAIN), false),
    }
}

impl Hindsight<'_> {
    /// Takes at least so many looks, and tells whether the rest of the game has come as a surprise.
    fn judge(&mut self, index: usize, least_looks: usize) -> bool {
        let next = self.cases.get(index + 1).map(|next| (next.before(), next.known.is_some()));
        let (next, is_certain) = next.unwrap_or(self.end);
        let (case, threshold) = (&mut self.cases[index], self.threshold);
        let share_of = |score: i32| f64::from(score) / threshold;
        let score_of = |share: f64| (share * threshold) as i32;
        case.after = case.checked.map_or(-next, |checked| (checked - next) / 2);
        while let Some(look) = LOOKS.get(case.looks) {
            let could_lose = share_of(case.known.unwrap_or(CERTAIN) - case.after) > 0.5;
            let is_settled = case.known.is_some() && is_certain && case.looks > 0;
            let is_wanted = case.looks < least_looks || look.doubt.contains(&share_of(case.loss()));
            if !could_lose || is_settled || !is_wanted {
                break;
            }
            let floor = (case.after + score_of(look.least_lead)).clamp(-WIN, CLEAR - 1);
            let window = Window { alpha: floor, beta: CLEAR };
            self.scorer.focus(Focus { effort: look.effort, window });
            case.look_for_a_rival(self.scorer, floor);
            if case.looks > 1 && !is_certain && share_of(case.loss()) > SUSPECT {
                let ceiling = (case.before() - score_of(look.least_lead)).max(1 - CLEAR);
                let window = Window { alpha: -CLEAR, beta: ceiling };
                self.scorer.focus(Focus { effort: look.effort / 2.0, window });
                let checked =
                    case.faded(case.played, self.scorer.score_of(&case.searched, case.played));
                (case.checked, case.after) = (Some(checked), (checked - next) / 2);
            }
        }
        let expected = [case.checked, case.known.filter(|_| !is_certain)];
        expected.into_iter().flatten().any(|score| (score + next).abs() > SURPRISE)
    }
}

impl Case {
    fn new(scorer: &dyn Scorer, game: &Game, played: Turn) -> Self {
        let limit = game.rules().three_piece_limit_at(game.position());
        let left = 1.0 - game.recent().len() as f64 / limit as f64;
        // With diagonals, wins at three pieces are too short to run out unseen.
        let has_long_wins = game.rules().board.squares.mill_spokes != PointSet::SQUARES;
        Self {
            searched: if limit == usize::MAX { alone(game) } else { game.clone() },
            played,
            known: scorer.known_score(game),
            fading: if has_long_wins { left * left } else { 1.0 },
            looks: 0,
            rival: None,
            checked: None,
            after: 0,
        }
    }

    fn look_for_a_rival(&mut self, scorer: &mut dyn Scorer, floor: i32) {
        let mut others = self.searched.legal_turns();
        others.retain(|&turn| turn != self.played);
        let found = (!others.is_empty()).then(|| scorer.best_of(&self.searched, others));
        let found = found.filter(|&(_, score)| score > floor || self.known.is_some());
        self.rival = found.map(|(turn, score)| (turn, self.faded(turn, score)));
        self.looks += 1;
    }

    /// A shot starts the count again.
    fn faded(&self, turn: Turn, score: i32) -> i32 {
        match score.abs() > CERTAIN || turn.shot().is_some() {
            true => score.clamp(-CERTAIN, CERTAIN),
            false => (f64::from(score) * self.fading) as i32,
        }
    }

    fn before(&self) -> i32 {
        self.known.unwrap_or(self.rival.map_or(self.after, |(_, score)| score.max(self.after)))
    }

    fn loss(&self) -> i32 {
        self.before() - self.after
    }

    /// With no better turn to name, it is held to lose nothing.
    fn scored(&self) -> ScoredTurn {
        match self.rival.filter(|_| self.loss() > 0) {
            Some((best, _)) => ScoredTurn { best, before: self.before(), after: self.after },
            None => ScoredTurn { best: self.played, before: self.before(), after: self.before() },
        }
    }
}
