//! Enters an engine of your own in a round robin: `cargo run --release --example own_engine`.

use millstat::{Dice, Engine, Forfeit, Game, Tournament, Turn};

/// Shoots whenever it can, and otherwise plays at random.
struct Greedy;

impl Engine for Greedy {
    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        let turns = game.legal_turns();
        let shots: Vec<Turn> = turns.iter().copied().filter(|turn| turn.shot().is_some()).collect();
        Ok(*dice.pick(if shots.is_empty() { &turns } else { &shots }))
    }
}

fn main() -> millstat::Result<()> {
    let experiment = r#"
        engines = ["greedy", "random", "easy"]
        games = 1000
    "#;
    println!("{}", Tournament::new(experiment).enter("greedy", || Greedy).run()?);
    Ok(())
}
