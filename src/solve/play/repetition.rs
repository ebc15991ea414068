//! What a game's earlier positions do to the values of its turns.
//!
//! A winner who always shortens the way visits no position twice. But one that the game has already
//! seen twice is barred, as it would be a draw, and the way may lead through it. So this explores the
//! winner's best ways for as long as they could still meet a barred position, and works their lengths
//! out again, until no unexplored position lies on them.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::valued::ValuedTurn;
use crate::base::error::Result;
use crate::game::{Game, Position, Side};
use crate::solve::tablebase::lookup::Tablebase;
use crate::solve::value::standing::Standing;
use crate::solve::value::true_value::TrueValue;

/// Beyond so many positions, the others are taken to be as the tables say.
const MOST_EXPLORED: usize = 2000;
/// The length of a way that ends in a draw.
const ENDLESS: u16 = u16::MAX;

/// A won or lost position.
#[derive(Clone, Copy)]
struct Decided {
    standing: Standing,
    winner: Side,
    /// Its distance, or else its `to_shot`. It is 0 where the tables have neither.
    way: u16,
}

enum Knowledge {
    /// Its way is this long, whatever is barred.
    Settled(u16),
    Unexplored,
    /// The nodes that its turns lead to, but for those that would give the win away.
    Explored(Vec<usize>),
}

pub struct Repetitions<'a> {
    tables: &'a Tablebase,
    barred: Vec<Decided>,
    nodes: Vec<(Decided, Knowledge)>,
    numbers: FxHashMap<Standing, usize>,
}

/// None counts where a repetition is no draw.
fn seen_twice(game: &Game) -> impl Iterator<Item = Position> {
    let recent = if game.rules().repetition { game.recent() } else { &[] };
    let now = game.position();
    let recurs = move |&(index, position): &(usize, &Position)| {
        *position == now || recent[index + 1..].contains(position)
    };
    recent.iter().enumerate().filter(recurs).map(|(_, &position)| position)
}

impl<'a> Repetitions<'a> {
    /// Whether any position is barred.
    pub fn are_near(game: &Game) -> bool {
        seen_twice(game).next().is_some()
    }

    pub fn of(tables: &'a Tablebase, game: &Game) -> Result<Self> {
        let mut this =
            Self { tables, barred: Vec::new(), nodes: Vec::new(), numbers: FxHashMap::default() };
        for position in seen_twice(game) {
            // No count makes a way shorter than it is with the count at 0.
            let barred = this.decided(Standing::fresh(game.rules(), position))?;
            this.barred.extend(barred);
        }
        Ok(this)
    }

    /// Makes draws of the turns from a position whose win is barred, and notes the detours of the others.
    pub fn correct(mut self, standing: Standing, turns: &mut [ValuedTurn]) -> Result<()> {
        if self.barred.is_empty() {
            return Ok(());
        }
        let mut concerned = Vec::new();
        for valued in turns.iter_mut().filter(|it| it.turn.is_quiet()) {
            let after = standing.after(&self.tables.variant.rules, valued.turn);
            if let Some(after) = self.decided(after)? {
                concerned.push((valued, self.node(after)));
            }
        }
        let ways = self.explore(&concerned.iter().map(|&(_, node)| node).collect_vec())?;
        for (valued, node) in concerned {
            match (ways[node], valued.value.distance()) {
                (ENDLESS, _) => valued.value = TrueValue::DRAW,
                (way, distance) => {
                    valued.detour = way - self.nodes[node].0.way;
                    valued.value =
                        distance.map_or(valued.value, |_| TrueValue::decided_in(way + 1));
                }
            }
        }
        Ok(())
    }

    /// Gives the length of each node's way.
    fn explore(&mut self, roots: &[usize]) -> Result<Vec<u16>> {
        let mut explored = 0;
        loop {
            let ways = self.ways();
            let unexplored = self.unexplored_on_best_ways(roots, &ways);
            explored += unexplored.len();
            if unexplored.is_empty() || explored > MOST_EXPLORED {
                return Ok(ways);
            }
            for node in unexplored {
                self.nodes[node].1 = Knowledge::Explored(self.successors(self.nodes[node].0)?);
            }
        }
    }

