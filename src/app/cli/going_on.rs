//! `--resume` and `--force`, and telling how to go on from a job that has stopped.

use itertools::Itertools;

use super::terminal::{ExitStatus, WORDS, say};
use crate::base::error::{Error, Result};
use crate::run::job::IfOccupied;

#[derive(clap::Args)]
pub struct OccupiedFlags {
    /// Go on from the work that is there already
    #[arg(long, conflicts_with = "force")]
    resume: bool,
    /// Start again: drop unfinished work there now, and replace finished work at the end
    #[arg(long)]
    force: bool,
}

impl OccupiedFlags {
    pub fn if_occupied(&self) -> IfOccupied {
        match self {
            Self { force: true, .. } => IfOccupied::Replace,
            Self { resume: true, .. } => IfOccupied::Resume,
            _ => IfOccupied::Refuse,
        }
    }
}

/// After a full disk, an edited program or the like, the work so far is in the journal. `if_occupied` is
/// `None` for a job with no folder.
pub fn offer_to_resume<T>(outcome: Result<T>, if_occupied: Option<IfOccupied>) -> Result<T> {
    let when = match &outcome {
        Err(Error::Io { .. }) => "Once this is put right",
        Err(Error::Failed(_)) => "Unless an engine has to be changed, which needs --force",
        Ok(_) | Err(Error::Input(_)) => return outcome,
    };
    if if_occupied.is_some() {
        say(format_args!(
            "The work so far is kept. {when}, go on with:\n  {}",
            command_with("--resume")
        ));
    }
    outcome
}

pub fn interrupted(if_occupied: Option<IfOccupied>) -> ExitStatus {
    if if_occupied == Some(IfOccupied::Replace) {
        say("Whatever was finished there before is untouched.");
    }
    match if_occupied {
        Some(_) => say(format_args!("Interrupted. Go on with:\n  {}", command_with("--resume"))),
        None => say("Interrupted. Give --out DIR to be able to resume."),
    }
    ExitStatus::Interrupted
}

/// This very command with one of the two flags, ready to paste into a shell.
pub fn command_with(flag: &str) -> String {
    let words = WORDS.get().into_iter().flatten().map(|word| word.to_string_lossy().into_owned());
    let words = words.filter(|word| word != "--force" && word != "--resume");
    let quote = |word: String| shlex::try_quote(&word).map_or_else(|_| word.clone(), Into::into);
    words.chain([flag.into()]).map(quote).join(" ")
}
