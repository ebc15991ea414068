//! What a solve without distances has yet to do, what that needs, and doing it.

use std::collections::btree_map::{BTreeMap, Entry};

use itertools::Itertools;
use rayon::prelude::*;

use super::cube::Line;
use super::layer::{Layer, LayerShape};
use super::packing::{pack, unpack};
use super::placing::solve_placing;
use super::sliding::solve_sliding;
use super::turns::CubeRules;
use crate::base::error::{Result, bad_input};
use crate::base::progress::Progress;
use crate::game::{Blocked, Board, FullBoard, MillReward, Protection, Rules, Variant};
use crate::solve::distance::plan::{SolvePlan, check_solvable};
use crate::solve::index::sector::Sector;
use crate::solve::tablebase::census::{Census, Censuses};
use crate::solve::tablebase::lookup::Tablebase;
use crate::solve::tablebase::wdl_file::WdlFile;

/// A cautious guess at what compression leaves. The two big games come to less.
const POSITIONS_IN_A_BYTE: u64 = 8;
/// The index of rows, and what the threads work in.
const FIXED_MEMORY: u64 = 200 << 20;

/// The hands, and the pieces on the board.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct LayerKey {
    hands: [u32; 2],
    points: u32,
}

/// A layer with sectors to solve.
struct Stage {
    key: LayerKey,
    sectors: Vec<Sector>,
}

pub struct WdlPlan<'a> {
    tables: &'a Tablebase,
    /// Cubes would waste most of their bits where a side flies. The distance solver takes those.
    flying: Vec<Sector>,
    distances: SolvePlan<'a>,
    stages: Vec<Stage>,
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
    fn of(sector: Sector) -> Self {
        Self { hands: sector.hands, points: sector.on_board() }
    }
}

impl<'a> WdlPlan<'a> {
    /// The whole game, or the endgames with empty hands and at most so many pieces.
    pub fn new(tables: &'a Tablebase, most_pieces: Option<u32>) -> Self {
        let rules = &tables.variant.rules;
        let flies = |it: Sector| it.in_hand() == 0 && it.pieces.iter().any(|&n| n <= rules.fly_at);
        let is_missing = |sector: &Sector| {
            !sector.solved_together(rules).into_iter().all(|sector| tables.wdl.has(sector))
        };
        let wanted = Sector::all(rules).into_iter().filter(|sector| sector.is_within(most_pieces));
        let (flying, others): (Vec<_>, Vec<_>) =
            wanted.filter(is_missing).partition(|&it| flies(it));
        let largest = flying.last().map_or(0, |sector| sector.on_board());
        let distances = SolvePlan::of(tables, |it| flies(it) && it.on_board() <= largest);
        let layers = others.into_iter().chunk_by(|&sector| LayerKey::of(sector));
        let stages = layers.into_iter().map(|(key, all)| Stage { key, sectors: all.collect() });
        Self { tables, flying, distances, stages: stages.collect() }
    }

    pub fn sectors(&self) -> usize {
        self.unsolved().count()
    }

    /// About the bytes to be written.
    pub fn disk(&self) -> u64 {
        let entries: u64 = self.unsolved().map(|it| self.tables.layout(it).size() as u64).sum();
        entries / POSITIONS_IN_A_BYTE + self.distances.entries()
    }

    /// About the most that is in use at once.
    pub fn memory(&self) -> u64 {
        let bytes = |key| (self.shape(key).lines() * size_of::<Line>()) as u64;
        let (mut kept, mut most) = (BTreeMap::new(), self.distances.memory());
        for (done, stage) in self.stages.iter().enumerate() {
            let inputs = self.inputs(stage.key);
            kept.extend(inputs.iter().chain([&stage.key]).map(|&key| (key, bytes(key))));
            // Beside them stand the shots, the exits or the packed tables, and the files.
            let at_work = inputs.iter().map(|&key| bytes(key)).fold(bytes(stage.key), u64::max);
            most = most.max(kept.values().sum::<u64>() + at_work * 5 / 4);
            kept.retain(|&key, _| self.is_needed_after(done, key));
        }
        most + FIXED_MEMORY
    }

