//! Sanmill's dialect of UCI: its lines and options, and our engines served in it.

mod go;
mod protocol;
mod rule_options;
mod server;
mod session;

pub use protocol::{
    ListedOption, Reply, SearchInfo, find_option, number_after, option_key, position_command,
};
pub use rule_options::RuleOptions;
pub use server::Server;
pub use session::serve;
