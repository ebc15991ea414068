//! Reading a folder's manifest, and those of format 1 into today's types.
//!
//! In that format every manifest had the shape of a run's. Other jobs said what they were in the description of
//! a plan with no cells, and reviews and counts of blunders in a run's folder did not say it at all.

use std::io::ErrorKind;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::identity::{Blunders, Exam, Games, Job, LastMatch, Reproduction, Review, Tuning};
use super::manifest::{FORMAT_VERSION, MANIFEST, Manifest};
use crate::base::dice::short_hash;
use crate::base::error::{OnPath, Result, bad_input};

pub const TUNING_JOURNAL: &str = "tuning.journal";

#[derive(Deserialize)]
struct Origin {
    program: String,
    format_version: u32,
}

/// `None` if there is none, or it is some other program's.
pub fn read_manifest(folder: &Path) -> Result<Option<Manifest>> {
    let path = folder.join(MANIFEST);
    let name = path.display();
    let text = match std::fs::read(&path) {
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        read => read.map_err(|cause| bad_input!("cannot read {name}: {cause}"))?,
    };
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
    let damaged = |cause: &dyn std::fmt::Display| bad_input!("{name} is damaged: {cause}");
    let format = match serde_json::from_slice::<Origin>(text) {
        Ok(origin) if origin.program == env!("CARGO_PKG_NAME") => origin.format_version,
        Err(cause) if String::from_utf8_lossy(text).contains("\"millstat\"") => {
            return Err(damaged(&cause));
        }
        Ok(_) | Err(_) => return Ok(None),
    };
    let manifest = match format {
        ..=1 => read_format_1(text),
        FORMAT_VERSION => serde_json::from_slice(text),
        _ => Err(bad_input!(
            "{name} has format {format}, and this release reads up to {FORMAT_VERSION}: update millstat"
        ))?,
    };
    let manifest = manifest.map_err(|cause| damaged(&cause))?;
    if let Some(games) = manifest.job.games() {
        games.experiment.check().map_err(|cause| damaged(&cause))?;
    }
    Ok(Some(manifest))
}

fn read_format_1(text: &[u8]) -> serde_json::Result<Manifest> {
    let mut json: Value = serde_json::from_slice(text)?;
    let (kind, selection) = (json["kind"].clone(), json["selection"].clone());
    if ["run", "analysis", "reproduce-part"].iter().any(|of_games| kind == *of_games) {
        let manifest: Manifest = serde_json::from_value(json)?;
        return Ok(Manifest { additions: additions(&manifest), ..manifest });
    }
    json["kind"] = "run".into();
    let mut manifest: Manifest = serde_json::from_value(json)?;
    let job = manifest.job.games().and_then(|games| job(kind.as_str()?, games, &selection));
    manifest.programs.contents = manifest.job.plan().contents;
    manifest.job = job.ok_or_else(|| serde::de::Error::custom("it tells of no known job"))?;
    manifest.steps = manifest.rows.get("answers.csv").copied().unwrap_or(0);
    // It is written in today's shape if it is ever written again.
    Ok(Manifest { format_version: FORMAT_VERSION, ..manifest })
}

fn job(kind: &str, games: &Games, selection: &Value) -> Option<Job> {
    let plan = &games.experiment;
    Some(match kind {
        "reproduce" | "reproduce-quick" => Job::Reproduce(Reproduction {
            quick: kind == "reproduce-quick",
            seed: plan.seed,
            shard: games.shard,
            names: serde_json::from_value(selection["names"].clone()).unwrap_or_default(),
            games: selection["games"].as_u64(),
        }),
        "review" => Job::Review(Review {
            name: plan.name.clone(),
            inference: plan.inference,
            ..Review::default()
        }),
        "exam" => Job::Exam(exam(games)?),
        "tuning" => Job::Tuning(tuning(games)?),
        _ => return None,
    })
}

/// From "v2, v3 in morabaraba, on the positions e723aafe017b".
fn exam(Games { experiment: plan, .. }: &Games) -> Option<Exam> {
    let (rest, hash) = plan.description.rsplit_once(", on the positions ")?;
    let (engines, variant) = rest.rsplit_once(" in ")?;
    Some(Exam {
        variant: variant.into(),
        positions_hash: hash.into(),
        seed: plan.seed,
        engines: engines.split(", ").map(String::from).collect(),
        inference: plan.inference,
    })
}

/// From "two=0..40 of v2 in morabaraba, over 400 games with 4 opening turns and seed 1".
fn tuning(Games { experiment: plan, cells, .. }: &Games) -> Option<Tuning> {
    let (rest, sample) = plan.description.rsplit_once(", over ")?;
    let (rest, variant) = rest.rsplit_once(" in ")?;
    // The name of a setting may have this word too, but only before its range.
    let ends_a_range = |at: &usize| rest[..*at].rsplit(", ").take(1).any(|it| it.contains(".."));
    let end = rest.match_indices(" of ").map(|(at, _)| at).find(ends_a_range)?;
    let (turns, _) = sample.split_once(" with ")?.1.split_once(' ')?;
    Some(Tuning {
        engine: rest[end + " of ".len()..].into(),
        declarations: plan.external.clone(),
        parameters: rest[..end].split(", ").map(String::from).collect(),
        announced: Vec::new(),
        variant: variant.into(),
        opening: String::new(),
        opening_turns: turns.replace(',', "").parse().ok()?,
        games: plan.games,
        seed: plan.seed,
        refereeing: plan.refereeing.clone(),
        began_in_format_1: true,
        // It stored the tuned engine whatever its score.
        last_match: cells
            .first()
            .map(|it| LastMatch { cell: it.cell.clone(), keeps_the_given: false }),
    })
}

/// Those that the manifest lists, and those that only its files show.
fn additions(run: &Manifest) -> Vec<Manifest> {
    let kinds = [
        (
            Job::Review(Review { is_in_its_runs_folder: true, ..Review::default() }),
            &["mistakes.csv", "review.csv"][..],
        ),
        (Job::Blunders(Blunders::default()), &["blunder_parity.csv", "blunders.csv", "course.csv"]),
    ];
    let unlisted = kinds.into_iter().filter(|(job, _)| run.addition(job).is_none());
    let unlisted = unlisted.map(|(job, tables)| {
        let files = run.files.iter().filter(|name| tables.contains(&name.as_str()));
        Manifest { files: files.cloned().collect(), ..Manifest::new(job) }
    });
    run.additions.iter().cloned().chain(unlisted.filter(|job| !job.files.is_empty())).collect()
}

/// The half points of each pair in a tuning's journal, up to any damage. It has a line for each step,
/// with a digit for each pair and then a hash.
pub fn points_of_tuning(path: &Path) -> Result<Vec<u8>> {
    let bytes = std::fs::read(path).on(path)?;
    let text = String::from_utf8_lossy(&bytes);
    let lines = text
        .strip_prefix("millstat tuning 1\n")
        .ok_or_else(|| bad_input!("{} is damaged: start again with --force", path.display()))?;
    let steps = lines.lines().enumerate().map_while(|(step, line)| {
        let (digits, hash) = line.split_once(' ')?;
        (hash == short_hash(&format!("{step} {digits}"))).then_some(digits)
    });
    Ok(steps.flat_map(str::bytes).map(|digit| digit.saturating_sub(b'0')).collect())
}
