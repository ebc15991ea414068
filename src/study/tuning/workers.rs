//! The threads of a tuning. Each keeps its two engines from step to step, as a program may be slow
//! to start.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};

use super::spsa::Spsa;
use crate::base::error::{Error, Result};
use crate::experiment::definition::Cell;
use crate::game::Side;
use crate::run::tournament::{Players, Runner};

type PairOrder = (u64, [Vec<(String, String)>; 2]);
/// The half points of `a`, or `None` if the pair was halted.
type PairPoints = Result<Option<u8>>;

pub struct Workers {
    orders: Sender<PairOrder>,
    results: Receiver<(u64, PairPoints)>,
}

impl Workers {
    /// Both engines of `cell` have every setting that is tuned.
    pub fn with<T>(cell: &Cell, seed: u64, runner: &Runner, lead: impl FnOnce(Self) -> T) -> T {
        let ((orders, inbox), (outbox, results)) = (channel::<PairOrder>(), channel());
        let inbox = Mutex::new(inbox);
        let work = || {
            let mut players = Players::new(cell, seed, &runner.resources);
            let next = || inbox.lock().ok()?.recv().ok();
            while let Some((pair, settings)) = next() {
                let points = match runner.resources.is_halted() {
                    true => Ok(None),
                    false => play(&mut players, cell, pair, &settings),
                };
                runner.progress.advance(2);
                let _it_may_have_stopped = outbox.send((pair, points));
            }
        };
        std::thread::scope(|scope| {
            scope.spawn(work);
            // Where the system has no room for more threads, fewer give the same results.
            let start = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
            (1..runner.threads.get()).map_while(start).for_each(drop);
            lead(Self { orders, results })
        })
    }

    /// The half points of `a` in each of the next pairs, or `None` if they were halted.
    pub fn play(&self, spsa: &Spsa) -> Result<Option<Vec<u8>>> {
        for pair in spsa.next_pairs() {
            self.orders.send((pair, spsa.settings(pair))).expect("the workers wait for orders");
        }
        let mut results: Vec<_> = self.results.iter().take(spsa.next_pairs().count()).collect();
        results.sort_by_key(|(pair, _)| *pair);
        results.into_iter().map(|(_, points)| points).collect()
    }
}

/// A forfeit is an error, as it would teach what makes the engine fail and not what makes it strong.
fn play(
    players: &mut Players,
    cell: &Cell,
    pair: u64,
    settings: &[Vec<(String, String)>; 2],
) -> PairPoints {
    (0..2).try_for_each(|seat| players.change_settings(seat, &settings[seat]))?;
    let batch = players.play(std::iter::once(pair), false);
    if let Some((engine, why)) = &batch.failure {
        return Err(why.as_error(engine));
    }
    let Some(played) = batch.pairs().next() else { return Ok(None) };
    let mut points = 0;
    for (number, (record, details)) in (2 * pair..).zip(played.records.iter().zip(played.details)) {
        let own = record.kind.points(Side::of_game(number)) as u8;
        if let Some(reason) = details.and_then(|it| it.forfeit.as_ref()) {
            let loser = cell.a.with(&settings[usize::from(own > 0)])?;
            return Err(Error::Failed(format!("`{loser}` forfeits game {number}: {reason}")));
        }
        points += own;
    }
    Ok(Some(points))
}
