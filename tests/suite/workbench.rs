//! Asking why: reviews, comparisons, results by opening, and adjudication.

use millstat::{EngineSpec, Game};

use crate::support::*;

const SMALL: &str = "five-mens-morris:pieces=4,three_piece_limit=0,quiet_limit=0";

fn solved() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok(&format!("solve --variant {SMALL} --out tables"));
    scratch
}

/// The points that perfect play gives the side to move.
fn points(scratch: &Scratch, position: &str) -> f64 {
    let rows = scratch.csv(&format!("probe --tables tables --position={position}"));
    ["loss", "draw", "win"].iter().position(|word| rows[0]["value"] == **word).unwrap() as f64 / 2.0
}

fn after(game: &Game, turn: &str) -> Game {
    let mut next = game.clone();
    next.play(turn.parse().unwrap()).unwrap();
    next
}

#[test]
fn a_review_by_tables_finds_the_blunders_and_the_one_that_decided_each_game() {
    let scratch = solved();
    scratch.ok(&format!(
        "match random v2:depth=3 --variant {SMALL} --opening-turns 0 --games 60 --out out"
    ));
    scratch.ok("report out");
    let (review, mistakes) =
        (scratch.csv("review out --tables tables"), scratch.table("out/mistakes.csv"));
    assert_eq!(review, scratch.table("out/review.csv"));
    assert!(mistakes.is_sorted_by_key(|row| -row.number("loss")));
    assert_mentions(
        &scratch.read("out/report.html"),
        &["Why do they lose?", &mistakes[0]["position"]],
    );

    let blunders = scratch.csv("blunders out --tables tables --positions 0");
    let thrown = blunders
        .iter()
        .filter(|row| &row["engine"] == "random" && row["metric"].ends_with("thrown"));
    let count = |wanted: &str| find(&review, &format!("engine=random {wanted}")).number("count");
    assert_eq!(
        count("phase=all metric=mistakes_per_turn"),
        thrown.map(|row| row.number("count")).sum::<f64>()
    );

    for row in mistakes.iter().step_by(mistakes.len() / 8) {
        let next = after(&game(SMALL, &row["position"], ""), &row["played"]);
        if next.outcome().is_none() {
            let left = 1.0 - points(&scratch, &next.position().to_string());
            assert_eq!(points(&scratch, &row["position"]) - left, row.number("loss"));
        }
    }
    // The game is a draw, so every loss has a deciding mistake, and it is the loser's last.
    let games = scratch.table("out/games.csv");
    let lost: Vec<_> = games
        .iter()
        .filter(|game| &game["result"] != "draw" && game[&game["result"]] != *"random")
        .collect();
    for game in &lost {
        let own =
            mistakes.iter().filter(|row| row["game"] == game["game"] && &row["engine"] == "random");
        let deciding = find(&mistakes, &format!("game={} deciding=true", &game["game"]));
        assert_eq!(own.max_by_key(|row| row.number("turn") as u64), Some(deciding));
    }
    assert!(lost.len() > 10);
    assert_eq!(
        [count("phase=all metric=lost"), count("phase=all metric=deciding_mistake")],
        [lost.len() as f64; 2]
    );
}

#[test]
fn a_judge_finds_no_fault_with_itself_and_its_losses_are_those_of_its_search() {
    let scratch = Scratch::new();
    scratch.ok("match random v2:depth=3 --games 10 --opening-turns 4 --out out");
    for threads in [1, 3] {
        scratch.ok(&format!("review out --judge v2:depth=3 --threads {threads} --out {threads}"));
    }
    scratch.assert_same_tables("1", "3");
    let score = |depth: u32, game: &Game| {
        let engine: EngineSpec = format!("v2:depth={depth}").parse().unwrap();
        engine.analyse(game.variant(), game.position()).unwrap().score.clamp(-1000, 1000)
    };
    let mistakes = scratch.table("1/mistakes.csv");
    for row in &mistakes {
        let game = game("morabaraba", &row["position"], "");
        assert!(
            &row["engine"] == "random" && row.number("turn") > 4.0 && row.number("loss") >= 50.0
        );
        assert_eq!(
            row.number("loss"),
            f64::from(score(3, &game) + score(2, &after(&game, &row["played"])))
        );
        assert_eq!(score(3, &game), -score(2, &after(&game, &row["best"])));
    }
    assert!(mistakes.len() > 10);
    scratch.refused("review out --judge random", &["--judge", "does not score"]);
}

