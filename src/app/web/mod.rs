//! Games in the browser. The server referees, and the page shows what it is told.
//!
//! A [`connection`] sits in a [`room`] of the [`lobby`]. It takes one [`message`] at a time, and sends a
//! whole view whenever the room changes, so a page that comes back needs nothing else.

mod board_view;
mod computer;
mod connection;
mod directory;
mod door;
mod limits;
mod lobby;
mod menu;
mod message;
mod occupant;
mod review;
mod room;
mod save_queue;
mod server;

pub use lobby::WebSettings;
pub use save_queue::SaveQueue;
pub use server::WebServer;
