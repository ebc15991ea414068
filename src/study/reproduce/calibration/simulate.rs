//! Running the cases, and `calibration.csv`.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::cases::{Aim, Case};
use super::studies::Study;
use crate::base::dice::Key;
use crate::engine::Resources;
use crate::render::table::{Bounds, Unit, file_row};
use crate::stats::Confidence;
use crate::stats::binomial::wilson;
use crate::study::report::{Presented, Rounding};

pub const REPEATS: u64 = 2000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CalibrationRow {
    pub method: String,
    pub situation: String,
    pub measure: String,
    pub repeats: u64,
    pub bounds: Bounds,
    pub aim: String,
    pub meets_aim: bool,
    /// The share of studies whose output warns that the interval is rough.
    pub warned: Option<f64>,
    /// The share that miss the truth with no such warning.
    pub unwarned_misses: Option<f64>,
}

impl CalibrationRow {
    pub fn is_coverage(&self) -> bool {
        self.measure == "coverage"
    }
}
file_row!(CalibrationRow, "calibration.csv");

impl Presented for CalibrationRow {
    const ROUNDING: Rounding = Rounding::Plain(Unit::Percent);
}

/// A share of so many simulations, with its interval.
pub fn share_of(repeats: u64, share: f64) -> Bounds {
    Bounds::new(Some(share), Some(wilson(share, repeats as f64, Confidence::default())))
}

/// `None` if the resources were halted.
pub fn calibrate(
    repeats: u64,
    seed: u64,
    pool: &rayon::ThreadPool,
    resources: &Resources,
) -> Option<Vec<CalibrationRow>> {
    let measure = |case: Case| {
        let key = Key::new(seed, &format!("calibration of {}: {}", case.method, case.situation));
        let simulate =
            |repeat| (!resources.is_halted()).then(|| (case.simulate)(&mut key.stream(repeat)));
        let count = |study: Study| {
            [study.succeeds, study.warns, !study.succeeds && !study.warns].map(u64::from)
        };
        let counts = pool.install(|| {
            let each = (0..repeats).into_par_iter().filter_map(simulate).map(count);
            each.reduce(|| [0; 3], |a, b| [a[0] + b[0], a[1] + b[1], a[2] + b[2]])
        });
        let [share, warned, unwarned_misses] = counts.map(|count| count as f64 / repeats as f64);
        let (measure, aim, meets_aim) = match case.aim {
            Aim::Nominal => ("coverage", "0.93 to 0.97", (0.93..=0.97).contains(&share)),
            Aim::Conservative => {
                ("coverage", "at least 0.93: conservative by design", share >= 0.93)
            }
            Aim::HoldsOrWarns => {
                ("coverage", "at least 0.93, or a warning", unwarned_misses <= 0.07)
            }
            Aim::ErrorRate => ("error rate", "at most 0.07", share <= 0.07),
        };
        let is_interval = case.aim != Aim::ErrorRate;
        CalibrationRow {
            method: case.method.into(),
            situation: case.situation,
            measure: measure.into(),
            repeats,
            bounds: share_of(repeats, share),
            aim: aim.into(),
            meets_aim,
            warned: is_interval.then_some(warned),
            unwarned_misses: is_interval.then_some(unwarned_misses),
        }
    };
    Some(Case::all().map(measure).collect()).filter(|_| !resources.is_halted())
}
