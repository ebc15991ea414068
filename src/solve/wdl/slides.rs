//! The slides of a row, and those of them that shoot.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase};

use super::cube::{Line, Stripe, axes_for, load};
use super::layer::{Layer, LayerShape};
use super::shots::Shots;
use super::turns::{Arrival, CubeRules, Successor};
use crate::base::cpu::dispatch;
use crate::game::PointSet;
use crate::game::squares::edge_ends;
use crate::solve::index::layout::axis_of;

/// Sets where some slide with a shot succeeds.
pub fn find_exits(game: &CubeRules, shots: &Layer, exits: &mut Layer) {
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
pub fn unarmed(game: &CubeRules, shape: &LayerShape, below: &Layer) -> Layer {
    let (mut after, mut unarmed) = (Layer::clear(&below.shape), Layer::clear(shape));
    after.lines_mut().fill([u64::MAX; 8]);
    Shots { game, shape, after: &after, unshot: Some(&Layer::clear(shape)) }.fold(&mut unarmed);
    unarmed
}

/// Each occupied point with each empty one next to it.
#[inline(always)]
pub fn slides(game: &CubeRules, occupied: PointSet) -> impl Iterator<Item = (PointSet, PointSet)> {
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
pub fn take_back<S: Simd>(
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

/// Sets a row to its values before any turn: nobody has won, and colour 0 holds unless it is blocked.
#[inline(always)]
pub fn fill_unblocked<S: Simd>(simd: S, game: &CubeRules, occupied: PointSet, row: &mut [Line]) {
    let board = &game.rules.board.squares;
    row.fill([0; 8]);
    let zeros = row.len() / 2;
    for point in occupied.singles().filter(|&it| !board.neighbours(it).is_subset(occupied)) {
        let colour = Stripe::of(axis_of(occupied, point));
        for (index, line) in row[..zeros].iter_mut().enumerate() {
            (load(simd, line) | !colour.at(simd, index)).store_array(line);
        }
    }
}
