//! The likeliest ratings, by Newton's method.

use super::curvature::Curvature;
use super::league::League;
use crate::stats::linear::take_step;

/// What the parameters expect of one game.
#[derive(Clone, Copy)]
pub struct Odds {
    /// First's chance of winning, less that of losing.
    edge: f64,
    draw: f64,
}

pub struct RatingFit<'a> {
    pub parameters: Vec<f64>,
    /// For each meeting.
    pub odds: Vec<Odds>,
    pub curvature: Curvature<'a>,
}

impl Odds {
    fn new([lead, draws]: [f64; 2]) -> Self {
        // The same exponential on every platform, so that the ratings are the same too.
        let (win, draw) = (libm::exp(lead / 2.0), libm::exp(draws));
        let total = win + draw + 1.0 / win;
        Self { edge: (win - 1.0 / win) / total, draw: draw / total }
    }

    /// The slope of the log-likelihood of some results, in the lead and in the draw term.
    pub fn slope(self, [wins, draws, losses]: [f64; 3]) -> [f64; 2] {
        let games = wins + draws + losses;
        [(wins - losses - games * self.edge) / 2.0, draws - games * self.draw]
    }

    /// The variance of those two slopes over so many games, with their covariance between.
    fn information(self, games: f64) -> [f64; 3] {
        let Self { edge, draw } = self;
        [(1.0 - draw - edge * edge) / 4.0, -edge * draw / 2.0, draw * (1.0 - draw)]
            .map(|it| it * games)
    }
}

impl<'a> RatingFit<'a> {
    /// To keep it finite, each player gets about `prior` made-up wins, and as many draws and losses.
    pub fn new(league: &'a League, prior: f64) -> Self {
        let mut parameters = vec![0.0; league.parameters()];
        let made_up = prior * league.players as f64 / (2 * league.meetings.len()) as f64;
        let results: Vec<_> =
            league.meetings.iter().map(|it| it.results().map(|n| n + made_up)).collect();
        let (mut steps, mut is_settled) = (0, false);
        loop {
            let (mut slope, mut odds, mut information) =
                (vec![0.0; league.parameters()], Vec::new(), Vec::new());
            for (meeting, &results) in league.meetings.iter().zip(&results) {
                let expected = Odds::new(league.terms(meeting, &parameters));
                league.add_slope(meeting, expected.slope(results), &mut slope);
                information.push(expected.information(results.iter().sum()));
                odds.push(expected);
            }
            let curvature = Curvature::new(league, information);
            if is_settled || steps == 200 {
                return Self { parameters, odds, curvature };
            }
            // A long step could overshoot where the likelihood is flat.
            is_settled = take_step(&mut parameters, &curvature.solve(slope), 1.0) < 1e-6;
            steps += 1;
        }
    }
}
