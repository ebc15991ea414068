//! Our own methods, measured by simulation against a known truth.

mod cases;
mod world;

use rayon::prelude::*;

use self::cases::CASES;
use crate::dice::{Dice, Key};
use crate::engine::Resources;
use crate::report::{Table, row};
use crate::stats::Confidence;
use crate::stats::binomial::wilson;

pub const REPEATS: u64 = 2000;

/// What the share of successes should be.
#[derive(Clone, Copy, PartialEq)]
enum Aim {
    /// Coverage from 93% to 97%.
    Nominal,
    /// Coverage of at least 93%, and by design often much more.
    Conservative,
    /// An error rate of 5%, or up to 2 points more.
    ErrorRate,
}

struct Case {
    method: &'static str,
    situation: &'static str,
    aim: Aim,
    /// One simulated study: whether its interval held the truth, or its test erred.
    trial: fn(&mut Dice) -> bool,
}

/// `None` if the resources were halted.
pub fn calibrate(
    repeats: u64,
    seed: u64,
    pool: &rayon::ThreadPool,
    resources: &Resources,
) -> Option<Table<'static>> {
    let measure = |case: &Case| {
        let key = Key::new(seed, &format!("calibration of {}: {}", case.method, case.situation));
        let succeeds =
            |&repeat: &u64| !resources.is_halted() && (case.trial)(&mut key.stream(repeat));
        let share = pool.install(|| (0..repeats).into_par_iter().filter(succeeds).count()) as f64
            / repeats as f64;
        let interval = wilson(share, repeats as f64, Confidence::default());
        let (measure, aim, range) = match case.aim {
            Aim::Nominal => ("coverage", "0.93 to 0.97", 0.93..=0.97),
            Aim::Conservative => ("coverage", "at least 0.93: conservative by design", 0.93..=1.0),
            Aim::ErrorRate => ("error rate", "at most 0.07", 0.0..=0.07),
        };
        row![
            case.method,
            case.situation,
            measure,
            repeats,
            share,
            interval.low,
            interval.high,
            aim,
            range.contains(&share)
        ]
    };
    let rows: Vec<_> = CASES.iter().map(measure).collect();
    let columns = "method,situation,measure,repeats,estimate,low,high,aim,meets_aim";
    (!resources.is_halted()).then(|| Table::new(columns, rows))
}
