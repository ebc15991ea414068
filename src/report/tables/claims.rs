//! The tables of claims and contrasts.

use super::{bounded, effective};
use crate::claims::{ExactFact, Findings, Judgement, board_claim, measure};
use crate::experiment::Expectation;
use crate::input::Named;
use crate::report::{Table, Value, row};

/// From rows made by [`claim_row`] and [`board_row`].
pub fn claims(rows: Vec<Vec<Value>>) -> Table<'static> {
    let columns = "claim,published,published_n,estimate,low,high,total,predicted_low,\
                   predicted_high,verdict,engine_dependent,above,below,metric,effective_n,method,text";
    Table::new(columns, rows)
}

pub fn claim_row(judgement: &Judgement) -> Vec<Value> {
    let Judgement { claim, estimate, predicted, verdict } = judgement;
    let [published, above, below] = match claim.expectation {
        Expectation::Published(share) => [Some(share), None, None],
        Expectation::Above(bound) => [None, Some(bound), None],
        Expectation::Below(bound) => [None, None, Some(bound)],
    };
    let (low, high) = predicted.map(|range| (range.low, range.high)).unzip();
    [
        row![&claim.name, published, claim.published_n],
        bounded(estimate),
        row![estimate.total, low, high, verdict.name(), claim.engine_dependent, above, below],
        row![
            claim.measurement.metric.name(),
            effective(estimate),
            estimate.method.name(),
            &claim.text
        ],
    ]
    .concat()
}

pub fn board_row(facts: &[ExactFact]) -> Vec<Value> {
    let (fact, verdict) = board_claim(facts);
    let none = |count: usize| vec![Value::Empty; count];
    let text = "The diagonals give 12 points a new neighbour, raise the four-neighbour points \
                from 4 to 8, and put each corner on 3 lines, not 2";
    [
        row!["board", fact.published, "", fact.value],
        none(5),
        row![verdict.name(), false, "", "", fact.name, "", "exact", text],
    ]
    .concat()
}

pub fn exact(facts: &[ExactFact]) -> Table<'_> {
    Table::new("fact,published,value", facts.iter().map(|f| row![f.name, f.published, f.value]))
}

pub fn contrasts(findings: &Findings) -> Table<'_> {
    let inference = findings.plan.inference;
    let rows = findings.plan.contrasts.iter().map(move |contrast| {
        let estimate = measure(&contrast.measurement, &findings.results, inference);
        let rest = row![inference.confidence.level(), estimate.method.name(), estimate.total];
        [row![&contrast.name, contrast.measurement.metric.name()], bounded(&estimate), rest]
            .concat()
    });
    Table::new("contrast,metric,estimate,low,high,confidence,method,total", rows)
}
