//! Solving a sector and its twin backward from the endings, one distance at a time.
//!
//! Each row has one owner, which pulls the news from the rows that its quiet turns lead to. So no
//! two threads write to one place, and the result is the same on any number of them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use arrayvec::ArrayVec;
use fearless_simd::Simd;
use rayon::prelude::*;

use super::exits::{Exits, fill_row};
use super::flights::{Decided, Flights};
use crate::base::cpu::{Cpu, dispatch, prefetch};
use crate::base::progress::Progress;
use crate::game::{PointSet, Position, Rules};
use crate::solve::index::layout::{Index, Layout, movers};
use crate::solve::index::sector::Sector;
use crate::solve::value::state::State;

/// A sector being solved.
pub struct OpenSector {
    pub layout: Layout,
    pub states: Vec<State>,
    /// If the mover flies, that of the positions with one of its pieces lifted.
    lifted: Option<Layout>,
    rules: Rules,
    cpu: Cpu,
    shares: Vec<u32>,
    /// For each row, the next distance at which it has news.
    due: Vec<u16>,
}

/// Draws what follows from the quiet turns between these sectors: twins, or one that is its own.
pub fn settle(group: &mut [OpenSector], progress: &dyn Progress) {
    let soonest = |group: &[OpenSector]| group.iter().flat_map(|open| &open.due).copied().min();
    while let Some(distance) = soonest(group).filter(|&due| due < State::LONGEST) {
        progress.begin_stage(&format!("{}, distance {distance}", group[0].layout.sector));
        let news: Vec<_> = group.iter_mut().map(|open| open.news(distance)).collect();
        for (open, news) in group.iter_mut().zip(news.iter().rev()) {
            match open.lifted {
                Some(_) => open.learn_by_flights(news, distance),
                None => open.learn_by_slides(news, distance),
            }
        }
    }
}

impl OpenSector {
    /// Makes the first pass, and counts its positions as steps.
    pub fn new(
        rules: Rules,
        index: &Index,
        sector: Sector,
        exits: &Exits,
        cpu: Cpu,
        progress: &dyn Progress,
    ) -> Self {
        let (layout, [mover, opponent]) = (index.layout(sector), sector.pieces);
        let lifted = (sector.hands[0] == 0 && mover <= rules.fly_at)
            .then(|| index.layout(Sector { pieces: [mover - 1, opponent], ..sector }));
        let (shares, context) = (layout.shares(), (&rules, sector, exits));
        let mut states = Vec::new();
        states.par_extend(rayon::iter::repeat_n(State::DRAW, layout.size()));
        let rows = states.par_chunks_mut(layout.width).zip(&layout.rows.occupied);
        let fill = |(row, &occupied): (&mut [State], &PointSet)| {
            dispatch!(cpu, simd => fill_row(simd, context, occupied, &shares, row));
            progress.advance(row.len() as u64);
            row.iter().min().and_then(|state| state.distance()).unwrap_or(u16::MAX)
        };
        let due = rows.map(fill).collect();
        Self { layout, states, lifted, rules, cpu, shares, due }
    }

    /// Row by row, the positions that are decided at this distance.
    fn news(&mut self, distance: u16) -> Vec<Vec<Decided>> {
        let mut due = std::mem::take(&mut self.due);
        let of_row = |(row, due): (usize, &mut u16)| match *due == distance {
            true => dispatch!(self.cpu, simd => self.news_of_row(simd, row, due)),
            false => Vec::new(),
        };
        let news = due.par_iter_mut().enumerate().map(of_row).collect();
        self.due = due;
        news
    }

    #[inline(always)]
    fn news_of_row<S: Simd>(&self, simd: S, row: usize, due: &mut u16) -> Vec<Decided> {
        let (Layout { sector, rows, width, .. }, distance) = (&self.layout, *due);
        let (states, occupied) = (&self.states[row * width..][..*width], rows.occupied[row]);
        let (mut count, mut wait) = (0_u32, u16::MAX);
        for state in states {
            count += u32::from(*state == State::decided_in(distance));
            wait = wait.min(state.wait_after(distance));
        }
        *due = wait.saturating_add(distance + 1);

        let mut news = Vec::with_capacity(count as usize);
        for (states, shares) in states.chunks(64).zip(self.shares.chunks(64)) {
            let mut decided = 0_u64;
            for (column, state) in states.iter().enumerate() {
                decided |= u64::from(*state == State::decided_in(distance)) << column;
            }
            while decided != 0 {
                let share = shares[decided.trailing_zeros() as usize];
                decided &= decided - 1;
                let now = sector.position(occupied, movers(simd, share, occupied));
                let before = Position { mover: now.opponent, opponent: now.mover };
                let (pieces, can_shoot) =
                    (before.mover.pieces(), !self.rules.victims(before).is_empty());
                let shooters = if can_shoot {
                    self.rules.board.squares.in_mills(pieces)
                } else {
                    PointSet::EMPTY
                };
                news.push(Decided { pieces, arrivals: pieces ^ shooters });
            }
        }
        news
    }

