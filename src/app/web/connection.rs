//! One page's connection: its messages go to the lobby, and its room's changes come back.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::ws::{Message, WebSocket};
use tokio::sync::watch;
use tokio::time::{interval_at, timeout};

use super::computer::Level;
use super::limits::{LONGEST_NAME, MESSAGES, MOST_MESSAGE_BYTES, RateLimit, short_text};
use super::lobby::{Lobby, Ticket};
use super::message::ClientMessage;
use super::review::review;
use super::room::{Occupant, Room};
use super::view::{RoomView, ServerMessage};
use crate::app::play::{GUEST, PERSON};
use crate::base::error::{Result, bad_input};
use crate::base::input::{Named, Stated};
use crate::engine::PlayerSpec;
use crate::game::Side;

/// How often a page is asked whether it is there. It is dropped if it misses three in a row.
const BEAT: Duration = Duration::from_secs(15);

pub struct Connection {
    lobby: Arc<Lobby>,
    address: IpAddr,
    messages: RateLimit,
    seat: Option<(Ticket, watch::Receiver<Room>)>,
    last_view: String,
}

impl Connection {
    pub fn new(lobby: Arc<Lobby>, address: IpAddr) -> Self {
        Self {
            lobby,
            address,
            messages: RateLimit::new(MESSAGES),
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
                _ = beats.tick() => Some(ServerMessage::Beat.to_json()),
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

    /// What has become of the room, if that shows from this seat.
    fn look(&mut self) -> Option<String> {
        let (Ticket { seat, .. }, changes) = self.seat.as_mut()?;
        let room = changes.borrow_and_update();
        let reason = match &room.seats[*seat] {
            Occupant::Person(person) if person.has_left => "",
            _ if room.is_closed => "the table was closed, as it was idle or the server was stopped",
            _ => {
                let view = ServerMessage::View(&RoomView::new(&room, *seat)).to_json();
                return (std::mem::replace(&mut self.last_view, view.clone()) != view)
                    .then_some(view);
            }
        };
        drop(room);
        self.stand_up();
        Some(ServerMessage::Unseated { reason }.to_json())
    }

    async fn hear(&mut self, message: &[u8]) -> Result<Option<String>> {
        if self.messages.is_spent() {
            // Slows a flood down, so that it takes no time from other rooms.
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
        match (ClientMessage::parse(message)?, &self.seat) {
            (ClientMessage::Beat, _) => Ok(None),
            (message, None) => self.find_a_seat(message).map(Some),
            (message, Some((ticket, _))) => act(&self.lobby, ticket, message).await,
        }
    }

    fn find_a_seat(&mut self, message: ClientMessage) -> Result<String> {
        let lobby = &self.lobby;
        let open = |name: &str, variant: &str, other, side| {
            let seats = [Occupant::person(persons_name(name, PERSON)?), other];
            lobby.open(Room::new(lobby.menu.variant(variant)?, seats, side))
        };
        let ticket = match message {
            ClientMessage::Computer { name, variant, level, side } => open(
                &name,
                &variant,
                Occupant::Computer(Level::parse(&level)?),
                Side::from_name(&side)?,
            )?,
            ClientMessage::Open { name, variant } => {
                open(&name, &variant, Occupant::Nobody, Side::First)?
            }
            ClientMessage::Join { name, code } => {
                lobby.join(&code, persons_name(&name, GUEST)?, self.address)?
            }
            ClientMessage::Resume { token } => match lobby.resume(&token) {
                Some(ticket) => ticket,
                None => {
                    return Ok(ServerMessage::Unseated { reason: "your table is no longer there" }
                        .to_json());
                }
            },
            _ => return Err(bad_input!("you are not at a table")),
        };
        let (changes, news) =
            (ticket.room.subscribe(), ServerMessage::Seated { token: &ticket.token }.to_json());
        lobby.change(&ticket.room, |room| room.person(ticket.seat).connections += 1);
        (self.seat, self.last_view) = (Some((ticket, changes)), String::new());
        Ok(news)
    }

    /// The seat stays the token's.
    fn stand_up(&mut self) {
        if let Some((ticket, _)) = self.seat.take() {
            ticket.room.send_modify(|room| room.person(ticket.seat).connections -= 1);
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.stand_up();
    }
}

/// The messages of someone who is seated.
async fn act(
    lobby: &Arc<Lobby>,
    ticket: &Ticket,
    message: ClientMessage,
) -> Result<Option<String>> {
    let Ticket { room, seat, .. } = ticket;
    match message {
        ClientMessage::Turn { turn, number } => {
            lobby.change(room, |room| room.play(*seat, turn.parse()?, number))?
        }
        ClientMessage::Chat { text } => lobby.change(room, |room| room.say(*seat, &text))?,
        ClientMessage::Resign => lobby.change(room, |room| room.resign(*seat))?,
        ClientMessage::Rematch => lobby.change(room, |room| room.ask_for_rematch(*seat))?,
        ClientMessage::Leave => lobby.leave(ticket),
        ClientMessage::Review => return look_back(Arc::clone(lobby), ticket).await.map(Some),
        _ => return Err(bad_input!("leave this table first")),
    }
    Ok(None)
}

async fn look_back(lobby: Arc<Lobby>, ticket: &Ticket) -> Result<String> {
    let game = Some(ticket.room.borrow().game.clone()).filter(|game| game.outcome().is_some());
    let game = game.ok_or_else(|| bad_input!("a game can be reviewed once it is over"))?;
    let work = move || {
        // What is wrong with the tables is for the host to hear, and the game can be shown without.
        let steps =
            review(&game, &lobby.settings.solved, &lobby.settings.resources).or_else(|error| {
                (lobby.settings.warn)(&error.to_string());
                review(&game, &[], &lobby.settings.resources)
            });
        steps.map(|steps| ServerMessage::Review { steps }.to_json())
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
    ServerMessage::Refusal { reason }.to_json()
}

/// Says why a connection ends, if that can still be heard.
pub async fn turn_away(mut socket: WebSocket, reason: String) {
    let _unheard = timeout(BEAT, socket.send(refusal(reason).into())).await;
}
