//! Setting engines the questions, and keeping their answers.

use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;

use super::questions::{Question, Questions};
use super::rows::{AnswerRow, ExamRow};
use crate::base::dice::Key;
use crate::base::error::{Result, bad_input};
use crate::base::progress::Progress;
use crate::engine::{Engine, LoadedSpec, PlayerName, Resources, take_turn};
use crate::experiment::definition::{Plan, Shard};
use crate::game::{Game, VariantName};
use crate::render::table::FileRow;
use crate::run::store::{Folder, Keep, Manifest, RunKind};
use crate::stats::Inference;

pub struct ExamJob<'a> {
    pub questions: Questions,
    pub engines: &'a [LoadedSpec],
    pub seed: u64,
    pub inference: Inference,
    pub out: Option<&'a Path>,
    /// Another exam in that folder may be replaced.
    pub force: bool,
    pub resources: Resources,
    pub progress: &'a dyn Progress,
}

impl ExamJob<'_> {
    /// Works on the threads of the current pool. `None` if it was halted.
    pub fn run(&self, notes: &mut Vec<String>) -> Result<Option<Vec<ExamRow>>> {
        if let Some(twice) = self.engines.iter().map(ToString::to_string).duplicates().next() {
            return Err(bad_input!("`{twice}` is named twice"));
        }
        self.engines.iter().try_for_each(|engine| engine.check(&self.questions.variant))?;
        let manifest = self.manifest();
        let folder = self.out.map(|out| self.claim(out, &manifest)).transpose()?;
        let first = Game::from_position(self.questions.variant, self.questions.all[0].position);
        self.engines.iter().try_for_each(|engine| engine.try_out(&first, None, &self.resources))?;
        self.progress.expect((self.engines.len() * self.questions.all.len()) as u64);
        let answers: Vec<_> =
            self.engines.iter().map(|engine| self.answers_of(engine)).try_collect()?;
        if self.resources.is_halted() {
            return Ok(None);
        }
        let failed = answers.iter().filter_map(|own| own.iter().find(|it| !it.failure.is_empty()));
        notes
            .extend(failed.map(|it| {
                format!("{} first failed at {}: {}", it.engine, it.position, it.failure)
            }));
        let rows =
            ExamRow::all(&VariantName::new(self.questions.variant), &answers, self.inference);
        if let Some(mut folder) = folder {
            folder.write_rows(answers.into_iter().flatten())?;
            folder.write_rows(rows.iter().cloned())?;
            let is_same =
                [AnswerRow::FILE, ExamRow::FILE].iter().all(|name| folder.is_unchanged(name));
            folder.commit(manifest, if is_same { Keep::Everything } else { Keep::Nothing })?;
            notes.extend(folder.removal_note());
        }
        Ok(Some(rows))
    }

    fn manifest(&self) -> Manifest {
        let engines = self.engines.iter().map(|it| it.identity()).join(", ");
        let description = format!(
            "{engines} in {}, on the positions {}",
            self.questions.variant,
            self.questions.name()
        );
        let plan = Plan {
            name: "exam".into(),
            description,
            seed: self.seed,
            inference: self.inference,
            ..Plan::default()
        };
        let reproducible = self.engines.iter().all(|it| it.is_reproducible());
        Manifest { reproducible, ..Manifest::new(RunKind::Exam, plan, Shard::WHOLE) }
    }

    /// Without `--force`, only answers that will come out the same again are replaced.
    fn claim(&self, path: &Path, new: &Manifest) -> Result<Folder> {
        let (folder, place) = (Folder::open(path)?, path.display());
        match folder.finished.as_ref().or(folder.unfinished.as_ref()) {
            Some(old) if old.kind != RunKind::Exam => {
                Err(bad_input!("{place} holds {}: choose another --out", old.kind.description()))
            }
            Some(old) if !self.force && (old.experiment != new.experiment || !old.reproducible) => {
                Err(bad_input!(
                    "{place} holds {}: choose another --out, or replace it with --force",
                    if old.experiment == new.experiment {
                        "an exam whose answers cannot be repeated"
                    } else {
                        "another exam"
                    }
                ))
            }
            _ => folder.reserve([AnswerRow::FILE, ExamRow::FILE]).map(|()| folder),
        }
    }

    /// Each thread has one engine, as a program may be slow to start.
    fn answers_of(&self, spec: &LoadedSpec) -> Result<Vec<AnswerRow>> {
        let name = PlayerName::new(spec.name_in(self.questions.all.iter().map(|it| it.position)));
        let threads = rayon::current_num_threads();
        self.progress.begin_stage(&name.familiar());
        let of_thread = |thread: usize| {
            let mut engine = spec.build(&self.questions.variant, &self.resources);
            let own = self.questions.all.iter().enumerate().skip(thread).step_by(threads);
            let own = own.take_while(|_| !self.resources.is_halted());
            own.map(|(number, question)| {
                Ok((number, self.answer(&mut *engine, &name, number, question)?))
            })
            .try_collect()
        };
        let answers: Vec<Vec<_>> =
            (0..threads).into_par_iter().map(of_thread).collect::<Result<_>>()?;
        Ok(answers.into_iter().kmerge_by(|a, b| a.0 < b.0).map(|it| it.1).collect())
    }

    fn answer(
        &self,
        engine: &mut dyn Engine,
        name: &PlayerName,
        number: usize,
        question: &Question,
    ) -> Result<AnswerRow> {
        let mut game = Game::from_position(self.questions.variant, question.position);
        engine.new_game();
        let failure =
            take_turn(engine, &mut game, &mut Key::new(self.seed, "answers").stream(number as u64));
        if let Some(changed) = failure.as_ref().filter(|it| it.ends_the_job()) {
            return Err(bad_input!("the engine `{name}` {changed}"));
        }
        engine.end_game(false);
        self.progress.advance(1);
        let turn = game.turns().first();
        Ok(AnswerRow {
            engine: name.clone(),
            position: question.position.to_string(),
            turn: turn.map(ToString::to_string).unwrap_or_default(),
            is_right: turn.is_some_and(|turn| question.best.contains(turn)),
            best: question.best.iter().join(" "),
            phase: self.questions.variant.rules.phase(question.position),
            failure: failure.map(|it| it.to_string()).unwrap_or_default(),
            variant: self.questions.variant.to_string(),
        })
    }
}
