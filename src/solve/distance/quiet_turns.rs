//! The turns that lead from a sector to its twin, and passing news back along them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use arrayvec::ArrayVec;
use fearless_simd::Simd;
use rayon::prelude::*;

use crate::base::cpu::{Cpu, prefetch};
use crate::game::{PointSet, Position, Rules, Side};
use crate::solve::index::layout::{Image, Index, Layout, movers};
use crate::solve::index::sector::Sector;

/// A position that has just been decided, by the pieces of the side that moved last.
#[derive(Clone, Copy)]
pub struct Decided {
    pub pieces: PointSet,
    /// Those that a quiet turn can have brought: to close a mill would have been to shoot.
    pub arrivals: PointSet,
}

/// From an occupied point to an empty one next to it.
pub struct Slide<'a> {
    pub from: PointSet,
    pub to: PointSet,
    /// The row that it leads to, the symmetry that leads there, and the one back.
    pub row: usize,
    pub images: &'a [Image; 2],
}

/// Whether a piece that arrives at a point shoots nothing, beside those that `stay`.
#[inline(always)]
pub fn is_quiet(rules: &Rules, [stay, opponents]: [PointSet; 2], to: PointSet) -> bool {
    !rules.board.squares.completes_mill(stay, to.first())
        || rules.victims(Position::new([stay, opponents], [0; 2], Side::First)).is_empty()
}

pub struct QuietTurns {
    pub layout: Layout,
    /// If the mover flies, that of the positions with one of its pieces lifted.
    pub lifted: Option<Layout>,
    pub rules: Rules,
    pub cpu: Cpu,
    pub shares: Vec<u32>,
}

impl QuietTurns {
    pub fn new(rules: Rules, index: &Index, sector: Sector, cpu: Cpu) -> Self {
        let (layout, [mover, opponent]) = (index.layout(sector), sector.pieces);
        let lifted = (sector.hands[0] == 0 && mover <= rules.fly_at)
            .then(|| index.layout(Sector { pieces: [mover - 1, opponent], ..sector }));
        Self { shares: layout.shares(), layout, lifted, rules, cpu }
    }

    #[inline(always)]
    pub fn position<S: Simd>(&self, simd: S, occupied: PointSet, column: usize) -> Position {
        self.layout.sector.position(occupied, movers(simd, self.shares[column], occupied))
    }

    /// A position as news for the twin.
    #[inline(always)]
    pub fn decided(&self, now: Position) -> Decided {
        let before = Position { mover: now.opponent, opponent: now.mover };
        let (pieces, can_shoot) = (before.mover.pieces(), !self.rules.victims(before).is_empty());
        let shooters =
            if can_shoot { self.rules.board.squares.in_mills(pieces) } else { PointSet::EMPTY };
        Decided { pieces, arrivals: pieces ^ shooters }
    }

    /// The rows that the news may concern by a slide. Where much is new, finding out would not pay.
    pub fn rows_near(&self, news: &[Vec<Decided>]) -> Vec<AtomicBool> {
        let rows = &self.layout.rows;
        let with_news = || rows.occupied.par_iter().zip(news).filter(|(_, news)| !news.is_empty());
        let is_widespread = with_news().count() > news.len() / 16;
        let is_near: Vec<_> = news.iter().map(|_| AtomicBool::new(is_widespread)).collect();
        if !is_widespread {
            with_news().for_each(|(&occupied, _)| {
                for slide in self.slides(occupied) {
                    is_near[slide.row].store(true, Relaxed);
                }
            });
        }
        is_near
    }

    /// Those of a row, for whichever side has the piece.
    #[inline(always)]
    pub fn slides(&self, occupied: PointSet) -> ArrayVec<Slide<'_>, 40> {
        let mut slides = ArrayVec::new();
        for from in occupied.singles() {
            for to in self.rules.board.squares.neighbours(from).without(occupied).singles() {
                let (row, images) = self.layout.rows.find(occupied ^ from ^ to);
                slides.push(Slide { from, to, row, images });
            }
        }
        slides
    }

    /// Visits a column of a row once for each of its slides to the news.
    #[inline(always)]
    pub fn each_slide_to_news<S: Simd>(
        &self,
        simd: S,
        occupied: PointSet,
        slides: &[Slide],
        news: &[Vec<Decided>],
        mut visit: impl FnMut(usize),
    ) {
        // The news lies all over the memory, so it is all asked for before any is read.
        slides.iter().for_each(|slide| prefetch(simd, news[slide.row].as_ptr()));
        let mut arrived = [PointSet::EMPTY; 256];
        for &Slide { from, to, row, images: [there, back] } in slides {
            let target = there.of(to);
            for news in news[row].chunks(arrived.len()) {
                // Half of the news is about the other colour, so a branch would often guess wrong.
                let mut count = 0;
                for Decided { pieces, arrivals } in news {
                    arrived[count % arrived.len()] = *pieces;
                    count += usize::from(arrivals.intersects(target));
                }
                for &pieces in &arrived[..count] {
                    visit(self.layout.column(simd, occupied, back.of(pieces) ^ from ^ to));
                }
            }
        }
    }
}
