//! Each metric of the matched cells: after, less before.

use std::path::Path;

use itertools::{Itertools, chain, repeat_n};
use serde::Serialize;

use super::matching::matched;
use super::rated::{beyond_the_ladder, matched_standings};
use super::settings::{ComparedRun, differing_settings};
use crate::base::error::{Result, bad_input};
use crate::base::input::Named;
use crate::engine::PlayerName;
use crate::experiment::definition::{Labels, Plan};
use crate::experiment::metrics::Metric;
use crate::experiment::results::{CaveatKind, Caveats, Findings, Severity, Standing};
use crate::game::Ending;
use crate::render::table::{Bounds, Format, Table, row};
use crate::run::archive::findings_of_run;
use crate::run::store::Folder;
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
    metric: Measure,
    before: Option<f64>,
    after: Option<f64>,
    bounds: Bounds,
    confidence: f64,
    method: Method,
    rough: bool,
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Measure {
    /// On a scale, from all the cells of an engine.
    #[default]
    Rating,
    #[serde(untagged)]
    OfCell(Metric),
}

impl Measure {
    /// Its name, and the metric that it is shown like.
    fn with_its_like(self) -> (&'static str, Metric) {
        match self {
            Self::Rating => ("rating", Metric::Elo),
            Self::OfCell(metric) => (metric.name(), metric),
        }
    }
}

pub struct Comparison {
    pub cells: Vec<ComparedCells>,
    /// The cells that have no partner, the settings that differ, and the caveats of each run.
    pub notes: Vec<(Severity, String)>,
}

/// A cell of each run.
pub struct ComparedCells {
    name: String,
    rows: Vec<DifferenceRow>,
    /// Those of both, and of comparing them.
    caveats: Caveats,
}

/// The results of a folder, with their pairs in the groups that a comparison needs.
fn findings_in(folder: &Path, confidence: Confidence) -> Result<(Findings, ComparedRun)> {
    let manifest = Folder::finished_job(folder)?;
    let mut run = manifest.job.played().cloned().ok_or_else(|| {
        let name = folder.display();
        bad_input!("{name} is not the folder of one run: name one that `run` or `match` wrote")
    })?;
    let compared = ComparedRun { shard: run.shard, programs: manifest.programs };
    let inference = Inference { confidence, ..run.experiment.inference };
    run.experiment = Plan { is_compared: true, inference, ..run.experiment }.without_questions();
    Ok((findings_of_run(folder, run)?, compared))
}

pub fn compare(before: &Path, after: &Path, confidence: Confidence) -> Result<Comparison> {
    let (old, old_run) = findings_in(before, confidence)?;
    let (new, new_run) = findings_in(after, confidence)?;
    let pairs = matched(&old.plan.cells, &new.plan.cells);
    let (runs, folders) = ([old, new], [before, after].map(Path::display));
    let labels = runs.each_ref().map(|run| Labels::of(&run.plan));
    let mut unmatched = Vec::new();
    for (side, folder) in folders.iter().enumerate() {
        let mut lone = runs[side].plan.cells.iter().map(Some).collect_vec();
        pairs.iter().for_each(|pair| lone[pair[side]] = None);
        let note = |cell| format!("unmatched in {folder}: {}", labels[side].describe(cell));
        unmatched.extend(lone.into_iter().flatten().map(note));
    }
    if pairs.is_empty() {
        return Err(bad_input!(
            "no cell of the two runs differs only in one engine, with the same variant and openings:\n  {}",
            unmatched.iter().take(10).join("\n  ")
        ));
    }
    let settings =
        differing_settings(runs.each_ref().map(|run| &run.plan), [&old_run, &new_run], &pairs);
    let mut notes = unmatched.into_iter().map(|note| (Severity::Note, note)).collect_vec();
    notes.extend(settings.iter().map(|it| (Severity::Note, it.text.clone())));
    for (run, folder) in runs.iter().zip(folders) {
        let lines = run.caveats.lines(&run.plan).into_iter();
        notes.extend(lines.map(|(severity, line)| (severity, format!("{folder}: {line}"))));
    }
    let change =
        |old: &PlayerName, new: &PlayerName| match (labels[0].label(old), labels[1].label(new)) {
            (old, new) if old == new => new.to_string(),
            (old, new) => format!("{old} → {new}"),
        };
    let of_pair = |pair: [usize; 2]| {
        let [old, new] = [0, 1].map(|side| &runs[side].plan.cells[pair[side]]);
        let own = [runs[0].caveats.of(&[&old.cell]), runs[1].caveats.of(&[&new.cell])];
        let caveats = chain(&settings, own.iter().flat_map(Caveats::iter));
        ComparedCells {
            name: labels[1].describe_as(new, [&change(&old.a, &new.a), &change(&old.b, &new.b)]),
            rows: rows(&runs, pair, confidence),
            caveats: caveats.cloned().collect_vec().into(),
        }
    };
    let of_standings = |standings: [&Standing; 2]| {
        let [old, new] = standings.map(|standing| &standing.entrant.engine);
        let row = rating_row(&runs, standings, confidence)?;
        let own = [0, 1]
            .map(|side| runs[side].caveats.of_entrant(&runs[side].plan, &standings[side].entrant));
        let beyond = beyond_the_ladder(&runs[1], standings);
        let caveats = chain!(&settings, own.iter().flat_map(Caveats::iter), &beyond);
        Some(ComparedCells {
            name: format!("{} on {}", change(old, new), row.b_after),
            rows: vec![row],
            caveats: caveats.cloned().collect_vec().into(),
        })
    };
    // They come last, where a terminal leaves them in view.
    let ratings = matched_standings(&runs, &pairs).into_iter().filter_map(of_standings);
    Ok(Comparison { cells: pairs.iter().copied().map(of_pair).chain(ratings).collect(), notes })
}

