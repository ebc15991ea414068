//! An exam from its first question to its tables.

use std::path::Path;

use itertools::Itertools;

use super::examiner::Examiner;
use super::questions::Questions;
use super::rows::{AnswerRow, ExamRow};
use crate::base::dice::Key;
use crate::base::error::{Error, Result, bad_input};
use crate::engine::{LoadedSpec, PlayerName};
use crate::game::{Game, VariantName};
use crate::render::table::{FileRow, printable};
use crate::run::job::{Booking, IfOccupied, OpenJob};
use crate::run::lifecycle::{Programs, Sitting};
use crate::run::store::{Job, Manifest, identity};
use crate::run::tournament::{Runner, Steps};
use crate::stats::Inference;

/// Each costs a whole deadline, so an exam stops once to ask whether they are worth waiting for.
const HANGS_TO_STOP_AT: u32 = 3;

pub struct ExamJob<'a> {
    pub questions: Questions,
    pub engines: &'a [LoadedSpec],
    pub seed: u64,
    pub inference: Inference,
    pub out: Option<&'a Path>,
    pub if_occupied: IfOccupied,
}

impl ExamJob<'_> {
    /// `None` if it was halted.
    pub fn run(&self, runner: &Runner) -> Result<Option<Vec<ExamRow>>> {
        let Questions { variant, all: questions } = &self.questions;
        if let Some(twice) = self.engines.iter().map(ToString::to_string).duplicates().next() {
            return Err(bad_input!("`{twice}` is named twice"));
        }
        let first = Game::from_position(*variant, questions[0].position);
        for engine in self.engines {
            engine.check(variant)?;
            engine.try_out(&first, None, &runner.resources)?;
        }
        let mut job = self.out.map(|out| self.begin(out, runner)).transpose()?;

        runner.progress.expect((self.engines.len() * questions.len()) as u64);
        let mut answers = Vec::new();
        for engine in self.engines {
            let Some(own) = self.answers_of(engine, job.as_mut(), runner)? else { return Ok(None) };
            answers.push(own);
        }
        let rows = ExamRow::all(&VariantName::new(variant), &answers, self.inference);
        if let Some(mut job) = job {
            job.booking.folder.write_rows(answers.into_iter().flatten())?;
            job.booking.folder.write_rows(rows.iter().cloned())?;
            job.finish(runner)?;
        }
        Ok(Some(rows))
    }

    fn begin(&self, out: &Path, runner: &Runner) -> Result<OpenJob> {
        let variant = self.questions.variant;
        let mut manifest = Manifest::new(Job::Exam(identity::Exam {
            variant: variant.to_string(),
            positions_hash: self.questions.name(),
            seed: self.seed,
            engines: self.engines.iter().map(ToString::to_string).collect(),
            inference: self.inference,
        }));
        manifest.reproducible = self.engines.iter().all(|engine| engine.is_reproducible());
        // A sample takes longer than many an exam, so a program that tells what it loads is spared it.
        let unwatched =
            self.engines.iter().filter(|engine| engine.custom().is_some_and(|it| !it.is_watched()));
        let sittings = unwatched.map(|spec| Sitting { spec, variant, clock: None });
        manifest.programs =
            Programs::among(self.engines).traces(&manifest.job, out, sittings, &runner.resources);
        let booking =
            Booking::new(out, self.if_occupied, manifest, &[AnswerRow::FILE, ExamRow::FILE])?;
        OpenJob::begin(booking, runner)
    }

    fn answers_of(
        &self,
        engine: &LoadedSpec,
        job: Option<&mut OpenJob>,
        runner: &Runner,
    ) -> Result<Option<Vec<AnswerRow>>> {
        let Questions { variant, all: questions } = &self.questions;
        let name = PlayerName::new(engine.name_in(questions.iter().map(|it| it.position)));
        runner.progress.begin_stage(&name.familiar());
        let (journal, mut booking) = job.map(|job| (&job.journal, &mut job.booking)).unzip();
        let steps = Steps { name: &name, numbers: 0..questions.len() as u64, round: None, journal };
        let luck = Key::new(self.seed, "answers");
        let dice = &|number| luck.stream(number);
        let examiner = Examiner { variant: *variant, questions, dice, is_strict: false };

        let programs = Programs::among([engine]);
        let stored = steps.stored() as usize;
        let mut rows = Vec::new();
        let (mut failures, mut hangs) = (0, 0);
        let is_whole = examiner.ask(engine, &steps, runner, |number, answer| {
            let question = &questions[number];
            if let Some(Booking { workplace, manifest, .. }) = &mut booking {
                workplace.note_loaded(manifest, programs.loaded())?;
            }
            failures += u32::from(answer.failure.is_some());
            hangs += u32::from(answer.has_hung);
            let is_first_of_its_kind = failures == 1 || answer.has_hung && hangs == 1;
            if let Some(why) = answer.failure.as_ref().filter(|_| is_first_of_its_kind) {
                let warning = format!("{name} first failed at {}: {why}", question.position);
                runner.progress.warn(&warning.lines().map(printable).join("\n  "));
            }
            if answer.has_hung && hangs == HANGS_TO_STOP_AT && number >= stored {
                return Err(stop_for_hangs(&name, number + 1, journal.is_some()));
            }
            rows.push(AnswerRow::new(&name, variant, question, answer));
            Ok(())
        })?;
        Ok(is_whole.then_some(rows))
    }
}

fn stop_for_hangs(engine: &str, asked: usize, can_resume: bool) -> Error {
    let way_on =
        if can_resume { "go on with --resume" } else { "give --out DIR, and then --resume" };
    Error::Failed(format!(
        "`{engine}` has hung in {HANGS_TO_STOP_AT} of the first {asked} positions. To wait for every \
         such answer and count it as wrong, {way_on}"
    ))
}
