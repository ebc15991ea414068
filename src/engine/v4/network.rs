//! The network of one stage, in integers, so that every processor gets the same numbers.
//!
//! Each of 32 filters adds up a weight for the state of every line, once for each of the board's 16
//! symmetries. Those 512 sums and v3's features feed 16 hidden units, and these the two outputs.
//! `scripts/train_v4.py` has the same network in floats.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16, u32x16};

use super::inputs::{FIRST_OF_HANDS, RINGS, ROWS, STATES, count_rows, line_of, ring_states};
use crate::game::{Position, Rules, Symmetry};

const SYMMETRIES: usize = Symmetry::COUNT as usize;
const FILTERS: usize = 32;
const FEATURES: usize = 48;
const HIDDEN: usize = 16;
/// Of the hidden layer's inputs, one for each symmetry and two for the features.
const VECTORS: usize = SYMMETRIES + 2;
const QUARTERS: usize = 4;
/// A unit's 1 is 256, and that of a hidden weight 1,024.
const UNIT_BITS: u32 = 8;
const WEIGHT_BITS: u32 = 10;
/// What 1 is in an output.
pub const LOGIT: i32 = 64;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct FilterRow([i16; FILTERS]);

pub struct StageNetwork {
    /// For each ring and state, the rows of the ring's four lines. So one address serves four symmetries.
    lines: Box<[[[FilterRow; QUARTERS]; STATES.next_power_of_two()]; RINGS]>,
    counts: Box<[FilterRow; ROWS - FIRST_OF_HANDS]>,
    hidden: Box<[[FilterRow; VECTORS]; HIDDEN]>,
    /// Each output's weights, and then its bias.
    last: [[i16; HIDDEN + 1]; 2],
}

impl FilterRow {
    /// Filled up with zeros.
    fn of(weights: &[i16]) -> Self {
        let mut row = Self([0; FILTERS]);
        row.0[..weights.len()].copy_from_slice(weights);
        row
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> i16x32<S> {
        i16x32::load_array_ref(simd, &self.0)
    }
}

impl StageNetwork {
    const WEIGHTS_OF_A_UNIT: usize = SYMMETRIES * FILTERS + FEATURES;
    pub const WEIGHTS: usize = ROWS * FILTERS + HIDDEN * Self::WEIGHTS_OF_A_UNIT + 2 * (HIDDEN + 1);

    /// From [`Self::WEIGHTS`] numbers, layer by layer.
    pub fn new(weights: &[i16]) -> Self {
        let (filters, rest) = weights.split_at(ROWS * FILTERS);
        let (hidden, last) = rest.split_at(HIDDEN * Self::WEIGHTS_OF_A_UNIT);
        let row = |row: usize| FilterRow::of(&filters[row * FILTERS..][..FILTERS]);
        let of_ring = |ring, state| from_fn(|place| row(line_of(ring, place) * STATES + state));
        let of_unit = |unit: usize| {
            let weights = &hidden[unit * Self::WEIGHTS_OF_A_UNIT..][..Self::WEIGHTS_OF_A_UNIT];
            let mut rows = weights.chunks(FILTERS);
            from_fn(|_| FilterRow::of(rows.next().unwrap_or_default()))
        };
        Self {
            lines: Box::new(from_fn(|ring| from_fn(|state| of_ring(ring, state % STATES)))),
            counts: Box::new(from_fn(|count| row(FIRST_OF_HANDS + count))),
            hidden: Box::new(from_fn(of_unit)),
            last: from_fn(|output| from_fn(|unit| last[output * (HIDDEN + 1) + unit])),
        }
    }

    /// Those of winning and of not losing, for the side to move.
    #[inline(always)]
    pub fn logits<S: Simd>(
        &self,
        simd: S,
        position: Position,
        features: [u32x16<S>; 3],
    ) -> [i32; 2] {
        let sums = self.hidden_sums(simd, &self.inputs(simd, position, features)) >> WEIGHT_BITS;
        let units = sums.max(sums >> 4).to_array();
        let mut logits = [0; 2];
        for (output, weights) in self.last.iter().enumerate() {
            let mut sum = i64::from(weights[HIDDEN]) << UNIT_BITS;
            for unit in 0..HIDDEN {
                sum += i64::from(units[unit]) * i64::from(weights[unit]);
            }
            logits[output] = (sum >> (2 * UNIT_BITS - LOGIT.ilog2())) as i32;
        }
        logits
    }

