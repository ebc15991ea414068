//! What the search needs of an evaluation, and v3's own: its weights, and the CSV file that holds them.

use std::array::from_fn;
use std::fmt;
use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, i32x16, u32x16};
use itertools::Itertools;

use super::features::{FEATURES, WeightPhase, features};
use crate::base::dice::short_hash;
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::sheet::Sheet;
use crate::base::input::{Named, unknown, whole};
use crate::game::{PointSet, Position, Rules};

/// v3 and v4 differ in nothing else.
pub trait Heuristic {
    /// Otherwise it is given only [classic](Rules::are_classic) rules.
    const PLAYS_ANY_GAME: bool;

    /// For the side to move, and well within ±30,000.
    fn evaluate<S: Simd>(&mut self, simd: S, rules: &Rules, position: Position) -> i32;

    /// It will soon be asked about this position.
    #[inline(always)]
    fn expect<S: Simd>(&self, _simd: S, _position: Position) {}

    fn reliance(&self) -> Reliance;
}

/// How far the search leans on an evaluation.
#[derive(Clone, Copy)]
pub struct Reliance {
    /// How many shots may follow the last turn.
    pub quiescence: i32,
    /// How far ahead a position must be to go unsearched, and how much more for each turn of depth.
    pub safe_lead: i32,
    pub safe_lead_a_turn: i32,
    /// The greatest depth at which it may.
    pub prunes_up_to: i32,
    /// From this depth on, turns are tried in the order of their evaluations.
    pub orders_from: i32,
    /// A turn is then searched one turn less deeply for each such gap between it and the best.
    pub gap_a_turn: i32,
    /// So many nodes pass between two looks at the clock.
    pub nodes_between_looks: u64,
}

const COLUMNS: [&str; 4] = ["phase", "feature", "mover", "opponent"];
/// Evaluations stay below this, and so well clear of a win.
const LARGEST_SCORE: i32 = 20_000;

/// By phase, then for the side to move and the other, then by feature. A score of 100 is
/// about the worth of a piece.
#[derive(Clone, Debug, PartialEq)]
pub struct V3Weights(pub [[[i16; FEATURES.len()]; 2]; WeightPhase::COUNT]);

/// The weights in the order of the lanes of [`features`].
#[repr(align(64))]
pub struct LaneWeights([[[i32; 16]; 3]; WeightPhase::COUNT]);

impl Heuristic for LaneWeights {
    const PLAYS_ANY_GAME: bool = true;

    #[inline(always)]
    fn evaluate<S: Simd>(&mut self, simd: S, rules: &Rules, position: Position) -> i32 {
        self.weigh(simd, rules, position, features(simd, rules, position))
    }

    #[inline(always)]
    fn reliance(&self) -> Reliance {
        Reliance {
            quiescence: 4,
            safe_lead: 0,
            safe_lead_a_turn: 45,
            prunes_up_to: 4,
            orders_from: i32::MAX,
            gap_a_turn: i32::MAX,
            nodes_between_looks: 1024,
        }
    }
}

impl LaneWeights {
    #[inline(always)]
    pub fn weigh<S: Simd>(
        &self,
        simd: S,
        rules: &Rules,
        position: Position,
        features: [u32x16<S>; 3],
    ) -> i32 {
        let weights = &self.0[WeightPhase::of(rules, position) as usize];
        let mut sum = i32x16::splat(simd, 0);
        for part in 0..3 {
            sum += i32x16::load_array_ref(simd, &weights[part])
                * features[part].bitcast::<i32x16<S>>();
        }
        sum.reduce_sum().clamp(-LARGEST_SCORE, LARGEST_SCORE)
    }
}

impl V3Weights {
    pub fn in_lanes(&self) -> LaneWeights {
        LaneWeights(self.0.map(|sides| {
            from_fn(|part| from_fn(|lane| sides[lane % 2][8 * part + lane / 2].into()))
        }))
    }

    /// A name for the weights, wherever their file lies.
    pub fn name(&self) -> String {
        format!("file-{}", short_hash(&self.to_string()))
    }

    pub fn tuned(rules: &Rules) -> Self {
        static TUNED: LazyLock<[V3Weights; 2]> = LazyLock::new(|| {
            [include_str!("nine-mens-morris.csv"), include_str!("morabaraba.csv")].map(|text| {
                V3Weights::parse(text, "built-in weights").expect("they are well formed")
            })
        });
        TUNED[usize::from(rules.board.squares.mill_spokes == PointSet::SQUARES)].clone()
    }

    pub fn plain() -> Self {
        let mover = FEATURES.map(|feature| match feature {
            "pieces" => 100,
            "pieces_in_mills" | "open_lines" => 10,
            "slides" => 2,
            _ => 0,
        });
        Self([[mover, mover.map(|weight| -weight)]; WeightPhase::COUNT])
    }

    /// The text must give every weight once.
    pub fn parse(text: &str, name: &str) -> Result<Self> {
        let is_header =
            |names: &[String]| COLUMNS.iter().all(|column| names.iter().any(|name| name == column));
        let sheet = Sheet::find(text.as_bytes(), name, is_header)?;
        let mut sheet =
            sheet.ok_or_else(|| bad_input!("{name} has no header line `{}`", COLUMNS.join(",")))?;
        let columns: Vec<_> = COLUMNS.iter().map(|column| sheet.column(&[column])).try_collect()?;
        let mut weights = Self([[[0; FEATURES.len()]; 2]; WeightPhase::COUNT]);
        let mut missing = WeightPhase::all().cartesian_product(FEATURES).collect_vec();
        while let Some(row) = sheet.next_row()? {
            let [phase, feature, mover, opponent] =
                [0, 1, 2, 3].map(|i| row.get(columns[i].unwrap_or(i)));
            let mut read = || {
                let index = FEATURES.iter().position(|known| known.eq_ignore_ascii_case(feature));
                let index = index.ok_or_else(|| unknown("feature", feature, FEATURES))?;
                let phase = WeightPhase::from_name(phase)?;
                let place = missing.iter().position(|&weight| weight == (phase, FEATURES[index]));
                let given_twice = || bad_input!("{},{feature} is given twice", phase.name());
                missing.remove(place.ok_or_else(given_twice)?);
                for (side, text) in weights.0[phase as usize].iter_mut().zip([mover, opponent]) {
                    side[index] = whole(text, -10_000..=10_000)?;
                }
                Ok(())
            };
            read().at(format_args!("{name}:{}", row.line))?;
        }
        let shown =
            missing.iter().take(3).map(|(phase, feature)| format!("{},{feature}", phase.name()));
        match missing.len() {
            0 => Ok(weights),
            count => Err(bad_input!(
                "{name} lacks {count} of its {} rows, beginning with {}: is it cut short? A weight that is to be 0 must say so",
                WeightPhase::COUNT * FEATURES.len(),
                shown.format("; ")
            )),
        }
    }
}

impl fmt::Display for V3Weights {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", COLUMNS.join(","))?;
        for ((phase, [mover, opponent]), (index, feature)) in
            WeightPhase::all().zip(self.0).cartesian_product(FEATURES.iter().enumerate())
        {
            writeln!(f, "{},{feature},{},{}", phase.name(), mover[index], opponent[index])?;
        }
        Ok(())
    }
}
