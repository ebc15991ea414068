//! Behaviour as users meet it: through the real binary and the public API.

#[path = "../plain/mod.rs"]
mod plain;

mod analyze;
mod architecture;
mod bad_input;
mod caveats;
mod comparing;
mod conclusions;
mod damaged_files;
mod engines;
mod every_job;
mod exam;
mod experiments;
mod external;
mod family;
mod finished_games;
mod formats;
mod gate;
#[cfg(feature = "web")]
mod guest;
mod intervals;
mod large_files;
mod learnt;
mod manual;
#[cfg(feature = "fuzzing")]
mod mutations;
mod occupied_folders;
mod papers;
mod perfect_play;
mod pgn;
mod plain_words;
mod playing;
mod positions;
mod programs;
mod properties;
mod quick_reproduction;
mod random_commands;
mod rating;
mod refereeing;
mod reference;
mod released;
mod repeating;
mod reports;
mod reproduce;
mod resuming_and_merging;
mod rules;
mod same_programs;
mod set_ups;
mod single_files;
mod snapshots;
mod solving;
mod solving_wdl;
mod specs;
mod standard_openings;
mod stronger;
mod support;
mod sweeps;
mod thin_evidence;
mod tuning;
mod uci;
mod verdicts;
mod versions;
#[cfg(feature = "web")]
mod web;
#[cfg(feature = "web")]
mod web_accidents;
mod workbench;
