//! Behaviour as users meet it: through the real binary and the public API.

#[path = "../plain/mod.rs"]
mod plain;

mod analyze;
mod architecture;
mod bad_input;
mod caveats;
mod comparing;
mod conclusions;
mod engines;
mod exam;
mod experiments;
mod external;
mod family;
mod folders;
mod formats;
mod gate;
#[cfg(feature = "web")]
mod guest;
mod intervals;
mod keeping;
mod learnt;
mod manual;
mod papers;
mod pgn;
mod playing;
mod positions;
mod programs;
mod properties;
mod refereeing;
mod reference;
mod released;
mod repeating;
mod reports;
mod reproduce;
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
mod surviving;
mod thin_evidence;
mod tuning;
mod uci;
mod verdicts;
#[cfg(feature = "web")]
mod web;
#[cfg(feature = "web")]
mod web_accidents;
mod wholeness;
mod workbench;