    /// Solves on the threads of the current pool, and gives the census of each new table.
    pub fn solve(&self, progress: &dyn Progress) -> Result<Censuses> {
        progress.expect(self.stages.iter().map(|stage| self.effort(stage.key)).sum());
        self.distances.solve(progress)?;
        let mut censuses: Censuses = self.flying.iter().map(|&it| self.strip(it)).try_collect()?;
        let game = CubeRules::new(self.tables.variant.rules, self.tables.cpu);
        let mut kept = BTreeMap::new();
        for (done, Stage { key, sectors }) in self.stages.iter().enumerate() {
            let ([mover, opponent], points) = (key.hands, key.points);
            progress.begin_stage(&format!("{points} on the board, {mover} and {opponent} in hand"));
            let inputs = self.inputs(*key);
            for &input in &inputs {
                if let Entry::Vacant(slot) = kept.entry(input) {
                    slot.insert(self.fill(Layer::clear(&self.shape(input)), input, &[])?);
                }
            }
            let shape = self.shape(*key);
            let mask = shape.mask(sectors);
            let layer = match inputs.iter().map(|input| &kept[input]).collect_vec()[..] {
                [placed, shot] => solve_placing(&game, &shape, &mask, [placed, shot]),
                [below] => solve_sliding(&game, &shape, &mask, below),
                _ => self.full_board(&shape, &mask),
            };
            kept.retain(|&key, _| self.is_needed_after(done, key));
            censuses.extend(self.save(&layer, sectors)?);
            if self.is_needed_after(done, *key) {
                kept.insert(*key, self.fill(layer, *key, sectors)?);
            }
            progress.advance(self.effort(*key));
        }
        Ok(censuses)
    }

    fn unsolved(&self) -> impl Iterator<Item = Sector> {
        self.stages.iter().flat_map(|stage| &stage.sectors).chain(&self.flying).copied()
    }

    fn shape(&self, key: LayerKey) -> LayerShape {
        LayerShape { rows: self.tables.index.rows(key.points), points: key.points }
    }

    /// In steps that take about as long as a position takes the distance solver.
    fn effort(&self, key: LayerKey) -> u64 {
        self.shape(key).lines() as u64 * if key.hands == [0, 0] { 9 } else { 3 }
    }

    /// The layers that turns lead to: without a shot if that leaves the layer, and with one.
    fn inputs(&self, LayerKey { hands, points }: LayerKey) -> Vec<LayerKey> {
        match hands {
            _ if points == self.tables.variant.rules.board.points.len() => Vec::new(),
            [0, _] => vec![LayerKey { hands, points: points - 1 }],
            [mover, opponent] => {
                let hands = [opponent, mover - 1];
                vec![LayerKey { hands, points: points + 1 }, LayerKey { hands, points }]
            }
        }
    }

    fn is_needed_after(&self, done: usize, key: LayerKey) -> bool {
        self.stages[done + 1..].iter().any(|stage| self.inputs(stage.key).contains(&key))
    }

    /// Nobody wins by moving there. Only first can be to move where that loses.
    fn full_board(&self, shape: &LayerShape, mask: &[Line]) -> Layer {
        let (mut layer, half) = (Layer::clear(shape), mask.len() / 2);
        match self.tables.variant.rules.full_board {
            FullBoard::Draw => layer.lines[..half].copy_from_slice(&mask[..half]),
            FullBoard::FirstLoses => {}
        }
        layer
    }

    /// Reads the sectors of a layer from their files, but for those that it `has`. The bits of a
    /// side with two pieces stay clear, which is a loss.
    fn fill(&self, mut layer: Layer, key: LayerKey, has: &[Sector]) -> Result<Layer> {
        for sector in Sector::all(&self.tables.variant.rules) {
            if LayerKey::of(sector) == key && !has.contains(&sector) {
                let blocks = self.tables.wdl.read(sector)?.read_all()?;
                unpack(self.tables.cpu, &mut layer, sector, blocks.as_flattened());
            }
        }
        Ok(layer)
    }

    fn save(&self, layer: &Layer, sectors: &[Sector]) -> Result<Vec<(Sector, Census)>> {
        let (tables, wdl) = (self.tables, &self.tables.wdl);
        let packed = pack(tables.cpu, layer, sectors).into_par_iter().zip(sectors).with_max_len(1);
        packed
            .map(|(packed, &sector)| {
                let (path, rules, census) =
                    (wdl.path(sector), &self.tables.variant.rules, packed.census);
                WdlFile::write(&path, rules, &tables.layout(sector), census, |w| packed.words(w))?;
                Ok((sector, census))
            })
            .collect()
    }

