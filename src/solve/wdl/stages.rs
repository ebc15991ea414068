//! Carrying a plan out: one layer after another is solved, packed and written.

use std::collections::btree_map::{BTreeMap, Entry};
use std::thread::Scope;

use itertools::Itertools;
use rayon::prelude::*;

use super::cube::Line;
use super::layer::{Layer, LayerShape};
use super::packing::{Packed, pack_values, pack_ways, unpack};
use super::placing::solve_placing;
use super::plan::{LayerKey, Stage, WdlPlan};
use super::sliding::{SlidingRoom, solve_sliding};
use super::turns::CubeRules;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::game::FullBoard;
use crate::solve::index::sector::Sector;
use crate::solve::tablebase::block::Word;
use crate::solve::tablebase::census::{Census, Censuses};
use crate::solve::tablebase::packed_file::{PackedFile, WordStretch};
use crate::solve::tablebase::sector_files::{Home, SectorFiles};

impl WdlPlan<'_> {
    /// Solves on the threads of the current pool, and gives the census of each new table.
    pub fn solve(&self, progress: &dyn Progress) -> Result<Censuses> {
        progress.expect(self.stages.iter().map(|stage| self.effort(stage.key)).sum());
        self.distances.solve(progress)?;
        let mut censuses: Censuses = self.timed.iter().map(|&it| self.strip(it)).try_collect()?;
        std::thread::scope(|scope| self.solve_stages(scope, &mut censuses, progress))?;
        Ok(censuses)
    }

    /// A stage is written while the next is solved, as the disk is slow and needs no processor.
    fn solve_stages<'s>(
        &'s self,
        scope: &'s Scope<'s, '_>,
        censuses: &mut Censuses,
        progress: &dyn Progress,
    ) -> Result<()> {
        let tables = self.tables;
        let (mut kept, mut writing) = (BTreeMap::new(), scope.spawn(|| Ok(())));
        let nothing = self.shape(LayerKey { hands: [0; 2], points: 0 });
        let (mut spare, mut room) = (Layer::clear(&nothing), SlidingRoom::new(&nothing));
        for (done, stage @ Stage { key, sectors }) in self.stages.iter().enumerate() {
            let ([mover, opponent], points) = (key.hands, key.points);
            progress.begin_stage(&format!("{points} on the board, {mover} and {opponent} in hand"));
            if !self.has_ways(stage) {
                room = SlidingRoom::new(&nothing);
            }
            let layer = self.solve_stage(stage, &mut kept, &mut spare, &mut room)?;
            kept.retain(|&key, _| self.is_needed_after(done, key));
            writing.join().expect("no write panics")?;
            let values = pack_values(tables.cpu, &layer, sectors);
            let ways = if self.has_ways(stage) {
                pack_ways(tables.cpu, &room.ways, sectors)
            } else {
                Vec::new()
            };
            censuses.extend(sectors.iter().zip(&values).map(|(sector, it)| (*sector, it.census)));
            writing = scope.spawn(|| {
                self.write(&tables.ways, sectors, ways)?;
                self.write(&tables.wdl, sectors, values)
            });
            if self.is_needed_after(done, *key) {
                kept.insert(*key, self.fill(layer, *key, sectors)?);
            }
            progress.advance(self.effort(*key));
        }
        writing.join().expect("no write panics")
    }

    /// Placing works in `spare`, and sliding in `room`.
    fn solve_stage(
        &self,
        stage: &Stage,
        kept: &mut BTreeMap<LayerKey, Layer>,
        spare: &mut Layer,
        room: &mut SlidingRoom,
    ) -> Result<Layer> {
        let inputs = self.inputs(stage.key);
        for &input in &inputs {
            if let Entry::Vacant(slot) = kept.entry(input) {
                slot.insert(self.fill(self.clear(input), input, &[])?);
            }
        }
        let (game, shape) =
            (CubeRules::new(self.tables.variant.rules, self.tables.cpu), self.shape(stage.key));
        let mask = shape.mask(&stage.sectors);
        Ok(match inputs[..] {
            [placed, shot] => {
                // The stage with a piece fewer, which also needs it, has come before.
                let mut layer = kept.remove(&shot).expect("it has been read");
                solve_placing(&game, &mask, &mut layer, &kept[&placed], spare);
                layer
            }
            [below] => solve_sliding(&game, &shape, &mask, &kept[&below], room)?,
            _ => self.full_board(&shape, &mask),
        })
    }

    fn clear(&self, key: LayerKey) -> Layer {
        Layer::clear(&self.shape(key))
    }

    /// Nobody wins by moving there. Only first can be to move where that loses.
    fn full_board(&self, shape: &LayerShape, mask: &[Line]) -> Layer {
        let (mut layer, half) = (Layer::clear(shape), mask.len() / 2);
        match self.tables.variant.rules.full_board {
            FullBoard::Draw => layer.lines_mut()[..half].copy_from_slice(&mask[..half]),
            FullBoard::FirstLoses => {}
        }
        layer
    }

    /// Reads the sectors of a layer from their files, but for those that it `has`. The bits of a
    /// side with two pieces stay clear, which is a loss.
    fn fill(&self, mut layer: Layer, key: LayerKey, has: &[Sector]) -> Result<Layer> {
        for sector in Sector::all(&self.tables.variant.rules) {
            if LayerKey::of(sector) == key && !has.contains(&sector) {
                let blocks = self.tables.wdl.read(sector, Home::Disk)?.read_all()?;
                unpack(self.tables.cpu, &mut layer, sector, blocks.as_flattened());
            }
        }
        Ok(layer)
    }

    fn write<W: Word>(
        &self,
        files: &SectorFiles<PackedFile<W>>,
        sectors: &[Sector],
        packed: Vec<Packed<W>>,
    ) -> Result<()> {
        sectors.iter().zip(packed).try_for_each(|(&sector, Packed { stretches, census })| {
            let rules = &self.tables.variant.rules;
            PackedFile::write(&files.path(sector), rules, sector, census, stretches)
        })
    }

    /// Writes a table of distances again without them.
    fn strip(&self, sector: Sector) -> Result<(Sector, Census)> {
        let table = self.tables.distances.read(sector, Home::Memory)?;
        let census = Census { longest_win: None, ..table.census };
        let size = table.layout.size();
        let word = |word: usize| {
            (word * 64..size).take(64).fold([0; 2], |[won, held], place| {
                let (result, bit) = (table.value_at(place).result(), place % 64);
                [won | u64::from(result.is_gt()) << bit, held | u64::from(result.is_ge()) << bit]
            })
        };
        let words: Vec<_> = (0..size.div_ceil(64)).into_par_iter().map(word).collect();
        let packed = Packed { stretches: vec![WordStretch::new(0, &words)], census };
        self.write(&self.tables.wdl, &[sector], vec![packed])?;
        Ok((sector, census))
    }
}

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh3::xxh3_64_with_seed;

    use super::*;
    use crate::base::cpu::Cpu;
    use crate::base::progress::Unwatched;
    use crate::game::Variant;
    use crate::solve::index::layout::movers_portably;
    use crate::solve::tablebase::label::Label;
    use crate::solve::tablebase::lookup::Tablebase;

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
        let words = (0..layout.size().div_ceil(64)).map(word).collect_vec();
        let (path, stretches) = (tables.wdl.path(sector), vec![WordStretch::new(0, &words)]);
        PackedFile::write(&path, rules, sector, Census::default(), stretches).unwrap();
    }

    /// The layers below these hold billions of positions, so they are given made-up values.
    #[test]
    fn the_fullest_layers_of_morabaraba_follow_from_their_successors() {
        let (folder, variant) = (tempfile::tempdir().unwrap(), Variant::default());
        let is_made_up = |it: &Sector| it.on_board() == 22 && it.hands[1] == 0;
        let empty = Tablebase::labelled(Label::new(variant), folder.path(), Cpu::fastest());
        Sector::all(&variant.rules)
            .into_iter()
            .filter(is_made_up)
            .for_each(|it| write_made_up_results(&empty, it));
        for cpu in Cpu::available() {
            let open = || Tablebase::labelled(Label::new(variant), folder.path(), cpu);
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
