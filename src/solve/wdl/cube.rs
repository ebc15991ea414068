//! Cubes of bits, and permuting their axes.
//!
//! Bit `x` of a cube is at coordinate `x >> a & 1` on axis `a`. The nine inner axes run within a
//! line of 512 bits, and the outer ones between lines.

use std::ops::{Deref, DerefMut, Range};

use arrayvec::ArrayVec;
use fearless_simd::{Simd, SimdBase, u64x8};
use memmap2::MmapMut;

use crate::base::cpu::{Cpu, dispatch, prefetch, zeroed_pages};

pub type Line = [u64; 8];

const INNER: u32 = 9;
/// An axis for each point, and one for the side to move.
const MOST_AXES: usize = 25;

/// Inner axes are permuted by way of an outer one, so small cubes get spare axes. Only the bits at
/// coordinate 0 of those mean anything.
pub fn axes_for(points: u32) -> u32 {
    points.max(INNER + 1)
}

pub fn lines_for(axes: u32) -> usize {
    1 << (axes - INNER)
}

#[inline(always)]
pub fn bit(lines: &[Line], index: usize) -> bool {
    lines.as_flattened()[index / 64] >> (index % 64) & 1 == 1
}

#[inline(always)]
pub fn flip(lines: &mut [Line], index: usize) {
    lines.as_flattened_mut()[index / 64] ^= 1 << (index % 64);
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, line: &Line) -> u64x8<S> {
    u64x8::load_array_ref(simd, line)
}

/// `ones` where the mask is set, and `zeros` elsewhere.
#[inline(always)]
pub fn blend<S: Simd>(mask: u64x8<S>, ones: u64x8<S>, zeros: u64x8<S>) -> u64x8<S> {
    zeros ^ (mask & (ones ^ zeros))
}

/// Lines that start out clear, aligned for vectors and on huge pages where the system has them.
pub struct LineBuffer(MmapMut);

impl LineBuffer {
    pub fn clear(count: usize) -> Self {
        Self(zeroed_pages(count * size_of::<Line>()))
    }
}

impl Deref for LineBuffer {
    type Target = [Line];

    #[inline(always)]
    fn deref(&self) -> &[Line] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for LineBuffer {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Line] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// The bits at coordinate 1 of one axis.
#[derive(Clone, Copy)]
pub struct Stripe {
    pair: &'static [Line; 2],
    shift: u32,
}

impl Stripe {
    #[inline(always)]
    pub fn of(axis: u32) -> Self {
        #[repr(align(64))]
        struct AlignedPairs([[Line; 2]; INNER as usize + 1]);
        static PAIRS: AlignedPairs = {
            let (mut pairs, mut entry) = ([[[0; 8]; 2]; INNER as usize + 1], 0);
            while entry < pairs.len() * 1024 {
                let (axis, x) = (entry / 1024, entry % 1024);
                pairs[axis][x / 512][x / 64 % 8] |= (x as u64 >> axis & 1) << (x % 64);
                entry += 1;
            }
            AlignedPairs(pairs)
        };
        Self { pair: &PAIRS.0[axis.min(INNER) as usize], shift: axis.saturating_sub(INNER) }
    }

    #[inline(always)]
    pub fn at<S: Simd>(self, simd: S, line: usize) -> u64x8<S> {
        load(simd, &self.pair[line >> self.shift & 1])
    }
}

/// For each axis of a cube, the axis that it is to become. Spare axes take those that are left.
pub struct Permutation {
    goals: [u8; MOST_AXES],
    axes: u32,
    unsent: u32,
    untaken: u32,
}

impl Permutation {
    #[inline(always)]
    pub fn of(axes: u32) -> Self {
        let all = (1 << axes) - 1;
        Self { goals: [0; MOST_AXES], axes, unsent: all, untaken: all }
    }

    #[inline(always)]
    pub fn send(&mut self, axis: u32, goal: u32) {
        self.goals[axis as usize] = goal as u8;
        self.unsent ^= 1 << axis;
        self.untaken ^= 1 << goal;
    }

    #[inline(never)]
    pub fn into_shuffle(mut self) -> Shuffle {
        while self.unsent != 0 {
            self.send(self.unsent.trailing_zeros(), self.untaken.trailing_zeros());
        }
        let (inner, axes) = (INNER as usize, self.axes as usize);
        let (mut swaps, mut goals) = (ArrayVec::new(), self.goals);
        let mut swap = |goals: &mut [u8; MOST_AXES], axis: usize, outer: usize| {
            swaps.push([axis as u8, (outer - inner) as u8]);
            goals.swap(axis, outer);
        };
        // What is then left are cycles among the inner axes, which are led through an outer one.
        for start in (inner..axes).chain(0..inner) {
            let outer = start.max(inner);
            if start < inner && usize::from(goals[start]) != start {
                swap(&mut goals, start, outer);
            }
            while let goal @ ..9 = usize::from(goals[outer]) {
                swap(&mut goals, goal, outer);
            }
        }
        let mut steps = [0; MOST_AXES - INNER as usize + 1];
        for outer in inner..axes {
            steps[usize::from(goals[outer]) - inner] = 1 << (outer - inner);
        }
        for carry in 1..axes - inner {
            steps[carry] ^= steps[carry - 1];
        }
        Shuffle { swaps, lines: lines_for(self.axes), reading: Reading { steps, place: 0 } }
    }
}

/// The steps of a permutation. They put the inner axes in place, and the outer ones are then only
/// a matter of the order of reading.
pub struct Shuffle {
    /// An inner axis, and an outer one counted from the first.
    swaps: ArrayVec<[u8; 2], { 2 * INNER as usize }>,
    lines: usize,
    pub reading: Reading,
}

impl Shuffle {
    /// It needs no memory but the cache, so it meanwhile asks for the lines that are needed next.
    #[inline(never)]
    pub fn apply(&self, cpu: Cpu, lines: &mut [Line], ahead: Range<*const Line>) -> Reading {
        let mut pairs = Pairs { lines: &mut lines[..self.lines], ahead };
        dispatch!(cpu, simd => for &[axis, outer] in &self.swaps {
            swap_axes(simd, &mut pairs, axis.into(), 1 << outer);
        });
        self.reading
    }