    #[inline(always)]
    fn inputs<S: Simd>(
        &self,
        simd: S,
        position: Position,
        features: [u32x16<S>; 3],
    ) -> [i16x32<S>; VECTORS] {
        let zero = i16x32::splat(simd, 0);
        let [hands, strengths] = count_rows(position);
        let counts = self.counts[hands - FIRST_OF_HANDS].load(simd)
            + self.counts[strengths - FIRST_OF_HANDS].load(simd);
        // Symmetries are numbered so that each four in a row differ only by quarter turns.
        let images = [
            states_under(0, position),
            states_under(4, position),
            states_under(8, position),
            states_under(12, position),
        ];
        let mut inputs = [zero; VECTORS];
        for (image, states) in images.iter().enumerate() {
            let mut sums = [counts; QUARTERS];
            for (ring, by_state) in self.lines.iter().enumerate() {
                for place in 0..QUARTERS {
                    let rows = &by_state[(states[ring] >> (8 * place)) as usize % by_state.len()];
                    for turns in 0..QUARTERS {
                        sums[turns] += rows[(place + turns) % QUARTERS].load(simd);
                    }
                }
            }
            for turns in 0..QUARTERS {
                inputs[QUARTERS * image + turns] = sums[turns].max(zero);
            }
        }
        let [a, b, c]: [i32x16<S>; 3] =
            [features[0].bitcast(), features[1].bitcast(), features[2].bitcast()];
        inputs[SYMMETRIES] = simd.saturating_narrow_i32x16(a << UNIT_BITS, b << UNIT_BITS);
        inputs[SYMMETRIES + 1] =
            simd.saturating_narrow_i32x16(c << UNIT_BITS, i32x16::splat(simd, 0));
        inputs
    }

    /// A lane for each unit.
    #[inline(always)]
    fn hidden_sums<S: Simd>(&self, simd: S, inputs: &[i16x32<S>; VECTORS]) -> i32x16<S> {
        let mut sums = [i32x16::splat(simd, 0); HIDDEN];
        // So many sums at a time fit in the registers.
        let width = if S::i16s::LEN == FILTERS { HIDDEN } else { 4 };
        for first in 0..HIDDEN / width {
            for (at, &input) in inputs.iter().enumerate() {
                for offset in 0..width {
                    let unit = first * width + offset;
                    sums[unit] += input.pairwise_dot_product(self.hidden[unit][at].load(simd));
                }
            }
        }
        let fours = sums.as_chunks::<4>().0;
        folded([folded(fours[0]), folded(fours[1]), folded(fours[2]), folded(fours[3])])
    }
}

/// The sum of each four neighbouring lanes, of one vector after the other.
#[inline(always)]
fn folded<S: Simd>([a, b, c, d]: [i32x16<S>; 4]) -> i32x16<S> {
    halved(halved(a, b), halved(c, d))
}

#[inline(always)]
fn halved<S: Simd>(low: i32x16<S>, high: i32x16<S>) -> i32x16<S> {
    low.unzip_low(high) + low.unzip_high(high)
}

#[inline(always)]
fn states_under(symmetry: u32, Position { mover, opponent }: Position) -> [u32; RINGS] {
    let symmetry = Symmetry::new(&Rules::ROOMIEST.board, symmetry);
    ring_states(symmetry.points(mover.pieces()), symmetry.points(opponent.pieces()))
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, chain};

    use super::*;
    use crate::base::cpu::{Cpu, dispatch};
    use crate::base::dice::Dice;
    use crate::engine::v3::features;
    use crate::engine::v4::inputs::active_rows;
    use crate::game::Game;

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
                    let found = dispatch!(cpu, simd => network.logits(simd, position, features(simd, rules, position)));
                    assert_eq!(found, due, "{position} with {}", cpu.name);
                }
                game.play_legal(*dice.pick(&game.legal_turns()));
            }
        }
    }
}
