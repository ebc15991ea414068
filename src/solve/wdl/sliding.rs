//! Solving a layer with empty hands, by sweeping over its rows until nothing changes.
//!
//! Colour 1 starts with no wins, and colour 0 with no losses. Bits then only ever change one way,
//! so the end is the same in whatever order the threads take the rows. A row with much news around
//! it is worked out afresh. Later on, it looks only at the positions that lead to the news.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use fearless_simd::{Simd, SimdBase, u64x8};
use rayon::prelude::*;

use super::cube::{Line, LineBuffer, Stripe, axes_for, bit, flip, load};
use super::layer::{Layer, LayerShape, axis_of, keep_only};
use super::shots::Shots;
use super::turns::{Arrival, CubeRules, Successor};
use crate::base::cpu::{dispatch, extract_bits};
use crate::game::squares::edge_ends;
use crate::game::{PointSet, Position, Protection, Side};
use crate::solve::index::layout::movers;

/// Up to so many changes around it for each of its lines, a row is quicker to mend than to redo.
const NEWS_FOR_A_LINE: usize = 3;

/// A bit that has changed, as seen by the side that has just moved.
#[derive(Clone, Copy)]
struct ChangedBit {
    colour: bool,
    pieces: PointSet,
}

struct Sweeper<'a> {
    game: &'a CubeRules,
    shape: &'a LayerShape,
    mask: &'a [Line],
    /// Where some shot succeeds.
    exits: Layer,
    /// Where a mill finds no victim, if the rules allow that.
    unarmed: Option<Layer>,
    values: Vec<RwLock<&'a mut [Line]>>,
    /// For each row, how many bits of its successors have changed in this sweep.
    heard: Vec<AtomicUsize>,
}

/// Gives the values under `mask`, where nobody flies, from those with a piece fewer.
pub fn solve_sliding(game: &CubeRules, shape: &LayerShape, mask: &[Line], below: &Layer) -> Layer {
    let exits = exits(game, shape, below);
    let mut layer = Layer::build(shape, 1, |row, _, values, _| {
        values.copy_from_slice(exits.row(row));
        values[..shape.row_lines() / 2].fill([u64::MAX; 8]);
        keep_only(values, mask);
    });
    let sweeper = Sweeper {
        game,
        shape,
        mask,
        exits,
        unarmed: match game.rules.protection {
            Protection::Always => Some(unarmed(game, shape, below)),
            Protection::UnlessAll | Protection::None => None,
        },
        values: layer.lines.chunks_mut(shape.row_lines()).map(RwLock::new).collect(),
        heard: shape.rows.occupied.iter().map(|_| AtomicUsize::new(usize::MAX)).collect(),
    };
    sweeper.settle();
    drop(sweeper);
    layer
}

fn exits(game: &CubeRules, shape: &LayerShape, below: &Layer) -> Layer {
    let shots = Shots { game, shape, after: below, unshot: None }.fold();
    Layer::build(shape, shape.row_lines() / 2, |_, occupied, exits, gains| {
        dispatch!(game.cpu, simd => for (from, to) in slides(game, occupied) {
            let next = Successor::find(shape, occupied ^ from ^ to);
            let arrival = Arrival::new(game, &next, to);
            if !arrival.mills.is_empty() {
                gains.fill([0; 8]);
                arrival.in_mills(simd, shots.row(next.row), gains, #[inline(always)] |_, shot| shot);
                take_back(simd, game, &next, [occupied, from], gains, exits);
            }
        });
    })
}

/// These are the mills that succeed if every shot fails, and every mill without one succeeds.
fn unarmed(game: &CubeRules, shape: &LayerShape, below: &Layer) -> Layer {
    let after = Layer::build(&below.shape, 1, |_, _, values, _| values.fill([u64::MAX; 8]));
    Shots { game, shape, after: &after, unshot: Some(&Layer::clear(shape)) }.fold()
}

/// Each occupied point with each empty one next to it.
#[inline(always)]
fn slides(game: &CubeRules, occupied: PointSet) -> impl Iterator<Item = (PointSet, PointSet)> {
    let board = &game.rules.board.squares;
    let mut edges = board.open_edges(occupied, board.points.without(occupied));
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let ends = (edges != 0).then(|| edge_ends(edges.trailing_zeros()))?;
            edges &= edges - 1;
            Some((ends & occupied, ends.without(occupied)))
        },
    )
}

