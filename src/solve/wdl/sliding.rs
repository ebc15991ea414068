//! Solving a layer with empty hands, by sweeping over its rows until nothing changes.
//!
//! Colour 1 starts with no wins, and colour 0 with no losses but where it is blocked. Each sweep
//! sees only the values of the one before, and so one turn further. The sweep in which a position
//! is decided is therefore its `to_shot`. A row with much news around it is worked out afresh.
//! Later on, it looks only at the positions that lead to the news.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use arrayvec::ArrayVec;
use fearless_simd::{Simd, SimdBase, u64x8};
use rayon::prelude::*;

use super::cube::{Line, LineBuffer, bit, flip};
use super::layer::{Layer, LayerShape, cubes, keep_only};
use super::shots::Shots;
use super::slides::{fill_unblocked, find_exits, slides, take_back, unarmed};
use super::turns::{Arrival, CubeRules, Successor};
use super::ways::{LONGEST_WAY, RowOfWays, Ways};
use crate::base::cpu::{dispatch, extract_bits, prefetch};
use crate::base::error::{Error, Result};
use crate::game::{PointSet, Protection};
use crate::solve::distance::quiet_turns::is_quiet;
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

/// What solving a layer needs beside the layer. The system takes long to hand out fresh memory.
pub struct SlidingRoom {
    exits: Layer,
    redone: Layer,
    pub ways: Ways,
}

struct Sweeper<'a> {
    game: &'a CubeRules,
    shape: &'a LayerShape,
    mask: &'a [Line],
    /// Where some shot succeeds.
    exits: &'a Layer,
    /// Where a mill finds no victim, if the rules allow that.
    unarmed: Option<Layer>,
    /// Each row as the last sweep has left it.
    values: Vec<&'a mut [Line]>,
    /// The changes of each row in that sweep, if they are few enough to be of use.
    news: Vec<Vec<ChangedBit>>,
    /// For each row, how many bits of its successors have changed in this sweep.
    heard: Vec<AtomicUsize>,
}

/// What a sweep has found in a row. It takes effect when the sweep is over.
#[derive(Default)]
struct Finding {
    /// The new values are in the row's spare lines.
    is_redone: bool,
    /// Or else these bits have changed.
    stale: Vec<usize>,
    news: Vec<ChangedBit>,
}

impl SlidingRoom {
    pub fn new(shape: &LayerShape) -> Self {
        let clear = || Layer::clear(shape);
        Self { exits: clear(), redone: clear(), ways: Ways(clear()) }
    }
}

/// Gives the values under `mask`, where nobody flies, from those with a piece fewer. It leaves
/// their ways in the room.
pub fn solve_sliding(
    game: &CubeRules,
    shape: &LayerShape,
    mask: &[Line],
    below: &Layer,
    SlidingRoom { exits, redone, ways }: &mut SlidingRoom,
) -> Result<Layer> {
    let (mut layer, lines) = (Layer::clear(shape), shape.row_lines());
    Shots { game, shape, after: below, unshot: None }.fold(&mut layer);
    find_exits(game, &layer, exits);
    layer.refill(shape, 1, |_, occupied, values, _| {
        dispatch!(game.cpu, simd => fill_unblocked(simd, game, occupied, values));
        keep_only(values, mask);
    });
    redone.refill(shape, 1, |_, _, _, _| {});
    let homes = layer.lines_mut().as_ptr_range();
    let mut spares: Vec<_> = redone.lines_mut().chunks_mut(lines).collect();
    let mut sweeper = Sweeper {
        game,
        shape,
        mask,
        exits,
        unarmed: match game.rules.protection {
            Protection::Always => Some(unarmed(game, shape, below)),
            Protection::UnlessAll | Protection::None => None,
        },
        values: layer.lines_mut().chunks_mut(lines).collect(),
        news: vec![Vec::new(); spares.len()],
        heard: spares.iter().map(|_| AtomicUsize::new(usize::MAX)).collect(),
    };
    sweeper.settle(&mut spares, &mut ways.reset(shape).collect::<Vec<_>>())?;
    // A row that has changed places with its spare goes back into the layer.
    let rows = sweeper.values.into_iter().zip(spares);
    rows.filter(|(_, spare)| homes.contains(&spare.as_ptr()))
        .for_each(|(values, home)| home.copy_from_slice(values));
    Ok(layer)
}

