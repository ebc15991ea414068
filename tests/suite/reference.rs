//! Every row of the values that other programs made.

use millstat::{EngineSpec, Variant};

use crate::support::*;

#[test]
fn perft_matches_every_row() {
    for row in ["perft.csv", "more_perft.csv"].into_iter().flat_map(reference) {
        let variant: Variant = row["variant"].parse().unwrap();
        let count =
            variant.perft(variant.position(&row["position"]).unwrap(), row.number("depth") as u32);
        assert_eq!(count.to_string(), row["count"], "{row:?}");
    }
}

#[test]
fn perft_prints_the_count_alone() {
    let ran =
        Scratch::new().ok("perft --variant nine-mens-morris --position -/-/9,9/first --depth 4");
    assert_eq!(ran.out, "255024\n");
}

#[test]
fn every_game_ends_as_recorded_and_no_sooner() {
    for row in ["games.csv", "more_games.csv"].into_iter().flat_map(reference) {
        let game = game(&row["variant"], "start", &row["moves"]);
        let outcome = game.outcome().unwrap();
        let found = [
            outcome.result().to_owned(),
            outcome.ending.to_string(),
            game.turns().len().to_string(),
        ];
        assert_eq!(found, [&row["result"], &row["ending"], &row["turns"]]);
    }
    let ran = Scratch::new().ok(&format!("verify '{}'", data_file("games.csv").display()));
    assert_eq!(ran.out, "All 77 games are right.\n");
}

#[test]
fn the_peers_games_replay_with_as_many_legal_turns() {
    for row in reference("peer_games.csv") {
        let variant = format!("{}:repetition=false,three_piece_limit=0", &row["variant"]);
        let mut game = game(&variant, "start", "");
        for (turn, legal) in row["moves"].split(' ').zip(row["legal_turns"].split(' ')) {
            assert_eq!(game.legal_turns().len().to_string(), legal, "before {turn} in {row:?}");
            game.play(turn.parse().unwrap()).unwrap();
        }
        assert_eq!(game.outcome().map_or("draw", |outcome| outcome.result()), &row["result"]);
    }
}

#[test]
fn the_search_matches_every_row() {
    for row in ["search.csv", "perspective.csv"].into_iter().flat_map(reference) {
        let (variant, engine): (Variant, EngineSpec) =
            (row["variant"].parse().unwrap(), row["engine"].parse().unwrap());
        let found = engine.analyse(&variant, variant.position(&row["position"]).unwrap()).unwrap();
        assert_eq!(
            [found.score.to_string(), names(&found.best).join(" ")],
            [&row["score"], &row["best"]],
            "{row:?}"
        );
    }
}

#[test]
fn search_prints_the_score_and_all_best_turns() {
    let ran = Scratch::new().ok("search --variant morabaraba --engine v1:depth=3 --format csv");
    assert_eq!(ran.out, "score,best\n18,b2 b6 f2 f6\n");
}

#[test]
fn binomial_intervals_match_every_row() {
    for row in reference("binomial.csv") {
        let words = format!(
            "stats binomial {} {} --confidence {}",
            &row["count"], &row["total"], &row["confidence"]
        );
        let found = &Scratch::new().csv(&words)[0];
        assert!(found.0.keys().eq(row.0.keys()));
        for method in ["wilson", "exact"] {
            let ends = ["low", "high"].map(|end| format!("{method}_{end}"));
            let width = row.number(&ends[1]) - row.number(&ends[0]);
            ends.iter()
                .for_each(|end| assert_near(found.number(end), row.number(end), 1e-4 * width));
        }
    }
}

#[test]
fn binomial_intervals_hold_up_beyond_a_billion_trials() {
    // The Poisson limits for a count of 3, and the normal ones for a half.
    let rare = &Scratch::new().csv("stats binomial 3 1e12")[0];
    assert_near(rare.number("exact_low"), 0.618_672e-12, 1e-16);
    assert_near(rare.number("exact_high"), 8.767_273e-12, 1e-16);
    let half = &Scratch::new().csv("stats binomial 5e11 1e12")[0];
    assert_near(half.number("exact_high"), 0.5 + 0.979_982e-6, 1e-10);
}

#[test]
fn pentanomial_figures_match_every_row() {
    for row in reference("pentanomial.csv") {
        let counts = ["p0", "p1", "p2", "p3", "p4"].map(|column| &row[column]).join(" ");
        let words =
            format!("stats pentanomial {counts} --elo0 {} --elo1 {}", &row["elo0"], &row["elo1"]);
        let found = &Scratch::new().csv(&words)[0];
        assert!(found.0.keys().eq(row.0.keys()));
        row.0.keys().for_each(|column| assert_near(found.number(column), row.number(column), 1e-5));
    }
}
