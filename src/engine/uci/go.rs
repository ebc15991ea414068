//! What a `go` asks for.

use std::num::NonZero;
use std::time::Duration;

use itertools::Itertools;

use crate::base::error::Result;
use crate::base::input::whole;
use crate::engine::common::clock::{Clock, TimeLeft};
use crate::engine::common::player::DEEPEST;
use crate::engine::spec::loaded::LoadedSpec;
use crate::game::{Game, Side, Turn};

/// Each has a number after it.
const LIMITS: [&str; 8] =
    ["depth", "nodes", "movetime", "wtime", "btime", "winc", "binc", "movestogo"];
const OTHER_WORDS: [&str; 2] = ["infinite", "searchmoves"];

#[derive(Default)]
pub struct Go<'a> {
    limits: [Option<u64>; LIMITS.len()],
    is_endless: bool,
    /// The only moves or shots that it may choose, if any are named.
    moves: Vec<&'a str>,
}

impl<'a> Go<'a> {
    /// As UCI asks, words that it does not know are skipped.
    pub fn parse(text: &'a str) -> Self {
        let (mut words, mut go) = (text.split_whitespace().peekable(), Self::default());
        let known = || LIMITS.into_iter().chain(OTHER_WORDS);
        while let Some(word) = words.next() {
            match (LIMITS.iter().position(|limit| *limit == word), word) {
                // A clock that has run out may be given as less than nothing.
                (Some(index), _) => {
                    let limit = words.peek().and_then(|it| whole(it, i64::MIN..=i64::MAX).ok());
                    go.limits[index] = limit.map(|limit| limit.max(0) as u64);
                }
                (None, "infinite") => go.is_endless = true,
                (None, "searchmoves") => {
                    go.moves.extend(words.peeking_take_while(|it| !known().contains(it)))
                }
                (None, _) => {}
            }
        }
        go
    }

    /// The clock of the side to move, if one is given.
    pub fn time(&self, side: Side) -> Option<TimeLeft> {
        let [.., white, black, white_increment, black_increment, to_go] = self.limits;
        let (own, increment) = [(white, white_increment), (black, black_increment)][side as usize];
        Some(TimeLeft {
            own: Duration::from_millis(own?),
            increment: Duration::from_millis(increment.unwrap_or(0)),
            turns_to_go: to_go.and_then(|turns| NonZero::new(turns.min(1000) as u32)),
            ..TimeLeft::default()
        })
    }

    /// The engine with those of the limits that it has. `usual_ms` is for a `go` that names no time.
    pub fn limit(&self, spec: &LoadedSpec, side: Side, usual_ms: u64) -> Result<LoadedSpec> {
        let ([depth, nodes, ms, ..], mut spec) = (self.limits, spec.clone());
        // Sanmill's own programs write 0 for no limit.
        let [depth, nodes, ms] = [depth, nodes, ms].map(|limit| limit.filter(|&limit| limit > 0));
        let depth = depth.map(|depth| depth.min(DEEPEST.into()));
        let has_no_end = self.is_endless || self.time(side).is_some();
        let ms = ms.or(Some(usual_ms).filter(|&ms| ms > 0 && !has_no_end));
        for (key, limit) in [("depth", depth), ("nodes", nodes), ("ms", ms)] {
            let limit = limit.filter(|_| spec.get(key).is_some());
            limit.map_or(Ok(()), |limit| spec.set(key, &limit.to_string()))?;
        }
        let all_day = Clock { base: Duration::from_secs(86_400), increment: Duration::ZERO };
        Ok(if has_no_end { spec.under(all_day) } else { spec })
    }

    /// The legal turns that `searchmoves` leaves, after a move that has `begun`. It is `None` where
    /// no legal one is named.
    pub fn allowed(&self, game: &Game, begun: Option<Turn>) -> Option<Vec<Turn>> {
        let mut turns = begun.map_or_else(|| game.legal_turns(), |begun| game.turns_of_move(begun));
        turns.retain(|&turn| {
            self.moves.iter().any(|it| it.eq_ignore_ascii_case(&token(turn, begun)))
        });
        Some(turns).filter(|turns| !turns.is_empty())
    }
}

/// A turn's move, or its shot if the move has `begun`.
pub fn token(turn: Turn, begun: Option<Turn>) -> String {
    match begun {
        Some(_) => format!("x{}", turn.shot().map_or("", |point| point.name())),
        None => turn.to_string().split('x').take(1).collect(),
    }
}
