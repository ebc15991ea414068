//! One page's connection: its wishes go to the club, and its table's changes come back.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::ws::{Message, WebSocket};
use tokio::sync::watch;
use tokio::time::{interval_at, timeout};

use super::club::{Club, Place};
use super::computer::Level;
use super::limits::{Allowance, LONGEST_NAME, MESSAGES, MOST_MESSAGE_BYTES, short_text};
use super::review::review;
use super::table::{GameTable, Occupant};
use super::view::{Bulletin, TableView};
use super::wish::Wish;
use crate::engine::PlayerSpec;
use crate::error::{Result, bad_input};
use crate::game::Side;
use crate::input::{Named, Stated};
use crate::play::entry::{GUEST, PERSON};

/// How often a page is asked whether it is there. It is dropped if it misses three in a row.
const BEAT: Duration = Duration::from_secs(15);

pub struct Visit {
    club: Arc<Club>,
    address: IpAddr,
    messages: Allowance,
    seat: Option<(Place, watch::Receiver<GameTable>)>,
    last_view: String,
}

impl Visit {
    pub fn new(club: Arc<Club>, address: IpAddr) -> Self {
        Self {
            club,
            address,
            messages: Allowance::new(MESSAGES),
            seat: None,
            last_view: String::new(),
        }
    }

    pub async fn talk(mut self, mut socket: WebSocket) {
        let (mut beats, mut last_heard) =
            (interval_at((Instant::now() + BEAT).into(), BEAT), Instant::now());
        while last_heard.elapsed() < 3 * BEAT {
            let news = tokio::select! {
                () = self.table_changes() => self.look(),
                _ = beats.tick() => Some(Bulletin::Beat.to_json()),
                message = socket.recv() => match message {
                    None => break,
                    Some(Err(_)) => return turn_away(socket, too_long()).await,
                    Some(Ok(message @ (Message::Text(_) | Message::Binary(_)))) => {
                        last_heard = Instant::now();
                        self.hear(&message.into_data()).await.unwrap_or_else(|error| Some(refusal(error.to_string())))
                    }
                    Some(Ok(_)) => None,
                },
            };
            if let Some(news) = news
                && !matches!(timeout(BEAT, socket.send(news.into())).await, Ok(Ok(())))
            {
                break;
            }
        }
    }

    async fn table_changes(&mut self) {
        match &mut self.seat {
            Some((_, changes)) => changes.changed().await.expect("the place holds the table"),
            None => std::future::pending().await,
        }
    }

    /// What has become of the table, if that shows from this chair.
    fn look(&mut self) -> Option<String> {
        let (Place { chair, .. }, changes) = self.seat.as_mut()?;
        let table = changes.borrow_and_update();
        let reason = match &table.chairs[*chair] {
            Occupant::Person(person) if person.has_left => "",
            _ if table.is_closed => {
                "the table was closed, as it was idle or the server was stopped"
            }
            _ => {
                let view = Bulletin::View(&TableView::new(&table, *chair)).to_json();
                return (std::mem::replace(&mut self.last_view, view.clone()) != view)
                    .then_some(view);
            }
        };
        drop(table);
        self.stand_up();
        Some(Bulletin::Unseated { reason }.to_json())
    }

    async fn hear(&mut self, message: &[u8]) -> Result<Option<String>> {
        if self.messages.is_spent() {
            // Slows a flood down, so that it takes no time from other tables.
            tokio::time::sleep(Duration::from_millis(20)).await;
            return Err(bad_input!(
                "too many messages: the limit is {} in {} seconds",
                MESSAGES.most,
                MESSAGES.seconds
            ));
        }
        self.messages.spend();
        if message.len() > MOST_MESSAGE_BYTES {
            return Err(bad_input!("{}", too_long()));
        }
        match (Wish::parse(message)?, &self.seat) {
            (Wish::Beat, _) => Ok(None),
            (wish, None) => self.find_a_seat(wish).map(Some),
            (wish, Some((place, _))) => act(&self.club, place, wish).await,
        }
    }

