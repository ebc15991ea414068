//! Solving a sector and its twin backward from the endings, one distance at a time.
//!
//! Each row has one owner, which pulls the news from the rows that its quiet turns lead to. So no
//! two threads write to one place, and the result is the same on any number of them.

use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::Simd;
use rayon::prelude::*;

use super::exits::{Exits, best_exit};
use super::flights::Flights;
use super::quiet_turns::{Decided, QuietTurns};
use crate::base::cpu::dispatch;
use crate::base::progress::Progress;
use crate::game::PointSet;
use crate::solve::index::layout::Layout;
use crate::solve::value::state::State;

/// A sector being solved.
pub struct OpenSector {
    pub turns: QuietTurns,
    pub states: Vec<State>,
    /// For each row, the next distance at which it has news.
    due: Vec<u16>,
}

/// Draws what follows from the quiet turns between these sectors: twins, or one that is its own.
pub fn settle(group: &mut [OpenSector], progress: &dyn Progress) {
    let soonest = |group: &[OpenSector]| group.iter().flat_map(|open| &open.due).copied().min();
    while let Some(distance) = soonest(group).filter(|&due| due < State::LONGEST) {
        progress.begin_stage(&format!("{}, distance {distance}", group[0].turns.layout.sector));
        let news: Vec<_> = group.iter_mut().map(|open| open.news(distance)).collect();
        for (open, news) in group.iter_mut().zip(news.iter().rev()) {
            match open.turns.lifted {
                Some(_) => open.learn_by_flights(news, distance),
                None => open.learn_by_slides(news, distance),
            }
        }
    }
}

impl OpenSector {
    /// Makes the first pass, and counts its positions as steps.
    pub fn new(turns: QuietTurns, exits: &Exits, progress: &dyn Progress) -> Self {
        let (layout, mut states) = (&turns.layout, Vec::new());
        states.par_extend(rayon::iter::repeat_n(State::DRAW, layout.size()));
        let rows = states.par_chunks_mut(layout.width).zip(&layout.rows.occupied);
        let fill = |(row, &occupied): (&mut [State], &PointSet)| {
            dispatch!(turns.cpu, simd => for (column, state) in row.iter_mut().enumerate() {
                let position = turns.position(simd, occupied, column);
                let (exit, quiet_turns) = best_exit(simd, &turns.rules, exits, position);
                *state = State::new(exit, quiet_turns);
            });
            progress.advance(row.len() as u64);
            row.iter().min().and_then(|state| state.distance()).unwrap_or(u16::MAX)
        };
        let due = rows.map(fill).collect();
        Self { turns, states, due }
    }

    /// Row by row, the positions that are decided at this distance.
    fn news(&mut self, distance: u16) -> Vec<Vec<Decided>> {
        let mut due = std::mem::take(&mut self.due);
        let of_row = |(row, due): (usize, &mut u16)| match *due == distance {
            true => dispatch!(self.turns.cpu, simd => self.news_of_row(simd, row, due)),
            false => Vec::new(),
        };
        let news = due.par_iter_mut().enumerate().map(of_row).collect();
        self.due = due;
        news
    }

    #[inline(always)]
    fn news_of_row<S: Simd>(&self, simd: S, row: usize, due: &mut u16) -> Vec<Decided> {
        let (Layout { rows, width, .. }, distance) = (&self.turns.layout, *due);
        let (states, occupied) = (&self.states[row * width..][..*width], rows.occupied[row]);
        let (mut count, mut wait) = (0_u32, u16::MAX);
        for state in states {
            count += u32::from(*state == State::decided_in(distance));
            wait = wait.min(state.wait_after(distance));
        }
        *due = wait.saturating_add(distance + 1);

        let mut news = Vec::with_capacity(count as usize);
        for (first, states) in (0..).step_by(64).zip(states.chunks(64)) {
            let mut decided = 0_u64;
            for (column, state) in states.iter().enumerate() {
                decided |= u64::from(*state == State::decided_in(distance)) << column;
            }
            while decided != 0 {
                let column = first + decided.trailing_zeros() as usize;
                decided &= decided - 1;
                news.push(self.turns.decided(self.turns.position(simd, occupied, column)));
            }
        }
        news
    }

    /// Takes in what the twin has decided at this distance, where the mover flies.
    fn learn_by_flights(&mut self, news: &[Vec<Decided>], distance: u16) {
        let Self { turns, states, due } = self;
        let QuietTurns { layout, lifted: Some(lifted), rules, cpu, .. } = turns else { return };
        let flights = Flights::new(*cpu, rules.board.points, [layout, lifted], news);
        let rows = states.par_chunks_mut(layout.width).zip(due).enumerate();
        rows.for_each_init(
            || vec![0; layout.width],
            |counts, (row, (states, due))| {
                dispatch!(*cpu, simd => if flights.count(simd, layout, row, counts) {
                    let mut wait = u16::MAX;
                    for (state, count) in states.iter_mut().zip(&mut *counts) {
                        let count = std::mem::take(count);
                        let learnt = match distance % 2 {
                            0 => state.with_win(distance + 1),
                            _ => state.with_losses(count, distance + 1),
                        };
                        *state = if count > 0 { learnt } else { *state };
                        wait = wait.min(state.wait_after(distance));
                    }
                    *due = wait.saturating_add(distance + 1).min(*due);
                });
            },
        );
    }

    /// The same where it slides.
    fn learn_by_slides(&mut self, news: &[Vec<Decided>], distance: u16) {
        let Self { turns, states, due } = self;
        let is_near = turns.rows_near(news);
        let with_loss = |state: State, turns| state.with_losses(1, turns);
        let rows = states.par_chunks_mut(turns.layout.width).zip(due).enumerate();
        rows.filter(|(row, _)| is_near[*row].load(Relaxed)).for_each(|(row, (states, due))| {
            let wait = dispatch!(turns.cpu, simd => match distance % 2 {
                0 => learn_in_row(simd, turns, row, states, news, distance, State::with_win),
                _ => learn_in_row(simd, turns, row, states, news, distance, with_loss),
            });
            *due = wait.saturating_add(distance + 1).min(*due);
        });
    }
}

/// Gives the least [`State::wait_after`] of the states that it touched.
#[inline(always)]
fn learn_in_row<S: Simd>(
    simd: S,
    turns: &QuietTurns,
    row: usize,
    states: &mut [State],
    news: &[Vec<Decided>],
    distance: u16,
    learn: impl Fn(State, u16) -> State,
) -> u16 {
    let (occupied, mut wait) = (turns.layout.rows.occupied[row], u16::MAX);
    turns.each_slide_to_news(
        simd,
        occupied,
        &turns.slides(occupied),
        news,
        #[inline(always)]
        |column| {
            states[column] = learn(states[column], distance + 1);
            wait = wait.min(states[column].wait_after(distance));
        },
    );
    wait
}
