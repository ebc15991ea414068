//! Judging a finished run, and adding the tables to its folder.

use std::path::Path;

use itertools::Itertools;

use super::course::CourseRow;
use super::endgames::EndgameSample;
use super::games::CellSums;
use super::parity::{ParityRow, parity};
use super::rates::{BlunderRow, BlunderSample, Rate};
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::Name;
use crate::base::progress::{Progress, Unwatched};
use crate::engine::{LoadedSpec, Resources};
use crate::experiment::definition::{CellInfo, Plan};
use crate::experiment::results::Caveat;
use crate::game::Variant;
use crate::render::table::FileRow;
use crate::run::archive::caveats_of;
use crate::run::store::{Folder, GamesFormat, Keep, RunKind};
use crate::solve::Tablebase;
use crate::study::review::judging::{
    GameSource, Judge, STAKES, counting_draws_note, tables_for, variant_of,
};

pub struct BlunderJob<'a> {
    pub tables: &'a [Tablebase],
    /// How many won endgames each engine is set, and as many drawn ones.
    pub positions: u64,
    pub by_phase: bool,
    pub follows_course: bool,
    /// Engines that cannot be made from their names, such as programs.
    pub custom: Vec<(String, LoadedSpec)>,
    pub resources: Resources,
    pub progress: &'a dyn Progress,
}

impl BlunderJob<'_> {
    /// Works on the threads of the current pool.
    pub fn run(&self, path: &Path, notes: &mut Vec<String>) -> Result<(Vec<BlunderRow>, Plan)> {
        let manifest = Folder::finished_run(path)?;
        if matches!(manifest.kind, RunKind::Exam | RunKind::Tuning) {
            let kind = manifest.kind.description();
            return Err(bad_input!("{} is {kind}: name the folder of a run", path.display()));
        }
        let mut folder = Folder::open(path)?;
        folder.reserve([BlunderRow::FILE, ParityRow::FILE])?;
        folder.reserve(self.follows_course.then_some(CourseRow::FILE))?;
        let plan = &manifest.experiment;
        let games: Vec<_> = plan.cells.iter().map(|cell| self.game_of(cell)).try_collect()?;
        let mut cells = plan.cells.iter().map(|it| CellSums::new(it, &manifest)).collect_vec();
        if let Some(file) = GamesFormat::find_in(path) {
            let source = GameSource {
                file: file.as_path().into(),
                run: Some((manifest.clone(), path.to_owned())),
            };
            let judge = Judge::Tables { all: self.tables, follows_course: self.follows_course };
            judge.judge_all(&source, None, &Unwatched, |game| {
                cells[game.played.origin.cell_index].add(&game)
            })?;
            notes.extend(counting_draws_note(games.iter().map(|game| game.0)));
        } else {
            notes.push("the run kept no games, so its engines are only set endgames".into());
        }
        let caveats = caveats_of(path, &manifest).unwrap_or_default().only(Caveat::spoils_results);
        notes.extend(caveats.lines(plan).into_iter().map(|line| line.1));
        let mut rates = cells.iter_mut().flat_map(|cell| cell.rates(self.by_phase)).collect_vec();
        for &(variant, tables) in games.iter().unique_by(|game| game.0) {
            rates.extend(self.set_endgames(plan, variant, tables, notes)?);
        }
        let parity = parity(&rates, plan.inference.confidence);
        if parity.is_empty() {
            notes.push(format!(
                "{} has no rows: it needs an engine at four or more depths in a row",
                ParityRow::FILE
            ));
        }
        let rows = rates.into_iter().map(|rate| rate.row).collect_vec();
        folder.write_rows(rows.iter().cloned())?;
        folder.write_rows(parity)?;
        if self.follows_course {
            folder.write_rows(cells.iter_mut().flat_map(CellSums::course))?;
        }
        folder.commit(manifest.clone(), Keep::Everything)?;
        notes.extend(folder.removal_note());
        Ok((rows, manifest.experiment))
    }

    fn game_of(&self, cell: &CellInfo) -> Result<(Variant, &Tablebase)> {
        let variant = variant_of(cell)?;
        let tables = tables_for(self.tables, &variant)?;
        if self.follows_course && tables.value(variant.start())?.is_none() {
            return Err(tables.out_of_reach(variant.start())).at("--course");
        }
        Ok((variant, tables))
    }

    /// Sets every engine of a variant the same endgames.
    fn set_endgames(
        &self,
        plan: &Plan,
        variant: Variant,
        tables: &Tablebase,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Rate>> {
        let endgames = EndgameSample::draw(variant, tables, self.positions, plan.seed)?;
        let cells = plan.cells.iter().filter(|cell| cell.variant.meaning() == Some(&variant));
        let engines =
            cells.flat_map(|cell| [&cell.a, &cell.b]).unique_by(|name| &***name).collect_vec();
        self.progress.expect((engines.len() * endgames.len()) as u64);
        let mut rates = Vec::new();
        for engine in engines.into_iter().filter(|_| endgames.len() > 0) {
            let custom =
                self.custom.iter().find(|(name, _)| **name == **engine).map(|it| it.1.clone());
            // A program may be called `v4`.
            let built_in = || {
                engine
                    .meaning()
                    .filter(|it| {
                        it.to_string() == **engine && !plan.contents.contains_key(&engine.bare())
                    })?
                    .without_files()
            };
            let Some(spec) = custom.or_else(built_in) else {
                notes.push(format!(
                    "`{engine}` cannot be made from its name, so it is set no endgames without --programs"
                ));
                continue;
            };
            self.progress.begin_stage(engine);
            let samples = endgames
                .blunders_of(&spec, &self.resources, self.progress)
                .at(format_args!("`{engine}`"))?;
            rates.extend(STAKES.into_iter().zip(samples).map(|(metric, sample)| {
                let (variant, engine) = (Name::new(variant), engine.clone());
                let names = BlunderRow {
                    variant,
                    engine,
                    sample: BlunderSample::Endgames,
                    metric,
                    ..BlunderRow::default()
                };
                let estimate = EndgameSample::estimate(&sample, plan.inference);
                Rate::new(names, estimate, sample, plan.inference.confidence)
            }));
        }
        Ok(rates)
    }
}