    fn find_a_seat(&mut self, wish: Wish) -> Result<String> {
        let club = &self.club;
        let open = |name: &str, variant: &str, other, side| {
            let chairs = [Occupant::person(persons_name(name, PERSON)?), other];
            club.open(GameTable::new(club.menu.variant(variant)?, chairs, side))
        };
        let place = match wish {
            Wish::Computer { name, variant, level, side } => open(
                &name,
                &variant,
                Occupant::Computer(Level::parse(&level)?),
                Side::from_name(&side)?,
            )?,
            Wish::Open { name, variant } => open(&name, &variant, Occupant::Nobody, Side::First)?,
            Wish::Join { name, code } => {
                club.join(&code, persons_name(&name, GUEST)?, self.address)?
            }
            Wish::Resume { token } => match club.resume(&token) {
                Some(place) => place,
                None => {
                    return Ok(
                        Bulletin::Unseated { reason: "your table is no longer there" }.to_json()
                    );
                }
            },
            _ => return Err(bad_input!("you are not at a table")),
        };
        let (changes, news) =
            (place.table.subscribe(), Bulletin::Seated { token: &place.token }.to_json());
        club.change(&place.table, |table| table.person(place.chair).connections += 1);
        (self.seat, self.last_view) = (Some((place, changes)), String::new());
        Ok(news)
    }

    /// The seat stays the token's.
    fn stand_up(&mut self) {
        if let Some((place, _)) = self.seat.take() {
            place.table.send_modify(|table| table.person(place.chair).connections -= 1);
        }
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        self.stand_up();
    }
}

/// The wishes of someone who is seated.
async fn act(club: &Arc<Club>, place: &Place, wish: Wish) -> Result<Option<String>> {
    let Place { table, chair, .. } = place;
    match wish {
        Wish::Turn { turn, number } => {
            club.change(table, |table| table.play(*chair, turn.parse()?, number))?
        }
        Wish::Chat { text } => club.change(table, |table| table.say(*chair, &text))?,
        Wish::Resign => club.change(table, |table| table.resign(*chair))?,
        Wish::Rematch => club.change(table, |table| table.ask_for_rematch(*chair))?,
        Wish::Leave => club.leave(place),
        Wish::Review => return look_back(Arc::clone(club), place).await.map(Some),
        _ => return Err(bad_input!("leave this table first")),
    }
    Ok(None)
}

async fn look_back(club: Arc<Club>, place: &Place) -> Result<String> {
    let game = Some(place.table.borrow().game.clone()).filter(|game| game.outcome().is_some());
    let game = game.ok_or_else(|| bad_input!("a game can be reviewed once it is over"))?;
    let work = move || {
        // What is wrong with the tables is for the host to hear, and the game can be shown without.
        let steps = review(&game, &club.house.solved).or_else(|error| {
            (club.house.warn)(&error.to_string());
            review(&game, &[])
        });
        steps.map(|steps| Bulletin::Review { steps }.to_json())
    };
    tokio::task::spawn_blocking(work).await.expect("a review does not panic")
}

/// The games file must still tell a person from an engine.
fn persons_name(text: &str, usual: &str) -> Result<String> {
    match short_text(text, "a name", LONGEST_NAME)? {
        name if name.is_empty() => Ok(usual.to_owned()),
        name if Stated::<PlayerSpec>::parse(&name, &[]).is_ok() => {
            Err(bad_input!("{name} is the name of an engine: choose another"))
        }
        name => Ok(name),
    }
}

fn too_long() -> String {
    format!("a message must be text of at most {MOST_MESSAGE_BYTES} bytes")
}

fn refusal(reason: String) -> String {
    Bulletin::Refusal { reason }.to_json()
}

/// Says why a connection ends, if that can still be heard.
pub async fn turn_away(mut socket: WebSocket, reason: String) {
    let _unheard = timeout(BEAT, socket.send(refusal(reason).into())).await;
}