#[test]
fn a_review_takes_a_persons_games_and_leaves_other_results_alone() {
    let scratch = Scratch::new();
    let game = |moves: &str| {
        format!("[White \"=Ada\"]\n[Black \"<b>Bo\"]\n[Result \"1-0\"]\n\n{moves} 1-0\n\n")
    };
    scratch.write("club.pgn", game("1. a1 g7 2. a4 d2 3. a7xd2") + &game("1. a1 a1"));
    let ran = scratch.ok("review club.pgn --judge medium");
    assert_mentions(&ran.err, &["1 of 2 games", "club.pgn:", "runs/review-of-club"]);
    let mistake = find(&scratch.table("runs/review-of-club/mistakes.csv"), "turn=4").clone();
    assert_eq!(
        ["engine", "played", "best", "deciding"].map(|it| &mistake[it]),
        ["<b>Bo", "d2", "a7", "true"]
    );
    let review = scratch.table("runs/review-of-club/review.csv");
    find(&review, "engine=<b>Bo phase=all metric=lost_by_resign count=1");
    find(&review, "engine='=Ada phase=all metric=lost count=0");
    scratch.ok("report runs/review-of-club");
    assert_mentions(
        &scratch.read("runs/review-of-club/report.html"),
        &["&lt;b&gt;Bo, as second (light), plays d2"],
    );

    scratch.ok("match random random --games 2 --out run");
    scratch.refused("review club.pgn --out run", &["`run` or `match`"]);
}

#[test]
fn a_comparison_is_paired_where_the_openings_are_shared() {
    let scratch = Scratch::new();
    let run = |a: &str, variants: &str, seed: u64, out: &str| {
        let text = format!(
            "a = '{a}'\nb = 'v1:depth=2,ties=first'\nvariant = {variants}\nopening_turns = 6\ngames = 600"
        );
        scratch
            .write("it.toml", text)
            .ok(&format!("run it.toml --seed {seed} --no-games --out {out}"));
    };
    run("v2:depth=2,ties=first", "['morabaraba', 'nine-mens-morris']", 1, "before");
    run("v2:depth=2,ties=first,mill=31", "'morabaraba'", 1, "after");
    run("v2:depth=2,ties=first,mill=31", "'morabaraba'", 2, "elsewhere");
    let score = |folder: &str| {
        find(&scratch.table(&format!("{folder}/summary.csv")), "variant=morabaraba metric=a_score")
            .number("estimate")
    };
    let [paired, apart] = ["after", "elsewhere"].map(|after| {
        let row = find(&scratch.csv(&format!("compare before {after}")), "metric=a_score").clone();
        assert_near(row.number("estimate"), score(after) - score("before"), 1e-9);
        row
    });
    assert!(paired.width() < apart.width() / 2.0, "{paired:?} {apart:?}");
    assert_mentions(
        &scratch.ok("compare before after").err,
        &["unmatched in before", "nine-mens-morris"],
    );
    run("v2:depth=2", "'lasker-morris'", 1, "other");
    scratch.refused("compare before other", &["no cell"]);
}

