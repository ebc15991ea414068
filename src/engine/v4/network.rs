//! The network of one stage, in integers, so that every processor gets the same numbers.
//!
//! Each of 32 filters adds up a weight for the state of every line, once for each of the board's 16
//! symmetries. Those 512 sums and v3's features feed 16 hidden units, and these the two outputs.
//! `scripts/train_v4.py` has the same network in floats.

use std::array::from_fn;
use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16, u32x16};

use super::inputs::{ACTIVE_ROWS, LINES, ROWS, images_of_rows};
use crate::game::{Symmetry, Variant};

const SYMMETRIES: usize = Symmetry::COUNT as usize;
const FILTERS: usize = 32;
const FEATURES: usize = 48;
const HIDDEN: usize = 16;
/// Of the hidden layer's inputs, one for each symmetry and two for the features.
const VECTORS: usize = SYMMETRIES + 2;
/// A power of two, which spares every check of an index.
const PADDED_ROWS: usize = ROWS.next_power_of_two();
/// A unit's 1 is 256, and that of a hidden weight 1,024.
const UNIT_BITS: u32 = 8;
const WEIGHT_BITS: u32 = 10;
/// What 1 is in an output.
pub const LOGIT: i32 = 64;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct FilterRow([i16; FILTERS]);

pub struct StageNetwork {
    filters: Box<[FilterRow; PADDED_ROWS]>,
    hidden: Box<[[FilterRow; VECTORS]; HIDDEN]>,
    /// Each output's weights, and then its bias.
    last: [[i16; HIDDEN + 1]; 2],
    images: &'static [[u16; SYMMETRIES]; ROWS],
}

impl StageNetwork {
    pub const WEIGHTS: usize =
        ROWS * FILTERS + HIDDEN * (SYMMETRIES * FILTERS + FEATURES) + 2 * (HIDDEN + 1);

    /// From [`Self::WEIGHTS`] numbers, layer by layer.
    pub fn new(weights: &[i16]) -> Self {
        static IMAGES: LazyLock<Box<[[u16; SYMMETRIES]; ROWS]>> = LazyLock::new(|| {
            let images: [_; SYMMETRIES] =
                from_fn(|it| images_of_rows(&Variant::default().rules.board, it as u32));
            Box::new(from_fn(|row| from_fn(|symmetry| images[symmetry][row])))
        });
        let mut weights = weights.iter().copied();
        let mut take = |count: usize| {
            FilterRow(from_fn(|lane| if lane < count { weights.next().unwrap_or(0) } else { 0 }))
        };
        let filters = Box::new(from_fn(|row| take(if row < ROWS { FILTERS } else { 0 })));
        let hidden = Box::new(from_fn(|_| {
            from_fn(|at| take(if at + 1 < VECTORS { FILTERS } else { FEATURES - FILTERS }))
        }));
        let last =
            from_fn(|_| take(HIDDEN + 1)).map(|lanes: FilterRow| from_fn(|lane| lanes.0[lane]));
        Self { filters, hidden, last, images: &IMAGES }
    }

    /// Those of winning and of not losing, for the side to move.
    #[inline(always)]
    pub fn logits<S: Simd>(
        &self,
        simd: S,
        rows: &[u16; ACTIVE_ROWS],
        features: [u32x16<S>; 3],
    ) -> [i32; 2] {
        let inputs = self.inputs(simd, rows, features);
        let mut logits = [0, 1].map(|output| i64::from(self.last[output][HIDDEN]) << UNIT_BITS);
        // Four units at a time fill the registers.
        for first in (0..HIDDEN).step_by(4) {
            let mut sums = [i32x16::splat(simd, 0); 4];
            for (at, &input) in inputs.iter().enumerate() {
                for (unit, sum) in sums.iter_mut().enumerate() {
                    *sum += input.pairwise_dot_product(i16x32::load_array_ref(
                        simd,
                        &self.hidden[first + unit][at].0,
                    ));
                }
            }
            for (unit, sum) in (first..).zip(sums) {
                let sum = sum.reduce_sum() >> WEIGHT_BITS;
                let active = i64::from(sum.max(sum >> 4));
                logits[0] += active * i64::from(self.last[0][unit]);
                logits[1] += active * i64::from(self.last[1][unit]);
            }
        }
        let to_logit = 2 * UNIT_BITS - LOGIT.ilog2();
        [(logits[0] >> to_logit) as i32, (logits[1] >> to_logit) as i32]
    }

