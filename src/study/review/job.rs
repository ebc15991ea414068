//! Judging all games of a source, and writing the tables.

use std::path::{Path, PathBuf};

use super::cited::CitedGame;
use super::judging::{GameSource, Judge, ReviewMetric};
use super::mistakes::{MistakeList, MistakeRow};
use super::summary::{PlayerSums, ReviewRow};
use super::view::ReviewView;
use crate::base::disk::is_same_file;
use crate::base::error::{Result, bad_input};
use crate::base::input::file::TextFile;
use crate::experiment::definition::{Plan, file_name_for};
use crate::game::Variant;
use crate::render::table::{FileRow, counted_with};
use crate::run::job::{Booking, IfOccupied, OpenJob};
use crate::run::store::{Job, Manifest, identity};
use crate::run::tournament::Runner;

const TABLES: [&str; 3] = [MistakeRow::FILE, ReviewRow::FILE, CitedGame::FILE];

pub struct ReviewJob<'a> {
    pub games: TextFile,
    /// `None` for the run's own folder, or one that is named after the file.
    pub out: Option<&'a Path>,
    pub if_occupied: IfOccupied,
    /// That of a file's games, whatever they say.
    pub variant: Option<Variant>,
    pub judge: Judge<'a>,
}

pub struct Review {
    pub folder: PathBuf,
    pub notes: Vec<String>,
    pub rows: Vec<ReviewRow>,
    plan: Plan,
}

impl ReviewJob<'_> {
    /// `None` if it was halted.
    pub fn run(&self, runner: &Runner) -> Result<Option<Review>> {
        let source = GameSource::find(&self.games)?;
        if source.run.is_some() && self.variant.is_some() {
            return Err(bad_input!("--variant is for a file of games, and a run knows its own"));
        }
        let plan = source.run.as_ref().map(|run| run.experiment.clone()).unwrap_or_default();
        self.judge.try_out(&source, self.variant)?;
        let mut job = OpenJob::begin(self.book(&source, &plan)?, runner)?;

        let mut sums = PlayerSums::default();
        let mut mistakes = MistakeList::default();
        let mut forfeits = 0;
        let judged = job.attempt(|journal| {
            // Nothing shows that a pipe gives the same games the next time.
            let journal = Some(journal).filter(|_| !source.is_pipe());
            self.judge.judge_all(&source, self.variant, runner, journal, |game| {
                forfeits += u64::from(game.played.is_forfeited());
                sums.add(&game);
                mistakes.add(game);
            })
        })?;
        let Some(mut notes) = judged else { return Ok(None) };
        if forfeits > 0 {
            let games = counted_with(forfeits, "game", ["was", "were"]);
            notes.push(format!(
                "{games} forfeited, and no mistake is held to have decided a forfeit"
            ));
        }
        if sums.is_pooled() {
            notes.push(
                "the file has over 100,000 pairings, which is the limit, so all players are pooled"
                    .into(),
            );
        }
        let rows = runner.pool()?.install(|| sums.rows(&self.judge, plan.inference));
        notes.extend(Self::notes_on(&rows));

        let folder = &mut job.booking.folder;
        mistakes.sort();
        folder.write_rows(mistakes.rows())?;
        folder.write_rows(mistakes.cited_games())?;
        folder.write_rows(rows.iter().cloned())?;
        let folder = folder.path().to_owned();
        job.finish(runner)?;
        Ok(Some(Review { folder, notes, rows, plan }))
    }

    /// The run's own folder, or one that holds nothing but a review.
    fn book(&self, source: &GameSource, plan: &Plan) -> Result<Booking> {
        let name =
            format!("review of {}", self.games.path.file_stem().unwrap_or_default().display());
        let is_in_its_runs_folder =
            source.run.is_some() && self.out.is_none_or(|out| is_same_file(out, source.folder()));
        let folder = match self.out {
            _ if is_in_its_runs_folder => source.folder().to_owned(),
            Some(out) => out.to_owned(),
            None => Path::new("runs").join(file_name_for(&name)),
        };
        let by_engine = if let Judge::Engine(judge) = &self.judge { Some(judge) } else { None };
        let mut manifest = Manifest::new(Job::Review(identity::Review {
            name,
            is_in_its_runs_folder,
            games_hash: source.hash()?,
            variant: self.variant.map(|variant| variant.to_string()),
            judge: self.judge.identity(),
            threshold: by_engine.and_then(|judge| judge.threshold),
            inference: plan.inference,
        }));
        let named_engine = by_engine.and_then(|judge| judge.engine.as_ref());
        manifest.reproducible = named_engine.is_none_or(|engine| engine.is_reproducible());
        Booking::new(&folder, self.if_occupied, manifest, &TABLES)?.sparing(&source.file.path)
    }

    fn notes_on(rows: &[ReviewRow]) -> Vec<String> {
        let has_judged = rows.iter().any(|row| row.metric == ReviewMetric::Mistakes);
        let unreached = "no turn could be judged: the games end before the tables reach them";
        Vec::from_iter((!has_judged).then(|| unreached.to_owned()))
    }
}

impl Review {
    pub fn view(&self) -> Result<ReviewView> {
        ReviewView::of(self.rows.clone(), &self.folder, &self.plan)
    }
}
