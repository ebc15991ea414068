//! The parity effect in words and as a table, for the terminal and the page alike.

use itertools::{Itertools, chain};

use super::labels::{label, opening_turns, varying};
use super::view::RunView;
use crate::experiment::definition::DepthAxis;
use crate::experiment::metrics::Metric;
use crate::experiment::results::tables::ParityRow;
use crate::experiment::results::{Caveat, TOO_FEW, doubt_among};
use crate::render::table::{Table, percent, row};

/// More series than this are counted, and left to the table.
const MOST_TOLD: usize = 3;

pub struct ParityEffects<'a> {
    view: &'a RunView<'a>,
    metric: Metric,
    /// Each with what tells its series from the others.
    pub all: Vec<(String, &'a ParityRow)>,
}

impl<'a> ParityEffects<'a> {
    pub fn of(view: &'a RunView<'a>, metric: Metric) -> Self {
        let rows = view.parity.iter().filter(|row| row.metric == metric);
        let rows = rows.filter(|row| row.bounds.estimate.is_some()).collect_vec();
        let setting = |row: &&ParityRow| {
            [
                row.variant.to_string(),
                opening_turns(row.opening_turns),
                row.opening(),
                format!("depths {}", depths(row)),
            ]
        };
        let shown = varying(&rows.iter().map(setting).collect_vec());
        let labelled = rows.iter().map(|row| {
            let mut engines = [&row.engine, &row.opponent];
            engines.rotate_left(usize::from(row.axis == DepthAxis::B));
            let engines = engines.iter().dedup().join(" against ");
            match label(&setting(row), &shown) {
                none if none.is_empty() => (engines, *row),
                setting => (format!("{engines} ({setting})"), *row),
            }
        });
        Self { view, metric, all: labelled.collect() }
    }

    pub fn table(&self) -> Table<'static> {
        let line = |(label, row): &(String, &ParityRow)| row![label, depths(row), row.rounded()];
        let columns = ["series", "depths", "even less odd"];
        Table::with_columns(columns, self.all.iter().map(line).collect_vec())
    }

    pub fn doubt(&self) -> Option<String> {
        doubt_among(self.all.iter().map(|(label, row)| (format!("“{label}”"), row.rough)))
    }

    pub fn in_words(&self) -> Option<String> {
        let opening = format!("With the trend taken out, the {}", self.view.in_words(self.metric));
        let sentences = match &self.all[..] {
            [] => return None,
            [(label, row), others @ ..] if others.len() < MOST_TOLD => {
                let (size, standing) = (size(row), standing(row));
                let first = format!(
                    "{opening} is {size} at even depths than at odd ones for {label}{standing}."
                );
                let other = |(label, row): &(String, &ParityRow)| {
                    let sentence =
                        format!("For {label} it is {}{}.", self::size(row), self::standing(row));
                    self.qualified(&sentence, &[row])
                };
                chain([self.qualified(&first, &[row])], others.iter().map(other)).collect()
            }
            _ => self.counted(&opening),
        };
        Some(sentences.join(" "))
    }

    fn counted(&self, opening: &str) -> Vec<String> {
        let measured = self.all.iter().filter(|(_, row)| row.bounds.low.is_some()).collect_vec();
        let clear = measured.iter().filter(|(_, row)| is_clear(row) && !row.rough).collect_vec();
        let value = |row: &ParityRow| row.bounds.estimate.unwrap_or_default();
        let higher = clear.iter().filter(|(_, row)| value(row) > 0.0).count();
        let (count, level) = (self.all.len(), self.view.plan.inference.confidence.level());
        let ways = match [higher, clear.len() - higher] {
            [0, 0] => {
                format!("not clearly higher or lower at even depths in any of {count} series")
            }
            [0, lower] => {
                format!("lower at even depths than at odd ones in {lower} of {count} series")
            }
            [_, 0] => {
                format!("higher at even depths than at odd ones in {higher} of {count} series")
            }
            [_, lower] => format!(
                "higher at even depths than at odd ones in {higher} of {count} series and lower in {lower}"
            ),
        };
        let tally = format!("{opening} is {ways}, with {} confidence.", percent(level));
        let mut sentences =
            vec![self.qualified(&tally, &clear.iter().map(|it| it.1).collect_vec())];
        let largest = clear.iter().max_by(|a, b| value(a.1).abs().total_cmp(&value(b.1).abs()));
        sentences.extend(largest.map(|(label, row)| {
            format!("The largest effect is for {label}, where it is {}.", size(row))
        }));
        if let thin @ 1.. = count - measured.iter().filter(|(_, row)| !row.rough).count() {
            let verb = if thin == 1 { "has" } else { "have" };
            sentences.push(format!("{thin} of the series {verb} too few different games to tell."));
        }
        if !clear.is_empty() {
            let by_chance = measured.len() as f64 * (1.0 - level);
            sentences.push(format!(
                "With no effect at all, about {by_chance:.1} would show one by chance."
            ));
        }
        sentences
    }

    fn qualified(&self, sentence: &str, rows: &[&ParityRow]) -> String {
        let cells = rows.iter().flat_map(|row| &row.cells.0).unique().collect_vec();
        let is_about_a = self.metric.is_about_a();
        let bears_on_it =
            |it: &Caveat| it.spoils_results() || is_about_a && it.limits_a_comparison();
        self.view.caveats.of(&cells).only(bears_on_it).qualify(sentence)
    }
}

fn depths(row: &ParityRow) -> String {
    format!("{} to {}", row.from_depth, row.to_depth)
}

fn is_clear(row: &ParityRow) -> bool {
    row.bounds.interval().is_some_and(|interval| !interval.contains(0.0))
}

/// Such as `5.9 points (4.4 to 7.5) lower`.
fn size(row: &ParityRow) -> String {
    let is_lower = row.bounds.estimate < Some(0.0);
    let (bounds, way) =
        if is_lower { (row.bounds.negated(), "lower") } else { (row.bounds, "higher") };
    format!("{} {way}", row.metric.unit(true).round(bounds))
}

fn standing(row: &ParityRow) -> String {
    match row.bounds.low {
        None => ", but with no interval that proves nothing".into(),
        Some(_) if !is_clear(row) => ", which may be chance".into(),
        Some(_) if row.rough => format!(", but {TOO_FEW} that"),
        Some(_) => String::new(),
    }
}
