//! Solving a layer with pieces in hand, which takes one pass.
//!
//! The work waits on memory. So it goes through the rows that placements lead to, and hands what
//! each is worth back to the rows that they came from, which moves half as much as fetching would.

use std::sync::Mutex;

use arrayvec::ArrayVec;
use rayon::prelude::*;

use super::cube::{Line, LineBuffer, Permutation};
use super::layer::{Layer, keep_only};
use super::shots::Shots;
use super::turns::{Arrival, CubeRules};
use crate::base::cpu::dispatch;
use crate::solve::index::layout::axis_of;

/// Turns the values after a placement with a shot into those before it, under `mask`.
pub fn solve_placing(
    game: &CubeRules,
    mask: &[Line],
    layer: &mut Layer,
    placed: &Layer,
    spare: &mut Layer,
) {
    let shape = &layer.shape.clone();
    spare.refill(shape, 1, |_, _, values, _| values.fill([0; 8]));
    let shots = Shots { game, shape: &placed.shape, after: layer, unshot: Some(placed) };
    hand_back(&shots, placed, spare);
    layer.refill(shape, shape.row_lines(), |row, occupied, values, image| {
        values.copy_from_slice(spare.row(row));
        // Of placements that mirror each other, only one has been handed back.
        for images in shape.rows.symmetries_of(occupied).skip(1) {
            let mut mirror = Permutation::of(shape.axes() + 1);
            for (axis, point) in (0..).zip(occupied.singles()) {
                mirror.send(axis, axis_of(occupied, images.of(point)));
            }
            image.copy_from_slice(spare.row(row));
            let mut reading = mirror.into_shuffle().apply(game.cpu, image, values.as_ptr_range());
            for (index, line) in values.iter_mut().enumerate() {
                add(std::slice::from_mut(line), &image[reading.next(index)..][..1]);
            }
        }
        keep_only(values, mask);
    });
}

fn hand_back(shots: &Shots, placed: &Layer, values: &mut Layer) {
    let (game, shape, lines) = (shots.game, &placed.shape, values.shape.row_lines());
    let values: Vec<_> = values.lines_mut().chunks_mut(lines).map(Mutex::new).collect();
    let scratch =
        || [shape.row_lines(), shape.row_lines() / 2, shots.scratch_lines()].map(LineBuffer::clear);
    let rows = shape.rows.occupied.par_iter().enumerate();
    rows.for_each_init(scratch, |[good_shots, gains, rooms], (row, &occupied)| {
        // Taking a placement back leaves the same row as shooting that piece does.
        let mut victims = ArrayVec::new();
        shots.fold_row(row, good_shots, rooms, &mut victims);
        dispatch!(game.cpu, simd => for (point, before) in occupied.singles().zip(&mut victims) {
            let arrival = Arrival::new(game, occupied, point);
            arrival.gain_quietly(simd, placed.row(row), gains);
            arrival.in_mills(simd, good_shots, gains, #[inline(always)] |_, shot| shot);
            let mut reading = before.shuffle.reading;
            for (index, gain) in gains.iter().enumerate() {
                before.survives[reading.next(index)] = *gain;
            }
            before.shuffle.reverse();
            let mut values = values[before.row].lock().expect("no row panics");
            before.shuffle.apply(game.cpu, before.survives, values.as_ptr_range());
            add(&mut values, before.survives);
        });
    });
}

#[inline(always)]
fn add(values: &mut [Line], gains: &[Line]) {
    for (word, gain) in values.as_flattened_mut().iter_mut().zip(gains.as_flattened()) {
        *word |= gain;
    }
}
