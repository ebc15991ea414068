//! One page's connection: its messages go to the lobby, and its room's changes come back.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::ws::{Message, WebSocket};
use tokio::sync::watch;
use tokio::task::{JoinHandle, spawn_blocking};
use tokio::time::{interval_at, timeout};

use super::computer::Level;
use super::directory::{SeatRequest, Ticket};
use super::limits::{LONGEST_NAME, MESSAGES, MOST_MESSAGE_BYTES, Quota, RateLimit, short_text};
use super::lobby::{Lobby, WebSettings};
use super::message::{ClientMessage, Envelope, RoomView, ServerMessage};
use super::occupant::{Occupant, Person};
use super::review::review;
use super::room::Room;
use crate::base::error::{Result, bad_input};
use crate::base::input::{Named, Stated};
use crate::engine::PlayerSpec;
use crate::game::Side;

/// How often a page is asked whether it is there.
const BEAT: Duration = Duration::from_secs(5);
/// After so long a silence its person counts as away, and after the longer one it is dropped.
const AWAY_AFTER: Duration = Duration::from_secs(14);
const DROPPED_AFTER: Duration = Duration::from_secs(45);

pub struct Connection {
    lobby: Arc<Lobby>,
    address: IpAddr,
    messages: RateLimit,
    seat: Option<(Ticket, watch::Receiver<Room>)>,
    /// It counts among the pages of its seat.
    is_present: bool,
    last_view: String,
    /// It is worked out beside the talk, which would otherwise seem to have gone silent.
    review: Option<JoinHandle<Result<String>>>,
}

impl Connection {
    pub fn new(lobby: Arc<Lobby>, address: IpAddr) -> Self {
        Self {
            lobby,
            address,
            messages: RateLimit::new(MESSAGES),
            seat: None,
            is_present: false,
            last_view: String::new(),
            review: None,
        }
    }

    pub async fn talk(mut self, mut socket: WebSocket) {
        let mut beats = interval_at((Instant::now() + BEAT).into(), BEAT);
        let mut last_heard = Instant::now();
        while last_heard.elapsed() < DROPPED_AFTER {
            let news: Vec<String> = tokio::select! {
                () = table_changes(&mut self.seat) => self.look().into_iter().collect(),
                review = finished(&mut self.review) => vec![review],
                _ = beats.tick() => {
                    self.set_present(last_heard.elapsed() < AWAY_AFTER);
                    vec![ServerMessage::Beat.to_json()]
                }
                message = socket.recv() => match message {
                    None => break,
                    Some(Err(_)) => return turn_away(socket, too_long()).await,
                    Some(Ok(message @ (Message::Text(_) | Message::Binary(_)))) => {
                        self.set_present(true);
                        let news = self.hear(&message.into_data()).await;
                        last_heard = Instant::now();
                        news.unwrap_or_else(|error| vec![refusal(error.to_string())])
                    }
                    Some(Ok(_)) => Vec::new(),
                },
            };
            for news in news {
                if !matches!(timeout(AWAY_AFTER, socket.send(news.into())).await, Ok(Ok(()))) {
                    return;
                }
            }
        }
    }

    /// What has become of the room, if that shows from this seat.
    fn look(&mut self) -> Option<String> {
        let (Ticket { seat, .. }, changes) = self.seat.as_mut()?;
        let room = changes.borrow_and_update();
        let Some(reason) = room.farewell(*seat) else {
            let view = ServerMessage::View(&RoomView::new(&room, *seat)).to_json();
            return (std::mem::replace(&mut self.last_view, view.clone()) != view).then_some(view);
        };
        drop(room);
        self.stand_up();
        Some(ServerMessage::Unseated { reason }.to_json())
    }

    async fn hear(&mut self, message: &[u8]) -> Result<Vec<String>> {
        if self.messages.is_spent() {
            // Slows a flood down, so that it takes no time from other rooms.
            tokio::time::sleep(Duration::from_millis(20)).await;
            let Quota { most, seconds } = MESSAGES;
            return Err(bad_input!("too many messages: the limit is {most} in {seconds} seconds"));
        }
        self.messages.spend();
        if message.len() > MOST_MESSAGE_BYTES {
            return Err(bad_input!("{}", too_long()));
        }
        let Envelope { message, receipt, browser } = Envelope::parse(message)?;
        let answer = match (message, &self.seat) {
            (ClientMessage::Beat, _) => Ok(None),
            (message, None) => self.find_a_seat(message, browser, receipt.clone()).map(Some),
            (_, Some((ticket, _)))
                if receipt.as_ref().is_some_and(|it| is_repeated(ticket, it)) =>
            {
                Ok(None)
            }
            (ClientMessage::Review, Some((ticket, _))) => {
                // A page has one review at a time under way.
                let earlier = match self.review {
                    Some(_) => Some(finished(&mut self.review).await),
                    None => None,
                };
                let work = look_back(Arc::clone(&self.lobby), ticket);
                work.map(|work| self.review = Some(work)).map(|()| earlier)
            }
            (message, Some((ticket, _))) => act(&self.lobby, ticket, message).map(|()| None),
        };
        let answer = answer.unwrap_or_else(|error| Some(refusal(error.to_string())));
        let Some(receipt) = &receipt else { return Ok(answer.into_iter().collect()) };
        // A page that has its receipt has also seen what came of its message.
        let done = ServerMessage::Done { receipt }.to_json();
        Ok([answer, self.look(), Some(done)].into_iter().flatten().collect())
    }

