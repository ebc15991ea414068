//! Whether a job is the one that a folder holds, a larger one, or another.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::Value;

use super::identity::{Blunders, Exam, Games, Job, Reproduction, Review, Tuning, Weights};
use super::manifest::Manifest;
use crate::base::input::GIT;
use crate::experiment::definition::{CellInfo, Labels, Plan};

/// How a new job stands to an old one. The words say how the old one differs.
pub enum Relation {
    /// It does all that the old one did, and may take its place unasked.
    Same,
    /// It can go on from the old one, with more to do.
    NewIsLarger(String),
    Different(String),
}

impl Relation {
    pub fn difference(self) -> Option<String> {
        match self {
            Self::Same => None,
            Self::NewIsLarger(why) | Self::Different(why) => Some(why),
        }
    }
}

/// A test for the cells that hold games. A run can go on without the others.
pub type WasBegun<'a> = &'a dyn Fn(&Plan, &CellInfo) -> bool;

impl Manifest {
    pub fn relation(&self, new: &Self) -> Relation {
        self.relation_as_far_as(&|_, _| true, new)
    }

    pub fn leads_to(&self, new: &Self) -> bool {
        !matches!(self.relation(new), Relation::Different(_))
    }

    pub fn relation_as_far_as(&self, was_begun: WasBegun, new: &Self) -> Relation {
        self.changed_program(new)
            .map_or_else(|| self.job.relation(&new.job, was_begun), Relation::Different)
    }
}

impl Job {
    /// Most kinds name the fields that do not matter, and those in which they may grow.
    fn relation(&self, new: &Self, was_begun: WasBegun) -> Relation {
        match (self, new) {
            (Self::Run(old), Self::Run(new)) | (Self::Analysis(old), Self::Analysis(new)) => {
                old.relation(new, was_begun)
            }
            (Self::Review(_), Self::Review(_)) | (Self::Blunders(_), Self::Blunders(_))
                if self.is_known_only_by_its_tables() =>
            {
                Relation::Same
            }
            (Self::Reproduce(old), Self::Reproduce(new)) => {
                // With no names it has them all, and with no games each experiment's own number.
                let names =
                    larger_list(&old.names, if old.names.is_empty() { &[] } else { &new.names });
                let games = old.games.and(old.games.max(new.games));
                by_growing(old, &Reproduction { names, games, ..old.clone() }, new)
            }
            (Self::Exam(old), Self::Exam(new)) => {
                let old = Exam { inference: new.inference, ..old.clone() };
                let engines = larger_list(&old.engines, &new.engines);
                by_growing(&old, &Exam { engines, ..old.clone() }, new)
            }
            (Self::Review(old), Self::Review(new)) => {
                let name = new.name.clone();
                same_or_other(&Review { name, inference: new.inference, ..old.clone() }, new)
            }
            // A larger count has all that a smaller one has, so it needs no flag.
            (Self::Blunders(old), Self::Blunders(new)) => {
                let grown = Blunders {
                    positions: old.positions.max(new.positions),
                    engines: larger_list(&old.engines, &new.engines),
                    by_phase: old.by_phase || new.by_phase,
                    course: old.course || new.course,
                    ..old.clone()
                };
                same_or_other(&grown, new)
            }
            // It cannot grow, as the size of every step follows from the number of games.
            (Self::Tuning(old), Self::Tuning(new)) => {
                same_or_other(&Tuning { last_match: new.last_match.clone(), ..old.clone() }, new)
            }
            (Self::Weights(old), Self::Weights(new)) => {
                by_growing(old, &Weights { rounds: old.rounds.max(new.rounds), ..old.clone() }, new)
            }
            (Self::Solve { .. }, Self::Solve { .. }) => same_or_other(self, new),
            _ => Relation::Different(format!("it is {}", self.description())),
        }
    }
}

impl Games {
    pub fn relation(&self, new: &Self, was_begun: WasBegun) -> Relation {
        if let Some(why) = self.obstacle(new, was_begun) {
            return Relation::Different(why);
        }
        let (old, new) = (&self.experiment, &new.experiment);
        let why = if old.games != new.games {
            format!("it has {} games in a cell, not {}", old.games, new.games)
        } else if let Some(cell) = cells_not_in(new, old).next() {
            format!("it has no cell for {}", Labels::of(new).describe(cell))
        } else if let Some(cell) = cells_not_in(old, new).next() {
            dropped_in_words(old, cell)
        } else {
            return Relation::Same;
        };
        Relation::NewIsLarger(why)
    }

