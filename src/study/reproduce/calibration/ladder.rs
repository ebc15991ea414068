//! Simulated ratings on the scale of Morabaraba.

use itertools::{Itertools, izip};

use super::studies::{Study, draw};
use crate::base::dice::Dice;
use crate::experiment::definition::RatingScale;
use crate::stats::ladder::{Ladder, Placement, looks};
use crate::stats::{COMPARISON_GROUPS, Confidence, Design, Moments, Quantity, Sample};

/// By so many Elo it does better or worse against every other rung than its strength would have it.
const NOT_TRANSITIVE: f64 = 80.0;
/// An opening suits it or does not by so many Elo, against all rungs at once.
const SUITED: [f64; 2] = [-60.0, 60.0];
/// The weight of a draw, beside a win and a loss whose weights multiply to one.
const DRAWS: f64 = 0.4;

/// Where a made-up engine stands.
#[derive(Clone, Copy)]
pub enum Height {
    Below,
    Bottom,
    Middle,
    Top,
    Above,
}

impl Height {
    pub const ALL: [Self; 5] = [Self::Below, Self::Bottom, Self::Middle, Self::Top, Self::Above];

    pub fn describe(self) -> &'static str {
        match self {
            Self::Below => "an engine far below the ladder",
            Self::Bottom => "an engine near the lowest rung",
            Self::Middle => "an engine in the middle of the ladder",
            Self::Top => "an engine near the highest rung",
            Self::Above => "an engine far above the ladder",
        }
    }
}

pub struct MadeUpEngine {
    ladder: Ladder,
    /// On each kind of opening and against each rung, the chances of a loss, a draw and a win.
    chances: [Vec<[f64; 3]>; 2],
    rating: f64,
}

/// Against each rung, the half points of a round's pair.
type Round = Vec<u64>;

impl MadeUpEngine {
    /// `more` Elo are added to its strength.
    pub fn new(height: Height, more: f64) -> Self {
        let ladder = RatingScale::all().next().expect("there is a scale").ladder();
        let (bottom, top) = (ladder.0[0], ladder.0[ladder.0.len() - 1]);
        let strength = match height {
            Height::Below => bottom - 700.0,
            Height::Bottom => bottom,
            Height::Middle => bottom.midpoint(top),
            Height::Top => top + 50.0,
            Height::Above => top + 700.0,
        };
        let chances = SUITED.map(|suited| {
            let quirks = [NOT_TRANSITIVE, -NOT_TRANSITIVE].into_iter().cycle();
            let against = |(rung, quirk)| chances_at(strength + more + suited + quirk - rung);
            ladder.0.iter().zip(quirks).map(against).collect_vec()
        });
        let scores = chances.iter().flatten().map(|[_, draw, win]| win + draw / 2.0);
        let rating = ladder.rating_at(scores.sum::<f64>() / (2 * ladder.0.len()) as f64);
        Self { ladder, chances, rating }
    }

    pub fn rated(&self, dice: &mut Dice, rounds: u64) -> Study {
        let rounds = (0..rounds).map(|_| self.round(dice)).collect_vec();
        self.judge(&self.place(&rounds))
    }

    pub fn rated_to(&self, dice: &mut Dice, half_width: f64) -> Study {
        let mut rounds = Vec::new();
        let mut placements = looks(half_width, Confidence::default()).map(|count| {
            rounds.resize_with(count as usize, || self.round(dice));
            self.place(&rounds)
        });
        let settled = placements.find(|it| self.ladder.is_settled(&it.rating, half_width));
        self.judge(&settled.expect("the looks have no end"))
    }

    /// The change to a version that plays the `other` one's pair in a share of them, and else the very
    /// same pair as this one.
    pub fn changed(&self, dice: &mut Dice, other: &Self, share: f64, rounds: u64) -> Study {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for _ in 0..rounds {
            let opening = dice.below(2) as usize;
            let [own, others] = [self, other].map(|engine| engine.round_on(opening, dice));
            let mixed =
                izip!(&own, others).map(|(&own, its)| if dice.chance(share) { its } else { own });
            after.push(mixed.collect());
            before.push(own);
        }
        let [own, others] = [self, other].map(|engine| engine.ladder.score_at(engine.rating));
        let truth = self.ladder.rating_at(own + share * (others - own)) - self.rating;
        let change =
            self.place(&after).change_from(&self.place(&before), true, Confidence::default());
        Study::of(change, truth)
    }

    fn round(&self, dice: &mut Dice) -> Round {
        let opening = dice.below(2) as usize;
        self.round_on(opening, dice)
    }

    fn round_on(&self, opening: usize, dice: &mut Dice) -> Round {
        let pair = |&chances| (draw(dice, chances) + draw(dice, chances)) as u64;
        self.chances[opening].iter().map(pair).collect()
    }

    fn place(&self, rounds: &[Round]) -> Placement {
        let mut groups = vec![Moments::default(); rounds.len().min(COMPARISON_GROUPS as usize)];
        for (number, round) in rounds.iter().enumerate() {
            let group = &mut groups[number % COMPARISON_GROUPS as usize];
            round.iter().for_each(|&half_points| group.add(half_points, 4, 1));
        }
        let sample = Sample { quantity: Quantity::Score, design: Design::Paired, groups };
        self.ladder.place(&[sample], Confidence::default())
    }

    fn judge(&self, placement: &Placement) -> Study {
        Study::of(self.ladder.as_reported(placement.rating), self.rating)
    }
}

fn chances_at(lead: f64) -> [f64; 3] {
    let odds = libm::exp10(lead / 800.0);
    [1.0 / odds, DRAWS, odds].map(|weight| weight / (odds + DRAWS + 1.0 / odds))
}
