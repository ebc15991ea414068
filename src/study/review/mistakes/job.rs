//! Judging all games of a source, and writing the tables.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::list::{MistakeList, MistakeRow};
use super::sources::{GameSource, NamedGame};
use super::summary::{MISTAKES, ReviewRow, ReviewSums, digest};
use super::verdicts::Judge;
use crate::base::error::{Result, bad_input};
use crate::base::progress::Progress;
use crate::experiment::definition::{Labels, Plan, Shard};
use crate::game::Variant;
use crate::render::table::{FileRow, Table};
use crate::run::archive::GameSetup;
use crate::run::store::{Folder, Keep, Manifest, RunKind};
use crate::stats::Inference;
use crate::study::review::trial::counting_draws_note;

/// So many games are judged side by side.
const BATCH: usize = 256;

pub struct ReviewJob<'a> {
    pub games: &'a Path,
    pub out: Option<&'a Path>,
    /// That of a file's games, whatever they say.
    pub variant: Option<Variant>,
    pub judge: Judge,
    pub progress: &'a dyn Progress,
}

pub struct Review {
    pub folder: PathBuf,
    pub notes: Vec<String>,
    pub rows: Vec<ReviewRow>,
    plan: Plan,
}

impl ReviewJob<'_> {
    /// Works on the threads of the current pool.
    pub fn carry_out(&self) -> Result<Review> {
        let source = GameSource::find(self.games)?;
        if source.run.is_some() && self.variant.is_some() {
            return Err(bad_input!("--variant is for a file of games, and a run knows its own"));
        }
        let (mut folder, manifest) = self.destination(&source)?;
        folder.reserve([MistakeRow::FILE, ReviewRow::FILE])?;
        let mut notes = Vec::new();
        let (sums, mistakes) = self.judge(&source, &mut notes)?;
        let plan = manifest.experiment.clone();
        let rows = sums.rows(&self.judge.name(), plan.inference);
        if !rows.iter().any(|row| row.metric == MISTAKES) {
            notes
                .push("no turn could be judged: the games end before the tables reach them".into());
        }
        if let Judge::Tablebase(_) = self.judge {
            notes.extend(counting_draws_note(
                rows.iter().filter_map(|row| row.variant.meaning().copied()),
            ));
        }
        folder.write_rows(mistakes.into_rows())?;
        folder.write_rows(rows.iter().cloned())?;
        folder.commit(manifest, Keep::Everything)?;
        Ok(Review { folder: folder.path().to_owned(), notes, rows, plan })
    }

    /// A run's own folder, or one that holds nothing but a review.
    fn destination(&self, source: &GameSource) -> Result<(Folder, Manifest)> {
        let is_out = |folder: &Path| {
            self.out.is_none_or(|out| out.canonicalize().ok() == folder.canonicalize().ok())
        };
        if let Some((manifest, path)) = source.run.as_ref().filter(|run| is_out(&run.1)) {
            return Ok((Folder::open(path)?, manifest.clone()));
        }
        let name = self.games.file_stem().unwrap_or_default().display();
        let inference =
            source.run.as_ref().map_or_else(Inference::default, |run| run.0.experiment.inference);
        let plan = Plan { name: format!("review of {name}"), inference, ..Plan::default() };
        let path =
            self.out.map_or_else(|| Path::new("runs").join(plan.file_name()), Path::to_owned);
        let folder = Folder::open(&path)?;
        match folder.finished.iter().chain(&folder.unfinished).any(|it| it.kind != RunKind::Review)
        {
            true => Err(bad_input!("{} holds other results: choose another --out", path.display())),
            false => Ok((folder, Manifest::new(RunKind::Review, plan, Shard::WHOLE))),
        }
    }

    fn judge(
        &self,
        source: &GameSource,
        notes: &mut Vec<String>,
    ) -> Result<(ReviewSums, MistakeList)> {
        let (judge, progress) = (&self.judge, self.progress);
        let (mut sums, mut mistakes, mut batch) =
            (ReviewSums::default(), MistakeList::default(), Vec::new());
        let mut judge_all = |batch: &mut Vec<NamedGame>| -> Result<()> {
            if source.run.is_none() {
                progress.expect(batch.len() as u64);
            }
            let judge =
                |game: &NamedGame| judge.judge(&game.played).inspect(|_| progress.advance(1));
            let verdicts: Vec<_> = batch.par_iter().map(judge).collect::<Result<_>>()?;
            for (game, verdicts) in batch.drain(..).zip(verdicts) {
                sums.add(&game, &verdicts);
                mistakes.add(game, verdicts);
            }
            Ok(())
        };
        let usual = match judge {
            Judge::Tablebase(all) => all.first().map(|tables| tables.variant),
            Judge::Engine { .. } => Some(Variant::default()),
        };
        progress
            .expect(source.run.iter().flat_map(|run| &run.0.cells).map(|cell| cell.games).sum());
        source.each_game(
            GameSetup::new(self.variant, usual),
            judge.judges_placing(),
            notes,
            |game| {
                batch.push(game);
                if batch.len() == BATCH { judge_all(&mut batch) } else { Ok(()) }
            },
        )?;
        judge_all(&mut batch).map(|()| (sums, mistakes))
    }
}

impl Review {
    pub fn digest(mut self) -> Table<'static> {
        Labels::of(&self.plan).relabel(self.rows.iter_mut().map(|row| &mut row.engine));
        digest(&self.rows)
    }
}
