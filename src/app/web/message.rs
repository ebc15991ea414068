//! What a page may ask for, and what it is told.

use serde::{Deserialize, Serialize};

use super::board_view::BoardView;
use super::occupant::Occupant;
use super::review::GameReview;
use super::room::{ChatLine, Room};
use crate::base::error::{Result, bad_input};
use crate::game::{Side, Turn};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ClientMessage {
    Computer {
        name: String,
        variant: String,
        level: String,
        side: String,
        /// The computer waits for a moment before each turn, so that the one before it is seen.
        #[serde(default)]
        paced: bool,
    },
    Open {
        name: String,
        variant: String,
    },
    Join {
        name: String,
        code: String,
    },
    Resume {
        token: String,
    },
    /// `number` counts the turns before it, so that one meant for an older board is not played.
    Turn {
        turn: String,
        number: usize,
    },
    /// A move that makes a mill, before its shot is chosen. With no `turn` it is taken back.
    Begin {
        turn: Option<String>,
        number: usize,
    },
    Chat {
        text: String,
    },
    Resign,
    Rematch,
    Undo,
    NewGame,
    /// Ends a game whose other player has been away for too long.
    StopWaiting,
    Review,
    Leave,
    /// The answer to the server's own, which shows that the page is still there.
    Beat,
}

#[derive(Deserialize)]
pub struct Envelope {
    #[serde(flatten)]
    pub message: ClientMessage,
    /// Asks to have it confirmed. From one seat it then counts once, however often it is sent.
    pub receipt: Option<String>,
    /// With a request for a seat, the secret by which that browser may have the seat again.
    pub browser: Option<String>,
}

impl Envelope {
    pub fn parse(message: &[u8]) -> Result<Self> {
        serde_json::from_slice(message)
            .map_err(|cause| bad_input!("the message is not understood: {cause}"))
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ServerMessage<'a> {
    /// The token is the claim to the seat.
    Seated {
        token: &'a str,
    },
    View(&'a RoomView<'a>),
    Review {
        round: u32,
        #[serde(flatten)]
        review: GameReview,
    },
    /// The message that asked for this receipt has been dealt with.
    Done {
        receipt: &'a str,
    },
    Refusal {
        reason: String,
    },
    Unseated {
        reason: String,
    },
    Beat,
}

impl ServerMessage<'_> {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("it has only text, numbers and lists")
    }
}

/// A room as it looks from one seat. Pairs have dark's first.
#[derive(Serialize)]
pub struct RoomView<'a> {
    code: Option<&'a str>,
    variant: String,
    /// It grows with each rematch.
    round: u32,
    you: usize,
    players: [Option<PlayerView<'a>>; 2],
    board: BoardView,
    turns: Vec<String>,
    /// Empty unless it is this seat's turn.
    legal: Vec<String>,
    outcome: Option<String>,
    is_hurried: bool,
    chat: Vec<ChatView<'a>>,
    /// This seat's move that has made a mill, while its shot is yet to be chosen.
    begun: Option<String>,
    can_undo: bool,
}

#[derive(Default, Serialize)]
struct PlayerView<'a> {
    name: &'a str,
    is_here: bool,
    has_left: bool,
    wants_rematch: bool,
    /// They have been away for so long that the other may end the game.
    is_overdue: bool,
}

#[derive(Serialize)]
struct ChatView<'a> {
    number: u64,
    is_yours: bool,
    text: &'a str,
}

impl<'a> RoomView<'a> {
    pub fn new(room: &'a Room, seat: usize) -> Self {
        let game = &room.game;
        let may_move = room.check_may_move(seat).is_ok();
        let names = |turns: &[Turn]| turns.iter().map(Turn::to_string).collect();
        let player = |side| {
            Some(match &room.seats[room.seat_of(side)] {
                Occupant::Nobody => return None,
                Occupant::Computer(level) => {
                    PlayerView { name: level.name, is_here: true, ..PlayerView::default() }
                }
                Occupant::Person(person) => PlayerView {
                    name: room.name_of(room.seat_of(side)),
                    is_here: !person.is_away(),
                    has_left: person.has_left,
                    wants_rematch: person.wants_rematch,
                    is_overdue: person.is_overdue,
                },
            })
        };
        let line = |line: &'a ChatLine| ChatView {
            number: line.number,
            is_yours: line.seat == seat,
            text: &line.text,
        };
        Self {
            code: room.code.as_deref(),
            variant: game.variant().to_string(),
            round: room.round,
            you: room.side_of(seat) as usize,
            players: [Side::First, Side::Second].map(player),
            board: BoardView::of(game),
            turns: names(game.turns()),
            legal: if may_move { names(&game.legal_turns()) } else { Vec::new() },
            outcome: room.outcome_for(seat),
            is_hurried: room.is_hurried,
            chat: room.chat.iter().map(line).collect(),
            begun: room.begun.filter(|_| may_move).map(|turn| turn.to_string()),
            can_undo: room.turns_before_undo().is_ok(),
        }
    }
}
