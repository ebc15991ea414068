//! All the tables, and the codes and tokens that lead to them.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use tokio::sync::watch;

use super::computer::Level;
use super::limits::{Allowance, WRONG_CODES};
use super::menu::Menu;
use super::scribe::Scribe;
use super::table::{GameTable, Occupant};
use crate::dice::Dice;
use crate::engine::Resources;
use crate::error::{Result, bad_input};
use crate::game::{Game, Variant};
use crate::play::entry::LogEntry;
use crate::solve::Tables;

/// None of these is easily taken for another.
const CODE_LETTERS: &[u8] = b"ACDEFGHJKLMNPQRTUVWXY34679";
const CODE_LENGTH: usize = 4;

/// What whoever runs the server has chosen.
pub struct House {
    pub variant: Variant,
    pub solved: Vec<Tables>,
    pub scribe: Option<Mutex<Scribe>>,
    pub most_tables: usize,
    pub idle_time: Duration,
    pub search_time: Duration,
    /// Halting them stops the server.
    pub resources: Resources,
    /// Tells them of trouble.
    pub warn: fn(&str),
}

pub struct Club {
    pub house: House,
    pub menu: Menu,
    register: Mutex<Register>,
}

/// A table, which tells those who watch it of each change.
pub type SharedTable = watch::Sender<GameTable>;

#[derive(Clone)]
pub struct Place {
    pub token: String,
    pub table: SharedTable,
    pub chair: usize,
}

#[derive(Default)]
struct Register {
    /// Every table is here, also one against the computer, which has no free chair.
    by_code: HashMap<String, SharedTable>,
    by_token: HashMap<String, Place>,
    wrong_codes: HashMap<IpAddr, Allowance>,
}

impl Club {
    pub fn new(house: House) -> Self {
        Self { menu: Menu::beginning_with(house.variant), house, register: Mutex::default() }
    }

    pub fn open(&self, mut table: GameTable) -> Result<Place> {
        let (mut register, most) = (self.register(), self.house.most_tables);
        if register.by_code.len() >= most {
            return Err(bad_input!("all {most} tables are taken: try again when one is free"));
        }
        let code =
            std::iter::repeat_with(new_code).find(|code| !register.by_code.contains_key(code));
        let code = code.expect("the codes never end");
        table.code = table.is_waiting().then(|| code.clone());
        let table = SharedTable::new(table);
        register.by_code.insert(code, table.clone());
        Ok(register.seat(table, 0))
    }

    pub fn join(&self, code: &str, name: String, address: IpAddr) -> Result<Place> {
        let (mut register, code) = (self.register(), code.trim().to_uppercase());
        if register.wrong_codes.get(&address).is_some_and(Allowance::is_spent) {
            return Err(bad_input!(
                "{} wrong codes have come from your address: try again in a minute",
                WRONG_CODES.most
            ));
        }
        let sit_down = |table: &mut GameTable| {
            let is_free = table.is_waiting() && !table.is_closed;
            if is_free {
                (table.chairs[1], table.last_used) = (Occupant::person(name), Instant::now());
            }
            is_free
        };
        let refusal = match register.by_code.get(&code).cloned() {
            Some(table) if table.send_if_modified(sit_down) => return Ok(register.seat(table, 1)),
            Some(table) if table.borrow().code.is_some() => {
                bad_input!("both seats at that table are taken")
            }
            _ => bad_input!("no table has that code. A code is {CODE_LENGTH} letters or digits"),
        };
        register.wrong_codes.entry(address).or_insert(Allowance::new(WRONG_CODES)).spend();
        Err(refusal)
    }

    pub fn resume(&self, token: &str) -> Option<Place> {
        self.register().by_token.get(token).cloned()
    }

    pub fn leave(self: &Arc<Self>, place: &Place) {
        self.change(&place.table, |table| table.leave(place.chair));
        let mut register = self.register();
        register.by_token.remove(&place.token);
        register.forget_the_closed();
    }

    /// The one way in which a game changes. If it ends, it is saved before anybody can see that.
    pub fn change<T>(
        self: &Arc<Self>,
        shared: &SharedTable,
        how: impl FnOnce(&mut GameTable) -> T,
    ) -> T {
        let (mut answer, mut search) = (None, None);
        shared.send_modify(|table| {
            (answer, search, table.last_used) =
                (Some(how(table)), table.start_search(), Instant::now());
            table.take_entry().into_iter().for_each(|entry| self.save(entry));
        });
        if let Some((level, game)) = search {
            self.let_the_computer_play(shared.clone(), level, game);
        }
        answer.expect("it has been called")
    }

    fn let_the_computer_play(self: &Arc<Self>, table: SharedTable, level: Level, game: Game) {
        let club = Arc::clone(self);
        tokio::spawn(async move {
            let House { resources, search_time, .. } = &club.house;
            let turn = level.think(game.clone(), resources, *search_time, secret()).await;
            club.change(&table, |table| table.finish_search(&game, turn));
        });
    }

    /// Closes the tables that have not been used for this long.
    pub fn tidy(self: &Arc<Self>, idle_time: Duration) -> Result<()> {
        let mut register = self.register();
        let is_idle = |table: &&SharedTable| table.borrow().last_used.elapsed() >= idle_time;
        register
            .by_code
            .values()
            .filter(is_idle)
            .for_each(|table| self.change(table, GameTable::close));
        register.forget_the_closed();
        register.wrong_codes.retain(|_, allowance| !allowance.is_lapsed());
        self.scribe().map_or(Ok(()), |mut scribe| scribe.catch_up())
    }

    fn save(&self, entry: LogEntry) {
        if let Some(Err(error)) = self.scribe().map(|mut scribe| scribe.save(entry)) {
            (self.house.warn)(&error.to_string());
        }
    }

    fn scribe(&self) -> Option<MutexGuard<'_, Scribe>> {
        self.house
            .scribe
            .as_ref()
            .map(|scribe| scribe.lock().expect("no thread panics with the lock"))
    }

    fn register(&self) -> MutexGuard<'_, Register> {
        self.register.lock().expect("no thread panics with the lock")
    }
}

impl Register {
    fn seat(&mut self, table: SharedTable, chair: usize) -> Place {
        let place = Place { token: format!("{:016x}{:016x}", secret(), secret()), table, chair };
        self.by_token.insert(place.token.clone(), place.clone());
        place
    }

    fn forget_the_closed(&mut self) {
        self.by_code.retain(|_, table| !table.borrow().is_closed);
        self.by_token.retain(|_, place| !place.table.borrow().is_closed);
    }
}

fn new_code() -> String {
    let mut dice = Dice::new(secret());
    (0..CODE_LENGTH).map(|_| char::from(*dice.pick(CODE_LETTERS))).collect()
}

fn secret() -> u64 {
    getrandom::u64().expect("the system has random numbers")
}
