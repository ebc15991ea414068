//! The games that ratings are fitted to.

/// The games of one player moving first against another.
pub struct Meeting {
    pub first: usize,
    pub second: usize,
    /// First's wins, the draws and second's wins in each numbered group of openings. A group holds
    /// the same openings in every meeting, so only whole groups are independent of each other.
    pub groups: Vec<(usize, [u64; 3])>,
}

/// Players who all met, directly or through others.
pub struct League {
    pub players: usize,
    pub meetings: Vec<Meeting>,
    /// How many openings were drawn at random, or 0 where every game is independent.
    pub sampled_openings: u64,
    /// The player whose rating is zero. With none, the ratings average zero.
    pub anchor: Option<usize>,
}

impl Meeting {
    pub fn results(&self) -> [f64; 3] {
        [0, 1, 2].map(|result| self.groups.iter().map(|group| group.1[result]).sum::<u64>() as f64)
    }
}

impl League {
    /// The parameters are the ratings, then the value of the first move, then the draw term.
    pub(super) fn parameters(&self) -> usize {
        self.players + 2
    }

    /// What is reported of the parameters: each rating from its zero, and the first move.
    pub(super) fn reported(&self, mut parameters: Vec<f64>) -> Vec<f64> {
        parameters.pop();
        let ratings = &mut parameters[..self.players];
        let mean = ratings.iter().sum::<f64>() / self.players as f64;
        let zero = self.anchor.map_or(mean, |anchor| ratings[anchor]);
        ratings.iter_mut().for_each(|rating| *rating -= zero);
        parameters
    }

    /// The lead of a meeting's first player, and the draw term.
    #[inline]
    pub(super) fn terms(&self, meeting: &Meeting, parameters: &[f64]) -> [f64; 2] {
        let lead =
            parameters[meeting.first] - parameters[meeting.second] + parameters[self.players];
        [lead, parameters[self.players + 1]]
    }

    /// Passes a slope in a meeting's two terms on to the parameters that make them up.
    #[inline]
    pub(super) fn add_slope(&self, meeting: &Meeting, [lead, draws]: [f64; 2], slope: &mut [f64]) {
        slope[meeting.first] += lead;
        slope[meeting.second] -= lead;
        slope[self.players] += lead;
        slope[self.players + 1] += draws;
    }
}