#[test]
fn a_file_of_openings_gets_a_row_for_each() {
    let scratch = Scratch::new();
    scratch
        .write("book.txt", "a1 g7\nd2\nb2 b4 b6\n")
        .ok("match easy random --opening book.txt --games 36 --out out");
    let (games, rows) = (scratch.table("out/games.csv"), scratch.table("out/openings.csv"));
    assert_eq!(rows.len(), 3);
    for row in rows {
        let own: Vec<_> = games.iter().filter(|game| game["opening"] == row["opening"]).collect();
        let count =
            |result: &str| own.iter().filter(|game| game["result"] == *result).count() as f64;
        assert_eq!(
            ["games", "first_wins", "draws", "second_wins"].map(|it| row.number(it)),
            [12.0, count("first"), count("draw"), count("second")]
        );
        assert_near(
            row.number("a_score"),
            own.iter().map(|game| game.number("a_score")).sum::<f64>() / 12.0,
            1e-9,
        );
        assert!(row.covers(row.number("a_score")));
    }
}

#[test]
fn adjudication_ends_a_game_at_its_true_value_as_soon_as_the_tables_reach_it() {
    let scratch = Scratch::new();
    scratch.ok("solve --variant five-mens-morris --max-pieces 8 --out tables");
    let common = "match random random --variant five-mens-morris --games 30";
    scratch.ok(&format!("{common} --out whole"));
    scratch.ok(&format!("{common} --adjudicate tables --out cut"));
    scratch.ok("verify cut/games.csv");
    let (wholes, cuts) = (scratch.table("whole/games.csv"), scratch.table("cut/games.csv"));
    let adjudicated: Vec<_> =
        wholes.iter().zip(&cuts).filter(|(_, cut)| &cut["ending"] == "adjudicated").collect();
    for (whole, cut) in &adjudicated {
        assert!(whole["moves"].starts_with(&cut["moves"]));
        let position = game("five-mens-morris", "start", &cut["moves"]).position();
        let mover =
            if position.side_to_move() == millstat::Side::First { "first" } else { "second" };
        let expected =
            if &cut["result"] == "draw" { 0.5 } else { f64::from(cut["result"] == *mover) };
        assert_eq!(points(&scratch, &position.to_string()), expected);
    }
    assert!(adjudicated.len() > 10);
    scratch.refused("match random random --adjudicate tables", &["not for morabaraba"]);
}

#[test]
fn a_mistake_that_the_opponent_gives_back_decides_nothing() {
    let scratch = solved();
    scratch.ok(&format!("match random random --variant {SMALL} --games 20 --out out"));
    scratch.ok("review out --tables tables");
    let mistakes = scratch.table("out/mistakes.csv");
    let is_given_back = |mistake: &&Row| {
        let next = format!("{}", mistake.number("turn") + 1.0);
        let is_reply = |it: &Row| it["game"] == mistake["game"] && it["turn"] == *next;
        &mistake["value_after"] == "loss" && mistakes.iter().any(is_reply)
    };
    let mistake = mistakes.iter().find(is_given_back).unwrap();
    let (games, turn) = (scratch.table("out/games.csv"), mistake.number("turn") as usize);
    let turns: Vec<_> =
        find(&games, &format!("game={}", &mistake["game"]))["moves"].split(' ').collect();
    let winner = ["first", "second"][turn % 2];
    // Whoever erred resigns, before the reply or after it.
    for (length, decides) in [(turn, "true"), (turn + 1, "false")] {
        let row = format!("Ada,Bo,{winner},resign,{}", turns[..length].join(" "));
        scratch.write("it.csv", format!("first,second,result,ending,moves\n{row}"));
        scratch.ok(&format!("review it.csv --variant {SMALL} --tables tables --out cut --force"));
        find(&scratch.table("cut/mistakes.csv"), &format!("turn={turn} deciding={decides}"));
    }
}

#[test]
fn a_file_with_too_many_pairings_is_reviewed_as_one_player() {
    let scratch = Scratch::new();
    let games: String = (0..100_001).map(|game| format!("a{game},b{game},first,a1\n")).collect();
    let ran = scratch
        .write("it.csv", format!("first,second,result,moves\n{games}"))
        .ok("review it.csv --judge v1:depth=1 --format csv");
    assert_mentions(&ran.err, &["100,000 pairings"]);
    find(&rows(&ran.out), "engine=all metric=lost count=100001 total=200002");
}