/// Adds the gains of a slide to the row that it started in, each for the colour that slid.
#[inline(always)]
fn take_back<S: Simd>(
    simd: S,
    game: &CubeRules,
    next: &Successor,
    [occupied, from]: [PointSet; 2],
    gains: &mut [Line],
    row: &mut [Line],
) {
    let (axis, axes) = (axis_of(occupied, from), axes_for(occupied.len()));
    let mut reading = next.way_back(axes, occupied, axis).apply(game.cpu, gains);
    let ((zeros, ones), stripe) = (row.split_at_mut(row.len() / 2), Stripe::of(axis));
    for index in 0..zeros.len() {
        let (gain, colour) = (load(simd, &gains[reading.next(index)]), stripe.at(simd, index));
        (load(simd, &zeros[index]) | (gain & !colour)).store_array(&mut zeros[index]);
        (load(simd, &ones[index]) | (gain & colour)).store_array(&mut ones[index]);
    }
}

impl<'a> Sweeper<'a> {
    fn settle(&self) {
        let (rows, lines) = (self.values.len(), self.shape.row_lines());
        let mut news: Vec<Vec<ChangedBit>> = vec![Vec::new(); rows];
        for sweep in 0.. {
            let heard = self.heard.iter().map(|count| count.swap(0, Relaxed));
            let mut due: Vec<_> = heard.enumerate().filter(|(_, count)| *count > 0).collect();
            if due.is_empty() {
                break;
            }
            // News travels further in the direction of a sweep.
            if sweep % 2 == 1 {
                due.reverse();
            }
            let visit = |scratch: &mut Option<LineBuffer>, &(row, heard): &(usize, usize)| {
                dispatch!(self.game.cpu, simd => match heard > NEWS_FOR_A_LINE * lines {
                    true => self.redo(simd, row, scratch.get_or_insert_with(|| LineBuffer::clear(2 * lines))),
                    false => self.mend(simd, row, &news),
                })
            };
            let changes: Vec<_> = due.par_iter().map_init(|| None, visit).collect();
            news.iter_mut().for_each(Vec::clear);
            due.iter().zip(changes).for_each(|(&(row, _), changes)| news[row] = changes);
        }
    }

    /// Works a row out afresh. It lists the changes only if they are few enough to be of use.
    #[inline(always)]
    fn redo<S: Simd>(&self, simd: S, row: usize, scratch: &mut [Line]) -> Vec<ChangedBit> {
        let (game, occupied) = (self.game, self.shape.rows.occupied[row]);
        let (new, gains) = scratch.split_at_mut(self.shape.row_lines());
        new.copy_from_slice(self.exits.row(row));
        for (from, to) in slides(game, occupied) {
            let next = Successor::find(self.shape, occupied ^ from ^ to);
            let arrival = Arrival::new(game, &next, to);
            arrival.gain_quietly(simd, &self.read(next.row), gains);
            match &self.unarmed {
                None => arrival.in_mills(simd, new, gains, |_, _| u64x8::splat(simd, 0)),
                Some(unarmed) => arrival.in_mills(simd, unarmed.row(next.row), gains, |a, b| a & b),
            }
            take_back(simd, game, &next, [occupied, from], gains, new);
        }
        keep_only(new, self.mask);

        let (mut values, mut count, mut changes) = (self.write(row), 0, Vec::new());
        let words = values.as_flattened_mut().iter_mut().zip(new.as_flattened());
        for (word, (old, &new)) in words.enumerate() {
            let mut changed = std::mem::replace(old, new) ^ new;
            count += changed.count_ones() as usize;
            while count <= NEWS_FOR_A_LINE * self.mask.len() && changed != 0 {
                let place = word * 64 + changed.trailing_zeros() as usize;
                changes.push(self.change_at(simd, occupied, place));
                changed &= changed - 1;
            }
        }
        drop(values);
        self.announce(occupied, count);
        if count > changes.len() { Vec::new() } else { changes }
    }

