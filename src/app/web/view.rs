//! What a page is told.

use serde::Serialize;

use super::room::{COLOURS, ChatLine, Occupant, Room};
use crate::game::{Game, Point, Position, Side, Turn};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ServerMessage<'a> {
    /// The token is the only claim to the seat.
    Seated {
        token: &'a str,
    },
    View(&'a RoomView<'a>),
    Review {
        steps: Vec<ReviewStep>,
    },
    Refusal {
        reason: String,
    },
    Unseated {
        reason: &'a str,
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
}

#[derive(Serialize)]
struct PlayerView<'a> {
    name: &'a str,
    is_here: bool,
    has_left: bool,
    wants_rematch: bool,
}

#[derive(Serialize)]
struct ChatView<'a> {
    number: u64,
    is_yours: bool,
    text: &'a str,
}

#[derive(Serialize)]
pub struct BoardView {
    pieces: [Vec<&'static str>; 2],
    hands: [u32; 2],
    mover: usize,
    last: Option<String>,
}

/// The board after a turn, and what solved tables say of that turn, or else v4.
#[derive(Serialize)]
pub struct ReviewStep {
    pub board: BoardView,
    pub truth: Option<TurnTruth>,
    pub opinion: Option<TurnOpinion>,
}

#[derive(Serialize)]
pub struct TurnOpinion {
    /// Those of a win, a draw and a loss before the turn, for the side that played, in thousandths.
    pub chances: [u16; 3],
    pub best: String,
    pub is_mistake: bool,
}

/// Values are for the side that played.
#[derive(Serialize)]
pub struct TurnTruth {
    pub value: String,
    pub best_value: String,
    pub best: Vec<String>,
    /// It let a win or a draw go.
    pub is_mistake: bool,
}

impl BoardView {
    pub fn of(game: &Game) -> Self {
        let (position, sides): (Position, _) = (game.position(), [Side::First, Side::Second]);
        Self {
            pieces: sides.map(|side| position.pieces(side).map(Point::name).collect()),
            hands: sides.map(|side| position.hand(side)),
            mover: position.side_to_move() as usize,
            last: game.turns().last().map(Turn::to_string),
        }
    }
}

impl<'a> RoomView<'a> {
    pub fn new(room: &'a Room, seat: usize) -> Self {
        let (game, names) =
            (&room.game, |turns: &[Turn]| turns.iter().map(Turn::to_string).collect());
        let player = |side| {
            Some(match &room.seats[room.seat_of(side)] {
                Occupant::Nobody => return None,
                Occupant::Computer(level) => PlayerView {
                    name: level.name,
                    is_here: true,
                    has_left: false,
                    wants_rematch: false,
                },
                Occupant::Person(person) => PlayerView {
                    name: &person.name,
                    is_here: person.connections > 0,
                    has_left: person.has_left,
                    wants_rematch: person.wants_rematch,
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
            legal: if room.check_may_move(seat).is_ok() {
                names(&game.legal_turns())
            } else {
                Vec::new()
            },
            outcome: game.outcome().map(|outcome| match outcome.winner {
                Some(side) => {
                    format!("{} wins: {}", COLOURS[side as usize], outcome.reason_naming(COLOURS))
                }
                None if outcome.is_abandoned() => outcome.reason(),
                None => format!("a draw: {}", outcome.reason()),
            }),
            is_hurried: room.is_hurried,
            chat: room.chat.iter().map(line).collect(),
        }
    }
}
