//! Solving the endings in which a side has three pieces, for every count of the limit.
//!
//! With no turns left, all that is not over is drawn. The values with one turn more follow from
//! those: a quiet turn leads to them, and a shot to a solved sector with its count at 0. Each round
//! looks only at the positions that lead to a change of the round before.

use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::best_quiet::{Landings, Twin};
use super::exits::{Exits, best_exit};
use super::flights::Flights;
use super::quiet_turns::{Decided, QuietTurns};
use crate::base::cpu::dispatch;
use crate::base::progress::Progress;
use crate::game::PointSet;
use crate::solve::value::steps::{Step, Steps};
use crate::solve::value::true_value::TrueValue;

const WIN_AT_ONCE: TrueValue = TrueValue::decided_in(1);

/// A sector being solved.
pub struct ThreePieceSector {
    pub turns: QuietTurns,
    best_exits: Vec<TrueValue>,
    /// With as many turns left as there have been rounds.
    pub values: Vec<TrueValue>,
    pub steps: Steps,
    /// The number of each position's last step.
    pub last_steps: Vec<u32>,
}

/// A column of a row, and its new value.
type Change = (u32, TrueValue);

/// What the twin has changed in the last round. The first round looks at everything instead.
type News<'a> = Option<&'a [Vec<Decided>]>;

/// Takes twins, or a sector that is its own, as far as the limit or until nothing changes.
pub fn settle(group: &mut [ThreePieceSector], progress: &dyn Progress) {
    let QuietTurns { rules, layout, .. } = &group[0].turns;
    let (limit, sector) = (rules.three_piece_limit, layout.sector);
    let landings_of =
        |turns: &QuietTurns| turns.lifted.as_ref().map(|it| Landings::new(turns.rules, it));
    let mut landings = group.iter().map(|open| landings_of(&open.turns)).collect_vec();
    let mut news: Vec<Vec<Vec<Decided>>> = Vec::new();
    for turns_left in (1..).take_while(|&turns| limit == 0 || turns <= limit) {
        progress.begin_stage(&format!("{sector}, {turns_left} turns left"));
        let changes_of = |(own, landings): (usize, &mut Option<Landings>)| {
            let other = group.len() - 1 - own;
            let twin = Twin { layout: &group[other].turns.layout, values: &group[other].values };
            let news = news.get(other).map(Vec::as_slice);
            match landings {
                Some(landings) => group[own].changes_by_flights(landings, twin, news),
                None => group[own].changes_by_slides(twin, news),
            }
        };
        let changes = landings.iter_mut().enumerate().map(changes_of).collect_vec();
        if changes.iter().flatten().all(Vec::is_empty) {
            break;
        }
        news.clear();
        news.extend(group.iter_mut().zip(changes).map(|(open, its)| open.take(its, turns_left)));
    }
}

impl ThreePieceSector {
    /// Makes the first pass, and counts its positions as steps.
    pub fn new(turns: QuietTurns, exits: &Exits, progress: &dyn Progress) -> Self {
        let layout = &turns.layout;
        let [mut best_exits, mut values] = [(); 2].map(|()| vec![TrueValue::DRAW; layout.size()]);
        let rows = best_exits.par_chunks_mut(layout.width).zip(values.par_chunks_mut(layout.width));
        rows.zip(&layout.rows.occupied).for_each(|((best_exits, values), &occupied)| {
            dispatch!(turns.cpu, simd => for column in 0..layout.width {
                let position = turns.position(simd, occupied, column);
                let (exit, quiet_turns) = best_exit(simd, &turns.rules, exits, position);
                best_exits[column] = exit;
                if (exit, quiet_turns) == (TrueValue::LOST, 0) {
                    values[column] = TrueValue::LOST;
                }
            });
            progress.advance(layout.width as u64);
        });
        let mut steps = Steps::new();
        let blocked = steps.add(Step { earlier: 0, turns_left: 0, value: TrueValue::LOST });
        let last_steps =
            values.par_iter().map(|&it| if it == TrueValue::LOST { blocked } else { 0 }).collect();
        Self { turns, best_exits, values, steps, last_steps }
    }

