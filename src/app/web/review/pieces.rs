//! What a turn costs, by searches that count nothing but pieces.

use itertools::Itertools;
use serde::Serialize;

use crate::base::error::Result;
use crate::engine::{Analysis, LoadedSpec, Resources, Scorer, WIN};
use crate::game::{Game, Turn, Variant};

/// How many turns ahead each search looks. The nearest loss is the easiest to understand.
const DEPTHS: [u32; 3] = [2, 4, 6];
/// The deepest search would take too long where a side has more turns than this to choose from.
const MOST_TURNS_FOR_DEEPEST: usize = 30;
/// Any score beyond this is a win, and it does not matter how soon.
const WON: i32 = WIN / 2;

/// What was wrong with a turn.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cost {
    LostPiece,
    HastenedEnd,
    /// It let a piece fall that can be won back, where another turn kept it at no cost.
    RiskedPiece,
    MissedPiece,
    MissedWin,
    /// It cost nothing that can be counted, but an engine likes it least of the loser's turns.
    LostGround,
    Resigned,
}

pub struct Slip {
    pub cost: Cost,
    /// The turns that would have avoided it.
    pub safer: Vec<Turn>,
}

pub struct PieceCounter {
    searches: Vec<Box<dyn Scorer>>,
}

impl PieceCounter {
    pub fn new(variant: &Variant, resources: &Resources) -> Result<Self> {
        let search = |depth| {
            let spec = format!("v2:depth={depth},material=1,mill=0,two=0,mobility=0");
            LoadedSpec::open(&spec)?.scorer(variant, resources)
        };
        Ok(Self { searches: DEPTHS.into_iter().map(search).collect::<Result<_>>()? })
    }

    /// A piece that costs more to keep does not count.
    pub fn slip(&mut self, game: &Game, played: Turn) -> Option<Slip> {
        let (rules, position) = (game.rules(), game.position());
        let is_wide = |position| rules.turns(position).len() > MOST_TURNS_FOR_DEEPEST;
        let is_slow = is_wide(position) || is_wide(rules.after(position, played));
        let searches = &mut self.searches[..DEPTHS.len() - usize::from(is_slow)];
        let own: Vec<_> = searches.iter_mut().map(|it| it.score_of(game, played)).collect();
        if own.last().is_some_and(|&score| score > WON) {
            return None;
        }
        let mut lets_one_fall = false;
        let mut slips = (0..searches.len()).filter_map(|near| {
            let Analysis { score, best: mut safer, .. } = searches[near].analyse(game);
            lets_one_fall |= own[near] < score.min(position.lead());
            let cost = match *own[near..].iter().max()? {
                at_most if at_most >= score && near == 0 && lets_one_fall => Cost::RiskedPiece,
                at_most if at_most >= score => return None,
                at_most if at_most < -WON => Cost::HastenedEnd,
                _ if lets_one_fall => Cost::LostPiece,
                // Nobody need see a gain that lies further off.
                _ if near > 0 => return None,
                _ if score > WON => Cost::MissedWin,
                _ => Cost::MissedPiece,
            };
            for far in near + 1..searches.len() {
                safer.retain(|&turn| searches[far].score_of(game, turn) >= own[far]);
            }
            let plainest = safer.into_iter().max_set_by_key(|&it| searches[0].score_of(game, it));
            (!plainest.is_empty()).then_some(Slip { cost, safer: plainest })
        });
        match slips.next()? {
            risk @ Slip { cost: Cost::RiskedPiece, .. } => slips.next().or(Some(risk)),
            nearest => Some(nearest),
        }
    }
}