    /// Looks again at the positions of a row that have a slide to a change of the last sweep.
    #[inline(always)]
    fn mend<S: Simd>(&self, simd: S, row: usize, news: &[Vec<ChangedBit>]) -> Vec<ChangedBit> {
        let (occupied, values, mut stale) = (self.shape.rows.occupied[row], self.read(row), vec![]);
        for (from, to) in slides(self.game, occupied) {
            let (next, [there, back]) = self.shape.rows.find(occupied ^ from ^ to);
            let target = there.of(to);
            for &ChangedBit { colour, pieces } in &news[next] {
                if pieces.intersects(target) {
                    let pieces = back.of(pieces) ^ from ^ to;
                    let place = self.place(simd, occupied, colour, pieces, colour);
                    let is_open = bit(&values, place) != colour && !bit(self.exits.row(row), place);
                    if is_open && self.has_good_slide(simd, occupied, colour, pieces) == colour {
                        stale.push(place);
                    }
                }
            }
        }
        drop(values);
        stale.sort_unstable();
        stale.dedup();
        let (mut values, mut changes) = (self.write(row), Vec::with_capacity(stale.len()));
        for place in stale {
            flip(&mut values, place);
            changes.push(self.change_at(simd, occupied, place));
        }
        drop(values);
        self.announce(occupied, changes.len());
        changes
    }

    /// Whether a colour with these pieces reaches its aim by a slide that shoots nothing.
    #[inline(always)]
    fn has_good_slide<S: Simd>(
        &self,
        simd: S,
        occupied: PointSet,
        colour: bool,
        pieces: PointSet,
    ) -> bool {
        let rules = &self.game.rules;
        let position = Position::new([pieces, occupied ^ pieces], [0; 2], Side::First);
        let is_armed = !rules.victims(position).is_empty();
        for (from, to) in slides(self.game, occupied) {
            let shoots = is_armed && rules.board.squares.completes_mill(pieces ^ from, to.first());
            if pieces.intersects(from) && !shoots {
                let next = Successor::find(self.shape, occupied ^ from ^ to);
                let pieces = next.images[0].of(pieces ^ from ^ to);
                let place = self.place(simd, next.occupied, colour, pieces, !colour);
                if !bit(&self.read(next.row), place) {
                    return true;
                }
            }
        }
        false
    }

    /// The bit of the side `to_move`, where `colour` has these of a row's points.
    #[inline(always)]
    fn place<S: Simd>(
        &self,
        simd: S,
        occupied: PointSet,
        colour: bool,
        pieces: PointSet,
        to_move: bool,
    ) -> usize {
        let ones = if colour { pieces } else { occupied ^ pieces };
        self.shape.place(to_move, extract_bits(simd, ones.bits(), occupied.bits()))
    }

    #[inline(always)]
    fn change_at<S: Simd>(&self, simd: S, occupied: PointSet, place: usize) -> ChangedBit {
        let colour = place >> self.shape.axes() == 0;
        let ones = movers(simd, place as u32, occupied);
        ChangedBit { colour, pieces: if colour { ones } else { occupied ^ ones } }
    }

    #[inline(always)]
    fn announce(&self, occupied: PointSet, changes: usize) {
        if changes > 0 {
            for (from, to) in slides(self.game, occupied) {
                self.heard[self.shape.rows.find(occupied ^ from ^ to).0]
                    .fetch_add(changes, Relaxed);
            }
        }
    }

    #[inline(always)]
    fn read(&self, row: usize) -> RwLockReadGuard<'_, &'a mut [Line]> {
        self.values[row].read().expect("no sweep panics")
    }

    #[inline(always)]
    fn write(&self, row: usize) -> RwLockWriteGuard<'_, &'a mut [Line]> {
        self.values[row].write().expect("no sweep panics")
    }
}