    /// Takes in what the twin has decided at this distance, where the mover flies.
    fn learn_by_flights(&mut self, news: &[Vec<Decided>], distance: u16) {
        let Self { layout, states, lifted: Some(lifted), rules, cpu, due, .. } = self else {
            return;
        };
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
        let (mut states, mut due) =
            (std::mem::take(&mut self.states), std::mem::take(&mut self.due));
        let (this, is_near) = (&*self, self.rows_near(news));
        let with_loss = |state: State, turns| state.with_losses(1, turns);
        let rows = states.par_chunks_mut(this.layout.width).zip(&mut due).enumerate();
        rows.filter(|(row, _)| is_near[*row].load(Relaxed)).for_each(|(row, (states, due))| {
            let wait = dispatch!(this.cpu, simd => match distance % 2 {
                0 => this.learn_in_row(simd, row, states, news, distance, State::with_win),
                _ => this.learn_in_row(simd, row, states, news, distance, with_loss),
            });
            *due = wait.saturating_add(distance + 1).min(*due);
        });
        (self.states, self.due) = (states, due);
    }

    /// The rows that the news may concern. Where much is new, finding out would not pay.
    fn rows_near(&self, news: &[Vec<Decided>]) -> Vec<AtomicBool> {
        let rows = &self.layout.rows;
        let with_news = || rows.occupied.par_iter().zip(news).filter(|(_, news)| !news.is_empty());
        let is_widespread = with_news().count() > news.len() / 16;
        let is_near: Vec<_> = news.iter().map(|_| AtomicBool::new(is_widespread)).collect();
        if !is_widespread {
            with_news().for_each(|(&occupied, _)| {
                self.each_move(occupied, |from, to| {
                    is_near[rows.find(occupied ^ from ^ to).0].store(true, Relaxed);
                });
            });
        }
        is_near
    }

    /// Visits each pair of an occupied and an empty point that the side to move could slide between.
    #[inline(always)]
    fn each_move(&self, occupied: PointSet, mut visit: impl FnMut(PointSet, PointSet)) {
        for from in occupied.singles() {
            for to in self.rules.board.squares.neighbours(from).without(occupied).singles() {
                visit(from, to);
            }
        }
    }

    /// Gives the least [`State::wait_after`] of the states that it touched.
    #[inline(always)]
    fn learn_in_row<S: Simd>(
        &self,
        simd: S,
        row: usize,
        states: &mut [State],
        news: &[Vec<Decided>],
        distance: u16,
        learn: impl Fn(State, u16) -> State,
    ) -> u16 {
        let (layout, occupied) = (&self.layout, self.layout.rows.occupied[row]);
        // The news lies all over the memory, so it is all asked for before any is read.
        let mut moves = ArrayVec::<_, 40>::new();
        self.each_move(
            occupied,
            #[inline(always)]
            |from, to| {
                let (next_row, images) = layout.rows.find(occupied ^ from ^ to);
                moves.push((from, to, images, &news[next_row]));
            },
        );
        moves.iter().for_each(|(.., news)| prefetch(simd, news.as_ptr()));
        let (mut wait, mut arrived) = (u16::MAX, [PointSet::EMPTY; 256]);
        for &(from, to, [there, back], news) in &moves {
            let target = there.of(to);
            for news in news.chunks(arrived.len()) {
                // Half of the news is about the other colour, so a branch would often guess wrong.
                let mut count = 0;
                for Decided { pieces, arrivals } in news {
                    arrived[count % arrived.len()] = *pieces;
                    count += usize::from(arrivals.intersects(target));
                }
                for &pieces in &arrived[..count] {
                    let column = layout.column(simd, occupied, back.of(pieces) ^ from ^ to);
                    states[column] = learn(states[column], distance + 1);
                    wait = wait.min(states[column].wait_after(distance));
                }
            }
        }
        wait
    }
}
