//! What a command line asks to have tuned, and how that is read.

use std::path::Path;

use itertools::Itertools;

use super::parameter::Parameter;
use super::subject::Tuning;
use crate::base::error::Result;
use crate::base::input::Settings;
use crate::engine::Resources;
use crate::experiment::definition::{Fields, OPENING_KEYS, REFEREEING_KEYS};
use crate::game::Rules;
use crate::run::job::IfOccupied;
use crate::run::store::{Folder, Job};

const DECLARING_KEYS: [&str; 3] = ["external", "variants", "files"];
const KEYS_OF_LISTS: [&str; 2] = ["openings_are", "symmetry"];
/// No one expects these of a tuning, so they are passed over without a word.
const KEYS_OF_A_RUN: [&str; 5] = ["name", "format", "a", "b", "engines"];

pub struct TuningRequest {
    /// An experiment that declares the engine, and may say how its games are played.
    pub declarations: Fields,
    /// Those of a match, which go before the experiment's keys.
    pub flags: Fields,
    pub engine: String,
    pub parameters: Vec<Parameter>,
}

impl TuningRequest {
    /// A tuning that is stored in `out` goes on as it was begun.
    pub fn tuning(
        &self,
        out: &Path,
        if_occupied: IfOccupied,
        resources: &Resources,
    ) -> Result<Tuning> {
        match Folder::last_job(out).map(|stored| stored.job) {
            Some(Job::Tuning(stored))
                if stored.began_in_format_1 && if_occupied != IfOccupied::Replace =>
            {
                self.as_format_1_read_it()
            }
            _ => self.as_it_reads_now(resources),
        }
    }

    fn as_it_reads_now(&self, resources: &Resources) -> Result<Tuning> {
        let is_of_openings =
            |key: &str| OPENING_KEYS.contains(&key) || KEYS_OF_LISTS.contains(&key);
        let mut fields = self.declarations.clone();
        if self.flags.names_openings() {
            fields.keep_only(|key| !is_of_openings(key));
        }
        fields.keep_only(|key| !KEYS_OF_A_RUN.contains(&key));
        let unused = fields.keep_only(|key| {
            let is_of_the_game = key == "variant" || Rules::keys().contains(key);
            DECLARING_KEYS.contains(&key)
                || is_of_the_game
                || is_of_openings(key)
                || REFEREEING_KEYS.contains(&key)
        });
        fields.overlay(&self.flags);
        if !fields.names_openings() {
            fields.set_standard_openings();
        }
        let mut tuning =
            Tuning::new(fields, &self.engine, self.parameters.clone(), Some(resources))?;
        tuning.notes.extend((!unused.is_empty()).then(|| {
            format!("--declarations: a tuning does not use the file's {}", unused.join(", "))
        }));
        Ok(tuning)
    }

    /// It took only the programs from the experiment, played four random turns, and asked for no defaults.
    fn as_format_1_read_it(&self) -> Result<Tuning> {
        let mut fields = self.declarations.clone();
        fields.keep_only(|key| key == "external");
        fields.overlay(&self.flags);
        if !fields.names_openings() {
            fields.set_flag("opening_turns", Some(4));
        }
        let mut tuning = Tuning::new(fields, &self.engine, self.parameters.clone(), None)?;
        tuning.began_in_format_1 = true;
        Ok(tuning)
    }
}
