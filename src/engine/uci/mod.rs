//! Sanmill's dialect of UCI: its lines and options, and our engines served in it.

mod go;
mod options;
mod protocol;
mod rule_options;
mod server;
mod session;

pub use options::{ListedOption, find_option, option_key};
pub use protocol::{Reply, SearchInfo, number_after, position_command};
pub use rule_options::RuleOptions;
pub use server::Server;
pub use session::serve;