    /// Why `new` cannot go on from these.
    fn obstacle(&self, new: &Self, was_begun: WasBegun) -> Option<String> {
        let (old_plan, new_plan) = (&self.experiment, &new.experiment);
        let refereeing = |plan: &Plan| match plan.refereeing.given().join(", ") {
            none if none.is_empty() => "no clock or adjudication".into(),
            given => given,
        };
        let dropped = cells_not_in(old_plan, new_plan).find(|cell| was_begun(old_plan, cell));
        Some(if old_plan.seed != new_plan.seed {
            format!("its seed is {}, not {}", old_plan.seed, new_plan.seed)
        } else if self.shard != new.shard {
            format!("it is shard {}, not {}", self.shard, new.shard)
        } else if old_plan.refereeing != new_plan.refereeing {
            let [old, new] = [old_plan, new_plan].map(refereeing);
            format!("it is refereed with {old}, and this one with {new}")
        } else if !self.are_reproducible() && old_plan.needs_turns() != new_plan.needs_turns() {
            "`--turns` or `branching` is set otherwise, and its games cannot be played again".into()
        } else if old_plan.stop != new_plan.stop {
            "its stopping rule is another".into()
        } else if let Some(cell) = dropped {
            moved_revision(old_plan, new_plan).unwrap_or_else(|| dropped_in_words(old_plan, cell))
        } else if old_plan.games > new_plan.games {
            format!("it has {} games in a cell, more than {}", old_plan.games, new_plan.games)
        } else {
            return None;
        })
    }
}

fn cells_not_in<'a>(plan: &'a Plan, other: &'a Plan) -> impl Iterator<Item = &'a CellInfo> {
    let known: FxHashSet<_> = other.cells.iter().map(|cell| &cell.cell).collect();
    plan.cells.iter().filter(move |cell| !known.contains(&cell.cell))
}

fn moved_revision(old: &Plan, new: &Plan) -> Option<String> {
    let has_moved =
        |(name, then): &(&String, &String)| new.commits.get(*name).is_some_and(|now| now != *then);
    let (name, then) = old.commits.iter().find(has_moved)?;
    Some(format!(
        "{name} has moved since. To go on with the commit that played, write {GIT}{then:.7} in its place"
    ))
}

fn dropped_in_words(plan: &Plan, cell: &CellInfo) -> String {
    let described = Labels::of(plan).describe(cell);
    format!("its cell {} ({described}) is not in this experiment", cell.cell)
}

/// `new` if it has everything that `old` has, and else `old`.
fn larger_list(old: &[String], new: &[String]) -> Vec<String> {
    if old.iter().all(|item| new.contains(item)) { new.to_vec() } else { old.to_vec() }
}

/// `grown` is `old`, with those sizes of `new` that it may grow to.
fn by_growing<J: Serialize>(old: &J, grown: &J, new: &J) -> Relation {
    match first_difference(grown, new) {
        Some(why) => Relation::Different(why),
        None => first_difference(old, new).map_or(Relation::Same, Relation::NewIsLarger),
    }
}

fn same_or_other<J: Serialize>(old: &J, new: &J) -> Relation {
    first_difference(old, new).map_or(Relation::Same, Relation::Different)
}

/// Every field counts, so that a new one cannot be forgotten here.
fn first_difference<J: Serialize>(old: &J, new: &J) -> Option<String> {
    let [old, new] = [old, new].map(|job| serde_json::to_value(job).expect("a job is plain data"));
    let mut keys = old.as_object()?.keys().chain(new.as_object()?.keys());
    let key = keys.find(|&key| old[key] != new[key])?;
    Some(match key.strip_suffix("_hash") {
        Some(hashed) => format!("it is of other {hashed}"),
        None => format!("it has {key} = {}, not {}", shown(&old[key]), shown(&new[key])),
    })
}

fn shown(value: &Value) -> String {
    match value {
        Value::Null => "the default".into(),
        Value::String(text) if !text.is_empty() => text.clone(),
        Value::Array(items) => format!("[{}]", items.iter().map(shown).join(", ")),
        other => other.to_string(),
    }
}
