//! Proving tables right, by working each value out again from those of its successors.
//!
//! This goes forward through the plain rules, and shares only the index with the solver. If every
//! value follows from its successors', all are true, by induction on the distance.

use rayon::prelude::*;

use super::index::movers_portably;
use super::tables::Tables;
use super::value::TrueValue;
use crate::error::{Error, Result};
use crate::game::Position;
use crate::progress::Progress;

impl Tables {
    /// Checks every stored value on the threads of the current pool, and tells how many there are.
    pub fn check(&self, progress: &dyn Progress) -> Result<u64> {
        let sectors = self.sectors();
        let entries = sectors.iter().map(|&sector| self.layout(sector).size() as u64).sum();
        progress.expect(entries);
        for sector in sectors {
            progress.begin_stage(&format!("checking {sector}"));
            let table = self.read(sector)?;
            let (layout, shares) = (&table.layout, table.layout.shares());
            layout.rows.occupied.par_iter().enumerate().try_for_each(|(row, &occupied)| {
                for (place, &share) in (row * layout.width..).zip(&shares) {
                    let position = sector.position(occupied, movers_portably(share, occupied));
                    let (stored, due) = (table.value_at(place), self.recompute(position)?);
                    if due != Some(stored) {
                        let due = due.map_or("not all solved".into(), |due| format!("a {due}"));
                        return Err(Error::Failed(format!(
                            "{} is wrong: it has a {stored} for {position}, whose turns are {due}",
                            self.path(sector).display()
                        )));
                    }
                }
                progress.advance(layout.width as u64);
                Ok(())
            })?;
        }
        Ok(entries)
    }

    fn recompute(&self, position: Position) -> Result<Option<TrueValue>> {
        let (rules, mut best) = (&self.variant.rules, TrueValue::LOST);
        if rules.ending(position).is_some() {
            return self.value(position);
        }
        for turn in rules.turns(position) {
            let Some(value) = self.value(rules.after(position, turn))? else { return Ok(None) };
            best = best.max(value.a_turn_earlier());
        }
        Ok(Some(best))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Cpu;
    use crate::progress::Unwatched;
    use crate::solve::sector_table::SectorTable;
    use crate::solve::state::State;
    use crate::solve::{Sector, SolvePlan};

    #[test]
    fn one_wrong_value_under_a_right_checksum_is_found() {
        let folder = tempfile::tempdir().unwrap();
        let variant = "five-mens-morris".parse().unwrap();
        let open = || Tables::of_variant(variant, folder.path(), Cpu::fastest());
        SolvePlan::new(&open(), Some(6)).solve(&Unwatched).unwrap();
        let (tables, sector) = (open(), Sector { pieces: [3, 3], hands: [0, 0] });
        let table = tables.read(sector).unwrap();
        assert_eq!(tables.check(&Unwatched).unwrap(), table.layout.size() as u64);

        let state = |place| table.value_at(place).distance().map_or(State::DRAW, State::decided_in);
        let mut states: Vec<_> = (0..table.layout.size()).map(state).collect();
        *states.iter_mut().find(|state| state.distance() == Some(3)).unwrap() =
            State::decided_in(5);
        SectorTable::write(&tables.path(sector), tables.rules, &table.layout, &states).unwrap();
        assert!(open().check(&Unwatched).unwrap_err().to_string().contains("3-3.table is wrong"));
    }
}
