//! Solving a layer with pieces in hand, which takes one pass.

use fearless_simd::SimdBase;

use super::cube::{Line, load};
use super::layer::{Layer, LayerShape, keep_only};
use super::shots::Shots;
use super::turns::{Arrival, CubeRules, Successor};
use crate::base::cpu::dispatch;

/// Gives the values under `mask`, from those after a placement without a shot and with one.
pub fn solve_placing(
    game: &CubeRules,
    shape: &LayerShape,
    mask: &[Line],
    [placed, shot]: [&Layer; 2],
) -> Layer {
    let shots = Shots { game, shape: &placed.shape, after: shot, unshot: Some(placed) }.fold();
    Layer::build(shape, shape.row_lines(), |_, occupied, values, gains| {
        dispatch!(game.cpu, simd => {
            for point in game.rules.board.points.without(occupied).singles() {
                let next = Successor::find(&placed.shape, occupied | point);
                let arrival = Arrival::new(game, &next, point);
                arrival.gain_quietly(simd, placed.row(next.row), gains);
                arrival.in_mills(simd, shots.row(next.row), gains, #[inline(always)] |_, shot| shot);
                // The axis of the new piece becomes that of the side to move.
                let way_back = next.way_back(shape.axes() + 1, occupied, shape.axes());
                let mut reading = way_back.apply(game.cpu, gains);
                for (index, line) in values.iter_mut().enumerate() {
                    (load(simd, line) | load(simd, &gains[reading.next(index)])).store_array(line);
                }
            }
            keep_only(values, mask);
        });
    })
}
