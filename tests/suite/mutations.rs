//! Seeded mutations of each fuzzing target's good input.

use millstat::Dice;
use millstat::fuzz::{FuzzTarget, TARGETS, scratch};

const TOO_BIG: &str = "99999999999999999999";
const PIECES: [&str; 20] = [
    "x", "-", "/", ",", ":", "=", " ", "\n", "0", "64", "-1", "1e308", "nan", TOO_BIG, "é", "…",
    "\0", "\"", "[", "a1",
];

fn fuzz(FuzzTarget { name, mutations, seeds: good, check }: FuzzTarget) {
    let mut dice = Dice::new(1);
    for _ in 0..mutations {
        let mut input = dice.pick(good).to_vec();
        for _ in 0..=dice.below(3) {
            let other = dice.pick(good);
            let from = dice.below(other.len() as u32) as usize;
            let insert = match dice.below(4) {
                0 => Vec::new(),
                1 => vec![dice.below(256) as u8],
                2 => dice.pick(&PIECES).as_bytes().to_vec(),
                _ => other[from..].iter().copied().take(dice.below(16) as usize).collect(),
            };
            let at = dice.below(input.len() as u32 + 1) as usize;
            let removed = *dice.pick(&[0, insert.len(), 1, 3, 20]);
            input.splice(at..input.len().min(at + removed), insert);
        }
        let checked = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(&input)));
        assert!(checked.is_ok(), "the input of {name} was \"{}\"", input.escape_ascii());
    }
    std::fs::remove_dir_all(scratch(name)).unwrap();
}

#[test]
fn no_parser_panics() {
    TARGETS.into_iter().for_each(fuzz);
}
