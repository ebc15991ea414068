//! What a solve without distances has yet to do, and what that needs.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::cube::Line;
use super::layer::LayerShape;
use crate::base::error::{Result, bad_input};
use crate::game::{Blocked, Board, FullBoard, MillReward, Protection, Rules, Variant};
use crate::solve::distance::plan::{SolvePlan, check_solvable};
use crate::solve::index::sector::Sector;
use crate::solve::tablebase::lookup::Tablebase;
use crate::solve::tablebase::way_block::WAY_BITS;

/// A cautious guess at what compression leaves. The two big games come to less.
const POSITIONS_IN_A_BYTE: u64 = 9;
/// The index of rows, and what the threads work in.
const FIXED_MEMORY: u64 = 200 << 20;

/// The hands, and the pieces on the board.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LayerKey {
    pub hands: [u32; 2],
    pub points: u32,
}

/// A layer with sectors to solve.
pub struct Stage {
    pub key: LayerKey,
    pub sectors: Vec<Sector>,
}

pub struct WdlPlan<'a> {
    pub(super) tables: &'a Tablebase,
    /// Those that the distance solver takes. Cubes keep no count, and would waste most bits on flights.
    pub(super) timed: Vec<Sector>,
    pub(super) distances: SolvePlan<'a>,
    pub(super) stages: Vec<Stage>,
}

/// Refuses a game that the cubes do not cover.
#[rustfmt::skip]
pub fn check_wdl_solvable(variant: &Variant) -> Result<()> {
    check_solvable(variant)?;
    let lacking = match variant.rules {
        Rules { board: Board { additions: Some(_), .. }, .. } => "a board with a centre",
        Rules { mill: MillReward::PlaysAgain, .. } => "mill=plays-again",
        Rules { slide_early: true, .. } => "slide_early",
        Rules { ban_return: true, .. } => "ban_return",
        Rules { blocked: Blocked::Passes, .. } => "blocked=passes",
        Rules {
            board: Board { points: _, squares: _, additions: None }, mill: MillReward::Shoots,
            protection: Protection::UnlessAll | Protection::Always | Protection::None,
            full_board: FullBoard::Draw | FullBoard::FirstLoses,
            pieces: _, fly_at: _, slide_early: false, ban_return: false, blocked: Blocked::Loses,
            repetition: _, three_piece_limit: _, quiet_limit: _, turn_limit: _,
        } => return Ok(()),
    };
    Err(bad_input!("{variant} cannot be solved with --wdl, which lacks {lacking}"))
}

impl LayerKey {
    pub fn of(sector: Sector) -> Self {
        Self { hands: sector.hands, points: sector.on_board() }
    }
}

impl<'a> WdlPlan<'a> {
    /// The whole game, or the endgames with empty hands and at most so many pieces.
    pub fn new(tables: &'a Tablebase, most_pieces: Option<u32>) -> Self {
        let rules = &tables.variant.rules;
        let is_whole = |it: Sector| tables.wdl.has(it) && tables.missing_companion(it).is_none();
        let is_missing = |sector: &Sector| !sector.solved_together(rules).into_iter().all(is_whole);
        let wanted = Sector::all(rules).into_iter().filter(|sector| sector.is_within(most_pieces));
        let is_timed = |sector: Sector| sector.always_has_distances(rules);
        let (timed, others): (Vec<_>, Vec<_>) =
            wanted.filter(is_missing).partition(|&it| is_timed(it));
        let largest = timed.last().map_or(0, |sector| sector.on_board());
        let distances = SolvePlan::of(tables, |it| is_timed(it) && it.on_board() <= largest);
        let layers = others.into_iter().chunk_by(|&sector| LayerKey::of(sector));
        let stages = layers.into_iter().map(|(key, all)| Stage { key, sectors: all.collect() });
        Self { tables, timed, distances, stages: stages.collect() }
    }

    pub fn sectors(&self) -> usize {
        self.unsolved().count()
    }

    /// About the bytes to be written.
    pub fn disk(&self) -> u64 {
        let entries: u64 = self.unsolved().map(|it| self.tables.layout(it).size() as u64).sum();
        let with_ways = self.unsolved().filter(|it| it.has_ways(&self.tables.variant.rules));
        let ways: u64 = with_ways.map(|it| self.tables.layout(it).size() as u64).sum();
        (entries + ways) / POSITIONS_IN_A_BYTE + self.distances.entries()
    }

    /// About the most that is in use at once.
    pub fn memory(&self) -> u64 {
        let bytes = |key| (self.shape(key).lines() * size_of::<Line>()) as u64;
        let (mut kept, mut most) = (BTreeMap::new(), self.distances.memory());
        let (mut for_sliding, mut for_placing) = (0, 0);
        for (done, stage) in self.stages.iter().enumerate() {
            let inputs = self.inputs(stage.key);
            kept.extend(inputs.iter().map(|&key| (key, bytes(key))));
            if let [_, shot] = inputs[..] {
                kept.remove(&shot);
            }
            kept.insert(stage.key, bytes(stage.key));
            // Beside them stand the room to work in, and the packed tables or those being read.
            let (room, halves) = match self.has_ways(stage) {
                true => (&mut for_sliding, 7 + WAY_BITS as u64),
                false => (&mut for_placing, 3),
            };
            *room = bytes(stage.key).max(*room);
            most = most.max(kept.values().sum::<u64>() + *room * halves / 2);
            kept.retain(|&key, _| self.is_needed_after(done, key));
        }
        most + FIXED_MEMORY
    }

    fn unsolved(&self) -> impl Iterator<Item = Sector> {
        self.stages.iter().flat_map(|stage| &stage.sectors).chain(&self.timed).copied()
    }

    pub(super) fn shape(&self, key: LayerKey) -> LayerShape {
        LayerShape { rows: self.tables.index.rows(key.points), points: key.points, cubes: 2 }
    }

    /// In steps that take about as long as a position takes the distance solver.
    pub(super) fn effort(&self, key: LayerKey) -> u64 {
        self.shape(key).lines() as u64 * if key.hands == [0, 0] { 20 } else { 3 }
    }

    /// The layers that turns lead to: without a shot if that leaves the layer, and with one.
    pub(super) fn inputs(&self, LayerKey { hands, points }: LayerKey) -> Vec<LayerKey> {
        match hands {
            _ if points == self.tables.variant.rules.board.points.len() => Vec::new(),
            [0, _] => vec![LayerKey { hands, points: points - 1 }],
            [mover, opponent] => {
                let hands = [opponent, mover - 1];
                vec![LayerKey { hands, points: points + 1 }, LayerKey { hands, points }]
            }
        }
    }

    pub(super) fn has_ways(&self, stage: &Stage) -> bool {
        stage.sectors[0].has_ways(&self.tables.variant.rules)
    }

    /// Sliding needs so much room that a layer waits on the disk unless the next stage takes it.
    pub(super) fn is_needed_after(&self, done: usize, key: LayerKey) -> bool {
        let looked_at = if self.has_ways(&self.stages[done]) { 1 } else { self.stages.len() };
        self.stages[done + 1..]
            .iter()
            .take(looked_at)
            .any(|stage| self.inputs(stage.key).contains(&key))
    }
}
