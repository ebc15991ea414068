//! Monte Carlo tree search (UCT) with random playouts: an opinion that owes nothing to an evaluation.

use std::ops::Range;

use super::common::player::{Engine, Forfeit};
use super::common::resources::Resources;
use super::random::playout::play_randomly;
use crate::base::dice::Dice;
use crate::base::input::{Setting, Settings, setting, whole};
use crate::game::{Game, Side, Turn};

/// The tree stops growing at this size, which is 32 MB.
const MOST_NODES: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MctsSpec {
    pub playouts: u32,
}

impl MctsSpec {
    pub const DEFAULT: Self = Self { playouts: 1000 };
}

impl Settings for MctsSpec {
    const KIND: &'static str = "setting of `mcts`";
    const SETTINGS: &'static [Setting<Self>] =
        &[setting!(playouts, |text| whole(text, 1..=1_000_000_000))];
}

pub struct Mcts {
    spec: MctsSpec,
    resources: Resources,
    tree: Vec<TreeNode>,
    playouts: u64,
}

struct TreeNode {
    turn: Turn,
    visits: u32,
    /// For the side that played `turn`.
    half_points: u32,
    mean: f64,
    children: Range<u32>,
}

impl TreeNode {
    fn new(turn: Turn) -> Self {
        Self { turn, visits: 0, half_points: 0, mean: 0.0, children: 0..0 }
    }

    fn visit(&mut self, half_points: u32) {
        self.visits += 1;
        self.half_points += half_points;
        self.mean = f64::from(self.half_points) / f64::from(2 * self.visits);
    }
}

impl Mcts {
    pub fn new(spec: MctsSpec, resources: &Resources) -> Self {
        Self { spec, resources: resources.clone(), tree: Vec::new(), playouts: 0 }
    }

    /// Goes down the tree to a node that has not been visited, and plays the turns on the way.
    fn descend(&mut self, game: &mut Game, path: &mut Vec<usize>, dice: &mut Dice) {
        let mut index = 0;
        while game.outcome().is_none() && (index == 0 || self.tree[index].visits > 0) {
            if self.tree[index].children.is_empty() {
                if self.tree.len() > MOST_NODES {
                    return;
                }
                let (mut turns, start) =
                    (game.rules().turns(game.position()), self.tree.len() as u32);
                turns.sort_unstable_by_key(|turn| turn.number());
                dice.shuffle(&mut turns);
                self.tree.extend(turns.iter().copied().map(TreeNode::new));
                self.tree[index].children = start..self.tree.len() as u32;
            }
            index = self.most_urgent_child(index);
            game.play_legal(self.tree[index].turn);
            path.push(index);
        }
    }

    /// By UCB1, with each child tried once first. A tie goes to the last.
    fn most_urgent_child(&self, parent: usize) -> usize {
        let TreeNode { visits, children, .. } = &self.tree[parent];
        let (first, children) =
            (children.start as usize, &self.tree[children.start as usize..children.end as usize]);
        if children[0].visits == 0 {
            return first + children.partition_point(|child| child.visits == 0) - 1;
        }
        // The same logarithm on every platform, so that a seed gives the same game.
        let curiosity = libm::log(f64::from(*visits)) / 2.0;
        let (mut most_urgent, mut highest) = (0, f64::NEG_INFINITY);
        for (index, child) in children.iter().enumerate() {
            let urgency = child.mean + (curiosity / f64::from(child.visits)).sqrt();
            if urgency >= highest {
                (most_urgent, highest) = (index, urgency);
            }
        }
        first + most_urgent
    }
}

impl Engine for Mcts {
    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        self.tree = vec![TreeNode::new(Turn::NULL)];
        let (mut trial, mut path) = (game.clone(), Vec::new());
        for _ in 0..self.spec.playouts {
            trial.return_to(game);
            self.descend(&mut trial, &mut path, dice);
            play_randomly(self.resources.cpu, &mut trial, u32::MAX, dice);
            let (winner, mut side): (_, Side) =
                (trial.outcome().and_then(|end| end.winner), game.position().side_to_move());
            for index in path.drain(..) {
                self.tree[index].visit(winner.map_or(1, |winner| 2 * u32::from(winner == side)));
                side = !side;
            }
            self.tree[0].visits += 1;
            self.playouts += 1;
            if self.resources.is_halted() {
                break;
            }
        }
        let children = self.tree[0].children.clone().map(|index| &self.tree[index as usize]);
        Ok(children
            .max_by_key(|node| (node.visits, node.half_points))
            .expect("the root has a child")
            .turn)
    }

    fn nodes(&self) -> u64 {
        self.playouts
    }
}
