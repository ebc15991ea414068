//! What a job will do to a folder that may hold other work. It is decided from looking alone, so that
//! a refusal changes nothing.
//!
//! Without `--force`, a finished job's work is kept, or is done again exactly as it was. What was made
//! from a run's games, such as a review, goes only when they or their intervals change.

use crate::run::store::{Manifest, Relation, WasBegun};

/// What to do about a job that is already in the folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfOccupied {
    /// Refuse, unless it is the same job.
    Refuse,
    /// The same, for a command that has no `--resume` to offer.
    RefuseWithNoResumeFlag,
    /// Go on from it, with more to do if need be.
    Resume,
    Replace,
}

/// Where there are both, the unfinished job was allowed to take the place of the finished one.
pub struct Occupants<'a> {
    pub finished: Option<&'a Manifest>,
    pub unfinished: Option<&'a Manifest>,
    /// Of the unfinished one.
    pub was_begun: WasBegun<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// Begin with nothing, and replace whatever is there.
    Start,
    ResumeUnfinished,
    /// Do the finished job again.
    Repeat,
    /// With more to do, or with nothing.
    ResumeFinished,
    /// Give up the unfinished job that was to replace the finished one, and go on from that.
    GoBack,
}

/// The words say how the job in the folder differs.
pub enum Refusal {
    OldIsSmaller(String),
    Different(String),
    CannotResume(String),
    /// The new job could go on from the finished one, which another has begun to replace.
    HalfReplaced(String),
    /// As that, but the other's work cannot be done again.
    HalfReplacedForGood,
    /// The finished job's work cannot be done again.
    Unrepeatable {
        is_in_journal: bool,
    },
    /// The new job's tables have shown that it is not the one in the folder.
    OtherTables,
}

/// An `OpenJob` may still refuse to do unrepeatable work again, or to replace tables with other rows.
pub fn decide(
    found: &Occupants,
    new: &Manifest,
    if_occupied: IfOccupied,
) -> Result<Action, Refusal> {
    match (found.unfinished, found.finished) {
        _ if if_occupied == IfOccupied::Replace => Ok(Action::Start),
        (None, None) => Ok(Action::Start),
        (None, Some(finished)) => {
            check_goes_on(finished.relation(new), if_occupied)?;
            Ok(if if_occupied == IfOccupied::Resume {
                Action::ResumeFinished
            } else {
                Action::Repeat
            })
        }
        (Some(unfinished), _) => decide_beside(unfinished, found, new, if_occupied),
    }
}

fn decide_beside(
    unfinished: &Manifest,
    found: &Occupants,
    new: &Manifest,
    if_occupied: IfOccupied,
) -> Result<Action, Refusal> {
    let going_on = check_goes_on(unfinished.relation_as_far_as(found.was_begun, new), if_occupied);
    let Some(finished) = found.finished else { return going_on.map(|()| Action::ResumeUnfinished) };
    if !unfinished.is_forced && finished.leads_to(unfinished) {
        // It was only to add to the finished job, which must outlast it whatever becomes of it.
        going_on.and_then(|()| check_goes_on(finished.relation(new), IfOccupied::Resume))?;
        return Ok(Action::ResumeUnfinished);
    }
    match going_on {
        Ok(()) => Ok(Action::ResumeUnfinished),
        Err(refusal) if !finished.leads_to(new) => Err(refusal),
        Err(_) if !unfinished.reproducible => Err(Refusal::HalfReplacedForGood),
        Err(_) if if_occupied == IfOccupied::Resume => Ok(Action::GoBack),
        Err(_) => {
            Err(Refusal::HalfReplaced(unfinished.relation(new).difference().unwrap_or_default()))
        }
    }
}

fn check_goes_on(relation: Relation, if_occupied: IfOccupied) -> Result<(), Refusal> {
    match relation {
        Relation::Same => Ok(()),
        Relation::NewIsLarger(_) if if_occupied == IfOccupied::Resume => Ok(()),
        Relation::NewIsLarger(why) => Err(Refusal::OldIsSmaller(why)),
        Relation::Different(why) if if_occupied == IfOccupied::Resume => {
            Err(Refusal::CannotResume(why))
        }
        Relation::Different(why) => Err(Refusal::Different(why)),
    }
}
