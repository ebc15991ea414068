use std::path::PathBuf;
use std::time::Duration;

use super::interrupt::Interrupt;
use super::terminal::CommandResult;
use crate::base::input::{number, whole};
use crate::game::Variant;

#[cfg(not(feature = "web"))]
const NO_SERVER: &str = "this build has no server: install millstat with pip, or with \
    `--features web` after `cargo install`";

/// Play in the browser, against the computer or a friend at a table
#[derive(clap::Args)]
#[cfg_attr(not(feature = "web"), command(before_help = NO_SERVER))]
#[command(
    after_help = "Examples:\n  millstat web\n  millstat web --host 0.0.0.0 --save club.csv   # for a club or a class"
)]
pub struct WebArgs {
    /// The address to listen on. 0.0.0.0 lets in other machines
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// On 127.0.0.1, also answer to this name, such as that of a proxy in front; give it for each
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// The port to listen on. 0 takes any free one
    #[arg(long, default_value_t = 8080, allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| whole(text, 0..=u16::MAX))]
    port: u16,
    /// The game that the page suggests, with any rule options. It offers the named ones too
    #[arg(long, default_value_t)]
    variant: Variant,
    /// Add each game to this CSV file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Show the true values of a finished game, from a folder that `solve` wrote; give one for each game
    #[arg(long, value_name = "DIR")]
    tables: Vec<PathBuf>,
    /// How many games may be on at once
    #[arg(long, value_name = "N", default_value_t = 400, allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| whole(text, 1_usize..=400))]
    max_tables: usize,
    /// Close a table at which nothing has happened for this long, or set its game against the computer aside
    #[arg(long, value_name = "SECONDS", default_value = "1800", value_parser = seconds, allow_negative_numbers = true)]
    idle: Duration,
    /// How long a player must be away before the other may end their game
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds, allow_negative_numbers = true)]
    patience: Duration,
    /// The longest that the computer may think, before it plays as `easy` would
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds, allow_negative_numbers = true)]
    search_time: Duration,
}

fn seconds(text: &str) -> crate::Result<Duration> {
    number(text, 0.001..=1e7).map(Duration::from_secs_f64)
}

impl WebArgs {
    #[cfg(feature = "web")]
    pub fn run(self, interrupt: &Interrupt) -> CommandResult {
        use itertools::Itertools;

        use super::terminal::{ExitStatus, print, say, say_all};
        use crate::app::play::SavedGames;
        use crate::app::web::{SaveQueue, WebServer, WebSettings};
        use crate::base::error::Locate;
        use crate::solve::Tablebase;

        let file = self.save.as_deref().map(SavedGames::open).transpose().at("--save")?;
        let solved = self.tables.iter().map(|folder| Tablebase::open(folder));
        let solved: Vec<_> = solved.try_collect().at("--tables")?;
        say_all("warning", solved.iter().filter_map(|it| it.check_serve(&it.label.named).err()));
        let server = WebServer::listen(&self.host, self.port)?;
        let settings = WebSettings {
            variant: self.variant,
            solved,
            save_queue: file.map(|file| SaveQueue::new(file).into()),
            most_rooms: self.max_tables,
            idle_time: self.idle,
            search_time: self.search_time,
            patience: self.patience,
            hosts: [self.allow_host, vec![self.host]].concat(),
            resources: interrupt.resources()?,
            warn: |message| say_all("warning", [message]),
        };
        let address = server.address();
        print(|to| writeln!(to, "Serving on http://{address}/ until Ctrl-C"))?;
        if address.ip().is_unspecified() {
            let port = address.port();
            say(format_args!(
                "Other machines reach it by this one's name or address, on port {port}."
            ));
        }
        server.run(settings)?;
        Ok(ExitStatus::Interrupted)
    }

    #[cfg(not(feature = "web"))]
    pub fn run(self, _: &Interrupt) -> CommandResult {
        Err(crate::base::error::bad_input!("{NO_SERVER}"))?
    }
}
