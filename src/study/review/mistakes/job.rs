//! Judging all games of a source, and writing the tables.

use std::path::{Path, PathBuf};

use super::list::{MistakeList, MistakeRow};
use super::summary::{PlayerSums, ReviewRow};
use crate::base::disk::is_same_file;
use crate::base::error::{Result, bad_input};
use crate::base::input::file::TextFile;
use crate::base::progress::Progress;
use crate::experiment::definition::{Labels, Plan, Shard, file_name_for};
use crate::game::Variant;
use crate::render::table::{FileRow, counted_with};
use crate::run::store::{Folder, Keep, Manifest, RunKind};
use crate::stats::Inference;
use crate::study::review::judging::{GameSource, Judge, ReviewMetric, counting_draws_note};

pub struct ReviewJob<'a> {
    pub games: TextFile,
    pub out: Option<&'a Path>,
    /// A review of other games may be replaced.
    pub force: bool,
    /// That of a file's games, whatever they say.
    pub variant: Option<Variant>,
    pub judge: Judge<'a>,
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
    pub fn run(&self) -> Result<Review> {
        let source = GameSource::find(&self.games)?;
        if source.run.is_some() && self.variant.is_some() {
            return Err(bad_input!("--variant is for a file of games, and a run knows its own"));
        }
        let (mut folder, manifest) = self.destination(&source)?;
        folder.reserve([MistakeRow::FILE, ReviewRow::FILE])?;
        self.check_is_of_same_games(&folder, &manifest, |earlier| earlier.is_file())?;
        let (mut sums, mut mistakes, mut forfeits) =
            (PlayerSums::default(), MistakeList::default(), 0);
        let mut notes = self.judge.judge_all(&source, self.variant, self.progress, |game| {
            forfeits += u64::from(game.played.is_forfeited());
            sums.add(&game);
            mistakes.add(game);
        })?;
        notes.extend((forfeits > 0).then(|| {
            format!(
                "{} forfeited, and no mistake is held to have decided a forfeit",
                counted_with(forfeits, "game", ["was", "were"])
            )
        }));
        notes.extend(sums.is_pooled().then(|| {
            "the file has over 100,000 pairings, which is the limit, so all players are pooled"
                .into()
        }));
        let plan = manifest.experiment.clone();
        let rows = sums.rows(&self.judge, plan.inference);
        if !rows.iter().any(|row| row.metric == ReviewMetric::Mistakes) {
            notes
                .push("no turn could be judged: the games end before the tables reach them".into());
        }
        if let Judge::Tables { .. } = self.judge {
            notes.extend(counting_draws_note(
                rows.iter().filter_map(|row| row.variant.meaning().copied()),
            ));
        }
        folder.write_rows(mistakes.into_rows())?;
        folder.write_rows(rows.iter().cloned())?;
        if folder.owns(&folder.path().join(ReviewRow::FILE))
            && !folder.is_unchanged(ReviewRow::FILE)
        {
            self.check_is_of_same_games(&folder, &manifest, |_| true)?;
            notes.push(format!("this review replaces the one in {}", folder.path().display()));
        }
        folder.commit(manifest, Keep::Everything)?;
        notes.extend(folder.removal_note());
        Ok(Review { folder: folder.path().to_owned(), notes, rows, plan })
    }

    /// A file that has moved, or that an earlier release did not name, is known by its review being
    /// the same. `is_other` says whether the file that was reviewed before can be told apart yet.
    fn check_is_of_same_games(
        &self,
        folder: &Folder,
        new: &Manifest,
        is_other: fn(&Path) -> bool,
    ) -> Result<()> {
        let earlier =
            folder.finished.as_ref().filter(|old| old.reviewed != new.reviewed && !self.force);
        match earlier.filter(|old| is_other(old.reviewed.as_deref().unwrap_or_default().as_ref())) {
            Some(old) => Err(bad_input!(
                "{} holds the review of {}: choose another --out, or replace it with --force",
                folder.path().display(),
                old.reviewed.as_deref().unwrap_or("other games, or by another judge")
            )),
            None => Ok(()),
        }
    }

    /// A run's own folder, or one that holds nothing but a review.
    fn destination(&self, source: &GameSource) -> Result<(Folder, Manifest)> {
        let is_out = |folder: &Path| self.out.is_none_or(|out| is_same_file(out, folder));
        if let Some((manifest, path)) = source.run.as_ref().filter(|run| is_out(&run.1)) {
            return Ok((Folder::open(path)?, manifest.clone()));
        }
        let name = self.games.path.file_stem().unwrap_or_default().display();
        let inference =
            source.run.as_ref().map_or_else(Inference::default, |run| run.0.experiment.inference);
        let plan = Plan { name: format!("review of {name}"), inference, ..Plan::default() };
        let path = self
            .out
            .map_or_else(|| Path::new("runs").join(file_name_for(&plan.name)), Path::to_owned);
        let folder = Folder::open(&path)?;
        match folder.finished.iter().chain(&folder.unfinished).any(|it| it.kind != RunKind::Review)
        {
            true => Err(bad_input!("{} holds other results: choose another --out", path.display())),
            false => {
                let reviewed =
                    source.file.path.canonicalize().ok().map(|it| it.display().to_string());
                Ok((
                    folder,
                    Manifest { reviewed, ..Manifest::new(RunKind::Review, plan, Shard::WHOLE) },
                ))
            }
        }
    }
}

impl Review {
    /// With each level under its name.
    pub fn relabelled(mut self) -> Self {
        Labels::of(&self.plan).relabel(self.rows.iter_mut().map(|row| &mut row.engine));
        self
    }
}