impl<'a> Sweeper<'a> {
    fn settle(&mut self, spares: &mut [&'a mut [Line]], ways: &mut [RowOfWays]) -> Result<()> {
        for to_shot in 1.. {
            let heard: Vec<_> = self.heard.iter().map(|count| count.swap(0, Relaxed)).collect();
            if heard.iter().all(|&count| count == 0) {
                break;
            }
            if to_shot > LONGEST_WAY + 1 {
                return Err(Error::Failed(format!(
                    "some wins take over {LONGEST_WAY} turns to a shot"
                )));
            }
            let findings = self.sweep(&heard, spares, ways, to_shot);
            let rows = self.values.par_iter_mut().zip(&mut *spares).zip(&mut self.news);
            rows.zip(findings).for_each(|(((values, spare), news), finding)| {
                if finding.is_redone {
                    std::mem::swap(values, spare);
                }
                finding.stale.iter().for_each(|&place| flip(values, place));
                *news = finding.news;
            });
        }
        Ok(())
    }

    fn sweep(
        &self,
        heard: &[usize],
        spares: &mut [&mut [Line]],
        ways: &mut [RowOfWays],
        to_shot: u16,
    ) -> Vec<Finding> {
        let lines = self.shape.row_lines();
        let rows = spares.par_iter_mut().zip(ways).enumerate();
        rows.map_init(|| None, |gains, (row, (spare, ways))| match heard[row] {
            0 => Finding::default(),
            few if few <= NEWS_FOR_A_LINE * lines => dispatch!(self.game.cpu, simd => {
                let finding = self.mend(simd, row);
                let losses = finding.stale.iter().filter(|&&place| place >> self.shape.axes() == 0);
                losses.for_each(|&place| ways.note(place, to_shot));
                finding
            }),
            _ => dispatch!(self.game.cpu, simd => {
                self.redo(simd, row, spare, gains.get_or_insert_with(|| LineBuffer::clear(lines)));
                ways.note_all([cubes(self.values[row])[0], cubes(spare)[0]], to_shot);
                self.compare(simd, row, spare)
            }),
        })
        .collect()
    }

    /// Works a row out afresh.
    #[inline(always)]
    fn redo<S: Simd>(&self, simd: S, row: usize, new: &mut [Line], gains: &mut [Line]) {
        let (game, occupied) = (self.game, self.shape.rows.occupied[row]);
        new.copy_from_slice(self.exits.row(row));
        let slides = self.slides(occupied);
        for (index, &(from, to, ref next)) in slides.iter().enumerate() {
            let ahead = slides.get(index + 1).map_or(row, |slide| slide.2.row);
            let arrival = Arrival::new(game, next.occupied, next.images[0].of(to));
            arrival.gain_quietly(simd, self.values[next.row], gains);
            match &self.unarmed {
                None => arrival.in_mills(simd, new, gains, |_, _| u64x8::splat(simd, 0)),
                Some(unarmed) => arrival.in_mills(simd, unarmed.row(next.row), gains, |a, b| a & b),
            }
            take_back(
                simd,
                game,
                next,
                [occupied, from],
                gains,
                new,
                self.values[ahead].as_ptr_range(),
            );
        }
        keep_only(new, self.mask);
    }

    /// Tells the neighbours of a redone row what has changed.
    #[inline(always)]
    fn compare<S: Simd>(&self, simd: S, row: usize, new: &[Line]) -> Finding {
        let occupied = self.shape.rows.occupied[row];
        let words = self.values[row].as_flattened().iter().zip(new.as_flattened());
        let count = words.clone().map(|(old, new)| (old ^ new).count_ones() as usize).sum();
        let mut news = Vec::new();
        if (1..=NEWS_FOR_A_LINE * new.len()).contains(&count) {
            news.reserve_exact(count);
            for (word, (old, new)) in words.enumerate() {
                let mut changed = old ^ new;
                while changed != 0 {
                    let place = word * 64 + changed.trailing_zeros() as usize;
                    news.push(self.change_at(simd, occupied, place));
                    changed &= changed - 1;
                }
            }
        }
        self.announce(occupied, count);
        Finding { is_redone: true, stale: Vec::new(), news }
    }

    /// Looks again at the positions of a row that have a slide to a change of the last sweep.
    #[inline(always)]
    fn mend<S: Simd>(&self, simd: S, row: usize) -> Finding {
        let (occupied, exits) = (self.shape.rows.occupied[row], self.exits.row(row));
        let (slides, mut concerned) = (self.slides(occupied), Vec::new());
        slides.iter().for_each(|(.., next)| prefetch(simd, self.news[next.row].as_ptr()));
        for &(from, to, Successor { row: next, images: [there, back], .. }) in &slides {
            let target = there.of(to);
            for &ChangedBit { colour, pieces } in &self.news[next] {
                if pieces.intersects(target) {
                    let pieces = back.of(pieces) ^ from ^ to;
                    let place = self.place(simd, occupied, colour, pieces, colour);
                    prefetch(simd, &self.values[row][place / 512]);
                    concerned.push((place, colour, pieces, [from, to]));
                }
            }
        }
        concerned.retain(|&(place, colour, ..)| bit(self.values[row], place) != colour);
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
        let mut news = Vec::with_capacity(stale.len());
        for &place in &stale {
            news.push(self.change_at(simd, occupied, place));
        }
        self.announce(occupied, news.len());
        Finding { is_redone: false, stale, news }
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
                prefetch(simd, &self.values[next.row][place / 512]);
                answers.push((next.row, place, [from, to]));
            }
        }
        for &(row, place, slide) in &answers {
            if !bit(self.values[row], place) && self.is_quiet(occupied, pieces, slide) {
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn is_quiet(&self, occupied: PointSet, pieces: PointSet, [from, to]: [PointSet; 2]) -> bool {
        is_quiet(&self.game.rules, [pieces ^ from, occupied ^ pieces], to)
    }

    #[inline(always)]
    fn slides(&self, occupied: PointSet) -> ArrayVec<Slide<'a>, 40> {
        let mut all = ArrayVec::new();
        for (from, to) in slides(self.game, occupied) {
            all.push((from, to, Successor::find(self.shape, occupied ^ from ^ to)));
        }
        all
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
}
