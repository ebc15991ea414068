//! The value of a side's best slide or flight that shoots nothing.
//!
//! Instead of trying every flight, it keeps the two best landings of each position with a piece
//! lifted. Two are needed, as one of them may be the point that the piece came from.

use arrayvec::ArrayVec;
use fearless_simd::Simd;
use rayon::prelude::*;

use super::flights::Flights;
use super::quiet_turns::{Slide, is_quiet};
use crate::base::cpu::{Cpu, dispatch};
use crate::game::{PointSet, Position, Rules};
use crate::solve::index::layout::{Image, Layout, axis_of, movers};
use crate::solve::value::true_value::TrueValue;

/// The values that quiet turns lead to.
#[derive(Clone, Copy)]
pub struct Twin<'a> {
    pub layout: &'a Layout,
    pub values: &'a [TrueValue],
}

impl Twin<'_> {
    /// The value of a turn to this row, in which the opponent then has these pieces.
    #[inline(always)]
    pub fn turn_to<S: Simd>(self, simd: S, row: usize, opponents: PointSet) -> TrueValue {
        let column = self.layout.column(simd, self.layout.rows.occupied[row], opponents);
        self.values[row * self.layout.width + column].a_turn_earlier()
    }

    /// `slides` are those of the position's row.
    #[inline(always)]
    pub fn best_slide<S: Simd>(
        self,
        simd: S,
        rules: &Rules,
        slides: &[Slide],
        position: Position,
    ) -> TrueValue {
        let (pieces, opponents) = (position.mover.pieces(), position.opponent.pieces());
        let mut best = TrueValue::LOST;
        for &Slide { from, to, row, images: [there, _] } in slides {
            if pieces.intersects(from) && is_quiet(rules, [pieces ^ from, opponents], to) {
                best = best.max(self.turn_to(simd, row, there.of(opponents)));
            }
        }
        best
    }
}

/// Some points, each with the row that lifting or landing there leads to, and the symmetry that does.
pub type Neighbours<'a> = ArrayVec<(PointSet, usize, &'a Image), 24>;

#[inline(always)]
fn neighbours(layout: &Layout, occupied: PointSet, points: PointSet) -> Neighbours<'_> {
    let mut all = ArrayVec::new();
    for point in points.singles() {
        let (row, [there, _]) = layout.rows.find(occupied ^ point);
        all.push((point, row, there));
    }
    all
}

pub struct Landings {
    rules: Rules,
    lifted: Layout,
    /// The better one is first, and [`TrueValue::LOST`] stands for none.
    best: Vec<[TrueValue; 2]>,
}

impl Landings {
    pub fn new(rules: Rules, lifted: &Layout) -> Self {
        Self { rules, lifted: lifted.clone(), best: vec![[TrueValue::LOST; 2]; lifted.size()] }
    }

    /// Works those out again that lead to the news of these flights, or else all.
    pub fn update(&mut self, cpu: Cpu, twin: Twin, flights: Option<&Flights>) {
        let Self { rules, lifted, best } = self;
        let shares = lifted.shares();
        let rows = best.par_chunks_mut(lifted.width).zip(&lifted.rows.occupied).enumerate();
        rows.for_each(|(row, (best, &occupied))| {
            let stale = flights.map(|flights| &flights.landings[row]);
            if stale.is_some_and(Vec::is_empty) {
                return;
            }
            dispatch!(cpu, simd => {
                let empty = rules.board.points.without(occupied);
                let landings = neighbours(twin.layout, occupied, empty);
                for index in 0..stale.map_or(shares.len(), Vec::len) {
                    let stay = match stale {
                        Some(stale) => stale[index].0,
                        None => movers(simd, shares[index], occupied),
                    };
                    best[lifted.column(simd, occupied, stay)] =
                        two_best(simd, rules, twin, &landings, [stay, occupied ^ stay]);
                }
            });
        });
    }

    /// What [`Self::best_flight`] needs to know of a row.
    #[inline(always)]
    pub fn lifts(&self, occupied: PointSet) -> Neighbours<'_> {
        neighbours(&self.lifted, occupied, occupied)
    }

    /// `staying` is what it would be worth to land where the piece stood.
    #[inline(always)]
    pub fn best_flight<S: Simd>(
        &self,
        simd: S,
        lifts: &Neighbours,
        position: Position,
        staying: TrueValue,
    ) -> TrueValue {
        let (pieces, occupied, mut value) =
            (position.mover.pieces(), position.occupied(), TrueValue::LOST);
        for from in pieces.singles() {
            let (_, row, there) = lifts[axis_of(occupied, from) as usize];
            let column =
                self.lifted.column(simd, self.lifted.rows.occupied[row], there.of(pieces ^ from));
            let [best, second] = self.best[row * self.lifted.width + column];
            let is_no_flight =
                best == staying && is_quiet(&self.rules, [pieces ^ from, occupied ^ pieces], from);
            value = value.max(if is_no_flight { second } else { best });
        }
        value
    }
}

#[inline(always)]
fn two_best<S: Simd>(
    simd: S,
    rules: &Rules,
    twin: Twin,
    landings: &Neighbours,
    pieces: [PointSet; 2],
) -> [TrueValue; 2] {
    let [mut best, mut second] = [TrueValue::LOST; 2];
    for &(to, row, there) in landings {
        if is_quiet(rules, pieces, to) {
            let value = twin.turn_to(simd, row, there.of(pieces[1]));
            (best, second) = (best.max(value), second.max(best.min(value)));
        }
    }
    [best, second]
}
