//! Proving tables right, by working each value out again from those of its successors.
//!
//! This goes forward through the plain rules, and shares only the index with the solver. If every
//! value follows from its successors', all are true, by induction on the distance. Tables without
//! distances could also pass with a circle of wins that never ends.

use rayon::prelude::*;

use crate::base::dice::Key;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::game::{Position, Side};
use crate::solve::index::layout::movers_portably;
use crate::solve::index::sector::Sector;
use crate::solve::tablebase::lookup::Tablebase;
use crate::solve::value::true_value::TrueValue;

/// One table of a folder.
#[derive(Clone, Copy)]
pub struct Stored {
    pub sector: Sector,
    pub has_distances: bool,
}

impl Tablebase {
    /// Checks every stored value on the threads of the current pool, and tells how many there are.
    pub fn check(&self, progress: &dyn Progress) -> Result<u64> {
        let entries = self.stored().map(|table| self.layout(table.sector).size() as u64).sum();
        progress.expect(entries);
        for table in self.stored() {
            progress.begin_stage(&format!("checking {}", table.sector));
            let layout = self.layout(table.sector);
            let shares = layout.shares();
            layout.rows.occupied.par_iter().enumerate().try_for_each(|(row, &occupied)| {
                for (place, &share) in (row * layout.width..).zip(&shares) {
                    let movers = movers_portably(share, occupied);
                    self.check_one(table, place, table.sector.position(occupied, movers))?;
                }
                progress.advance(layout.width as u64);
                Ok::<_, Error>(())
            })?;
        }
        Ok(entries)
    }

    pub fn stored(&self) -> impl Iterator<Item = Stored> {
        let of_kind = |sectors: Vec<Sector>, has_distances| {
            sectors.into_iter().map(move |sector| Stored { sector, has_distances })
        };
        of_kind(self.distances.sectors(), true).chain(of_kind(self.wdl.sectors(), false))
    }

    fn check_one(&self, table: Stored, place: usize, position: Position) -> Result<()> {
        let Stored { sector, has_distances } = table;
        // It is second who has more in hand, and on a full board the colour can matter.
        let is_second = sector.hands[0] > sector.hands[1];
        let (mover, opponent) = (position.mover.pieces(), position.opponent.pieces());
        let position = match is_second {
            true => Position::new([opponent, mover], sector.twin().hands, Side::Second),
            false => position,
        };
        let mut due = self.recompute(position, has_distances)?;
        let stored = if has_distances {
            let table = self.distances.get(sector)?.expect("it is stored");
            self.blocks.distance_at(table, place)?
        } else {
            due = due.map(|due| TrueValue::untimed(due.result()));
            let table = self.wdl.get(sector)?.expect("it is stored");
            self.blocks.result_at(table, place)?
        };
        if due == Some(stored) {
            return Ok(());
        }
        let path = if has_distances { self.distances.path(sector) } else { self.wdl.path(sector) };
        let due = due.map_or("not all solved".into(), |due| format!("a {due}"));
        Err(Error::Failed(format!(
            "{} is wrong: it has a {stored} for {position}, whose turns are {due}",
            path.display()
        )))
    }

    fn recompute(&self, position: Position, has_distances: bool) -> Result<Option<TrueValue>> {
        let (rules, mut best) = (&self.variant.rules, TrueValue::LOST);
        if rules.ending(position).is_some() {
            return self.value(position);
        }
        for turn in rules.turns(position) {
            let Some(value) = self.value(rules.after(position, turn))? else { return Ok(None) };
            best = best.max(value.a_turn_earlier());
            if !has_distances && best.result().is_gt() {
                break;
            }
        }
        Ok(Some(best))
    }

    /// Checks about so many values, shared among the tables by their sizes and at least one from
    /// each. It tells how many that made.
    pub fn check_sample(&self, size: u64, seed: u64, progress: &dyn Progress) -> Result<u64> {
        let entries = |sector| self.layout(sector).size() as u128;
        let all: u128 = self.stored().map(|table| entries(table.sector)).sum();
        let count = |sector| (u128::from(size) * entries(sector)).div_ceil(all) as u64;
        let total = self.stored().map(|table| count(table.sector)).sum();
        progress.expect(total);
        self.stored()
            .try_for_each(|table| self.check_some(table, count(table.sector), seed, progress))?;
        Ok(total)
    }

    pub fn check_some(
        &self,
        table: Stored,
        count: u64,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<()> {
        let (sector, layout) = (table.sector, self.layout(table.sector));
        progress.begin_stage(&format!("checking {sector}"));
        let key = Key::new(seed, &format!("check {sector} {}", table.has_distances));
        let shares = layout.shares();
        (0..count).into_par_iter().try_for_each(|number| {
            let place = key.stream(number).below(layout.size() as u32) as usize;
            let occupied = layout.rows.occupied[place / layout.width];
            let movers = movers_portably(shares[place % layout.width], occupied);
            progress.advance(1);
            self.check_one(table, place, sector.position(occupied, movers))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::cpu::Cpu;
    use crate::base::progress::Unwatched;
    use crate::solve::SolvePlan;
    use crate::solve::tablebase::distance_file::DistanceFile;
    use crate::solve::tablebase::sector_files::Home;
    use crate::solve::value::state::State;

    #[test]
    fn one_wrong_value_under_a_right_checksum_is_found() {
        let folder = tempfile::tempdir().unwrap();
        let variant = "five-mens-morris".parse().unwrap();
        let open = || Tablebase::of_variant(variant, folder.path(), Cpu::fastest());
        SolvePlan::new(&open(), Some(6)).solve(&Unwatched).unwrap();
        let (tables, sector) = (open(), Sector { pieces: [3, 3], hands: [0, 0] });
        let table = tables.distances.read(sector, Home::Memory).unwrap();
        let layout = tables.layout(sector);
        assert_eq!(tables.check(&Unwatched).unwrap(), layout.size() as u64);

        let state = |place| table.value_at(place).distance().map_or(State::DRAW, State::decided_in);
        let mut states: Vec<_> = (0..layout.size()).map(state).collect();
        *states.iter_mut().find(|state| state.distance() == Some(3)).unwrap() =
            State::decided_in(5);
        DistanceFile::write(&tables.distances.path(sector), tables.rules, &layout, &states)
            .unwrap();
        assert!(open().check(&Unwatched).unwrap_err().to_string().contains("3-3.table is wrong"));
    }
}
