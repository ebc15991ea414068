//! Folding all shots into one layer: where a side that has just closed a mill reaches its aim.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, SimdBase, u64x8};

use super::cube::{Line, Reading, Shuffle, Stripe, bit, flip, lines_for, load};
use super::layer::{Layer, LayerShape, cubes};
use super::turns::{CubeRules, MillStripes, Successor, in_mill};
use crate::base::cpu::dispatch;
use crate::game::{PointSet, Protection};

pub struct Shots<'a> {
    pub game: &'a CubeRules,
    /// That of the board with the mill closed and the victim still on it.
    pub shape: &'a LayerShape,
    /// The values after a shot.
    pub after: &'a Layer,
    /// The values where there is nothing to shoot. Without them such a mill counts as a failure.
    pub unshot: Option<&'a Layer>,
}

/// A point of a row, and the row that is left without it.
pub struct Victim<'a> {
    pub row: usize,
    /// From that row to this one.
    pub shuffle: Shuffle,
    /// Where its side, left without it, still reaches its aim.
    pub survives: &'a mut [Line],
    reading: Reading,
    colour: Stripe,
    mills: MillStripes,
}

impl Shots<'_> {
    pub fn fold(&self, into: &mut Layer) {
        into.refill(self.shape, self.scratch_lines(), |row, _, to, scratch| {
            self.fold_row(row, to, scratch, &mut ArrayVec::new());
        });
    }

    pub fn scratch_lines(&self) -> usize {
        self.room() * self.shape.points as usize
    }

    /// The extra line keeps the victims' cubes out of each other's places in the cache.
    fn room(&self) -> usize {
        self.after.shape.row_lines() + 1
    }

    #[inline(never)]
    pub fn fold_row<'a>(
        &self,
        row: usize,
        to: &mut [Line],
        scratch: &'a mut [Line],
        victims: &mut ArrayVec<Victim<'a>, 24>,
    ) {
        let occupied = self.shape.rows.occupied[row];
        dispatch!(self.game.cpu, simd => {
            let without = |point| Successor::find(&self.after.shape, occupied ^ point);
            let left: ArrayVec<_, 24> = occupied.singles().map(without).collect();
            let rooms = occupied.singles().zip(scratch.chunks_mut(self.room()));
            for (axis, (point, room)) in (0..).zip(rooms) {
                victims.push(self.victim(occupied, point, axis, &left[axis as usize..], room));
            }
            self.choose(simd, row, victims, to);
        });
        self.spare_the_absent(row, to);
    }

    /// The victim's side moves next, so the axis of the side to move becomes that of the victim.
    #[inline(always)]
    fn victim<'a>(
        &self,
        occupied: PointSet,
        point: PointSet,
        axis: u32,
        left: &[Successor],
        room: &'a mut [Line],
    ) -> Victim<'a> {
        let (game, shape) = (self.game, &self.after.shape);
        let (next, ahead) = (&left[0], self.after.row(left.get(1).unwrap_or(&left[0]).row));
        room[..shape.row_lines()].copy_from_slice(self.after.row(next.row));
        let mut way_back = next.way_back(shape.axes() + 1, occupied, axis);
        way_back.send(shape.axes(), axis);
        let shuffle = way_back.into_shuffle();
        let reading = shuffle.apply(game.cpu, room, ahead.as_ptr_range());
        let mills = match game.rules.protection {
            Protection::None => MillStripes::new(),
            Protection::UnlessAll | Protection::Always => game.mills(occupied, point),
        };
        Victim { row: next.row, shuffle, survives: room, reading, colour: Stripe::of(axis), mills }
    }

    #[inline(always)]
    fn choose<S: Simd>(&self, simd: S, row: usize, victims: &mut [Victim], to: &mut [Line]) {
        let (count, none) = (lines_for(self.shape.axes()), u64x8::splat(simd, 0));
        for index in 0..count {
            // Each is by the colour that shoots.
            let (mut exposed, mut good_exposed, mut good) = ([none; 2], [none; 2], [none; 2]);
            for victim in &mut *victims {
                let (colour, mut safe) = (victim.colour.at(simd, index), none);
                for &pair in &victim.mills {
                    safe |= in_mill(simd, colour, pair, index);
                }
                let falls = !load(simd, &victim.survives[victim.reading.next(index)]);
                for (shooter, is_enemy) in [(0, colour), (1, !colour)] {
                    exposed[shooter] |= is_enemy & !safe;
                    good_exposed[shooter] |= is_enemy & !safe & falls;
                    good[shooter] |= is_enemy & falls;
                }
            }
            for shooter in 0..2 {
                let otherwise = match (self.game.rules.protection, self.unshot) {
                    (Protection::Always, None) => none,
                    (Protection::Always, Some(unshot)) => {
                        !load(simd, &cubes(unshot.row(row))[1 - shooter][index])
                    }
                    (Protection::UnlessAll | Protection::None, _) => good[shooter],
                };
                (good_exposed[shooter] | (otherwise & !exposed[shooter]))
                    .store_array(&mut to[shooter * count + index]);
            }
        }
    }

    /// Under any rule there is nothing to shoot while the enemy has no piece on the board.
    fn spare_the_absent(&self, row: usize, to: &mut [Line]) {
        let (Some(unshot), shape) = (self.unshot, self.shape) else { return };
        for (shooter, colouring) in [(false, 0), (true, (1 << shape.points) - 1)] {
            let place = shape.place(shooter, colouring);
            if bit(to, place) == bit(unshot.row(row), shape.place(!shooter, colouring)) {
                flip(to, place);
            }
        }
    }
}
