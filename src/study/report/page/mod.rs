//! One HTML page with everything in it, so that it works offline.

mod html;
mod replay;
mod table;

pub use html::{PAGE, Page};
