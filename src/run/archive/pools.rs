//! The cells of a file that has no manifest: one for each pairing, and pools of all games together.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::row::{GameRow, given};
use crate::base::dice::short_hash;
use crate::base::input::{folded, is_same_name, respaced};
use crate::engine::{PlayerName, is_built_in};
use crate::experiment::definition::CellInfo;
use crate::game::VariantName;
use crate::stats::{COMPARISON_GROUPS, Design};

/// What stands for the players of a pool, and for the opening of games from a set-up position.
pub const EVERYONE: &str = "all";
const SET_UP: &str = "set-up";
/// The players of a pool, by how many of the two are built-in engines.
pub const POOL_PLAYERS: [[&str; 2]; 3] =
    [["people", "people"], ["people", "engines"], ["engines", "engines"]];

/// An index into [`POOL_PLAYERS`]. A person may be called `easy`, so only our own spelling counts.
pub fn engines(row: &GameRow) -> usize {
    [row.first, row.second].into_iter().flatten().filter(|name| is_built_in(name)).count()
}

/// What sets a row's pool apart. Games from set-up positions say nothing of the first move.
pub fn pool_key(row: &GameRow) -> String {
    folded(row.variant.unwrap_or_default()) + if row.is_set_up() { "\tset-up" } else { "" }
}

/// What sets a row's cell apart. Its name is a hash of this.
pub fn cell_key(row: &GameRow, pool_key: &str) -> String {
    let [first, second] = [row.first, row.second].map(|name| folded(name.unwrap_or_default()));
    let (one, other) = if first <= second { (first, second) } else { (second, first) };
    format!("{}\n{pool_key}\n{one}\n{other}", folded(row.cell.unwrap_or_default()))
}

pub fn pool_info(row: &GameRow, key: &str, engines: usize) -> CellInfo {
    let info = cell_info(row, short_hash(key), POOL_PLAYERS[engines].map(PlayerName::new));
    // Different pairings may have played their pairs on the same openings.
    match info.design {
        Design::Paired => {
            CellInfo { design: Design::Clustered, openings: Some(COMPARISON_GROUPS), ..info }
        }
        _ => info,
    }
}

/// Where the same kinds of player meet in every pool, the pools do not name them.
pub fn name_pools(pools: &mut [CellInfo]) {
    if pools.iter().map(|pool| [&*pool.a, &*pool.b]).all_equal() {
        for pool in pools {
            [pool.a, pool.b] = [EVERYONE; 2].map(PlayerName::new);
        }
    }
}

/// The names that the cells so far have taken.
#[derive(Default)]
pub struct TakenNames {
    /// Each player as first spelt.
    players: FxHashMap<String, PlayerName>,
    cells: FxHashSet<String>,
}

impl TakenNames {
    /// In the new cell, `a` is `player`, or failing that whoever is first in this game.
    pub fn new_cell(&mut self, row: &GameRow, key: &str, player: &str) -> CellInfo {
        let [first, second] = [row.first, row.second].map(Option::unwrap_or_default);
        let names = if is_same_name(second, player) { [second, first] } else { [first, second] };
        let players = names.map(|name| {
            let known = self.players.entry(folded(name));
            known.or_insert_with(|| PlayerName::new(respaced(name))).clone()
        });
        let own_name =
            given(row.cell).map(str::to_owned).filter(|name| self.cells.insert(name.clone()));
        cell_info(row, own_name.unwrap_or_else(|| short_hash(key)), players)
    }
}

fn cell_info(row: &GameRow, cell: String, [a, b]: [PlayerName; 2]) -> CellInfo {
    // A person may be called `easy`, so only our own spelling tells of a depth.
    let depth =
        |name: &PlayerName| name.meaning().filter(|spec| spec.to_string() == **name)?.depth();
    CellInfo {
        cell,
        variant: VariantName::new(row.variant.unwrap_or_default()),
        a_depth: depth(&a),
        b_depth: depth(&b),
        a,
        b,
        opening_turns: None,
        opening: if row.is_set_up() { SET_UP } else { "" }.into(),
        openings: None,
        axes: Vec::new(),
        design: if row.pair.is_some() { Design::Paired } else { Design::Independent },
        unrepeatable: false,
        fallback_plays: false,
        exhausted_after: None,
    }
}
