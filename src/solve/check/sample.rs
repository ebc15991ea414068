//! Checking a seeded sample of the stored values.

use rayon::prelude::*;

use super::whole::Stored;
use crate::base::dice::Key;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::solve::index::layout::movers_portably;
use crate::solve::tablebase::lookup::Tablebase;

impl Tablebase {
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
