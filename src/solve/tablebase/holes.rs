//! Whether a folder holds all the tables of some solve. One with holes is not a smaller solve.

use std::path::PathBuf;

use itertools::{Itertools, chain};

use super::lookup::Tablebase;
use crate::base::error::{Result, bad_input};
use crate::render::table::each_row;
use crate::solve::index::sector::Sector;

/// The counts that a finished solve writes, with distances and without.
pub const COUNTS_FILES: [&str; 2] = ["endgames.csv", "sectors.csv"];

impl Tablebase {
    pub fn check_has_no_holes(&self) -> Result<()> {
        let (rules, timed) = (&self.variant.rules, self.distances.sectors());
        let next = |sector: &Sector| {
            chain(sector.solved_together(rules), sector.exits(rules).into_iter().flatten())
        };
        // A distance means nothing without those of the positions that follow.
        let timed_holes = timed.iter().flat_map(next).filter(|&it| !self.distances.has(it));
        let (listed, stored) = (self.listed(), [timed.clone(), self.wdl.sectors()].concat());
        let due = chain!(
            stored.iter().flat_map(next),
            self.least_solve(if listed.is_empty() { &stored } else { &listed })
        );
        let path = |it| {
            if self.wdl.sectors().is_empty() { self.distances.path(it) } else { self.wdl.path(it) }
        };
        let holes = due.filter(|&it| !self.reaches(it)).unique().map(path);
        let companions = self.wdl.sectors().into_iter().filter_map(|it| self.missing_companion(it));
        let holes =
            chain!(timed_holes.unique().map(|it| self.distances.path(it)), holes, companions)
                .unique()
                .collect_vec();
        let Some(first) = holes.first() else { return Ok(()) };
        let more = if holes.len() > 1 {
            format!(", as are {} more tables", holes.len() - 1)
        } else {
            String::new()
        };
        Err(bad_input!(
            "{} is missing{more}, so {} holds no whole solve: give its `solve` again, which makes only what is missing",
            first.display(),
            self.folder.display()
        ))
    }

    /// The file that shows the way in a sector of `solve --wdl`, if it should be there and is not.
    pub fn missing_companion(&self, sector: Sector) -> Option<PathBuf> {
        let rules = &self.variant.rules;
        if self.label.is_early {
            None
        } else if sector.always_has_distances(rules) {
            (!self.distances.has(sector)).then(|| self.distances.path(sector))
        } else {
            (sector.has_ways(rules) && !self.ways.has(sector)).then(|| self.ways.path(sector))
        }
    }

    /// The sectors that the last finished solves counted, as far as their files can be read.
    fn listed(&self) -> Vec<Sector> {
        let (mut listed, [timed, untimed]) =
            (Vec::new(), COUNTS_FILES.map(|name| self.folder.join(name)));
        let mut add = |counts: [&str; 4]| {
            let counts = counts.iter().filter_map(|it| it.parse().ok()).collect_array();
            listed.extend(counts.map(|[a, b, c, d]| Sector { pieces: [a, b], hands: [c, d] }));
        };
        let _they_may_be_gone = (
            each_row(&timed, ["mover", "opponent"], |[mover, opponent]| {
                add([mover, opponent, "0", "0"])
            }),
            each_row(&untimed, ["mover", "opponent", "mover_hand", "opponent_hand"], &mut add),
        );
        // With distances, a whole solve counts only its endgames.
        let placing = self
            .distances
            .sectors()
            .into_iter()
            .filter(|it| it.in_hand() > 0 && !listed.is_empty())
            .collect_vec();
        [listed, placing].concat()
    }

    /// The sectors of the smallest solve that has all these: the endgames to some size, or the whole game.
    fn least_solve(&self, sectors: &[Sector]) -> Vec<Sector> {
        let limit = Sector::most_pieces(sectors);
        Sector::all(&self.variant.rules).into_iter().filter(|it| it.is_within(limit)).collect()
    }
}
