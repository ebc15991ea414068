//! `answers.csv` and `exam.csv`.

use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use super::examiner::Answer;
use super::questions::Question;
use crate::base::input::Named;
use crate::engine::PlayerName;
use crate::game::{GamePhase, Variant, VariantName};
use crate::render::table::{Bounds, file_row};
use crate::stats::contrast::{Term, combine};
use crate::stats::{Design, Inference, Method, Moments, Quantity, Sample};
use crate::study::review::judging::Span;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct AnswerRow {
    pub engine: PlayerName,
    pub position: String,
    /// Empty if it gave no legal one.
    pub turn: String,
    pub is_right: bool,
    pub best: String,
    pub phase: GamePhase,
    /// Why it gave no legal turn.
    pub failure: String,
    #[serde(default)]
    pub variant: String,
}
file_row!(AnswerRow, "answers.csv");

impl AnswerRow {
    pub fn new(
        engine: &PlayerName,
        variant: &Variant,
        question: &Question,
        answer: Answer,
    ) -> Self {
        Self {
            engine: engine.clone(),
            position: question.position.to_string(),
            turn: answer.turn().map(|turn| turn.to_string()).unwrap_or_default(),
            is_right: answer.is_right(question),
            best: question.best.iter().join(" "),
            phase: variant.rules.phase(question.position),
            failure: answer.failure.unwrap_or_default(),
            variant: variant.to_string(),
        }
    }
}

/// An engine's share of wrong answers, or that less another's.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ExamRow {
    pub variant: VariantName,
    pub engine: PlayerName,
    pub minus: PlayerName,
    pub phase: Span,
    pub count: f64,
    pub total: u64,
    pub bounds: Bounds,
    pub confidence: f64,
    method: Method,
    pub rough: bool,
    /// Its answers that were no legal turn, with those of `minus`.
    pub failures: u64,
}
file_row!(ExamRow, "exam.csv");

impl ExamRow {
    pub fn is_difference(&self) -> bool {
        !self.minus.is_empty()
    }

    /// `answers` has each engine's, to the same questions. Each engine is set against every earlier one.
    pub fn all(
        variant: &VariantName,
        answers: &[Vec<AnswerRow>],
        inference: Inference,
    ) -> Vec<Self> {
        let row = |(phase, own, other): (Span, &Vec<AnswerRow>, Option<&Vec<AnswerRow>>)| {
            let terms = chain([(own, 1.0)], other.map(|other| (other, -1.0)));
            let terms = terms
                .map(|(rows, weight)| term(in_span(rows, phase), weight, inference))
                .collect_vec();
            let estimate = match &terms[..] {
                [only] => only.estimate,
                both => combine(both, inference.confidence),
            };
            let given = chain([own], other).flat_map(|rows| in_span(rows, phase));
            let wrong =
                terms.iter().map(|term| term.weight * term.estimate.count.unwrap_or_default());
            (estimate.total > 0).then(|| Self {
                variant: variant.clone(),
                engine: own[0].engine.clone(),
                minus: other.map(|it| it[0].engine.clone()).unwrap_or_default(),
                phase,
                count: wrong.sum(),
                total: terms[0].estimate.total,
                bounds: estimate.into(),
                confidence: inference.confidence.level(),
                method: estimate.method,
                rough: estimate.is_rough,
                failures: given.filter(|answer| !answer.failure.is_empty()).count() as u64,
            })
        };
        let earlier =
            |at: usize| answers[..at].iter().map(move |other| (&answers[at], Some(other)));
        let pairs = (0..answers.len()).flat_map(earlier);
        let subjects = chain(answers.iter().map(|own| (own, None)), pairs);
        let phases = |(own, other)| Span::all().map(move |phase| (phase, own, other));
        subjects.flat_map(phases).filter_map(row).collect()
    }
}

fn in_span(rows: &[AnswerRow], span: Span) -> impl Iterator<Item = &AnswerRow> {
    rows.iter().filter(move |it| span.0.is_none_or(|phase| phase == it.phase))
}

/// Each position is a group of its own, which pairs it with another engine's answer.
fn term<'a>(rows: impl Iterator<Item = &'a AnswerRow>, weight: f64, inference: Inference) -> Term {
    let group = |row: &AnswerRow| {
        let mut sums = Moments::default();
        sums.add((!row.is_right).into(), 1, 1);
        sums
    };
    let groups = rows.map(group).collect();
    let sample = Sample { quantity: Quantity::Rate, design: Design::Independent, groups };
    let estimate = sample.estimate(inference);
    Term { weight, estimate, sample: Sample { design: Design::Paired, ..sample } }
}