    fn changes_by_slides(&self, twin: Twin, news: News) -> Vec<Vec<Change>> {
        let turns = &self.turns;
        let is_near = news.map(|news| turns.rows_near(news));
        self.in_each_row(|row, occupied, concerned| {
            if is_near.as_ref().is_some_and(|is_near| !is_near[row].load(Relaxed)) {
                return Vec::new();
            }
            dispatch!(turns.cpu, simd => {
                let slides = turns.slides(occupied);
                match news {
                    Some(news) => {
                        let mark = |column: usize| concerned[column] = 1;
                        turns.each_slide_to_news(simd, occupied, &slides, news, mark);
                    }
                    None => concerned.fill(1),
                }
                self.changes_in_row(row, concerned, #[inline(always)] |column| {
                    let position = turns.position(simd, occupied, column);
                    twin.best_slide(simd, &turns.rules, &slides, position)
                })
            })
        })
    }

    fn changes_by_flights(
        &self,
        landings: &mut Landings,
        twin: Twin,
        news: News,
    ) -> Vec<Vec<Change>> {
        let QuietTurns { layout, lifted, rules, cpu, .. } = &self.turns;
        let flights = news
            .zip(lifted.as_ref())
            .map(|(news, lifted)| Flights::new(*cpu, rules.board.points, [layout, lifted], news));
        landings.update(*cpu, twin, flights.as_ref());
        self.in_each_row(|row, occupied, concerned| {
            dispatch!(*cpu, simd => {
                match &flights {
                    Some(flights) if flights.count(simd, layout, row, concerned) => {}
                    Some(_) => return Vec::new(),
                    None => concerned.fill(1),
                }
                let lifts = landings.lifts(occupied);
                self.changes_in_row(row, concerned, #[inline(always)] |column| {
                    let position = self.turns.position(simd, occupied, column);
                    let staying = twin.turn_to(simd, row, position.opponent.pieces());
                    landings.best_flight(simd, &lifts, position, staying)
                })
            })
        })
    }

    /// Each row gets a count for each of its columns, which it must leave at 0.
    fn in_each_row(
        &self,
        changes_of: impl Fn(usize, PointSet, &mut [u16]) -> Vec<Change> + Sync,
    ) -> Vec<Vec<Change>> {
        let layout = &self.turns.layout;
        let rows = layout.rows.occupied.par_iter().enumerate();
        rows.map_init(
            || vec![0; layout.width],
            |counts, (row, &occupied)| changes_of(row, occupied, counts),
        )
        .collect()
    }

    /// Works the concerned columns out again, from their exits and their best quiet turns.
    #[inline(always)]
    fn changes_in_row(
        &self,
        row: usize,
        concerned: &mut [u16],
        best_quiet_turn: impl Fn(usize) -> TrueValue,
    ) -> Vec<Change> {
        let (first, mut changes) = (row * concerned.len(), Vec::new());
        for (start, some) in (0..).step_by(64).zip(concerned.chunks_mut(64)) {
            let mut due = 0_u64;
            for (index, (count, &old)) in
                some.iter_mut().zip(&self.values[first + start..]).enumerate()
            {
                due |= u64::from((std::mem::take(count) > 0) & (old != WIN_AT_ONCE)) << index;
            }
            while due != 0 {
                let column = start + due.trailing_zeros() as usize;
                due &= due - 1;
                let value = match self.best_exits[first + column] {
                    WIN_AT_ONCE => WIN_AT_ONCE,
                    exit => exit.max(best_quiet_turn(column)),
                };
                if value != self.values[first + column] {
                    changes.push((column as u32, value));
                }
            }
        }
        changes
    }

    /// Makes the changes of a round, and gives them as news.
    fn take(&mut self, changes: Vec<Vec<Change>>, turns_left: u32) -> Vec<Vec<Decided>> {
        let numbers = self.add_steps(&changes, turns_left);
        let Self { turns, values, last_steps, .. } = self;
        let layout = &turns.layout;
        let rows = values.par_chunks_mut(layout.width).zip(last_steps.par_chunks_mut(layout.width));
        let rows = rows.zip(&layout.rows.occupied).zip(changes);
        rows.map(|(((values, last_steps), &occupied), changes)| {
            let mut news = Vec::with_capacity(changes.len());
            dispatch!(turns.cpu, simd => for (column, value) in changes {
                let column = column as usize;
                values[column] = value;
                last_steps[column] = numbers[&(last_steps[column], value)];
                news.push(turns.decided(turns.position(simd, occupied, column)));
            });
            news
        })
        .collect()
    }

    /// Numbers the new steps by the step before and the new value, in an order that no thread decides.
    fn add_steps(
        &mut self,
        changes: &[Vec<Change>],
        turns_left: u32,
    ) -> FxHashMap<(u32, TrueValue), u32> {
        let rows = self.last_steps.par_chunks(self.turns.layout.width).zip(changes);
        let found = rows.fold(FxHashSet::default, |mut found, (last_steps, changes)| {
            for &(column, value) in changes {
                found.insert((last_steps[column as usize], value));
            }
            found
        });
        let found: Vec<_> = found.flatten_iter().collect();
        let add = |(earlier, value)| {
            ((earlier, value), self.steps.add(Step { earlier, turns_left, value }))
        };
        found.into_iter().sorted_unstable().dedup().map(add).collect()
    }
}
