//! Each metric of the matched cells: after, less before.

use std::num::NonZero;
use std::path::Path;

use itertools::Itertools;
use serde::Serialize;

use super::matching::matched;
use crate::base::error::{Result, bad_input};
use crate::base::input::Named;
use crate::engine::Resources;
use crate::experiment::definition::{Labels, Plan};
use crate::experiment::metrics::Metric;
use crate::experiment::results::Findings;
use crate::render::table::{Bounds, Table, row};
use crate::run::archive::findings_of_run;
use crate::run::store::{Folder, GamesFormat, JOURNAL, Journal, Manifest};
use crate::run::tournament::Runner;
use crate::stats::contrast::{Term, combine, combine_independent};
use crate::stats::{Confidence, Inference, Method};

#[derive(Clone, Default, Serialize)]
struct DifferenceRow {
    cell_before: String,
    cell_after: String,
    variant: String,
    a_before: String,
    a_after: String,
    b_before: String,
    b_after: String,
    opening: String,
    opening_turns: Option<u32>,
    metric: Metric,
    before: Option<f64>,
    after: Option<f64>,
    bounds: Bounds,
    confidence: f64,
    method: Method,
    rough: bool,
}

pub struct Comparison {
    /// For each pair of cells: what people call it, and its rows.
    cells: Vec<(String, Vec<DifferenceRow>)>,
    /// The cells that have no partner.
    pub notes: Vec<String>,
}

/// The results of a folder, with their pairs in the groups that a comparison needs.
fn findings_in(folder: &Path, confidence: Confidence) -> Result<Findings> {
    let manifest = Folder::finished_run(folder)?;
    if !manifest.kind.played_its_games() {
        return Err(bad_input!(
            "{} is not the folder of one run: name one that `run` or `match` wrote",
            folder.display()
        ));
    }
    let inference = Inference { confidence, ..manifest.experiment.inference };
    let plan =
        Plan { is_compared: true, inference, ..manifest.experiment.clone() }.without_questions();
    let replayed = Journal::open(&folder.join(JOURNAL), false).and_then(|journal| {
        let runner = Runner {
            shard: manifest.shard,
            ..Runner::new(Some(NonZero::<usize>::MIN), Resources::default())
        };
        runner.play(&plan, &[], Some(&journal), None)
    });
    match (replayed, GamesFormat::find_in(folder)) {
        (Ok(results), _) => Ok(Findings::new(plan, results)),
        (Err(_), Some(games)) => findings_of_run(&games, Manifest { experiment: plan, ..manifest }),
        (Err(_), None) => Err(bad_input!(
            "{} has neither its games nor a whole {JOURNAL}: run it again",
            folder.display()
        )),
    }
}

pub fn compare(before: &Path, after: &Path, confidence: Confidence) -> Result<Comparison> {
    let runs = [findings_in(before, confidence)?, findings_in(after, confidence)?];
    let (pairs, labels) = (
        matched(&runs[0].plan.cells, &runs[1].plan.cells),
        runs.each_ref().map(|run| Labels::of(&run.plan)),
    );
    let mut notes = Vec::new();
    for (side, folder) in [before, after].into_iter().enumerate() {
        let mut lone = runs[side].plan.cells.iter().map(Some).collect_vec();
        pairs.iter().for_each(|pair| lone[pair[side]] = None);
        notes.extend(lone.into_iter().flatten().map(|cell| {
            format!("unmatched in {}: {}", folder.display(), labels[side].describe(cell))
        }));
    }
    if pairs.is_empty() {
        return Err(bad_input!(
            "no cell of the two runs differs only in one engine, with the same variant and openings:\n  {}",
            notes.iter().take(10).join("\n  ")
        ));
    }
    if runs[0].plan.seed != runs[1].plan.seed {
        notes.push("the runs have different seeds, and so different openings: with one seed the intervals would be narrower".into());
    }
    let of_pair = |pair: [usize; 2]| {
        let [old, new] = [0, 1].map(|side| &runs[side].plan.cells[pair[side]]);
        let change = |old, new| match (labels[0].label(old), labels[1].label(new)) {
            (old, new) if old == new => new.to_string(),
            (old, new) => format!("{old} → {new}"),
        };
        (
            new.describe_as(&change(&old.a, &new.a), &change(&old.b, &new.b)),
            rows(&runs, pair, confidence),
        )
    };
    Ok(Comparison { cells: pairs.into_iter().map(of_pair).collect(), notes })
}

fn rows(runs: &[Findings; 2], cells: [usize; 2], confidence: Confidence) -> Vec<DifferenceRow> {
    let [old, new] = [0, 1].map(|side| &runs[side].plan.cells[cells[side]]);
    let tallies = [0, 1].map(|side| &runs[side].results[cells[side]].tally);
    let row = |metric: Metric| {
        let mut terms = [(0, -1.0), (1, 1.0)].map(|(side, weight)| {
            let estimate = tallies[side].estimate(metric, runs[side].plan.inference);
            Term { weight, estimate, sample: tallies[side].sample(metric) }
        });
        // With one seed, a longer run begins with the openings of a shorter one.
        let groups = terms[0].sample.groups.len().max(terms[1].sample.groups.len());
        terms.iter_mut().for_each(|term| term.sample.groups.resize(groups, Default::default()));
        let shares_openings = runs[0].plan.seed == runs[1].plan.seed;
        let difference =
            if shares_openings { combine(&terms, confidence) } else { combine_independent(&terms) };
        DifferenceRow {
            cell_before: old.cell.clone(),
            cell_after: new.cell.clone(),
            variant: new.variant.to_string(),
            a_before: old.a.to_string(),
            a_after: new.a.to_string(),
            b_before: old.b.to_string(),
            b_after: new.b.to_string(),
            opening: new.opening.clone(),
            opening_turns: new.opening_turns,
            metric,
            before: terms[0].estimate.value,
            after: terms[1].estimate.value,
            bounds: difference.into(),
            confidence: confidence.level(),
            method: difference.method,
            rough: difference.is_rough,
        }
    };
    Metric::all()
        .filter(|&metric| tallies.iter().any(|tally| tally.shows(metric)))
        .map(row)
        .collect()
}

impl Comparison {
    pub fn table(&self) -> Table<'_> {
        Table::of(self.cells.iter().flat_map(|(_, rows)| rows.iter().cloned()))
    }

    /// Each pair of cells by its name, with its main metrics rounded.
    pub fn digests(&self) -> impl Iterator<Item = (&str, Table<'_>)> {
        self.cells.iter().map(|(name, rows)| {
            let is_shown = |row: &&DifferenceRow| match row.metric {
                Metric::AScore | Metric::Elo => row.a_after != row.b_after,
                Metric::Ending(ending) => ending.is_forfeit(),
                metric => [Metric::FirstWinDecided, Metric::Draw, Metric::Turns].contains(&metric),
            };
            let line = |row: &DifferenceRow| {
                let [before, after] = [row.before, row.after]
                    .map(|value| row.metric.unit(false).round(Bounds::bare(value)));
                row![
                    row.metric.name(),
                    before,
                    after,
                    row.metric.unit(true).round(row.bounds),
                    if row.rough { "rough" } else { "" }
                ]
            };
            let shown = rows.iter().filter(is_shown).sorted_by_key(|row| !row.metric.is_about_a());
            (
                &**name,
                Table::with_columns(
                    ["metric", "before", "after", "difference", ""],
                    shown.map(line),
                ),
            )
        })
    }
}
