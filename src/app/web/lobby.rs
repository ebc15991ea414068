//! All the rooms, which the page calls tables, and the codes and tokens that lead to them.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use tokio::sync::watch;

use super::computer::Level;
use super::limits::{RateLimit, WRONG_CODES};
use super::menu::Menu;
use super::room::{Occupant, Person, Room};
use super::save_queue::SaveQueue;
use crate::app::play::SavedGame;
use crate::base::dice::Dice;
use crate::base::error::{Result, bad_input};
use crate::base::input::is_same_name;
use crate::engine::Resources;
use crate::game::{Game, Variant};
use crate::solve::Tablebase;

/// None of these is easily taken for another.
const CODE_LETTERS: &[u8] = b"ACDEFGHJKLMNPQRTUVWXY34679";
const CODE_LENGTH: usize = 4;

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

/// A room, which tells those who watch it of each change.
pub type SharedRoom = watch::Sender<Room>;

#[derive(Clone)]
pub struct Ticket {
    pub token: String,
    pub room: SharedRoom,
    pub seat: usize,
}

#[derive(Default)]
struct Directory {
    /// Every room is here, also one against the computer, which has no free seat.
    by_code: HashMap<String, SharedRoom>,
    by_token: HashMap<String, Ticket>,
    wrong_codes: HashMap<IpAddr, RateLimit>,
}

impl Lobby {
    pub fn new(settings: WebSettings) -> Self {
        Self { menu: Menu::beginning_with(settings.variant), settings, directory: Mutex::default() }
    }

    pub fn open(&self, name: String, room_of: impl FnOnce(Occupant) -> Room) -> Result<Ticket> {
        let (mut directory, most) = (self.directory(), self.settings.most_rooms);
        directory.check_is_distinct(&name, None)?;
        let mut room = room_of(Occupant::person(name));
        if directory.by_code.len() >= most {
            return Err(bad_input!("all {most} tables are taken: try again when one is free"));
        }
        let code =
            std::iter::repeat_with(new_code).find(|code| !directory.by_code.contains_key(code));
        let code = code.expect("the codes never end");
        room.code = room.is_waiting().then(|| code.clone());
        let room = SharedRoom::new(room);
        directory.by_code.insert(code, room.clone());
        Ok(directory.seat(room, 0))
    }

    pub fn join(&self, code: &str, name: String, address: IpAddr) -> Result<Ticket> {
        let (mut directory, code) = (self.directory(), code.trim().to_uppercase());
        if directory.wrong_codes.get(&address).is_some_and(RateLimit::is_spent) {
            return Err(bad_input!(
                "{} wrong codes have come from your address: try again in a minute",
                WRONG_CODES.most
            ));
        }
        directory.check_is_distinct(&name, Some(&code))?;
        let sit_down = |room: &mut Room| {
            let is_free = room.is_waiting() && !room.is_closed;
            if is_free {
                (room.seats[1], room.last_used) = (Occupant::person(name), Instant::now());
            }
            is_free
        };
        let refusal = match directory.by_code.get(&code).cloned() {
            Some(room) if room.send_if_modified(sit_down) => return Ok(directory.seat(room, 1)),
            Some(room) if room.borrow().code.is_some() => {
                bad_input!("both seats at that table are taken")
            }
            _ => bad_input!("no table has that code. A code is {CODE_LENGTH} letters or digits"),
        };
        directory.wrong_codes.entry(address).or_insert(RateLimit::new(WRONG_CODES)).spend();
        Err(refusal)
    }

    pub fn resume(&self, token: &str) -> Option<Ticket> {
        self.directory().by_token.get(token).cloned()
    }

    pub fn leave(self: &Arc<Self>, ticket: &Ticket) {
        self.change(&ticket.room, |room| room.leave(ticket.seat));
        let mut directory = self.directory();
        directory.by_token.remove(&ticket.token);
        directory.forget_the_closed();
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

    /// Closes the rooms that have not been used for this long.
    pub fn tidy(self: &Arc<Self>, idle_time: Duration) -> Result<()> {
        let mut directory = self.directory();
        let is_idle = |room: &&SharedRoom| room.borrow().last_used.elapsed() >= idle_time;
        directory.by_code.values().filter(is_idle).for_each(|room| self.change(room, Room::close));
        directory.forget_the_closed();
        for room in directory.by_code.values() {
            room.send_if_modified(|room| room.mark_the_overdue(self.settings.patience));
        }
        directory.wrong_codes.retain(|_, limit| !limit.is_lapsed());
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

impl Directory {
    /// A games file tells no names apart that differ only in case or spacing. The very same name at
    /// another table may be the same person's.
    fn check_is_distinct(&self, name: &str, joined: Option<&str>) -> Result<()> {
        for (code, room) in &self.by_code {
            let room = room.borrow();
            let is_opponent = Some(&**code) == joined && room.is_waiting();
            let counts =
                |other: &&Person| is_opponent || other.away_since.is_none() && other.name != name;
            let mut names = room.people().filter(counts).map(|other| &other.name);
            if let Some(other) = names.find(|other| is_same_name(other, name)) {
                return Err(bad_input!(
                    "another player is called {other} already: choose another name"
                ));
            }
        }
        Ok(())
    }

    fn seat(&mut self, room: SharedRoom, seat: usize) -> Ticket {
        let ticket = Ticket { token: format!("{:016x}{:016x}", secret(), secret()), room, seat };
        self.by_token.insert(ticket.token.clone(), ticket.clone());
        ticket
    }

    fn forget_the_closed(&mut self) {
        self.by_code.retain(|_, room| !room.borrow().is_closed);
        self.by_token.retain(|_, ticket| !ticket.room.borrow().is_closed);
    }
}

fn new_code() -> String {
    let mut dice = Dice::new(secret());
    (0..CODE_LENGTH).map(|_| char::from(*dice.pick(CODE_LETTERS))).collect()
}

fn secret() -> u64 {
    getrandom::u64().expect("the system has random numbers")
}
