//! What a page may ask for.

use serde::Deserialize;

use crate::base::error::{Result, bad_input};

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
}

impl Envelope {
    pub fn parse(message: &[u8]) -> Result<Self> {
        serde_json::from_slice(message)
            .map_err(|cause| bad_input!("the message is not understood: {cause}"))
    }
}
