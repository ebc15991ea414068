//! Every parser that is written here, fed seeded mutations of good input. None may panic, and
//! what one accepts must survive being written and read again.
//!
//! `MILLSTAT_FUZZ_SECONDS=120 cargo test --lib fuzz` goes on for that long with each.

use std::time::{Duration, Instant};

use itertools::Itertools;

use crate::engine::{LoadedSpec, PlayerSpec, Resources};
use crate::experiment::{Experiment, Fields};
use crate::game::parse_turns;
use crate::uci::{Reply, Server};
use crate::{Dice, EngineSpec, Game, Variant};

const USUAL_INPUTS: u64 = 5000;
const PIECES: [&str; 20] = [
    "x",
    "-",
    "/",
    ",",
    ":",
    "=",
    " ",
    "\n",
    "0",
    "64",
    "-1",
    "1e308",
    "nan",
    "99999999999999999999",
    "é",
    "…",
    "\0",
    "\"",
    "[",
    "a1",
];

pub fn fuzz(good: &[impl AsRef<[u8]>], mut check: impl FnMut(&[u8])) {
    let seconds = std::env::var("MILLSTAT_FUZZ_SECONDS").map_or(0, |text| text.parse().unwrap());
    let (end, mut dice) = (Instant::now() + Duration::from_secs(seconds), Dice::new(1));
    for _ in (0..).take_while(|&count| count < USUAL_INPUTS || Instant::now() < end) {
        let mut input = dice.pick(good).as_ref().to_vec();
        for _ in 0..=dice.below(3) {
            let other = dice.pick(good).as_ref();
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
        assert!(checked.is_ok(), "the input was \"{}\"", input.escape_ascii());
    }
}

fn fuzz_text(good: &[&str], mut check: impl FnMut(&str)) {
    fuzz(good, |bytes| check(&String::from_utf8_lossy(bytes)));
}

#[test]
fn turns_and_positions() {
    let good = [
        "1. a1 G7 2. b2 g4 3.c3 xg4 a4-a7xd2",
        "a1,d2/b4/10,11/second",
        "b2,d6,f4/b4,c3,e5,f6/0,0/first",
        "-/-/5,5/first",
    ];
    let (variants, engine) =
        (Variant::family().collect_vec(), "v2:depth=1".parse::<EngineSpec>().unwrap());
    fuzz_text(&good, |text| {
        let variant = variants[text.len() % variants.len()];
        if let Ok(turns) = parse_turns(text) {
            assert_eq!(parse_turns(&turns.iter().join(" ")).unwrap(), turns);
            let mut game = Game::new(variant);
            for turn in turns {
                assert_eq!(game.legal_turns().contains(&turn), game.play(turn).is_ok());
            }
        }
        if let Ok(position) = variant.position(text) {
            assert_eq!(variant.position(&position.to_string()).unwrap(), position);
            assert_eq!(
                engine.analyse(&variant, position).unwrap().best.is_empty(),
                variant.perft(position, 1) == 0
            );
        }
    });
}

#[test]
fn specs_and_experiments() {
    let good = [
        "v2:depth=3,mill=-20,noise=0.25,ties=first",
        "v3:nodes=1e3,depth=9,pruning=false",
        "random:by=turn",
        "morabaraba:diagonals=moves-only,pieces=9,protection=none,turn_limit=50",
        "a = ['v1', 'easy']\ndepth = [1, 2]\nsprt = [0, 5]\n[[claim]]\nname = 'x'\nmetric = 'draw'\nabove = 0\ncells = { depth = 1 }",
        "engines = ['v1', 'x']\nvariant = 'y'\n[external.x]\ncommand = 'c'\n[variants.y]\nbase = 'triodi'\npieces = 4",
    ];
    fuzz_text(&good, |text| {
        if let Ok(engine) = text.parse::<PlayerSpec>() {
            assert_eq!(
                engine.to_string().parse::<PlayerSpec>().unwrap().to_string(),
                engine.to_string()
            );
        }
        if let Ok(variant) = text.parse::<Variant>() {
            assert_eq!(variant.to_string().parse::<Variant>().unwrap(), variant);
        }
        if let Ok(experiment) =
            Fields::parse(text, "fuzz").and_then(|fields| Experiment::new(&fields))
        {
            experiment.plan.check().unwrap();
        }
    });
}

#[test]
fn engine_replies_and_commands() {
    let good = [
        "info depth 4 score cp 7 nodes 985 bestmove c3",
        "info string sanmill_error bad",
        "position startpos moves a1 g7 a4 d2 a7 xd2 b2",
        "position startpos moves a1 g7 a4 d2 a7",
        "setoption name PiecesCount value 9",
        "setoption name Variant value triodi:pieces=3",
        "go depth 2 nodes 50",
    ];
    let mut server = Server::new(
        LoadedSpec::open("random").unwrap(),
        Variant::default(),
        1,
        Resources::default(),
    );
    fuzz_text(&good, |line| {
        assert!(Reply::parse(line).into_best_move().is_none_or(|text| line.contains(&text)));
        server.answer(line);
        assert_ne!(Reply::parse(&server.answer("go")), Reply::Other);
    });
}