    /// The one that undoes this, for lines that have been written in the order of its reading.
    #[inline(always)]
    pub fn reverse(&mut self) {
        self.swaps.reverse();
    }
}

/// Finds the lines of a permuted cube, one after another.
#[derive(Clone, Copy)]
pub struct Reading {
    /// How the place changes when counting up carries so many times.
    steps: [u16; MOST_AXES - INNER as usize + 1],
    place: u16,
}

impl Reading {
    /// Where line `index` lies. It must be asked for each index in turn.
    #[inline(always)]
    pub fn next(&mut self, index: usize) -> usize {
        let place = self.place;
        self.place ^= self.steps[(index as u16).trailing_ones() as usize];
        place.into()
    }
}

struct Pairs<'a> {
    lines: &'a mut [Line],
    ahead: Range<*const Line>,
}

/// Swaps an inner axis with the outer one along which lines are `apart`.
#[inline(always)]
fn swap_axes<S: Simd>(simd: S, lines: &mut Pairs, axis: u32, apart: usize) {
    match axis {
        6 => each_pair(simd, lines, apart, swap_words::<S, 1>),
        7 => each_pair(simd, lines, apart, swap_words::<S, 2>),
        8 => each_pair(simd, lines, apart, swap_words::<S, 4>),
        _ => {
            let (zeros, shift) = (!Stripe::of(axis).at(simd, 0), 1 << axis);
            each_pair(
                simd,
                lines,
                apart,
                #[inline(always)]
                |_, low, high| {
                    let differences = ((low >> shift) ^ high) & zeros;
                    [low ^ (differences << shift), high ^ differences]
                },
            );
        }
    }
}

#[inline(always)]
fn swap_words<S: Simd, const APART: usize>(
    simd: S,
    low: u64x8<S>,
    high: u64x8<S>,
) -> [u64x8<S>; 2] {
    let (mut new_low, mut new_high) = (low.to_array(), high.to_array());
    for word in 0..8 {
        if word & APART != 0 {
            std::mem::swap(&mut new_low[word], &mut new_high[word ^ APART]);
        }
    }
    [load(simd, &new_low), load(simd, &new_high)]
}

#[inline(always)]
fn each_pair<S: Simd>(
    simd: S,
    Pairs { lines, ahead }: &mut Pairs,
    apart: usize,
    change: impl Fn(S, u64x8<S>, u64x8<S>) -> [u64x8<S>; 2],
) {
    let mut index = 0;
    let lines = &mut **lines;
    while index + apart < lines.len() {
        prefetch(simd, ahead.start);
        ahead.start = ahead.start.wrapping_add(1).min(ahead.end);
        let [low, high] =
            change(simd, load(simd, &lines[index]), load(simd, &lines[index + apart]));
        low.store_array(&mut lines[index]);
        high.store_array(&mut lines[index + apart]);
        index = (index + apart + 1) & !apart;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::dice::Dice;

    #[test]
    fn every_instruction_set_sends_each_bit_where_its_coordinates_say() {
        let mut dice = Dice::new(1);
        for (cpu, axes) in itertools::iproduct!(Cpu::available(), (10..15).cycle().take(40)) {
            let mut goals: Vec<u32> = (0..axes).collect();
            dice.shuffle(&mut goals);
            let mut word = |_| u64::from(dice.below(u32::MAX)) * 0x9e37_79b9;
            let before: Vec<Line> = (0..lines_for(axes)).map(|_| [0; 8].map(&mut word)).collect();
            let (mut lines, mut permutation) = (before.clone(), Permutation::of(axes));
            (0..).zip(&goals).for_each(|(axis, &goal)| permutation.send(axis, goal));
            let mut reading =
                permutation.into_shuffle().apply(cpu, &mut lines, before.as_ptr_range());
            let after: Vec<Line> = (0..lines.len()).map(|i| lines[reading.next(i)]).collect();
            for x in 0..1 << axes {
                let image = (0..).zip(&goals).map(|(axis, goal)| (x >> axis & 1) << goal).sum();
                assert_eq!(bit(&before, x), bit(&after, image));
            }
        }
    }
}