    /// No way is shorter than this finds. Those that only go round in circles stay endless.
    fn ways(&self) -> Vec<u16> {
        let known = |(decided, knowledge): &(Decided, Knowledge)| match knowledge {
            Knowledge::Settled(way) => *way,
            Knowledge::Unexplored => decided.way,
            Knowledge::Explored(_) => ENDLESS,
        };
        let (mut ways, mut has_changed) = (self.nodes.iter().map(known).collect_vec(), true);
        while std::mem::take(&mut has_changed) {
            for (node, (decided, knowledge)) in self.nodes.iter().enumerate().rev() {
                let Knowledge::Explored(successors) = knowledge else { continue };
                let theirs = successors.iter().map(|&next| ways[next]);
                let chosen = if decided.is_winners_turn() { theirs.min() } else { theirs.max() };
                let way = chosen.map_or(ENDLESS, |way| way.saturating_add(1));
                has_changed |= std::mem::replace(&mut ways[node], way) != way;
            }
        }
        ways
    }

    fn unexplored_on_best_ways(&self, roots: &[usize], ways: &[u16]) -> Vec<usize> {
        let (mut open, mut is_seen, mut unexplored) =
            (roots.to_vec(), vec![false; ways.len()], Vec::new());
        while let Some(node) = open.pop() {
            if std::mem::replace(&mut is_seen[node], true) || ways[node] == ENDLESS {
                continue;
            }
            let is_settled = |next: usize| matches!(self.nodes[next].1, Knowledge::Settled(_));
            match &self.nodes[node] {
                (_, Knowledge::Settled(_)) => {}
                (_, Knowledge::Unexplored) => unexplored.push(node),
                (decided, Knowledge::Explored(successors)) if decided.is_winners_turn() => {
                    open.extend(
                        successors.iter().min_by_key(|&&next| (ways[next], !is_settled(next))),
                    );
                }
                (_, Knowledge::Explored(successors)) => open.extend(successors),
            }
        }
        unexplored
    }

    fn successors(&mut self, from: Decided) -> Result<Vec<usize>> {
        let rules = &self.tables.variant.rules;
        let has_distance =
            self.tables.value_at(from.standing)?.is_some_and(|it| it.distance().is_some());
        let mut successors = Vec::new();
        for turn in rules.turns(from.standing.position) {
            let after = self.decided(from.standing.after(rules, turn))?;
            let Some(after) = after.filter(|after| after.winner == from.winner) else { continue };
            successors.push(match turn.is_quiet() {
                true => self.node(after),
                false => {
                    self.add(after, Knowledge::Settled(if has_distance { after.way } else { 0 }))
                }
            });
        }
        Ok(successors)
    }

    /// `None` for a draw.
    fn decided(&self, standing: Standing) -> Result<Option<Decided>> {
        let Some(value) = self.tables.value_at(standing)? else { return Ok(None) };
        let Some(winner) = value.winner(standing.position.side_to_move()) else { return Ok(None) };
        let way = match value.distance() {
            Some(distance) => distance,
            None => self.tables.to_shot(standing.position, value)?.unwrap_or(0),
        };
        Ok(Some(Decided { standing, winner, way }))
    }

    fn node(&mut self, decided: Decided) -> usize {
        if let Some(&node) = self.numbers.get(&decided.standing) {
            return node;
        }
        let knowledge =
            if self.barred.iter().any(|it| it.standing.position == decided.standing.position) {
                Knowledge::Settled(ENDLESS)
            } else if self.barred.iter().any(|it| decided.may_lead_to(it)) {
                Knowledge::Unexplored
            } else {
                Knowledge::Settled(decided.way)
            };
        let node = self.add(decided, knowledge);
        *self.numbers.entry(decided.standing).or_insert(node)
    }

    fn add(&mut self, decided: Decided, knowledge: Knowledge) -> usize {
        self.nodes.push((decided, knowledge));
        self.nodes.len() - 1
    }
}

impl Decided {
    fn is_winners_turn(&self) -> bool {
        self.standing.position.side_to_move() == self.winner
    }

    /// Each turn of the winner's shortest way shortens it, and moves one piece of one side.
    fn may_lead_to(&self, other: &Self) -> bool {
        let (here, there) = (self.standing.position, other.standing.position);
        let to_move =
            |side| here.army(side).pieces().without(there.army(side).pieces()).len() as u16;
        let (mover, is_alternate) =
            (here.side_to_move(), here.side_to_move() != there.side_to_move());
        let odd = u16::from(is_alternate);
        let rounds = to_move(mover).saturating_sub(odd).max(to_move(!mover));
        self.winner == other.winner && other.way + 2 * rounds + odd <= self.way
    }
}