    /// Writes a table of distances again without them.
    fn strip(&self, sector: Sector) -> Result<(Sector, Census)> {
        let (table, wdl) = (self.tables.distances.read(sector)?, &self.tables.wdl);
        let (census, size) = (Census { longest_win: None, ..table.census }, table.layout.size());
        let word = |word: usize| {
            (word * 64..size).take(64).fold([0; 2], |[won, held], place| {
                let (result, bit) = (table.value_at(place).result(), place % 64);
                [won | u64::from(result.is_gt()) << bit, held | u64::from(result.is_ge()) << bit]
            })
        };
        let words = |first: usize| (first..).map(word);
        WdlFile::write(
            &wdl.path(sector),
            &self.tables.variant.rules,
            &table.layout,
            census,
            words,
        )?;
        Ok((sector, census))
    }
}

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh3::xxh3_64_with_seed;

    use super::*;
    use crate::base::cpu::Cpu;
    use crate::base::progress::Unwatched;
    use crate::solve::index::layout::movers_portably;

    /// Most are wins, or else nearly every position above them would be one. So are all in a
    /// symmetric row, which holds the images of a position and must give them one value.
    fn write_made_up_results(tables: &Tablebase, sector: Sector) {
        let (layout, rules) = (tables.layout(sector), &tables.variant.rules);
        let (shares, rows) = (layout.shares(), &layout.rows.occupied);
        let is_plain =
            rows.iter().map(|&row| layout.rows.symmetries_of(row).count() == 1).collect_vec();
        let word = |word: usize| {
            let [a, b, c, d] =
                [1, 2, 3, 4].map(|seed| xxh3_64_with_seed(&word.to_le_bytes(), seed));
            let (mut symmetric, mut going_on) = (0, 0);
            for place in (64 * word..layout.size()).take(64) {
                let (row, share) = (place / layout.width, shares[place % layout.width]);
                let position = sector.position(rows[row], movers_portably(share, rows[row]));
                symmetric |= u64::from(!is_plain[row]) << (place % 64);
                going_on |= u64::from(rules.ending(position).is_none()) << (place % 64);
            }
            [a | b | c, a | b | c | d].map(|results| (results | symmetric) & going_on)
        };
        let words = |first| (first..).map(word);
        WdlFile::write(&tables.wdl.path(sector), rules, &layout, Census::default(), words).unwrap();
    }

    /// The layers below these hold billions of positions, so they are given made-up values.
    #[test]
    fn the_fullest_layers_of_morabaraba_follow_from_their_successors() {
        let (folder, variant) = (tempfile::tempdir().unwrap(), Variant::default());
        let is_made_up = |it: &Sector| it.on_board() == 22 && it.hands[1] == 0;
        let empty = Tablebase::of_variant(variant, folder.path(), Cpu::fastest());
        Sector::all(&variant.rules)
            .into_iter()
            .filter(is_made_up)
            .for_each(|it| write_made_up_results(&empty, it));
        for cpu in Cpu::available() {
            let open = || Tablebase::of_variant(variant, folder.path(), cpu);
            let tables = open();
            let mut stages = WdlPlan::new(&tables, None).stages;
            stages.retain(|stage| stage.key.points + stage.key.hands[1].min(1) > 22);
            let solved = WdlPlan { stages, ..WdlPlan::new(&tables, Some(0)) }.solve(&Unwatched);
            let (solved, tables) = (solved.unwrap(), open());
            assert_eq!(
                solved.keys().map(|it| it.on_board()).minmax().into_option(),
                Some((22, 24))
            );
            assert!(solved.values().filter(|it| it.classes.iter().all(|&n| n > 1000)).count() >= 4);
            for table in tables.stored().filter(|table| !is_made_up(&table.sector)) {
                tables.check_some(table, 2000, 1, &Unwatched).unwrap();
            }
            let paths = solved.keys().map(|&sector| tables.wdl.path(sector)).collect_vec();
            drop(tables);
            paths.iter().for_each(|path| std::fs::remove_file(path).unwrap());
        }
    }
}
