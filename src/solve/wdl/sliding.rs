//! Solving a layer with empty hands, by sweeping over its rows until nothing changes.
//!
//! Colour 1 starts with no wins, and colour 0 with no losses. Bits then only ever change one way,
//! so the end is the same in whatever order the threads take the rows. A row with much news around
//! it is worked out afresh. Later on, it looks only at the positions that lead to the news.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use arrayvec::ArrayVec;
use fearless_simd::{Simd, SimdBase, u64x8};
use rayon::prelude::*;

use super::cube::{Line, LineBuffer, Stripe, axes_for, bit, flip, load};
use super::layer::{Layer, LayerShape, axis_of, keep_only};
use super::shots::Shots;
use super::turns::{Arrival, CubeRules, Successor};
use crate::base::cpu::{dispatch, extract_bits, prefetch};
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

/// From where, to where, and the row that it leads to.
type Slide<'a> = (PointSet, PointSet, Successor<'a>);

struct Sweeper<'a> {
    game: &'a CubeRules,
    shape: &'a LayerShape,
    mask: &'a [Line],
    /// Where some shot succeeds.
    exits: &'a Layer,
    /// Where a mill finds no victim, if the rules allow that.
    unarmed: Option<Layer>,
    values: Vec<RwLock<&'a mut [Line]>>,
    /// The address of the first.
    start: usize,
    /// For each row, how many bits of its successors have changed in this sweep.
    heard: Vec<AtomicUsize>,
}

