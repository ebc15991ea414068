//! Whether a job is the one that a folder holds, a larger one, or another.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::Value;

use super::identity::{Blunders, Exam, Games, Job, Reproduction, Review, Tuning, Weights};
use super::manifest::Manifest;
use crate::experiment::definition::{CellInfo, Labels, Plan};

/// How a new job stands to an old one. The words say how the old one differs.
pub enum Relation {
    /// It does all that the old one did, and may take its place unasked.
    Same,
    /// It can go on from the old one, with more to do.
    Larger(String),
    Other(String),
}

impl Relation {
    pub fn difference(self) -> Option<String> {
        match self {
            Self::Same => None,
            Self::Larger(why) | Self::Other(why) => Some(why),
        }
    }

    fn is_other(&self) -> bool {
        matches!(self, Self::Other(_))
    }
}

/// A test for the cells that hold games. A run can go on without the others.
pub type WasBegun<'a> = &'a dyn Fn(&Plan, &CellInfo) -> bool;

impl Manifest {
    pub fn relation(&self, new: &Self) -> Relation {
        self.relation_as_far_as(&|_, _| true, new)
    }

    pub fn leads_to(&self, new: &Self) -> bool {
        !self.relation(new).is_other()
    }

    pub fn relation_as_far_as(&self, was_begun: WasBegun, new: &Self) -> Relation {
        let relation = match (&self.job, &new.job) {
            (Job::Run(old), Job::Run(new)) | (Job::Analysis(old), Job::Analysis(new)) => {
                old.relation(new, was_begun)
            }
            (Job::Review(_), Job::Review(_)) | (Job::Blunders(_), Job::Blunders(_))
                if self.job.is_known_only_by_its_tables() =>
            {
                Relation::Same
            }
            (Job::Reproduce(old), Job::Reproduce(new)) => old.relation(new),
            (Job::Exam(old), Job::Exam(new)) => old.relation(new),
            (Job::Review(old), Job::Review(new)) => old.relation(new),
            (Job::Blunders(old), Job::Blunders(new)) => old.relation(new),
            (Job::Tuning(old), Job::Tuning(new)) => old.relation(new),
            (Job::Weights(old), Job::Weights(new)) => old.relation(new),
            (Job::Solve(old), Job::Solve(new)) => same_or_other(old, new),
            (other, _) => return Relation::Other(format!("it is {}", other.description())),
        };
        self.changed_program(new).map_or(relation, Relation::Other)
    }
}

impl Games {
    pub fn relation(&self, new: &Self, was_begun: WasBegun) -> Relation {
        if let Some(why) = self.obstacle(new, was_begun) {
            return Relation::Other(why);
        }
        let (old, new) = (&self.experiment, &new.experiment);
        Relation::Larger(if old.games != new.games {
            format!("it has {} games in a cell, not {}", old.games, new.games)
        } else if let Some(cell) = cells_not_in(new, old).next() {
            format!("it has no cell for {}", Labels::of(new).describe(cell))
        } else if let Some(cell) = cells_not_in(old, new).next() {
            is_dropped(old, cell)
        } else {
            return Relation::Same;
        })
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
            is_dropped(old_plan, cell)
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

fn is_dropped(plan: &Plan, cell: &CellInfo) -> String {
    let described = Labels::of(plan).describe(cell);
    format!("its cell {} ({described}) is not in this experiment", cell.cell)
}

impl Reproduction {
    fn relation(&self, new: &Self) -> Relation {
        let mut grown = self.clone();
        if !self.names.is_empty() {
            grown.names = larger_list(&self.names, &new.names);
        }
        if self.games.is_some() {
            grown.games = self.games.max(new.games);
        }
        by_growing(self, &grown, new)
    }
}

impl Exam {
    fn relation(&self, new: &Self) -> Relation {
        let old = Self { inference: new.inference, ..self.clone() };
        let grown = Self { engines: larger_list(&old.engines, &new.engines), ..old.clone() };
        by_growing(&old, &grown, new)
    }
}

impl Review {
    fn relation(&self, new: &Self) -> Relation {
        let old = Self { name: new.name.clone(), inference: new.inference, ..self.clone() };
        same_or_other(&old, new)
    }
}

impl Blunders {
    /// A larger count has all that a smaller one has, so it needs no flag.
    fn relation(&self, new: &Self) -> Relation {
        let grown = Self {
            positions: self.positions.max(new.positions),
            engines: larger_list(&self.engines, &new.engines),
            by_phase: self.by_phase || new.by_phase,
            course: self.course || new.course,
            ..self.clone()
        };
        same_or_other(&grown, new)
    }
}

impl Tuning {
    /// It cannot grow, as the size of every step follows from the number of games.
    fn relation(&self, new: &Self) -> Relation {
        same_or_other(&Self { last_match: new.last_match.clone(), ..self.clone() }, new)
    }
}

impl Weights {
    fn relation(&self, new: &Self) -> Relation {
        by_growing(self, &Self { rounds: self.rounds.max(new.rounds), ..self.clone() }, new)
    }
}

/// `new` if it has everything that `old` has, and else `old`.
fn larger_list(old: &[String], new: &[String]) -> Vec<String> {
    if old.iter().all(|item| new.contains(item)) { new.to_vec() } else { old.to_vec() }
}

/// `grown` is `old`, with those sizes of `new` that it may grow to.
fn by_growing<J: Serialize>(old: &J, grown: &J, new: &J) -> Relation {
    match first_difference(grown, new) {
        Some(why) => Relation::Other(why),
        None => first_difference(old, new).map_or(Relation::Same, Relation::Larger),
    }
}

fn same_or_other<J: Serialize>(old: &J, new: &J) -> Relation {
    first_difference(old, new).map_or(Relation::Same, Relation::Other)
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
