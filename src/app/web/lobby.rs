//! All the rooms, which the page calls tables: how they are opened, changed, saved and closed.

use std::cmp::Reverse;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::computer::Level;
use super::directory::{Directory, SeatRequest, SharedRoom, Ticket, secret};
use super::limits::MOST_SET_ASIDE;
use super::menu::Menu;
use super::occupant::Occupant;
use super::room::Room;
use super::save_queue::SaveQueue;
use crate::app::play::SavedGame;
use crate::base::error::{Result, bad_input};
use crate::engine::Resources;
use crate::game::{Game, Side, Variant};
use crate::solve::Tablebase;

/// What whoever runs the server has chosen.
pub struct WebSettings {
    pub variant: Variant,
    pub solved: Vec<Tablebase>,
    pub save_queue: Option<Mutex<SaveQueue>>,
    pub most_rooms: usize,
    pub idle_time: Duration,
    pub search_time: Duration,
    /// How long a player must be away before the other may end their game.
    pub patience: Duration,
    /// The names that it may be asked for by, besides this machine's own.
    pub hosts: Vec<String>,
    /// Halting them stops the server.
    pub resources: Resources,
    /// Tells them of trouble.
    pub warn: fn(&str),
}

pub struct Lobby {
    pub settings: WebSettings,
    pub menu: Menu,
    directory: Mutex<Directory>,
}

impl Lobby {
    pub fn new(settings: WebSettings) -> Self {
        Self { menu: Menu::beginning_with(settings.variant), settings, directory: Mutex::default() }
    }

    pub fn open(
        &self,
        request: SeatRequest,
        variant: Variant,
        other: Occupant,
        side: Side,
    ) -> Result<Ticket> {
        let (mut directory, most) = (self.directory(), self.settings.most_rooms);
        if let Some(ticket) = directory.granted(&request) {
            return Ok(ticket);
        }
        let set_aside = directory.idle_rooms(self.settings.idle_time).count();
        if directory.rooms().count() - set_aside >= most {
            return Err(bad_input!("all {most} tables are taken: try again when one is free"));
        }
        let seats = [Occupant::person(request.name.clone()), other];
        directory.open(request, Room::new(variant, seats, side))
    }

    pub fn join(&self, request: SeatRequest, code: &str, address: IpAddr) -> Result<Ticket> {
        let mut directory = self.directory();
        directory.granted(&request).map_or_else(|| directory.join(request, code, address), Ok)
    }

    pub fn resume(&self, token: &str) -> Result<Ticket, String> {
        self.directory().resume(token)
    }

    pub fn leave(self: &Arc<Self>, ticket: &Ticket) {
        self.change(&ticket.room, |room| room.leave(ticket.seat));
        self.directory().forget_the_vacated();
    }

    /// The one way in which a game changes. If it ends, it is saved before anybody can see that.
    pub fn change<T>(self: &Arc<Self>, shared: &SharedRoom, how: impl FnOnce(&mut Room) -> T) -> T {
        let (mut answer, mut search) = (None, None);
        shared.send_modify(|room| {
            (answer, search, room.last_used) =
                (Some(how(room)), room.start_search(), Instant::now());
            room.take_entry().into_iter().for_each(|entry| self.save(entry));
        });
        if let Some((level, game)) = search {
            self.let_the_computer_play(shared.clone(), level, game);
        }
        answer.expect("it has been called")
    }

    fn let_the_computer_play(self: &Arc<Self>, room: SharedRoom, level: Level, game: Game) {
        let lobby = Arc::clone(self);
        tokio::spawn(async move {
            let WebSettings { resources, search_time, .. } = &lobby.settings;
            let turn = level.think(game.clone(), resources, *search_time, secret()).await;
            lobby.change(&room, |room| room.finish_search(&game, turn));
        });
    }

    /// Closes the idle rooms. Games against the computer are set aside instead, and take up no table.
    pub fn tidy(self: &Arc<Self>) {
        let mut directory = self.directory();
        let idle = directory.idle_rooms(self.settings.idle_time);
        let (mut set_aside, others): (Vec<_>, Vec<_>) =
            idle.partition(|room| room.borrow().is_on_against_the_computer());
        set_aside.sort_by_cached_key(|room| Reverse(room.borrow().last_used));
        for room in set_aside.into_iter().skip(MOST_SET_ASIDE).chain(others) {
            self.change(room, |room| room.close("it was idle for too long"));
        }
        directory.forget_the_vacated();
        for room in directory.rooms() {
            room.send_if_modified(|room| room.mark_the_overdue(self.settings.patience));
        }
    }

    pub fn close(self: &Arc<Self>) {
        for room in self.directory().rooms() {
            self.change(room, |room| room.close("the server was stopped"));
        }
    }

    /// Tries again to save the games that the file has not taken.
    pub fn catch_up(&self) -> Result<()> {
        self.save_queue().map_or(Ok(()), |mut save_queue| save_queue.catch_up())
    }

    fn save(&self, entry: SavedGame) {
        if let Some(Err(error)) = self.save_queue().map(|mut save_queue| save_queue.save(entry)) {
            (self.settings.warn)(&error.to_string());
        }
    }

    fn save_queue(&self) -> Option<MutexGuard<'_, SaveQueue>> {
        let save_queue = self.settings.save_queue.as_ref()?;
        Some(save_queue.lock().expect("no thread panics with the lock"))
    }

    fn directory(&self) -> MutexGuard<'_, Directory> {
        self.directory.lock().expect("no thread panics with the lock")
    }
}