    fn find_a_seat(
        &mut self,
        message: ClientMessage,
        browser: Option<String>,
        receipt: Option<String>,
    ) -> Result<String> {
        let lobby = &self.lobby;
        let request = |name: &str| {
            persons_name(name).map(|name| SeatRequest { name, browser, receipt: receipt.clone() })
        };
        let ticket = match message {
            ClientMessage::Computer { name, variant, level, side, paced } => {
                let variant = lobby.menu.variant(&variant)?;
                let computer = Occupant::Computer(Level::parse(&level, &variant, paced)?);
                lobby.open(request(&name)?, variant, computer, Side::from_name(&side)?)?
            }
            ClientMessage::Open { name, variant } => {
                let variant = lobby.menu.variant(&variant)?;
                lobby.open(request(&name)?, variant, Occupant::Nobody, Side::First)?
            }
            ClientMessage::Join { name, code } => {
                lobby.join(request(&name)?, &code, self.address)?
            }
            ClientMessage::Resume { token } => match lobby.resume(&token) {
                Ok(ticket) => ticket,
                Err(reason) => return Ok(ServerMessage::Unseated { reason }.to_json()),
            },
            _ => return Err(bad_input!("you are not at a table")),
        };
        let changes = ticket.room.subscribe();
        let news = ServerMessage::Seated { token: &ticket.token }.to_json();
        lobby.change(&ticket.room, |room| {
            let person = room.person(ticket.seat);
            person.arrive();
            // The request may come once more, after the page has taken its seat by the token.
            receipt.map(|receipt| person.is_new(&receipt))
        });
        (self.seat, self.is_present, self.last_view) =
            (Some((ticket, changes)), true, String::new());
        Ok(news)
    }

    fn set_present(&mut self, is_present: bool) {
        let Some((ticket, _)) = &self.seat else { return };
        if std::mem::replace(&mut self.is_present, is_present) != is_present {
            let change = if is_present { Person::arrive } else { Person::go_away };
            ticket.room.send_modify(|room| change(room.person(ticket.seat)));
        }
    }

    /// The seat stays the token's.
    fn stand_up(&mut self) {
        self.set_present(false);
        (self.seat, self.review) = (None, None);
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.stand_up();
    }
}

async fn table_changes(seat: &mut Option<(Ticket, watch::Receiver<Room>)>) {
    match seat {
        Some((_, changes)) => changes.changed().await.expect("the place holds the table"),
        None => std::future::pending().await,
    }
}

fn is_repeated(ticket: &Ticket, receipt: &str) -> bool {
    let mut is_new = false;
    ticket.room.send_if_modified(|room| {
        is_new = room.person(ticket.seat).is_new(receipt);
        false
    });
    !is_new
}

/// The messages of someone who is seated.
fn act(lobby: &Arc<Lobby>, ticket: &Ticket, message: ClientMessage) -> Result<()> {
    let Ticket { room, seat, .. } = ticket;
    match message {
        ClientMessage::Turn { turn, number } => {
            lobby.change(room, |room| room.play(*seat, turn.parse()?, number))?
        }
        ClientMessage::Begin { turn, number } => {
            let turn = turn.map(|turn| turn.parse()).transpose()?;
            lobby.change(room, |room| room.begin(*seat, turn, number))?
        }
        ClientMessage::Undo => lobby.change(room, Room::undo)?,
        ClientMessage::NewGame => {
            lobby.change(room, Room::give_up_on_the_computer)?;
            lobby.change(room, Room::start_afresh)
        }
        ClientMessage::StopWaiting => lobby.change(room, |room| room.stop_waiting(*seat))?,
        ClientMessage::Chat { text } => lobby.change(room, |room| room.say(*seat, &text))?,
        ClientMessage::Resign => lobby.change(room, |room| room.resign(*seat))?,
        ClientMessage::Rematch => lobby.change(room, |room| room.ask_for_rematch(*seat))?,
        ClientMessage::Leave => lobby.leave(ticket),
        _ => return Err(bad_input!("leave this table first")),
    }
    Ok(())
}

fn look_back(lobby: Arc<Lobby>, ticket: &Ticket) -> Result<JoinHandle<Result<String>>> {
    let room = ticket.room.borrow();
    let (game, round) = (room.game.clone(), room.round);
    game.outcome().ok_or_else(|| bad_input!("a game can be reviewed once it is over"))?;
    let work = move || {
        // What is wrong with the tables is for the host to hear, and the game can be shown without.
        let WebSettings { solved, resources, warn, .. } = &lobby.settings;
        let review = review(&game, solved, resources).or_else(|error| {
            warn(&error.to_string());
            review(&game, &[], resources)
        });
        review.map(|review| ServerMessage::Review { round, review }.to_json())
    };
    Ok(spawn_blocking(work))
}

/// Never ends while no review is under way.
async fn finished(review: &mut Option<JoinHandle<Result<String>>>) -> String {
    let Some(work) = review else { return std::future::pending().await };
    let done = work.await.expect("a review does not panic");
    *review = None;
    done.unwrap_or_else(|error| refusal(error.to_string()))
}

/// The games file must still tell a person from an engine.
fn persons_name(text: &str) -> Result<Option<String>> {
    match short_text(text, "a name", LONGEST_NAME)? {
        name if name.is_empty() => Ok(None),
        name if Stated::<PlayerSpec>::parse(&name, &[]).is_ok() => {
            Err(bad_input!("{name} is the name of an engine: choose another"))
        }
        name => Ok(Some(name)),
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
    let _unheard = timeout(AWAY_AFTER, socket.send(refusal(reason).into())).await;
}
