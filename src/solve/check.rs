//! Proving tables right, by working each value out again from those of its successors.
//!
//! This goes forward through the plain rules, and shares only the index with the solver. If every
//! value follows from its successors', all are true, by induction on the distance or on `to_shot`.
//! Only tables of an earlier release that have neither could pass with a circle of wins.

use std::fmt::{self, Display};
use std::path::PathBuf;

use rayon::prelude::*;

use crate::base::dice::Key;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::game::{Position, Side};
use crate::solve::index::layout::movers_portably;
use crate::solve::index::sector::Sector;
use crate::solve::tablebase::lookup::Tablebase;
use crate::solve::value::standing::Standing;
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
        match has_distances {
            true => self.check_distances(sector, place, position),
            false => self.check_result(sector, place, position),
        }
    }

    /// A value only ever changes one way with the turns that are left. So it is right for any number
    /// of them if it is right with the count at 0, and on both sides of each step.
    fn check_distances(&self, sector: Sector, place: usize, position: Position) -> Result<()> {
        let table = self.distances.get(sector)?.expect("it is stored");
        let last = self.blocks.last_step_at(table, place)?;
        let fresh = Standing::fresh(&self.variant.rules, position);
        let steps = table.steps().back_from(last).map(|step| step.turns_left as usize);
        let edges = steps.filter(|&turns| turns > 0).flat_map(|turns| [turns - 1, turns]);
        for turns_left in edges.chain([fresh.turns_left]) {
            let stored = table.steps().value(last, turns_left);
            let due = self.recompute(Standing { position, turns_left }, true)?;
            agree(|| self.distances.path(sector), position, stored, due)?;
        }
        Ok(())
    }

    fn check_result(&self, sector: Sector, place: usize, position: Position) -> Result<()> {
        let stored = self.blocks.result_at(self.wdl.get(sector)?.expect("it is stored"), place)?;
        let due = self.recompute(Standing::fresh(&self.variant.rules, position), false)?;
        let due = due.map(|due| TrueValue::untimed(due.result()));
        agree(|| self.wdl.path(sector), position, stored, due)?;
        let goes_on = self.variant.rules.ending(position).is_none();
        match stored.result().is_lt() && goes_on && self.ways.has(sector) {
            true => self.check_way(position, stored),
            false => Ok(()),
        }
    }

    /// Every turn from a loss must lead nearer to a shot. A win's `to_shot` is found from the nearest
    /// loss that it leads to, so the winner then makes progress whatever the loser does.
    fn check_way(&self, position: Position, loss: TrueValue) -> Result<()> {
        let (rules, mut due) = (&self.variant.rules, Some(1));
        for turn in rules.turns(position).into_iter().filter(|turn| turn.is_quiet()) {
            let then = self.to_shot(rules.after(position, turn), loss.a_turn_later())?;
            due = due.zip(then).map(|(longest, then)| (then + 1).max(longest));
        }
        let stored = ToShot(self.to_shot(position, loss)?.expect("it has a table of ways"));
        agree(|| self.ways.path(Sector::of(position)), position, stored, due.map(ToShot))
    }

    fn recompute(&self, standing: Standing, has_distances: bool) -> Result<Option<TrueValue>> {
        let (rules, mut best) = (&self.variant.rules, TrueValue::LOST);
        if rules.ending(standing.position).is_some() {
            return self.value_at(standing);
        }
        if standing.turns_left == 0 {
            return Ok(Some(TrueValue::DRAW));
        }
        for turn in rules.turns(standing.position) {
            let Some(value) = self.value_at(standing.after(rules, turn))? else { return Ok(None) };
            best = best.max(value.a_turn_earlier());
            if !has_distances && best.result().is_gt() {
                break;
            }
        }
        Ok(Some(best))
    }

    /// Whether a check shows that every win makes progress.
    pub fn have_every_way(&self) -> bool {
        let shows_way = |it: Sector| self.distances.has(it) || self.ways.has(it);
        let can_circle = |it: &Sector| it.can_only_move(&self.variant.rules);
        self.wdl.sectors().into_iter().filter(can_circle).all(shows_way)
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

#[derive(PartialEq)]
struct ToShot(u16);

impl Display for ToShot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`to_shot` of {}", self.0)
    }
}

/// `due` is `None` if some turn leads beyond the tables.
fn agree<T: PartialEq + Display>(
    path: impl Fn() -> PathBuf,
    position: Position,
    stored: T,
    due: Option<T>,
) -> Result<()> {
    if due.as_ref() == Some(&stored) {
        return Ok(());
    }
    let due = due.map_or("are not all solved".into(), |due| format!("give a {due}"));
    Err(Error::Failed(format!(
        "{} is wrong: it has a {stored} for {position}, whose turns {due}",
        path().display()
    )))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::cpu::Cpu;
    use crate::base::progress::Unwatched;
    use crate::solve::tablebase::distance_file::DistanceFile;
    use crate::solve::tablebase::packed_file::{WayFile, WordStretch};
    use crate::solve::tablebase::sector_files::Home;
    use crate::solve::value::state::State;
    use crate::solve::{Label, SolvePlan, WdlPlan};

    #[test]
    fn one_wrong_value_under_a_right_checksum_is_found() {
        let folder = tempfile::tempdir().unwrap();
        let variant = "five-mens-morris".parse().unwrap();
        let open = || Tablebase::labelled(Label::new(variant), folder.path(), Cpu::fastest());
        SolvePlan::new(&open(), Some(6)).solve(&Unwatched).unwrap();
        let (tables, sector) = (open(), Sector { pieces: [3, 3], hands: [0, 0] });
        let table = tables.distances.read(sector, Home::Memory).unwrap();
        let layout = tables.layout(sector);
        assert_eq!(tables.check(&Unwatched).unwrap(), layout.size() as u64);

        let state = |place| table.value_at(place).distance().map_or(State::DRAW, State::decided_in);
        let mut states: Vec<_> = (0..layout.size()).map(state).collect();
        *states.iter_mut().find(|state| state.distance() == Some(3)).unwrap() =
            State::decided_in(5);
        DistanceFile::write(
            &tables.distances.path(sector),
            tables.rules,
            sector,
            table.census,
            &states,
        )
        .unwrap();
        assert!(open().check(&Unwatched).unwrap_err().to_string().contains("3-3.table is wrong"));
    }

    #[test]
    fn right_values_with_ways_that_make_no_progress_are_found() {
        let folder = tempfile::tempdir().unwrap();
        let label = Label::new("five-mens-morris".parse().unwrap());
        let open = || Tablebase::labelled(label, folder.path(), Cpu::fastest());
        WdlPlan::new(&open(), Some(8)).solve(&Unwatched).unwrap();
        let (tables, sector) = (open(), Sector { pieces: [4, 4], hands: [0, 0] });
        tables.check(&Unwatched).unwrap();

        let all_alike = vec![[0; _]; tables.layout(sector).size().div_ceil(64)];
        let (path, stretches) = (tables.ways.path(sector), vec![WordStretch::new(0, &all_alike)]);
        WayFile::write(&path, &tables.variant.rules, sector, Default::default(), stretches)
            .unwrap();
        assert!(open().check(&Unwatched).unwrap_err().to_string().contains("4-4.way is wrong"));
    }
}
