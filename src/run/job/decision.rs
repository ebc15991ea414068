//! What a job will do to a folder that may hold other work. It is decided from looking alone, so that
//! a refusal changes nothing.
//!
//! Without `--force`, all work in the folder is kept, or is done again exactly as it was.

use crate::run::store::{Manifest, Relation, WasBegun};

/// What to do about a job that is already in the folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfOccupied {
    /// Refuse, unless it is the same job.
    Refuse,
    /// The same, for a command that has no `--resume` to offer.
    RefuseOutright,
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
    /// Go on from the unfinished job.
    Continue,
    /// Do the finished job again.
    Repeat,
    /// Go on from the finished job.
    Extend,
    /// Give up the unfinished job that was to replace the finished one, and go on from that.
    GoBack,
}

/// The words say how the job in the folder differs.
pub enum Refusal {
    Smaller(String),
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

pub fn decide(found: &Occupants, new: &Manifest, wish: IfOccupied) -> Result<Action, Refusal> {
    match (found.unfinished, found.finished) {
        _ if wish == IfOccupied::Replace => Ok(Action::Start),
        (None, None) => Ok(Action::Start),
        (None, Some(finished)) => {
            check_goes_on(finished.relation(new), wish)?;
            Ok(if wish == IfOccupied::Resume { Action::Extend } else { Action::Repeat })
        }
        (Some(unfinished), _) => decide_beside(unfinished, found, new, wish),
    }
}

fn decide_beside(
    unfinished: &Manifest,
    found: &Occupants,
    new: &Manifest,
    wish: IfOccupied,
) -> Result<Action, Refusal> {
    let going_on = check_goes_on(unfinished.relation_as_far_as(found.was_begun, new), wish);
    let Some(finished) = found.finished else { return going_on.map(|()| Action::Continue) };
    if finished.leads_to(unfinished) {
        // It was only to add to the finished job, which must outlast it whatever becomes of it.
        going_on.and_then(|()| check_goes_on(finished.relation(new), IfOccupied::Resume))?;
        return Ok(Action::Continue);
    }
    match going_on {
        Ok(()) => Ok(Action::Continue),
        Err(refusal) if !finished.leads_to(new) => Err(refusal),
        Err(_) if !unfinished.reproducible => Err(Refusal::HalfReplacedForGood),
        Err(_) if wish == IfOccupied::Resume => Ok(Action::GoBack),
        Err(_) => {
            Err(Refusal::HalfReplaced(unfinished.relation(new).difference().unwrap_or_default()))
        }
    }
}

fn check_goes_on(relation: Relation, wish: IfOccupied) -> Result<(), Refusal> {
    match relation {
        Relation::Same => Ok(()),
        Relation::Larger(_) if wish == IfOccupied::Resume => Ok(()),
        Relation::Larger(why) => Err(Refusal::Smaller(why)),
        Relation::Other(why) if wish == IfOccupied::Resume => Err(Refusal::CannotResume(why)),
        Relation::Other(why) => Err(Refusal::Different(why)),
    }
}
