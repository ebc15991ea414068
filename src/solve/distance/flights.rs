//! Passing news back along the turns of a side that flies.
//!
//! A flight lifts a piece and then lands it. Many positions are the same once a piece is lifted, so
//! counting the news there first takes far fewer steps than following each flight would.

use fearless_simd::Simd;
use rayon::prelude::*;

use super::quiet_turns::Decided;
use crate::base::cpu::{Cpu, dispatch};
use crate::game::PointSet;
use crate::solve::index::layout::{Layout, movers};

pub struct Flights<'a> {
    /// That of the positions with a piece lifted.
    lifted: &'a Layout,
    news: &'a [Vec<Decided>],
    /// For each of its rows, the pieces that stay, and how many landings lead to news.
    pub landings: Vec<Vec<(PointSet, u16)>>,
}

impl<'a> Flights<'a> {
    pub fn new(
        cpu: Cpu,
        points: PointSet,
        [layout, lifted]: [&'a Layout; 2],
        news: &'a [Vec<Decided>],
    ) -> Self {
        let shares = lifted.shares();
        let of_row = |counts: &mut Vec<u16>, &occupied: &PointSet| {
            let (mut landings, mut is_any) = (Vec::new(), false);
            dispatch!(cpu, simd => {
                for to in points.without(occupied).singles() {
                    let (row, [there, back]) = layout.rows.find(occupied | to);
                    let target = there.of(to);
                    for Decided { pieces, arrivals } in &news[row] {
                        if arrivals.intersects(target) {
                            counts[lifted.column(simd, occupied, back.of(*pieces ^ target))] += 1;
                            is_any = true;
                        }
                    }
                }
                if is_any {
                    landings.reserve_exact(counts.iter().filter(|&&count| count > 0).count());
                    for (count, &share) in counts.iter_mut().zip(&shares) {
                        if *count > 0 {
                            landings.push((movers(simd, share, occupied), std::mem::take(count)));
                        }
                    }
                }
            });
            landings
        };
        let landings = lifted.rows.occupied.par_iter().map_init(|| vec![0; lifted.width], of_row);
        Self { lifted, news, landings: landings.collect() }
    }

    /// Gives each position of a row the number of its flights to news, and tells if it did.
    #[inline(always)]
    pub fn count<S: Simd>(&self, simd: S, layout: &Layout, row: usize, counts: &mut [u16]) -> bool {
        let (occupied, mut is_any) = (layout.rows.occupied[row], false);
        for from in occupied.singles() {
            let (lifted, [_, back]) = self.lifted.rows.find(occupied ^ from);
            for &(pieces, landings) in &self.landings[lifted] {
                counts[layout.column(simd, occupied, back.of(pieces) | from)] += landings;
                is_any = true;
            }
        }
        // To land where it stood is no flight.
        for Decided { pieces, arrivals } in &self.news[row] {
            counts[layout.column(simd, occupied, *pieces)] -= arrivals.len() as u16;
        }
        is_any
    }
}
