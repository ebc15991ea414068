//! The flags that stand for the keys of an experiment. They follow from the keys' declarations, and
//! their values are checked as those of the keys.

use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command};
use itertools::Itertools;

use crate::experiment::definition::keys::{self, KeyFlag, Takes};
use crate::experiment::definition::{Fields, RATING_KEYS};

pub const OPENINGS_HEADING: &str = "Game and openings";

/// Each heading of the help, and the flags under it.
const SECTIONS: [(&str, &[KeyFlag]); 4] = [
    (OPENINGS_HEADING, keys::OPENING_FLAGS),
    ("Sampling", keys::SAMPLING_FLAGS),
    ("Refereeing", keys::REFEREEING_FLAGS),
    ("Programs", keys::REFEREEING_FLAGS),
];
pub type OpeningFlags = SectionFlags<0>;
pub type SamplingFlags = SectionFlags<1>;
pub type RefereeFlags = SectionFlags<2>;
/// Those of refereeing that a rating takes.
pub type RatingFlags = SectionFlags<OF_A_RATING>;
const OF_A_RATING: usize = 3;

/// A stored experiment has the keys of a section in the order of the help, but for these.
const STORED_LAST: [&str; 6] =
    ["opening_turns", "opening", "openings_are", "restart_programs", "turns", "log"];

/// The keys of one section that were given, with their values.
pub struct SectionFlags<const SECTION: usize>(Vec<(&'static str, String)>);

impl<const SECTION: usize> SectionFlags<SECTION> {
    pub fn apply(&self, fields: &mut Fields) {
        self.0.iter().for_each(|(key, value)| fields.set_flag(key, Some(value)));
    }

    /// Whether a flag was given that means nothing without an output folder.
    pub fn needs_folder(&self) -> bool {
        self.0.iter().any(|(key, _)| [keys::TURNS.name, keys::LOG.name].contains(key))
    }

    fn flags() -> impl Iterator<Item = &'static KeyFlag> {
        let is_taken = |flag: &&KeyFlag| SECTION != OF_A_RATING || RATING_KEYS.contains(&flag.key);
        SECTIONS[SECTION].1.iter().filter(is_taken).sorted_by_key(|flag| flag.place)
    }
}

impl<const SECTION: usize> clap::Args for SectionFlags<SECTION> {
    fn augment_args(command: Command) -> Command {
        let (heading, _) = SECTIONS[SECTION];
        let group = ArgGroup::new(heading).multiple(true).args(Self::flags().map(|flag| flag.key));
        command.next_help_heading(heading).group(group).args(Self::flags().map(argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const SECTION: usize> clap::FromArgMatches for SectionFlags<SECTION> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let value_of = |flag: &KeyFlag| match flag.takes {
            Takes::Nothing => matches.get_flag(flag.key).then(|| true.to_string()),
            _ => matches.get_one(flag.key).cloned(),
        };
        let stored =
            Self::flags().sorted_by_key(|flag| STORED_LAST.iter().position(|key| *key == flag.key));
        Ok(Self(stored.filter_map(|flag| Some((flag.key, value_of(flag)?))).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| *self = given)
    }
}

fn argument(flag: &KeyFlag) -> Arg {
    // clap wants names that last as long as the program.
    let long: &str = flag.key.replace('_', "-").leak();
    let argument = Arg::new(flag.key).long(long).help(flag.help);
    match flag.takes {
        Takes::Nothing => argument.action(ArgAction::SetTrue),
        Takes::Word(name) => argument.value_name(name),
        Takes::Number(name) => argument.value_name(name).allow_negative_numbers(true),
        Takes::Anything(name) => argument.value_name(name).allow_hyphen_values(true),
    }
}
