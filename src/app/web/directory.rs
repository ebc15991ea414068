//! The codes and secrets that lead to rooms.

use std::collections::{HashMap, VecDeque};
use std::net::IpAddr;
use std::time::{Duration, Instant};

use tokio::sync::watch;

use super::limits::{FAREWELLS_KEPT, RateLimit, WRONG_CODES};
use super::occupant::{Occupant, Person};
use super::room::Room;
use crate::base::dice::Dice;
use crate::base::error::{Result, bad_input};
use crate::base::input::is_same_name;

/// None of these is easily taken for another.
const CODE_LETTERS: &[u8] = b"ACDEFGHJKLMNPQRTUVWXY34679";
const CODE_LENGTH: usize = 4;

/// A room, which tells those who watch it of each change.
pub type SharedRoom = watch::Sender<Room>;

#[derive(Clone)]
pub struct Ticket {
    pub token: String,
    pub room: SharedRoom,
    pub seat: usize,
    request: SeatRequest,
}

/// Who asks for a seat. It leads to that seat again if the token never arrives.
#[derive(Clone, PartialEq, Eq)]
pub struct SeatRequest {
    pub name: Option<String>,
    /// A secret that all tabs of a browser share.
    pub browser: Option<String>,
    pub receipt: Option<String>,
}

#[derive(Default)]
pub struct Directory {
    /// Every room is here, also one against the computer, which has no free seat.
    by_code: HashMap<String, SharedRoom>,
    by_token: HashMap<String, Ticket>,
    /// The tokens that no longer count, each with what its owner is told on coming back.
    farewells: VecDeque<(String, String)>,
    wrong_codes: HashMap<IpAddr, RateLimit>,
}

impl Directory {
    /// The seat that this very request has been given before.
    pub fn granted(&self, request: &SeatRequest) -> Option<Ticket> {
        self.tickets_of(request).find(|ticket| ticket.request == *request).cloned()
    }

    fn tickets_of(&self, request: &SeatRequest) -> impl Iterator<Item = &Ticket> {
        let browser = request.browser.as_ref();
        let is_own =
            move |it: &&Ticket| browser.is_some() && it.request.browser.as_ref() == browser;
        self.by_token.values().filter(is_own)
    }

    pub fn open(&mut self, request: SeatRequest, mut room: Room) -> Result<Ticket> {
        self.check_is_distinct(&request, None)?;
        let code = std::iter::repeat_with(new_code).find(|code| !self.by_code.contains_key(code));
        let code = code.expect("the codes never end");
        room.code = room.is_waiting().then(|| code.clone());
        let room = SharedRoom::new(room);
        self.by_code.insert(code, room.clone());
        Ok(self.seat(request, room, 0))
    }

    pub fn join(&mut self, request: SeatRequest, code: &str, address: IpAddr) -> Result<Ticket> {
        let code: String = code.to_uppercase().chars().filter(|it| it.is_alphanumeric()).collect();
        if let Some(ticket) = self.own_seat(&request, &code) {
            return Ok(ticket);
        }
        if self.wrong_codes.get(&address).is_some_and(RateLimit::is_spent) {
            return Err(bad_input!(
                "{} wrong codes have come from your address: try again in a minute",
                WRONG_CODES.most
            ));
        }
        self.check_is_distinct(&request, Some(&code))?;
        let sit_down = |room: &mut Room| {
            let is_free = room.is_waiting() && room.closure.is_none();
            if is_free {
                room.seats[1] = Occupant::person(request.name.clone());
                room.last_used = Instant::now();
            }
            is_free
        };
        let refusal = match self.by_code.get(&code).cloned() {
            Some(room) if room.send_if_modified(sit_down) => return Ok(self.seat(request, room, 1)),
            Some(room) if room.borrow().code.is_some() => {
                bad_input!("both seats at that table are taken")
            }
            _ => bad_input!("no table has that code. A code is {CODE_LENGTH} letters or digits"),
        };
        self.wrong_codes.entry(address).or_insert(RateLimit::new(WRONG_CODES)).spend();
        Err(refusal)
    }

    /// The browser's seat at a table. One that another tab is using comes after a free one, as two
    /// people may share a browser.
    fn own_seat(&self, request: &SeatRequest, code: &str) -> Option<Ticket> {
        let room = self.by_code.get(code)?;
        let is_away = |ticket: &Ticket| {
            room.borrow().seats[ticket.seat].as_person().is_some_and(Person::is_away)
        };
        let own = self.tickets_of(request).filter(|ticket| ticket.room.same_channel(room));
        let ticket = own.max_by_key(|ticket| (is_away(ticket), ticket.seat))?;
        (is_away(ticket) || !room.borrow().is_waiting()).then(|| ticket.clone())
    }

    /// The error is what to tell the token's owner.
    pub fn resume(&self, token: &str) -> Result<Ticket, String> {
        self.by_token.get(token).cloned().ok_or_else(|| {
            let farewell = self.farewells.iter().find(|(known, _)| known == token);
            farewell.map_or("your table is no longer there", |(_, words)| words).to_owned()
        })
    }

    pub fn rooms(&self) -> impl Iterator<Item = &SharedRoom> {
        self.by_code.values()
    }

    /// The rooms that have not been used for this long.
    pub fn idle_rooms(&self, idle_time: Duration) -> impl Iterator<Item = &SharedRoom> {
        self.rooms().filter(move |room| room.borrow().last_used.elapsed() >= idle_time)
    }

    /// Forgets the rooms that are closed, and the tokens of those and of people who have left.
    pub fn forget_the_vacated(&mut self) {
        self.by_code.retain(|_, room| room.borrow().closure.is_none());
        self.by_token.retain(|token, ticket| {
            let farewell = ticket.room.borrow().farewell(ticket.seat);
            farewell.map(|words| self.farewells.push_front((token.clone(), words))).is_none()
        });
        self.farewells.truncate(FAREWELLS_KEPT);
        self.wrong_codes.retain(|_, limit| !limit.is_lapsed());
    }

    /// A games file tells no names apart that differ only in case or spacing. The very same name at
    /// another table may be the same person's.
    fn check_is_distinct(&self, request: &SeatRequest, joined: Option<&str>) -> Result<()> {
        let Some(name) = &request.name else { return Ok(()) };
        for (code, room) in &self.by_code {
            let room = room.borrow();
            let is_opponent = Some(&**code) == joined && room.is_waiting();
            let others = room.people().filter(|other| is_opponent || !other.is_away());
            let mut names = others.filter_map(|other| other.given_name.as_ref());
            let clashes =
                |other: &&String| is_same_name(other, name) && (is_opponent || *other != name);
            if let Some(other) = names.find(clashes) {
                return Err(bad_input!(
                    "another player is called {other} already: choose another name"
                ));
            }
        }
        Ok(())
    }

    fn seat(&mut self, request: SeatRequest, room: SharedRoom, seat: usize) -> Ticket {
        let token = format!("{:016x}{:016x}", secret(), secret());
        let ticket = Ticket { token, room, seat, request };
        self.by_token.insert(ticket.token.clone(), ticket.clone());
        ticket
    }
}

fn new_code() -> String {
    let mut dice = Dice::new(secret());
    (0..CODE_LENGTH).map(|_| char::from(*dice.pick(CODE_LETTERS))).collect()
}

pub fn secret() -> u64 {
    getrandom::u64().expect("the system has random numbers")
}
