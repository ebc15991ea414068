//! v3, its tuning, mcts, and the tips as evaluation settings.

use std::collections::BTreeSet;

use millstat::{Dice, EngineSpec, Game};

use crate::support::*;

fn score(scratch: &Scratch, words: &str) -> Row {
    find(&scratch.csv(&format!("match {words} --opening-turns 4")), "metric=a_score").clone()
}

fn choice(engine: &str, game: &Game) -> millstat::Turn {
    engine
        .parse::<EngineSpec>()
        .unwrap()
        .engine(game.variant())
        .choose(game, &mut Dice::new(1))
        .unwrap()
}

#[test]
fn the_limits_have_canonical_spellings() {
    let specs = [
        "v3",
        "v3:nodes=1e3",
        "v3:ms=5,depth=9",
        "v3:weights=tuned,pruning=false",
        "mcts:playouts=1000",
        "mcts:playouts=5",
    ];
    let expected = [
        "v3:depth=4",
        "v3:nodes=1000",
        "v3:depth=9,ms=5",
        "v3:depth=4,pruning=false",
        "mcts",
        "mcts:playouts=5",
    ];
    assert_eq!(specs.map(|spec| spec.parse::<EngineSpec>().unwrap().to_string()), expected);
}

#[test]
fn v3_beats_medium_and_mcts_beats_random() {
    for variant in ["morabaraba", "nine-mens-morris"] {
        for engines in ["v3:nodes=3000 medium", "mcts:playouts=100 random"] {
            assert!(
                score(&Scratch::new(), &format!("{engines} --variant {variant} --games 100"))
                    .number("low")
                    > 0.55,
                "{engines} in {variant}"
            );
        }
    }
}

#[test]
fn v3_finds_the_forced_wins_and_losses_of_the_reference() {
    let forced =
        reference("search.csv").into_iter().filter(|row| row.number("score").abs() > 99_000.0);
    let engine: EngineSpec = "v3:depth=6,reductions=false,pruning=false".parse().unwrap();
    let check = |row: Row| {
        let game = game(&row["variant"], &row["position"], "");
        let found = engine.analyse(game.variant(), game.position()).unwrap();
        assert_eq!(f64::from(found.score), row.number("score"), "{row:?}");
    };
    assert!(forced.map(check).count() > 3);
}

#[test]
fn v3_takes_a_repetition_when_it_is_losing_and_avoids_one_when_it_is_winning() {
    let position = "a7,b2,d3,f4/b6,c5,d7,e3,f6,g1,d1/0,0";
    // Both sides go there and back, so that `turn` would now repeat a position.
    let before_repeating = |side: &str, turn: &str, reply: &str| {
        let back = |turn: &str| format!("{}-{}", &turn[3..], &turn[..2]);
        let turns = format!("{turn} {reply} {} {}", back(turn), back(reply));
        game("nine-mens-morris", &format!("{position}/{side}"), &turns)
    };
    let [seeing, blind] = ["v3:depth=1", "v3:depth=1,history=false"];

    let mut blind_choices = BTreeSet::new();
    for turn in ["a7-a4", "b2-b4", "d3-c3"] {
        let losing = before_repeating("first", turn, "e3-e4");
        assert_eq!(choice(seeing, &losing).to_string(), turn);
        blind_choices.insert(choice(blind, &losing));
    }
    assert_eq!(blind_choices.len(), 1);

    let best = choice(blind, &game("nine-mens-morris", &format!("{position}/second"), ""));
    let winning = before_repeating("second", &best.to_string(), "a7-a4");
    assert_eq!(choice(blind, &winning), best);
    assert_ne!(choice(seeing, &winning), best);
}

#[test]
fn v3_shoots_before_the_limit_on_quiet_turns_draws_the_game() {
    let limited = game(
        "nine-mens-morris:quiet_limit=2",
        "a1,a4,b6,d7,e3,e5,f4/b2,c5,d3,g1,f2/0,0/second",
        "g1-g4",
    );
    assert!(choice("v3:depth=1", &limited).shot().is_some());
}

/// Like `pinned_games.csv`, these files are never made afresh.
#[test]
fn the_seeded_games_of_v3_v4_mcts_the_tips_and_the_standard_openings_are_pinned() {
    for name in [
        "pinned_stronger_games",
        "pinned_learnt_games",
        "pinned_family_games",
        "pinned_standard_games",
    ] {
        let read = |kind: &str| std::fs::read_to_string(data_file(&format!("{name}.{kind}")));
        let scratch = Scratch::new();
        scratch.write("it.toml", read("toml").unwrap());
        for (threads, instructions) in (1..).zip(instruction_sets()) {
            let mut run = scratch.command(&format!("run it.toml --threads {threads} --out out"));
            assert!(run.env("MILLSTAT_SIMD", instructions).status().unwrap().success());
            assert_extends(&scratch.read("out/games.csv"), &read("csv").unwrap());
        }
    }
}

#[test]
fn a_limit_on_time_is_marked_as_not_reproducible() {
    let scratch = Scratch::new();
    scratch.ok("match v3:ms=1 random --games 2 --out out");
    assert_eq!(scratch.json("out/manifest.json")["reproducible"], false);
}

#[test]
fn tuning_is_reproducible_and_beats_the_weights_that_it_started_from() {
    let scratch = Scratch::new();
    for threads in [1, 2] {
        scratch.ok(&format!("tune --engine v3:nodes=200,weights=plain --rounds 2 --games 400 --threads {threads} --out {threads}.csv"));
    }
    assert_eq!(scratch.read("1.csv"), scratch.read("2.csv"));
    let tuned =
        score(&scratch, "v3:nodes=500,weights=1.csv v3:nodes=500,weights=plain --games 400");
    assert!(tuned.number("low") > 0.5 && tuned["a"].contains("weights=file-"), "{tuned:?}");
    scratch.write("bad.csv", "phase,feature,mover,opponent\nsliding,peices,1,1");
    scratch.refused("match v3:weights=bad.csv v3", &["bad.csv:2", "Did you mean `pieces`?"]);
}

#[test]
fn a_file_can_name_a_variant_of_its_own() {
    let scratch = Scratch::new();
    scratch.write("it.toml", "a = 'random'\ngames = 2\nvariant = 'mine:pieces=7'\n[variants.mine]\nbase = 'triodi'\nfly_at = 4");
    assert_eq!(&scratch.csv("run it.toml")[0]["variant"], "triodi:pieces=7,fly_at=4");
}
