//! What a page is told.

use serde::Serialize;

use super::board_view::BoardView;
use super::review::GameReview;
use super::room::{COLOURS, ChatLine, Room};
use super::seat::Occupant;
use crate::game::{Side, Turn};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ServerMessage<'a> {
    /// The token is the only claim to the seat.
    Seated {
        token: &'a str,
    },
    View(&'a RoomView<'a>),
    Review(GameReview),
    /// The message that asked for this receipt has been dealt with.
    Done {
        receipt: &'a str,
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
        let (game, names) =
            (&room.game, |turns: &[Turn]| turns.iter().map(Turn::to_string).collect());
        let player = |side| {
            Some(match &room.seats[room.seat_of(side)] {
                Occupant::Nobody => return None,
                Occupant::Computer(level) => {
                    PlayerView { name: level.name, is_here: true, ..PlayerView::default() }
                }
                Occupant::Person(person) => PlayerView {
                    name: &person.name,
                    is_here: person.away_since.is_none(),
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
            begun: room
                .begun
                .filter(|_| room.check_may_move(seat).is_ok())
                .map(|it| it.to_string()),
            can_undo: room.turns_before_undo().is_ok(),
        }
    }
}