/// Gives the values under `mask`, where nobody flies, from those with a piece fewer.
pub fn solve_sliding(
    game: &CubeRules,
    shape: &LayerShape,
    mask: &[Line],
    below: &Layer,
    exits: &mut Layer,
) -> Layer {
    let mut layer = Layer::clear(shape);
    Shots { game, shape, after: below, unshot: None }.fold(&mut layer);
    find_exits(game, &layer, exits);
    layer.refill(shape, 1, |row, _, values, _| {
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
        start: layer.row(0).as_ptr().addr(),
        values: layer.lines_mut().chunks_mut(shape.row_lines()).map(RwLock::new).collect(),
        heard: shape.rows.occupied.iter().map(|_| AtomicUsize::new(usize::MAX)).collect(),
    };
    sweeper.settle();
    drop(sweeper);
    layer
}

fn find_exits(game: &CubeRules, shots: &Layer, exits: &mut Layer) {
    let shape = &shots.shape;
    exits.refill(shape, shape.row_lines() / 2, |_, occupied, exits, gains| {
        exits.fill([0; 8]);
        dispatch!(game.cpu, simd => for (from, to) in slides(game, occupied) {
            let next = Successor::find(shape, occupied ^ from ^ to);
            let arrival = Arrival::new(game, next.occupied, next.images[0].of(to));
            if !arrival.mills.is_empty() {
                gains.fill([0; 8]);
                arrival.in_mills(simd, shots.row(next.row), gains, #[inline(always)] |_, shot| shot);
                take_back(simd, game, &next, [occupied, from], gains, exits, exits.as_ptr_range());
            }
        });
    })
}

/// These are the mills that succeed if every shot fails, and every mill without one succeeds.
fn unarmed(game: &CubeRules, shape: &LayerShape, below: &Layer) -> Layer {
    let (mut after, mut unarmed) = (Layer::clear(&below.shape), Layer::clear(shape));
    after.lines_mut().fill([u64::MAX; 8]);
    Shots { game, shape, after: &after, unshot: Some(&Layer::clear(shape)) }.fold(&mut unarmed);
    unarmed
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
    ahead: Range<*const Line>,
) {
    let (axis, axes) = (axis_of(occupied, from), axes_for(occupied.len()));
    let mut reading =
        next.way_back(axes, occupied, axis).into_shuffle().apply(game.cpu, gains, ahead);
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
        let slides = self.slides(occupied);
        for (index, &(from, to, ref next)) in slides.iter().enumerate() {
            let ahead = self.address(slides[(index + 1) % slides.len()].2.row, 0);
            let arrival = Arrival::new(game, next.occupied, next.images[0].of(to));
            arrival.gain_quietly(simd, &self.read(next.row), gains);
            match &self.unarmed {
                None => arrival.in_mills(simd, new, gains, |_, _| u64x8::splat(simd, 0)),
                Some(unarmed) => arrival.in_mills(simd, unarmed.row(next.row), gains, |a, b| a & b),
            }
            let ahead = ahead..ahead.wrapping_add(new.len());
            take_back(simd, game, next, [occupied, from], gains, new, ahead);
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
        let (occupied, exits) = (self.shape.rows.occupied[row], self.exits.row(row));
        let (slides, mut concerned) = (self.slides(occupied), Vec::new());
        slides.iter().for_each(|(.., next)| prefetch(simd, news[next.row].as_ptr()));
        for &(from, to, Successor { row: next, images: [there, back], .. }) in &slides {
            let target = there.of(to);
            for &ChangedBit { colour, pieces } in &news[next] {
                if pieces.intersects(target) {
                    let pieces = back.of(pieces) ^ from ^ to;
                    let place = self.place(simd, occupied, colour, pieces, colour);
                    prefetch(simd, self.address(row, place));
                    concerned.push((place, colour, pieces, [from, to]));
                }
            }
        }
        let values = self.read(row);
        concerned.retain(|&(place, colour, ..)| bit(&values, place) != colour);
        drop(values);
        concerned.iter().for_each(|it| prefetch(simd, &exits[it.0 / 512]));
        let mut stale = Vec::new();
        for (place, colour, pieces, slide) in concerned {
            // The slide to a change is good for colour 1. Colour 0 may have another.
            let changes = match colour {
                true => self.is_quiet(occupied, pieces, slide),
                false => {
                    !bit(exits, place) && !self.has_good_slide(simd, occupied, &slides, pieces)
                }
            };
            if changes {
                stale.push(place);
            }
        }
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

    /// Whether colour 0, with these pieces, reaches its aim by a slide that shoots nothing.
    #[inline(always)]
    fn has_good_slide<S: Simd>(
        &self,
        simd: S,
        occupied: PointSet,
        slides: &[Slide],
        pieces: PointSet,
    ) -> bool {
        let mut answers = ArrayVec::<_, 40>::new();
        for &(from, to, ref next) in slides {
            if pieces.intersects(from) {
                let moved = next.images[0].of(pieces ^ from ^ to);
                let place = self.place(simd, next.occupied, false, moved, true);
                prefetch(simd, self.address(next.row, place));
                answers.push((next.row, place, [from, to]));
            }
        }
        for &(row, place, slide) in &answers {
            if !bit(&self.read(row), place) && self.is_quiet(occupied, pieces, slide) {
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn is_quiet(&self, occupied: PointSet, pieces: PointSet, [from, to]: [PointSet; 2]) -> bool {
        let rules = &self.game.rules;
        let position = Position::new([pieces, occupied ^ pieces], [0; 2], Side::First);
        !rules.board.squares.completes_mill(pieces ^ from, to.first())
            || rules.victims(position).is_empty()
    }

    #[inline(always)]
    fn slides(&self, occupied: PointSet) -> ArrayVec<Slide<'a>, 40> {
        let mut all = ArrayVec::new();
        for (from, to) in slides(self.game, occupied) {
            all.push((from, to, Successor::find(self.shape, occupied ^ from ^ to)));
        }
        all
    }

    /// Where a bit lies, to ask for it before its row is locked.
    #[inline(always)]
    fn address(&self, row: usize, place: usize) -> *const Line {
        std::ptr::without_provenance::<Line>(self.start)
            .wrapping_add(row * self.shape.row_lines() + place / 512)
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
