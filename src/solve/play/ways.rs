//! `to_shot`: the turns up to and including the next shot or the end, if the winner hurries
//! and the loser delays.

use std::cmp::Ordering;

use crate::base::error::Result;
use crate::game::{Position, Turn};
use crate::solve::index::sector::Sector;
use crate::solve::tablebase::lookup::Tablebase;
use crate::solve::value::true_value::TrueValue;

impl Tablebase {
    /// Whether they tell `to_shot` in a sector.
    pub fn know_to_shot(&self, sector: Sector) -> Result<bool> {
        let counts_turns = self.distances.get(sector)?.is_some_and(|table| table.counts_turns);
        Ok(counts_turns || self.ways.has(sector))
    }

    /// Of a position that has this value. `None` for a draw, and where they do not tell.
    pub fn to_shot(&self, position: Position, value: TrueValue) -> Result<Option<u16>> {
        let (rules, sector) = (&self.variant.rules, Sector::of(position));
        if value == TrueValue::DRAW || rules.ending(position).is_some() {
            return Ok((value == TrueValue::LOST).then_some(0));
        }
        if let Some(table) = self.distances.get(sector)?.filter(|table| table.counts_turns) {
            let last = self.blocks.last_step_at(table, self.place(&table.layout, position))?;
            return Ok(table.steps().back_from(last).last().map(|first| first.turns_left as u16));
        }
        let Some(table) = self.ways.get(sector)? else { return Ok(None) };
        let turns = rules.turns(position);
        match value.result() {
            Ordering::Greater => self.quickest_shot(position, &turns),
            _ if !turns.iter().any(|turn| turn.is_quiet()) => Ok(Some(1)),
            _ => self.blocks.to_shot_at(table, self.place(&table.layout, position)).map(Some),
        }
    }

    /// Of a won position in which the sides slide.
    fn quickest_shot(&self, position: Position, turns: &[Turn]) -> Result<Option<u16>> {
        let (shots, quiet) =
            (turns.iter().filter(|it| !it.is_quiet()), turns.iter().filter(|it| it.is_quiet()));
        let mut least = None;
        for &turn in shots.chain(quiet) {
            let after = self.variant.rules.after(position, turn);
            let Some(loss) = self.value(after)?.filter(|it| it.result().is_lt()) else { continue };
            if !turn.is_quiet() {
                return Ok(Some(1));
            }
            least = least.into_iter().chain(self.to_shot(after, loss)?.map(|it| it + 1)).min();
        }
        Ok(least)
    }
}
