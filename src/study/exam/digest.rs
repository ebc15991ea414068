//! An exam's results for people.

use itertools::{Itertools, chain};

use super::rows::ExamRow;
use crate::base::input::Named;
use crate::render::table::{Rounded, Table, Unit, Value, counted, percent, row};
use crate::study::review::judging::Span;

const NOT_STRENGTH: &str = "Erring less here need not mean playing better: a match decides that.";

pub fn rounded(row: &ExamRow) -> Rounded {
    (if row.is_difference() { Unit::Points } else { Unit::Percent }).round(row.bounds)
}

pub fn subject(row: &ExamRow) -> String {
    chain([&row.engine], row.is_difference().then_some(&row.minus))
        .map(|it| it.familiar())
        .join(" less ")
}

/// A line for each engine and each difference, with a column for each phase.
pub fn digest(rows: &[ExamRow]) -> Table<'static> {
    let phases =
        Span::all().filter(|&phase| rows.iter().any(|row| row.phase == phase)).collect_vec();
    let line = |rows: &[ExamRow]| {
        let share =
            |&phase: &Span| Value::from(rows.iter().find(|row| row.phase == phase).map(rounded));
        chain(row![subject(&rows[0])], phases.iter().map(share)).collect()
    };
    let lines = rows.chunk_by(|a, b| (&a.engine, &a.minus) == (&b.engine, &b.minus)).map(line);
    Table::with_columns(
        chain(["wrong answers of"], phases.iter().map(|it| it.name())),
        lines.collect_vec(),
    )
}

/// Who errs least, and whether that is beyond chance.
pub fn conclusion(rows: &[ExamRow]) -> String {
    let whole = rows.iter().filter(|row| row.phase == Span::WHOLE);
    let ranked = whole
        .clone()
        .filter(|row| !row.is_difference())
        .sorted_by(|a, b| a.count.total_cmp(&b.count))
        .collect_vec();
    let Some(best) = ranked.first() else { return "No position was set.".into() };
    let share = format!(
        "{} is wrong in {} of {}",
        subject(best),
        rounded(best),
        counted(best.total, "position")
    );
    let difference = ranked.get(1).and_then(|next| {
        let names = [&best.engine, &next.engine];
        Some((
            next,
            whole
                .clone()
                .find(|row| names.contains(&&row.engine) && names.contains(&&row.minus))?,
        ))
    });
    let Some((next, difference)) = difference else { return format!("{share}{}.", failures(best)) };
    let gap = if difference.engine == next.engine {
        difference.bounds
    } else {
        difference.bounds.negated()
    };
    let verdict = match gap.low.is_some_and(|low| low > 0.0) {
        true if difference.rough => "but that interval is rough".into(),
        true => {
            format!("so {} errs less with {} confidence", subject(best), percent(best.confidence))
        }
        false => "which may be chance".into(),
    };
    let which = if ranked.len() > 2 { "The next best, " } else { "" };
    let comma = if ranked.len() > 2 { "," } else { "" };
    format!(
        "{share}. {which}{}{comma} is wrong in {} more, {verdict}{}. {NOT_STRENGTH}",
        subject(next),
        Unit::Points.round(gap),
        failures(difference)
    )
}

fn failures(row: &ExamRow) -> String {
    match row.failures {
        0 => String::new(),
        count => format!(", but that counts {} with no legal turn", counted(count, "answer")),
    }
}
