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
    Chat {
        text: String,
    },
    Resign,
    Rematch,
    Review,
    Leave,
    /// The answer to the server's own, which shows that the page is still there.
    Beat,
}

impl ClientMessage {
    pub fn parse(message: &[u8]) -> Result<Self> {
        serde_json::from_slice(message)
            .map_err(|cause| bad_input!("the message is not understood: {cause}"))
    }
}
