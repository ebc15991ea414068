//! Both ends of Sanmill's dialect of UCI: other programs as our engines, and ours as theirs.

mod client;
mod process;
mod protocol;
mod server;

pub use client::Declaration;
#[cfg(any(test, feature = "fuzzing"))]
pub use protocol::Reply;
pub use server::Server;
