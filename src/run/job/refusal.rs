//! A refusal in words, with the ways on that its command has.

use std::path::Path;

use super::decision::{IfOccupied, Refusal};
use crate::base::error::{Error, bad_input};
use crate::run::store::{JOURNAL, Job, Workplace};

impl Refusal {
    /// `old` is the job that is in the way.
    pub fn in_words(self, folder: &Path, old: &Job, if_occupied: IfOccupied) -> Error {
        let (place, noun) = (folder.display(), old.noun());
        let work = match old {
            Job::Run(_) | Job::Tuning(_) => "games that cannot be played again",
            _ => "results that cannot be made again",
        };
        let cause = match &self {
            Self::OldIsSmaller(why) | Self::Different(why) => {
                format!("{place} holds a different {noun}: {why}")
            }
            Self::CannotResume(why) => format!("cannot resume the {noun} in {place}: {why}"),
            Self::HalfReplaced(why) => {
                format!("{place} also holds an unfinished, different {noun}: {why}")
            }
            Self::HalfReplacedForGood => {
                format!("{place} also holds an unfinished {noun}, with {work}")
            }
            Self::Unrepeatable { is_in_journal: false } if old.keeps_its_journal() => {
                format!("{place} holds {work}, and its {JOURNAL} does not hold them whole")
            }
            Self::Unrepeatable { .. } => format!("{place} holds {work}"),
            Self::OtherTables => {
                format!("{place} holds a different {noun}, whose tables have other rows")
            }
        };
        let can_resume = if_occupied != IfOccupied::RefuseWithNoResumeFlag;
        let unfinished = Workplace::of_job(folder, old).path;
        let way_on = match self {
            Self::HalfReplaced(_) if can_resume => {
                "To give it up and go back to this one, add --resume"
            }
            Self::HalfReplaced(_) | Self::HalfReplacedForGood => {
                &format!("To give it up and go back to this one, delete {}", unfinished.display())
            }
            Self::OldIsSmaller(_) if can_resume => {
                "Choose another --out, add to it with --resume, or replace it with --force"
            }
            Self::Unrepeatable { is_in_journal: true } if can_resume => {
                "Keep them with --resume, choose another --out, or replace them with --force"
            }
            _ if matches!(old, Job::Blunders(_)) => "Replace it with --force",
            _ => "Choose another --out, or replace it with --force",
        };
        bad_input!("{cause}. {way_on}")
    }
}
