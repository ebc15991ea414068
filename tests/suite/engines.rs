//! What the engines play, how they are named, and that a seed's games never change.

use millstat::{Dice, EngineSpec};

use crate::support::*;

fn canonical(spec: &str) -> String {
    spec.parse::<EngineSpec>().unwrap().to_string()
}

/// How often an engine plays each of `turns` in a position.
fn shares<const N: usize>(engine: &str, position: &str, turns: [&str; N]) -> [f64; N] {
    let (game, mut dice) = (game("nine-mens-morris", position, ""), Dice::new(1));
    let mut engine = engine.parse::<EngineSpec>().unwrap().engine(game.variant());
    let played: Vec<String> =
        (0..20_000).map(|_| engine.choose(&game, &mut dice).unwrap().to_string()).collect();
    turns.map(|turn| {
        played.iter().filter(|played| played.starts_with(turn)).count() as f64 / 20_000.0
    })
}

#[test]
fn an_engine_has_one_canonical_spelling() {
    assert_eq!(
        ["easy", "Medium", "hard", "v1"].map(canonical),
        ["v2:depth=2", "v2:depth=4", "v2:depth=6", "v1:depth=4"]
    );
    assert_eq!(
        canonical(" v2 : Mill=20, ties=random, noise=0.10 , depth=3"),
        "v2:depth=3,mill=20,noise=0.1"
    );
    assert_eq!(canonical("v1:ties=random,quiescence=0"), "v1:depth=4,ties=random");
    assert_eq!(
        ["v0", "v1:perspective=first", "v0:perspective=mover", "easy:perspective=first"]
            .map(canonical),
        ["v0:depth=4", "v0:depth=4", "v1:depth=4", "v2:depth=2,perspective=first"]
    );
    assert_eq!(["random:by=move", "random:by=turn"].map(canonical), ["random", "random:by=turn"]);
}

#[test]
fn random_picks_a_move_and_then_a_victim_unless_it_picks_by_turn() {
    // 18 empty points, of which a7 makes a mill with four victims.
    let (position, turns) = ("a1,a4/b2,d3,e5,g7/7,5/first", ["a7", "a7xd3", "g1"]);
    for (engine, expected) in [
        ("random", [1. / 18., 1. / 72., 1. / 18.]),
        ("random:by=turn", [4. / 21., 1. / 21., 1. / 21.]),
    ] {
        shares(engine, position, turns)
            .iter()
            .zip(expected)
            .for_each(|(&share, expected)| assert_near(share, expected, 0.007));
    }
}

#[test]
fn v1_plays_the_first_of_the_best_turns_and_v2_any_of_them() {
    let best = ["b4", "d2", "d6", "f4"];
    assert_eq!(shares("v1:depth=1", "start", best), [1.0, 0.0, 0.0, 0.0]);
    shares("v2:depth=1", "start", best).iter().for_each(|&share| assert_near(share, 0.25, 0.01));
}

#[test]
fn noise_is_the_chance_of_a_random_turn() {
    assert_near(shares("v1:depth=1,noise=0.24", "start", ["b4"])[0], 0.76 + 0.24 / 24.0, 0.01);
}

#[test]
fn a_finished_position_has_a_score_and_no_turns() {
    let ran =
        Scratch::new().ok("search --position a1,a4/g1,g4,g7/0,0/first --engine v1 --format csv");
    assert_eq!(ran.out, "score,best\n-100000,\n");
}

/// A released engine never changes how it plays a seed, so this file is never made afresh.
#[test]
fn seeded_games_are_pinned_on_every_instruction_set() {
    let pinned = std::fs::read_to_string(data_file("pinned_games.csv")).unwrap();
    let scratch = Scratch::new();
    scratch.write("all.toml", include_str!("../data/pinned_games.toml"));
    for instructions in instruction_sets() {
        let ran: Ran = scratch
            .command("run all.toml --out out")
            .env("MILLSTAT_SIMD", instructions)
            .output()
            .unwrap()
            .into();
        assert_eq!(ran.status, Some(0), "{}", ran.err);
        assert_eq!(scratch.json("out/manifest.json")["timings"]["instruction_set"], instructions);
        assert_extends(&scratch.read("out/games.csv"), &pinned);
    }
}

#[test]
fn the_bench_fingerprint_is_the_same_on_every_instruction_set() {
    let figures = |instructions: Option<&str>| {
        let mut command =
            Scratch::new().command("bench medium random-nine --games 10 --format csv");
        command.current_dir(".").envs(instructions.map(|name| ("MILLSTAT_SIMD", name)));
        let table = rows(&Ran::from(command.output().unwrap()).out);
        table
            .iter()
            .map(|row| (row.number("nodes"), row["fingerprint"].to_owned()))
            .collect::<Vec<_>>()
    };
    let fastest = figures(None);
    assert!(fastest[1].0 > 10_000.0);
    instruction_sets().into_iter().for_each(|name| assert_eq!(fastest, figures(Some(name))));
}

#[test]
fn every_variant_works_with_every_engine_and_command() {
    let scratch = Scratch::new();
    let family = scratch.csv("variants");
    let variants: Vec<_> = family.iter().map(|row| &row["variant"]).collect();
    assert_eq!(variants.len(), 15);
    let engines = "['random:by=turn', 'v1:depth=2', 'easy', 'v3:depth=2', 'mcts:playouts=5']";
    scratch.write(
        "it.toml",
        format!("games = 2\nvariant = {variants:?}\na = {engines}\nb = 'random'"),
    );
    scratch.ok("run it.toml --out out");
    assert_eq!(scratch.ok("verify out/games.csv").out, "All 150 games are right.\n");
    scratch.ok("report out");
    for row in &family {
        let (variant, points) = (&row["variant"], row.number("points") as usize);
        let out = |command: &str| scratch.ok(&format!("{command} --variant {variant}")).out;
        let is_first_turn =
            |turn: &str| game(variant, "start", "").play(turn.parse().unwrap()).is_ok();

        assert!(is_first_turn(&rows(&out("search --engine v3 --format csv"))[0]["best"]));
        // A corner or a midpoint, of the middle square or of one of the two that are alike. With a
        // centre, no two squares are.
        let openings = out("openings --turns 1");
        let openings: Vec<_> = openings.lines().skip(1).collect();
        let expected = match points {
            25 => 7,
            24 => 4,
            _ => 2,
        };
        assert_eq!(openings.len(), expected);
        assert!(openings.into_iter().all(is_first_turn));

        out(&format!("board --out {variant}.pdf"));
        let sheets = std::fs::read(scratch.path(&format!("{variant}.pdf"))).unwrap();
        assert_mentions(
            &String::from_utf8_lossy(&sheets),
            &[&format!("({} dark pieces", &row["pieces"])],
        );

        let dialogue = out("play --side second");
        assert!(is_first_turn(&dialogue.split_once("(X) plays ").unwrap().1[..2]));
        assert_eq!(
            dialogue.matches(" + ").count() + dialogue.matches(" +\n").count(),
            2 * points - 1
        );

        let asked =
            std::fs::File::open(scratch.write("asked.txt", "go depth 1\n").path("asked.txt"));
        let served =
            scratch.command(&format!("uci --variant {variant}")).stdin(asked.unwrap()).output();
        assert!(is_first_turn(
            Ran::from(served.unwrap()).out.split_once("bestmove ").unwrap().1.trim()
        ));
    }
}
