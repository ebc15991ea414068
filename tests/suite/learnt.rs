//! v4, as a player and as a judge.

use millstat::{EngineSpec, Variant};

use crate::manual::result;
use crate::support::*;

const GAMES: [&str; 2] = ["morabaraba", "nine-mens-morris"];

fn built_in_weights(variant: &str) -> Vec<u8> {
    std::fs::read(format!("{}/src/engine/v4/{variant}.weights", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

#[test]
fn it_errs_less_than_v3_with_ten_times_the_nodes_even_without_its_book() {
    for variant in GAMES {
        let command = format!("exam v3:nodes=1000 v4:nodes=100,book=false --variant {variant}");
        let rows = Scratch::new().csv(&command);
        assert!(find(&rows, "minus=v3:nodes=1000 phase=all").number("high") < 0.0, "{variant}");
    }
}

#[test]
fn it_knows_the_true_values_of_the_first_turns() {
    let engine: EngineSpec = "v4:depth=1".parse().unwrap();
    for name in GAMES {
        let variant: Variant = name.parse().unwrap();
        for row in result(&format!("solved/{name}/openings.csv")).iter().step_by(7) {
            let found = engine.analyse(&variant, variant.position(&row["position"]).unwrap());
            let due = ["win", "draw", "loss"].map(|it| 1000 * u16::from(&row["value"] == it));
            assert_eq!(found.unwrap().chances, Some(due), "{row:?}");
        }
    }
}

#[test]
fn its_chances_add_up_and_agree_with_its_score() {
    let scratch = Scratch::new();
    scratch.ok("match easy easy --games 2 --opening-turns 4 --out out");
    for turn in scratch.csv("show out/games.csv --engine easy").iter().rev().skip(1).step_by(4) {
        let row = &scratch.csv(&format!("search --engine v4 --position={}", &turn["position"]))[0];
        let [win, draw, loss] = ["win", "draw", "loss"].map(|it| row.number(it));
        assert_near(win + draw + loss, 1.0, 1e-9);
        assert_near(win - loss, row.number("score").clamp(-1000.0, 1000.0) / 1000.0, 1e-9);
    }
    let shown = scratch.ok("show out/games.csv --turn 0").out;
    assert_mentions(&shown, &["v4", "X wins 100%"]);
}

#[test]
fn a_lone_turn_is_searched_for_its_score() {
    let place = "--variant nine-mens-morris --position a1,c4,d6,e4,f4,g1,g7/c5,d5,d7,e5/0,0/second";
    for engine in ["v1", "v3", "v4"] {
        let row = &Scratch::new().csv(&format!("search --engine {engine} {place}"))[0];
        assert_eq!(&row["score"], "-99996", "{engine}");
    }
}

#[test]
fn it_refuses_rules_that_it_has_not_learnt_and_takes_any_limits_on_turns() {
    let scratch = Scratch::new();
    for variant in ["lasker-morris", "morabaraba:pieces=11", "nine-mens-morris:fly_at=0"] {
        scratch.refused(&format!("match v4 easy --variant {variant}"), &[variant, "v3 plays"]);
        scratch.refused(&format!("search --engine v4 --variant {variant}"), &["v3 plays"]);
    }
    scratch.ok("match v4:depth=1 easy --variant morabaraba:quiet_limit=10 --games 2");
}

#[test]
fn weights_from_a_file_play_like_the_same_built_in_and_bad_ones_are_refused_by_name() {
    let (scratch, whole) = (Scratch::new(), built_in_weights("morabaraba"));
    scratch.write("own", &whole).ok("match v4:depth=1,weights=own easy --games 2 --out out");
    let game = &scratch.table("out/games.csv")[0];
    assert!(game["first"].contains("weights=file-"));
    let search = |settings: &str| {
        let position = "a1,a4,b2,d3,f6/a7,b4,d2,e5,g1/7,7/first";
        let row = &scratch.csv(&format!("search --engine v4{settings} --position {position}"))[0];
        ["score", "best"].map(|it| row[it].to_owned())
    };
    assert_eq!(search(":weights=own"), search(""));

    let changed = |at: usize, byte: u8| [&whole[..at], &[byte], &whole[at + 1..]].concat();
    for (bytes, cause) in [
        (whole[..whole.len() - 1].to_vec(), "is damaged"),
        ([&whole[..], b"\0"].concat(), "is damaged"),
        (changed(whole.len() / 2, !whole[whole.len() / 2]), "is damaged"),
        (changed("millstat v4 ".len(), b'2'), "a newer millstat"),
        (b"phase,feature,mover,opponent".to_vec(), "no weights for v4"),
        (built_in_weights("nine-mens-morris"), "learnt for nine-mens-morris"),
    ] {
        scratch.write("bad", bytes).refused("match v4:weights=bad easy", &["bad", cause]);
    }
}

#[test]
fn a_program_is_named_v4_only_in_a_stored_experiment() {
    let (scratch, program) = (Scratch::new(), serde_json::json!(env!("CARGO_BIN_EXE_millstat")));
    let declared =
        format!("[external.v4]\ncommand = {program}\nargs = ['uci', '--engine', 'easy']");
    let experiment = format!("a = 'v4'\nb = 'random'\ngames = 2\n{declared}");
    scratch.write("it.toml", &experiment);
    scratch.refused("run it.toml", &["`v4` is the name of a built-in engine"]);

    scratch.write("first.toml", format!("format = 1\n{experiment}")).ok("run first.toml");
    scratch.ok("match random random --games 2 --out old");
    scratch.write("old/experiment/experiment.toml", &experiment);
    scratch.ok("run old/experiment/experiment.toml --out stored");
    assert_mentions(&scratch.ok("run stored --out again").err, &["the engine `v4` runs"]);
    scratch.ok("run stored --games 4 --out stored --resume");
    // That of an unfinished run has no manifest beside it either.
    scratch.write("taken.toml", scratch.read("stored/experiment/experiment.toml"));
    scratch.ok("run taken.toml --games 6 --out stored --resume");
}

#[test]
fn it_is_the_usual_judge_and_a_review_says_how_far_to_trust_it() {
    let scratch = Scratch::new();
    scratch.ok("match easy random --games 4 --opening-turns 6 --out out");
    let ran = scratch.ok("review out");
    scratch.ok("report out");
    let (rows, mistakes) = (scratch.table("out/review.csv"), scratch.table("out/mistakes.csv"));
    let measured = result("solved/judges.csv");
    let measured = find(&measured, &format!("variant=morabaraba judge={}", &rows[0]["judge"]));
    let [precision, recall] =
        ["flagged", "mistakes"].map(|of| measured.number("flagged_mistakes") / measured.number(of));
    assert!(rows[0]["judge"].starts_with("v4") && precision >= 0.75 && recall >= 0.75);
    let accuracy = format!("{:.0}% of the turns that it flagged", 100.0 * precision);
    assert_mentions(&ran.err, &[&accuracy]);
    assert_mentions(&scratch.read("out/report.html"), &[&accuracy]);
    assert!(!ran.err.contains("no stronger") && !mistakes.is_empty());
    assert!(mistakes.iter().all(|row| (0.25..=1.0).contains(&row.number("loss"))));

    assert_mentions(&ran.out, &["a mistake probably decided"]);

    let weak = scratch.ok("review out --judge v2:depth=1 --force").err;
    assert_mentions(&weak, &["no stronger than easy", "not measured"]);
    assert_eq!(&scratch.csv("review out --threshold 80 --force")[0]["judge"], "v4:nodes=10000");
    scratch.ok("match easy random --games 2 --variant triodi --out other");
    assert!(scratch.csv("review other")[0]["judge"].starts_with("v3"));
}

#[test]
fn a_game_that_was_lost_from_its_opening_has_no_deciding_mistake() {
    let scratch = Scratch::new();
    scratch.ok("match v4:nodes=3000 easy --opening a1 --games 6 --out out");
    let games = scratch.table("out/games.csv");
    let lost = games.iter().filter(|it| it["first"].starts_with("v4") && &it["result"] == "first");
    let rows = scratch.csv("review out");
    let counted = find(&rows, "engine=v2:depth=2 phase=all metric=lost_from_opening");
    assert!(counted.number("count") == lost.count() as f64 && counted.number("count") > 0.0);
}

#[test]
fn a_win_that_is_missed_late_in_the_count_at_three_pieces_is_a_mistake() {
    let game = "\
        d2 a7 f4 a4 f2 a1xf2 f2 b2 c3 b6 f6xb2 b2 b4 c5xc3 c3 g7 e3 d7xe3 e3 d3 g1xd3 d3 e4 g4 \
        f6-e5xg4 a1-d1 e5-f6xa4 a7-a4 f6-e5xb6 a4-a7xf4 f2-f4 a7-b6 d2-f2xd3 d7-a7xf4 e5-f6 \
        c5-d5 f6-e5xd5 a7-d7 e3-d3 b6-a7xf2 b4-b6 b2-a1 b6-c5 a1-a4 d3-e3xa4 g7-g4 e3-d3 \
        g4-g7xg1 e5-d5 g7-g4 d3-e3 g4-g7xc3 e3-f2 g7-f6 d5-e5 d1-a1 f2-e3xd7 a1-b6 e4-f4 a7-e4 \
        f4-f2 b6-d5 f2-d2 f6-b2 c5-b6 b2-f2 e3-d3 e4-d6 d3-e3 f2-b2 d2-d3 d5-c3 e5-f6 d6-g1 \
        f6-d6 g1-d1 b6-b4";
    let scratch = Scratch::new();
    scratch.write("game.txt", game).ok("review game.txt --out out");
    let mistakes = scratch.table("out/mistakes.csv");
    let mut turns: Vec<_> = mistakes.iter().map(|row| row.number("turn") as u32).collect();
    turns.sort_unstable();
    // These are the mistakes by the solved game. The count runs out on turn 77.
    assert_eq!(turns, [1, 3, 4, 5, 16, 41, 42, 43, 73, 74, 75, 76]);
}
