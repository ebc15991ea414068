//! Games in the browser. The server referees, and the page shows what it is told.
//!
//! A connection is a [`visit`], which sits at a [`table`] of the [`club`]. It takes a [`wish`] at a
//! time, and sends a whole [`view`] whenever the table changes, so a page that comes back needs nothing else.

mod club;
mod computer;
mod limits;
mod menu;
mod review;
mod scribe;
mod server;
mod table;
mod view;
mod visit;
mod wish;

pub use club::House;
pub use scribe::Scribe;
pub use server::WebServer;
