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
pub const COLUMNS: [&str; 3] = ["series", "depths", "even less odd"];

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
        Table::with_columns(COLUMNS, self.all.iter().map(line).collect_vec())
    }

    pub fn doubt(&self) -> Option<String> {
        let is_in_doubt = |row: &ParityRow| row.rough && !is_telling(row);
        doubt_among(self.all.iter().map(|(label, row)| (format!("“{label}”"), is_in_doubt(row))))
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
        let (count, level) = (self.all.len(), self.view.plan.inference.confidence.level());
        let telling = self.all.iter().filter(|(_, row)| is_telling(row)).collect_vec();
        if telling.is_empty() {
            return vec![format!(
                "All {count} series of depths have too few different games to tell a parity effect."
            )];
        }
        let clear = telling.iter().filter(|(_, row)| is_clear(row)).collect_vec();
        let value = |row: &ParityRow| row.bounds.estimate.unwrap_or_default();
        let higher = clear.iter().filter(|(_, row)| value(row) > 0.0).count();
        let (than, confidence) =
            ("at even depths than at odd ones", format!("with {} confidence", percent(level)));
        let found = match [higher, clear.len() - higher] {
            [0, 0] => format!("not clearly higher or lower {than} in any of {count} series"),
            [0, lower] => format!("lower {than} in {lower} of {count} series, {confidence}"),
            [_, 0] => format!("higher {than} in {higher} of {count} series, {confidence}"),
            [_, lower] => format!(
                "higher {than} in {higher} of {count} series and lower in {lower}, {confidence}"
            ),
        };
        let tally = self.qualified(
            &format!("{opening} is {found}."),
            &clear.iter().map(|it| it.1).collect_vec(),
        );
        let largest = clear.iter().max_by(|a, b| value(a.1).abs().total_cmp(&value(b.1).abs()));
        let largest = largest.map(|(label, row)| {
            let by_chance = telling.len() as f64 * (1.0 - level);
            format!(
                "The largest effect is for {label}, where it is {}. With no effect at all, about {by_chance:.1} series would \
                 show one by chance.",
                size(row)
            )
        });
        let thin = Some(count - telling.len()).filter(|&thin| thin > 0).map(|thin| {
            let verb = if thin == 1 { "has" } else { "have" };
            format!(
                "{thin} of the series {verb} too few games, or too few different ones, to tell."
            )
        });
        chain!([tally], largest, thin).collect()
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

/// A rough interval still tells, if one twice as wide would show an effect.
fn is_telling(row: &ParityRow) -> bool {
    row.bounds.low.is_some() && (!row.rough || row.bounds.is_far_from(0.0))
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
        Some(_) if !is_telling(row) => format!(", but {TOO_FEW} that"),
        Some(_) => String::new(),
    }
}
