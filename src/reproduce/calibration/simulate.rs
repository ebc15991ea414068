//! Running the cases, and `calibration.csv`.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::cases::{Aim, CASES, Case};
use crate::dice::Key;
use crate::engine::Resources;

use crate::stats::Confidence;
use crate::stats::binomial::wilson;
use crate::table::{Bounds, FileRow};

pub const REPEATS: u64 = 2000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CalibrationRow {
    pub method: String,
    pub situation: String,
    pub measure: String,
    repeats: u64,
    pub bounds: Bounds,
    pub aim: String,
    pub meets_aim: bool,
}

impl FileRow for CalibrationRow {
    const FILE: &str = "calibration.csv";
}

/// `None` if the resources were halted.
pub fn calibrate(
    repeats: u64,
    seed: u64,
    pool: &rayon::ThreadPool,
    resources: &Resources,
) -> Option<Vec<CalibrationRow>> {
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
        CalibrationRow {
            method: case.method.into(),
            situation: case.situation.into(),
            measure: measure.into(),
            repeats,
            bounds: Bounds::new(Some(share), Some(interval)),
            aim: aim.into(),
            meets_aim: range.contains(&share),
        }
    };
    Some(CASES.iter().map(measure).collect()).filter(|_| !resources.is_halted())
}
