//! What a solve has yet to do, what that needs, and doing it.

use itertools::Itertools;
use rayon::prelude::*;

use super::exits::Exits;
use super::quiet_turns::QuietTurns;
use super::retrograde::{self, OpenSector};
use super::three_pieces::{self, ThreePieceSector};
use crate::base::error::{Error, Result, bad_input};
use crate::base::progress::Progress;
use crate::game::{Blocked, Board, FullBoard, MillReward, Protection, Rules, Variant};
use crate::solve::index::layout::Layout;
use crate::solve::index::sector::Sector;
use crate::solve::tablebase::census::{Census, Censuses};
use crate::solve::tablebase::distance_file::DistanceFile;
use crate::solve::tablebase::lookup::Tablebase;
use crate::solve::tablebase::sector_files::Home;
use crate::solve::value::rules::check_has_true_values;
use crate::solve::value::state::State;

/// A state, its stored byte, and room for a quarter of the positions to be news at once.
const BYTES_AT_WORK: usize = 5;
/// Two values and a step, and room for most of the positions to change at once.
const BYTES_AT_WORK_WITH_THREE_PIECES: usize = 18;

pub struct SolvePlan<'a> {
    tables: &'a Tablebase,
    /// The sectors that are solved together, in the order of the work.
    groups: Vec<Vec<Sector>>,
}

/// Refuses a game that the solver does not cover. No plain path could solve it in useful time.
#[rustfmt::skip]
pub fn check_solvable(variant: &Variant) -> Result<()> {
    check_has_true_values(variant)?;
    let Rules {
        board: Board { points, squares: _, additions },
        protection: Protection::UnlessAll | Protection::Always | Protection::None,
        pieces, fly_at, slide_early, ban_return, blocked, full_board, mill,
        repetition: _, three_piece_limit: _, quiet_limit: _, turn_limit: _,
    } = variant.rules;
    let either_side_fills = 2 * pieces + u32::from(slide_early) > points.len();
    let flights = fly_at.min(pieces) * points.len().saturating_sub(fly_at.min(pieces));
    let why = match (mill, ban_return, blocked, full_board) {
        _ if additions.is_some() => "the solver knows no board with a centre",
        (MillReward::PlaysAgain, ..) => "the solver does not know mill=plays-again",
        (_, true, ..) => "its ban on going straight back makes the last turn part of the state",
        (.., Blocked::Passes, _) => "the solver does not know blocked=passes",
        (.., FullBoard::FirstLoses) if either_side_fills =>
            "either side can fill its board, so full_board=first-loses makes colour part of the state",
        _ if slide_early && flights > State::MOST_QUIET_TURNS =>
            "with slide_early, so many flying pieces have more turns than the solver can count",
        (MillReward::Shoots, false, Blocked::Loses, FullBoard::Draw | FullBoard::FirstLoses) => return Ok(()),
    };
    Err(bad_input!("{variant} cannot be solved: {why}"))
}

impl<'a> SolvePlan<'a> {
    /// The whole game, or the endgames with empty hands and at most so many pieces.
    pub fn new(tables: &'a Tablebase, most_pieces: Option<u32>) -> Self {
        Self::of(tables, |sector| sector.is_within(most_pieces))
    }

    /// The wanted sectors must include all that their turns lead to.
    pub fn of(tables: &'a Tablebase, is_wanted: impl Fn(Sector) -> bool) -> Self {
        let rules = &tables.variant.rules;
        let wanted = Sector::all(rules).into_iter().filter(|&sector| is_wanted(sector));
        let groups = wanted.map(|sector| sector.solved_together(rules));
        let is_solved = |group: &[Sector]| group.iter().all(|&sector| tables.distances.has(sector));
        let unsolved = groups.filter(|group| group.is_sorted() && !is_solved(group));
        Self { tables, groups: unsolved.collect() }
    }

    pub fn sectors(&self) -> usize {
        self.groups.iter().flatten().count()
    }

    /// The entries to be written, each a byte on the disk.
    pub fn entries(&self) -> u64 {
        self.size(self.groups.iter().flatten().copied()) as u64
    }

