//! A refusal in words, with the ways on that its command has.

use std::path::Path;

use super::decision::{IfOccupied, Refusal};
use crate::base::error::{Error, bad_input};
use crate::run::store::{JOURNAL, Job, Workplace};

/// What was asked for, and where.
pub struct Setting<'a> {
    pub folder: &'a Path,
    pub workplace: &'a Workplace,
    pub new: &'a Job,
    /// The job that is in the way.
    pub old: &'a Job,
    pub wish: IfOccupied,
}

impl Refusal {
    pub fn in_words(self, Setting { folder, workplace, new, old, wish }: Setting) -> Error {
        let (place, noun) = (folder.display(), old.noun());
        let offers_resume = wish != IfOccupied::RefuseOutright;
        let or_else = match new {
            Job::Blunders(_) => "Replace it with --force",
            _ => "Choose another --out, or replace it with --force",
        };
        let give_up =
            format!("To give it up and go back to this one, delete {}", workplace.path.display());
        let work = match old {
            Job::Run(_) | Job::Tuning(_) => "games that cannot be played again",
            _ => "results that cannot be made again",
        };
        match self {
            Self::Smaller(why) if offers_resume => bad_input!(
                "{place} holds a different {noun}: {why}. Choose another --out, add to it with --resume, or replace it with --force"
            ),
            Self::Smaller(why) | Self::Different(why) => {
                bad_input!("{place} holds a different {noun}: {why}. {or_else}")
            }
            Self::CannotResume(why) => {
                bad_input!("cannot resume the {noun} in {place}: {why}. {or_else}")
            }
            Self::HalfReplaced(why) if offers_resume => bad_input!(
                "{place} also holds an unfinished, different {noun}: {why}. To give it up and go back to this one, add --resume"
            ),
            Self::HalfReplaced(why) => {
                bad_input!("{place} also holds an unfinished, different {noun}: {why}. {give_up}")
            }
            Self::HalfReplacedForGood => {
                bad_input!("{place} also holds an unfinished {noun}, with {work}. {give_up}")
            }
            Self::Unrepeatable { is_in_journal: true } if offers_resume => bad_input!(
                "{place} holds {work}. Keep them with --resume, choose another --out, or replace them with --force"
            ),
            Self::Unrepeatable { is_in_journal: false } if old.keeps_its_journal() => bad_input!(
                "{place} holds {work}, and its {JOURNAL} does not hold them whole. {or_else}"
            ),
            Self::Unrepeatable { .. } => {
                bad_input!("{place} holds a {noun} with {work}. {or_else}")
            }
            Self::OtherTables => {
                bad_input!(
                    "{place} holds a {noun} with other tables than this one gives. {or_else}"
                )
            }
        }
    }
}