fn rating_row(
    runs: &[Findings; 2],
    [old, new]: [&Standing; 2],
    confidence: Confidence,
) -> Option<DifferenceRow> {
    let (before, after) = (old.placement.as_ref()?, new.placement.as_ref()?);
    let change = after.change_from(before, runs[0].plan.seed == runs[1].plan.seed, confidence);
    let scale = &runs[1].plan.rating.as_ref()?.scale;
    let cell = &runs[1].plan.cells[new.entrant.cells.start];
    Some(DifferenceRow {
        variant: cell.variant.to_string(),
        a_before: old.entrant.engine.to_string(),
        a_after: new.entrant.engine.to_string(),
        b_before: scale.name.clone(),
        b_after: scale.name.clone(),
        opening: cell.opening.clone(),
        opening_turns: cell.opening_turns,
        metric: Measure::Rating,
        before: before.rating.value,
        after: after.rating.value,
        bounds: change.into(),
        confidence: confidence.level(),
        method: change.method,
        rough: change.is_rough,
        ..DifferenceRow::default()
    })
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
            metric: Measure::OfCell(metric),
            before: terms[0].estimate.value,
            after: terms[1].estimate.value,
            bounds: difference.into(),
            confidence: confidence.level(),
            method: difference.method,
            rough: difference.is_rough,
        }
    };
    let is_shown = |&metric: &Metric| tallies.iter().any(|tally| tally.shows(metric));
    Metric::all().filter(is_shown).map(row).collect()
}

impl Comparison {
    pub fn table(&self, format: Format) -> Table<'_> {
        let caveats =
            self.cells.iter().flat_map(|it| repeat_n(it.caveats.to_json(), it.rows.len()));
        let rows = self.cells.iter().flat_map(|it| it.rows.iter().cloned());
        Table::of(rows).with_json_column(format, "caveats", caveats)
    }
}

impl ComparedCells {
    /// What people call them, and what could overturn their difference. A rough one is marked in its row.
    pub fn heading(&self) -> String {
        self.caveats.only(|it| it.kind != CaveatKind::Rough).qualify(&self.name)
    }

    /// The main metrics, rounded.
    pub fn digest(&self) -> Table<'_> {
        let is_shown = |row: &&DifferenceRow| match row.metric {
            Measure::Rating => true,
            Measure::OfCell(Metric::AScore | Metric::Elo) => row.a_after != row.b_after,
            Measure::OfCell(Metric::Ending(it)) => it.is_forfeit() || it == Ending::Adjudicated,
            Measure::OfCell(it) => {
                [Metric::FirstWinDecided, Metric::Draw, Metric::Turns].contains(&it)
            }
        };
        let line = |row: &DifferenceRow| {
            let (name, metric) = row.metric.with_its_like();
            let [before, after] =
                [row.before, row.after].map(|value| metric.unit(false).round(Bounds::bare(value)));
            let difference = metric.unit(true).round(row.bounds);
            row![name, before, after, difference, if row.rough { "rough" } else { "" }]
        };
        let shown = self.rows.iter().filter(is_shown);
        let shown = shown.sorted_by_key(|row| !row.metric.with_its_like().1.is_about_a());
        Table::with_columns(["metric", "before", "after", "difference", ""], shown.map(line))
    }
}