    /// About the most that is in use at once, the tables that are read included.
    pub fn memory(&self) -> u64 {
        let of_group = |group: &Vec<Sector>| {
            let exits = group.iter().flat_map(|sector| sector.exits(&self.tables.variant.rules));
            let at_work = match group[0].is_three_piece_ending() {
                true => BYTES_AT_WORK_WITH_THREE_PIECES,
                false => BYTES_AT_WORK,
            };
            at_work * self.size(group.iter().copied()) + self.size(exits.flatten())
        };
        self.groups.iter().map(of_group).max().unwrap_or(0) as u64
    }

    fn size(&self, sectors: impl Iterator<Item = Sector>) -> usize {
        sectors.map(|sector| self.tables.layout(sector).size()).sum()
    }

    /// Solves on the threads of the current pool, and gives the census of each new table.
    pub fn solve(&self, progress: &dyn Progress) -> Result<Censuses> {
        progress.expect(self.entries());
        let solve = |group: &Vec<Sector>| match group[0].is_three_piece_ending() {
            true => self.solve_with_three_pieces(group, progress),
            false => self.solve_group(group, progress),
        };
        self.groups.iter().map(solve).flatten_ok().collect()
    }

    fn solve_group(&self, group: &[Sector], progress: &dyn Progress) -> Result<Censuses> {
        let (tables, mut opened) = (self.tables, self.open(group, progress, OpenSector::new)?);
        if group[0].has_quiet_turns(&tables.variant.rules) {
            retrograde::settle(&mut opened, progress);
        }
        let write = |OpenSector { turns: QuietTurns { layout, .. }, states, .. }: &OpenSector| {
            let (sector, census) = (layout.sector, census_of(layout, states)?);
            DistanceFile::write(
                &tables.distances.path(sector),
                tables.rules,
                sector,
                census,
                states,
            )?;
            Ok((sector, census))
        };
        opened.iter().map(write).collect()
    }

    fn solve_with_three_pieces(
        &self,
        group: &[Sector],
        progress: &dyn Progress,
    ) -> Result<Censuses> {
        let (tables, mut opened) =
            (self.tables, self.open(group, progress, ThreePieceSector::new)?);
        three_pieces::settle(&mut opened, progress);
        let write =
            |ThreePieceSector { turns, values, steps, last_steps, .. }: ThreePieceSector| {
                let states: Vec<_> = values.into_par_iter().map(State::of).collect();
                let (sector, census) = (turns.layout.sector, census_of(&turns.layout, &states)?);
                let (path, rules) = (tables.distances.path(sector), &tables.variant.rules);
                DistanceFile::write_steps(&path, rules, sector, census, steps, &last_steps)?;
                Ok((sector, census))
            };
        opened.into_iter().map(write).collect()
    }

    /// Makes the first pass over each sector, with the tables of its exits.
    fn open<T>(
        &self,
        group: &[Sector],
        progress: &dyn Progress,
        first_pass: fn(QuietTurns, &Exits, &dyn Progress) -> T,
    ) -> Result<Vec<T>> {
        let (tables, rules) = (self.tables, self.tables.variant.rules);
        let open = |&sector: &Sector| {
            progress.begin_stage(&sector.to_string());
            let read = |exit| tables.distances.read(exit, Home::Memory);
            let [a, b, c] = sector.exits(&rules).map(|exit| exit.map(read).transpose());
            let turns = QuietTurns::new(rules, &tables.index, sector, tables.cpu);
            Ok(first_pass(turns, &[a?, b?, c?], progress))
        };
        group.iter().map(open).collect()
    }
}

/// Refuses distances that a table cannot hold.
fn census_of(layout: &Layout, states: &[State]) -> Result<Census> {
    if states.par_chunks(1 << 16).any(|some| some.contains(&State::TOO_FAR)) {
        let (sector, most) = (layout.sector, State::LONGEST - 1);
        return Err(Error::Failed(format!("{sector} has wins of over {most} turns")));
    }
    Ok(Census::take(layout, states))
}