    #[inline(always)]
    fn inputs<S: Simd>(
        &self,
        simd: S,
        rows: &[u16; ACTIVE_ROWS],
        features: [u32x16<S>; 3],
    ) -> [i16x32<S>; VECTORS] {
        let zero = i16x32::splat(simd, 0);
        // The counts of pieces are the same under every symmetry.
        let counts = self.row(simd, rows[LINES]) + self.row(simd, rows[LINES + 1]);
        let mut inputs = [zero; VECTORS];
        for first in (0..SYMMETRIES).step_by(4) {
            let mut sums = [counts; 4];
            for &row in &rows[..LINES] {
                let images = &self.images[usize::from(row)];
                for (symmetry, sum) in sums.iter_mut().enumerate() {
                    *sum += self.row(simd, images[first + symmetry]);
                }
            }
            for (symmetry, sum) in (first..).zip(sums) {
                inputs[symmetry] = sum.max(zero);
            }
        }
        let [a, b, c]: [i32x16<S>; 3] =
            [features[0].bitcast(), features[1].bitcast(), features[2].bitcast()];
        inputs[SYMMETRIES] = simd.saturating_narrow_i32x16(a << UNIT_BITS, b << UNIT_BITS);
        inputs[SYMMETRIES + 1] =
            simd.saturating_narrow_i32x16(c << UNIT_BITS, i32x16::splat(simd, 0));
        inputs
    }

    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, row: u16) -> i16x32<S> {
        i16x32::load_array_ref(simd, &self.filters[usize::from(row) % PADDED_ROWS].0)
    }
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, chain};

    use super::*;
    use crate::base::cpu::{Cpu, dispatch};
    use crate::base::dice::Dice;
    use crate::engine::v3::features;
    use crate::engine::v4::inputs::active_rows;
    use crate::game::{Game, Position, Rules};

    /// One number at a time, and with the board really turned.
    fn plain_logits(weights: &[i16], rules: &Rules, position: Position) -> [i32; 2] {
        let weights = weights.iter().copied().map(i64::from).collect_vec();
        let (filters, rest) = weights.split_at(ROWS * FILTERS);
        let (hidden, last) = rest.split_at(rest.len() - 2 * (HIDDEN + 1));
        let sums = Symmetry::all(&rules.board).cartesian_product(0..FILTERS).map(|(turned, at)| {
            let rows = active_rows(turned.position(position));
            rows.map(|row| filters[usize::from(row) * FILTERS + at]).iter().sum::<i64>().max(0)
        });
        let counts = dispatch!(Cpu::fastest(), simd => features(simd, rules, position).map(|it| it.to_array()));
        let counts = counts.as_flattened().iter().map(|&count| 256 * i64::from(count));
        let dot = |a: &[i64], b: &[i64]| a.iter().zip_eq(b).map(|(a, b)| a * b).sum::<i64>();
        let inputs = chain(sums, counts).collect_vec();
        let units = hidden.chunks(inputs.len()).map(|unit| dot(unit, &inputs).div_euclid(1024));
        let units = units.map(|sum| if sum < 0 { sum.div_euclid(16) } else { sum });
        let units = chain(units, [256]).collect_vec();
        from_fn(|at| dot(&last[at * units.len()..][..units.len()], &units).div_euclid(1024) as i32)
    }

    #[test]
    fn every_instruction_set_gives_the_plain_sums() {
        for (seed, name) in (0..8).zip(["morabaraba", "nine-mens-morris"].into_iter().cycle()) {
            let (mut dice, mut game) = (Dice::new(seed), Game::new(name.parse().unwrap()));
            let weights = (0..StageNetwork::WEIGHTS).map(|_| dice.below(601) as i16 - 300);
            let weights = weights.collect_vec();
            let network = StageNetwork::new(&weights);
            while game.outcome().is_none() && game.turns().len() < 60 {
                let (rules, position) = (game.rules(), game.position());
                let due = plain_logits(&weights, rules, position);
                for cpu in Cpu::available() {
                    let rows = active_rows(position);
                    let found = dispatch!(cpu, simd => network.logits(simd, &rows, features(simd, rules, position)));
                    assert_eq!(found, due, "{position} with {}", cpu.name);
                }
                game.play_legal(*dice.pick(&game.legal_turns()));
            }
        }
    }
}
