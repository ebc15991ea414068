//! Why a run has no figure or table of a name that other runs have.

use std::path::Path;

use crate::experiment::definition::{BUNDLED_EXPERIMENT, Plan};
use crate::run::store::{Job, Manifest};
use crate::study::report::figures::MOST_ENGINES;
use crate::study::report::methods::CommandLine;

const NO_LEAGUE: &str = "it takes three or more engines that meet each other, as by `engines`, by lists for `a` \
    and `b`, or by `a_depth` and `b_depth`";
const NO_DEPTHS: &str = "it takes four or more depths in a row, such as depth = [1, 2, 3, 4]";
const OF_A_RATING: &str = "a rating plays a ladder, and has its results in rating.csv";

/// `name` is that of a figure or of a table, with no ending. `None` if nothing is known of it.
pub fn why_absent(name: &str, folder: &Path, manifest: &Manifest) -> Option<String> {
    let plan: &Plan = &manifest.job.games()?.experiment;
    let is =
        |kind: &str| name.strip_prefix(kind).is_some_and(|it| it.is_empty() || it.starts_with('-'));
    let is_of_a_league = is("head-to-head") || is("ratings") || is("cross_table");
    let why = match () {
        () if !is_of_a_league && !is("parity") => return None,
        () if plan.rating.is_some() => OF_A_RATING.into(),
        () if is_of_a_league && plan.leagues().is_empty() => NO_LEAGUE.into(),
        () if is("head-to-head") => format!(
            "a map has room for {MOST_ENGINES} engines a side, and needs games that count towards its metric"
        ),
        () if is("parity") && plan.depth_series().is_empty() => NO_DEPTHS.into(),
        () if is("parity") && plan.has_parity => {
            "no series of depths has a value of that metric at every depth".into()
        }
        () => format!(
            "an earlier release wrote the folder. To add it: {}",
            to_resume(folder, manifest)
        ),
    };
    Some(format!("the run in {} has no `{name}`: {why}", folder.display()))
}

/// What gives a run the tables that it lacks. Its games stay as they are.
fn to_resume(folder: &Path, manifest: &Manifest) -> String {
    let name = folder.display();
    match &manifest.job {
        Job::Run(run) if manifest.lists(BUNDLED_EXPERIMENT) && run.shard.if_partial().is_none() => {
            let command = CommandLine::new("run").with([&name]).flag("out", [&name]);
            command.with(["--resume", "--no-games"]).to_string()
        }
        _ => to_repeat(folder, manifest),
    }
}

/// What plays a run again, into a folder beside it.
pub fn to_repeat(folder: &Path, manifest: &Manifest) -> String {
    let name = folder.display().to_string();
    let beside = format!("{}-again", name.trim_end_matches('/'));
    match manifest.lists(BUNDLED_EXPERIMENT) {
        true => CommandLine::new("run").with([name]).flag("out", [beside]).to_string(),
        false => "repeat its command with another --out".into(),
    }
}
