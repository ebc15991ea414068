//! Is this engine better, and does this claim hold?

use crate::support::*;

const UNEVEN: &str = "match v2:depth=2 v2:depth=1 --opening-turns 4";

#[test]
fn a_match_shows_results_by_side_the_pair_counts_and_who_is_ahead() {
    let scratch = Scratch::new();
    let ran = scratch.ok("match v2:depth=1 v2:depth=3 --opening-turns 4 --games 200 --out out");
    assert_mentions(
        &ran.out,
        &[
            "as first",
            "as second",
            "normalized_elo",
            "v2:depth=3 is ahead of v2:depth=1",
            "95% confidence",
        ],
    );
    let (games, mut counts) = (scratch.table("out/games.csv"), [0; 5]);
    let points = |game: &Row, side: &str| {
        usize::from(game["result"] == *"draw") + 2 * usize::from(game["result"] == *side)
    };
    games
        .chunks(2)
        .for_each(|pair| counts[points(&pair[0], "first") + points(&pair[1], "second")] += 1);
    assert_mentions(&ran.out, &[&names(&counts).join(", ")]);

    let fishtest = &scratch.csv(&format!("stats pentanomial {}", names(&counts).join(" ")))[0];
    let summary = scratch.table("out/summary.csv");
    for metric in ["elo", "normalized_elo"] {
        assert_near(
            find(&summary, &format!("metric={metric}")).number("estimate"),
            fishtest.number(metric),
            0.05,
        );
    }
}

#[test]
fn in_a_long_even_match_the_interval_of_elo_is_fishtests() {
    let scratch = Scratch::new();
    scratch.ok("match v2:depth=2 v1:depth=2 --opening-turns 4 --games 4000 --no-games --out out");
    let pairs = &scratch.table("out/pairs.csv")[0];
    let counts = ["p0", "p1", "p2", "p3", "p4"].map(|column| &pairs[column]).join(" ");
    let fishtest = &scratch.csv(&format!("stats pentanomial {counts}"))[0];
    let normal_width = fishtest.number("elo_high") - fishtest.number("elo_low");
    let summary = scratch.table("out/summary.csv");
    assert_near(find(&summary, "metric=elo").width() / normal_width, 1.0, 0.03);
}

#[test]
fn an_early_stop_comes_at_the_same_game_on_any_number_of_threads() {
    for (rule, reason) in [
        ("--sprt 0,20", "sprt-h1"),
        ("--sprt 400,440", "sprt-h0"),
        ("--precision 0.06", "precision"),
    ] {
        let scratch = Scratch::new();
        for threads in [1, 2, 7] {
            scratch.ok(&format!("{UNEVEN} {rule} --threads {threads} --out {threads}"));
            scratch.assert_same_tables("1", &threads.to_string());
        }
        assert_eq!(scratch.json("7/manifest.json")["cells"][0]["stopped"], reason);
        find(&scratch.table("7/summary.csv"), "metric=a_score method=beta-binomial-sequence");
    }
}

#[test]
fn the_sprt_stops_at_the_first_pair_beyond_a_bound() {
    let scratch = Scratch::new();
    scratch.ok(&format!("{UNEVEN} --sprt 0,30 --sprt-scale normalized --out out"));
    let (path, pairs) = (scratch.table("out/sprt.csv"), &scratch.table("out/pairs.csv")[0]);
    let (last, earlier) = path.split_last().unwrap();
    assert!(
        last.number("llr") >= 2.944439
            && earlier.iter().all(|row| row.number("llr").abs() < 2.944439)
    );
    let counts = ["p0", "p1", "p2", "p3", "p4"].map(|column| &pairs[column]).join(" ");
    assert_eq!(
        scratch.csv(&format!("stats pentanomial {counts} --elo0 0 --elo1 30"))[0]["llr_normalized"],
        last["llr"]
    );
}

#[test]
fn precision_stops_at_the_first_pair_that_is_precise_enough() {
    for (metric, half_width) in [("a_score", 0.06), ("draw", 0.04), ("turns", 2.0), ("elo", 60.0)] {
        let (scratch, words) = (
            Scratch::new(),
            format!("{UNEVEN} --precision {half_width} --precision-metric {metric}"),
        );
        let reached = find(&scratch.csv(&words), &format!("metric={metric}")).clone();
        let capped =
            scratch.csv(&format!("{words} --games {} --out out", reached.number("games") - 2.0));
        assert!(
            reached.width() <= 2.0 * half_width
                && find(&capped, &format!("metric={metric}")).width() > 2.0 * half_width
        );
        assert_eq!(scratch.json("out/manifest.json")["cells"][0]["stopped"], "game-cap");
    }
}

#[test]
fn a_perfect_score_or_extreme_bounds_give_neither_nan_nor_a_hang() {
    let scratch = Scratch::new();
    for (bounds, scale) in itertools::iproduct!(
        ["0,5", "-5000,5000", "900,100000", "-1e6,-9e5"],
        ["logistic", "normalized"]
    ) {
        for engines in ["v2:depth=3 random", "random v2:depth=3"] {
            let ran = scratch.ok(&format!(
                "match {engines} --sprt {bounds} --sprt-scale {scale} --games 40 --out out --force"
            ));
            assert!(
                scratch.table("out/sprt.csv").iter().all(|row| row.number("llr").is_finite()),
                "{bounds} {scale}"
            );
            assert!(!(ran.out + &scratch.read("out/summary.csv")).contains("NaN"));
        }
    }
    scratch.ok("match v1:depth=2 v1:depth=1 --opening-turns 0 --sprt 0,5 --out same");
    assert_eq!(scratch.json("same/manifest.json")["cells"][0]["stopped"], "no-randomness");
}

#[test]
fn a_round_robin_is_rated_also_with_an_engine_that_loses_everything() {
    let scratch = Scratch::new();
    let text = "engines = ['v2:depth=1', 'v2:depth=1,material=-500,mill=-99,two=-99', 'v2:depth=3']\ngames = 200\nopening_turns = 2";
    scratch.write("it.toml", text).ok("run it.toml --out out");
    let (ratings, cross) = (scratch.table("out/ratings.csv"), scratch.table("out/cross_table.csv"));
    assert_eq!(
        [&ratings[0]["engine"], &ratings[1]["engine"], &ratings[0]["games"]],
        ["v2:depth=3", "v2:depth=1", "400"]
    );
    assert_near(ratings.iter().map(|row| row.number("elo")).sum(), 0.0, 0.1);
    assert!(
        ratings.iter().all(|row| row.covers(row.number("elo"))
            && row.width().is_finite()
            && row.width() > 10.0)
    );
    let (one, other) = (
        find(&cross, "engine=v2:depth=3 opponent=v2:depth=1"),
        find(&cross, "engine=v2:depth=1 opponent=v2:depth=3"),
    );
    assert_eq!((cross.len(), &one["wins"]), (6, &other["losses"]));
    assert_near(one.number("score") + other.number("score"), 1.0, 1e-9);
}

#[test]
fn a_gauntlet_is_rated_from_its_anchor() {
    let scratch = Scratch::new();
    scratch.write("it.toml", "a = 'easy'\nb = ['random', 'v1:depth=1']\nanchor = 'easy'\ngames = 100\nopening_turns = 2").ok("run it.toml --out out");
    let ratings = scratch.table("out/ratings.csv");
    find(&ratings, "engine=v2:depth=2 elo=0 games=200");
    // Losing all of 50 pairs puts a score's upper end at 446 Elo below.
    let random = find(&ratings, "engine=random");
    assert!(
        random.number("high") < -446.0
            && random.number("elo") < find(&ratings, "engine=v1:depth=1").number("low")
    );
}

#[test]
fn the_fit_recovers_ratings_and_a_first_move_that_are_known() {
    // Each step up doubles the odds of winning, and so does moving first: 120.4 Elo each.
    let mut text = String::from("first,second,result\n");
    for (first, second) in itertools::iproduct!(0..3_i32, 0..3).filter(|(a, b)| a != b) {
        let odds = 2f64.powf(f64::from(first - second + 1) / 2.0);
        for (result, weight) in [("first", odds), ("draw", 0.5), ("second", 1.0 / odds)] {
            text += &format!("p{first},p{second},{result}\n").repeat((2000.0 * weight) as usize);
        }
    }
    let scratch = Scratch::new();
    scratch.write("games.csv", text).ok("analyze games.csv --out out");
    for (row, elo) in scratch.table("out/ratings.csv").iter().zip([120.4, 0.0, -120.4]) {
        assert_near(row.number("elo"), elo, 0.5);
        assert_near(row.number("first_move_elo"), 120.4, 0.5);
    }
}

#[test]
fn openings_are_all_distinct_positions_up_to_symmetry() {
    let scratch = Scratch::new();
    let openings = |words: &str| {
        scratch
            .ok(&format!("openings {words}"))
            .out
            .lines()
            .filter(|l| !l.starts_with('#'))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    assert_eq!(openings("--turns 1"), ["a1", "a4", "b2", "b4"]);
    // By Burnside's lemma, (552 + 56 + 4 × 30 + 4 × 2) / 16.
    assert_eq!(openings("--turns 2").len(), 46);
    let balanced = openings("--turns 2 --balanced --judge easy");
    assert!(
        (1..40).contains(&balanced.len())
            && balanced.iter().all(|opening| openings("--turns 2").contains(opening))
    );
}

#[test]
fn a_list_reduced_by_symmetry_is_played_on_all_its_images() {
    let scratch = Scratch::new();
    scratch.ok("openings --turns 1 --out book.txt");
    scratch.ok("match random random --opening book.txt --games 800 --out out");
    let games = scratch.table("out/games.csv");
    assert!(games.chunks(2).all(|pair| pair[0]["moves"][..2] == pair[1]["moves"][..2]));
    assert_eq!(
        games
            .iter()
            .map(|game| &game["moves"][..2])
            .collect::<std::collections::BTreeSet<_>>()
            .len(),
        24
    );
}

#[test]
fn planning_gives_the_textbook_numbers_and_a_pilot_measures_the_variance() {
    let scratch = Scratch::new();
    let games = |words: &str| {
        scratch
            .csv(&format!("plan {words}"))
            .iter()
            .map(|row| row.number("games"))
            .collect::<Vec<_>>()
    };
    assert_eq!(games("--precision 0.01")[0], 9604.0);
    assert_eq!(games("--precision 0.01 --draws 0.5")[0], 4802.0);
    // (1.96 + 0.8416)² / 4 / 0.01439², where 10 Elo is a score of 51.439%.
    assert_near(games("--elo 10")[0], 9480.0, 4.0);
    let planned = games("--precision 0.03 v2:depth=2 v2:depth=1 --opening-turns 4 --games 2000");
    let fixed = scratch.csv(&format!("{UNEVEN} --games {}", planned[0]));
    assert_near(find(&fixed, "metric=a_score").width(), 0.06, 0.006);
    assert_near(
        scratch.csv(&format!("{UNEVEN} --precision 0.03"))[0].number("games") / planned[1],
        1.0,
        0.2,
    );
}

#[test]
fn a_contrast_of_cells_on_the_same_openings_is_taken_pair_by_pair() {
    let scratch = Scratch::new();
    let text = "a = 'v1:depth=1'\nopening_turns = 6\ngames = 600\nthree_piece_limit = [20, 10]\n\
                [[contrast]]\nname = 'c'\nmetric = 'first_win'\ncells = { three_piece_limit = 20 }\nminus = { three_piece_limit = 10 }";
    scratch.write("it.toml", text).ok("run it.toml --out out");
    let (summary, contrasts) =
        (scratch.table("out/summary.csv"), scratch.table("out/contrasts.csv"));
    let [long, short] = [20, 10]
        .map(|limit| find(&summary, &format!("metric=first_win three_piece_limit={limit}")));
    let contrast = find(&contrasts, "method=mover-paired");
    assert_near(
        contrast.number("estimate"),
        long.number("estimate") - short.number("estimate"),
        1e-9,
    );
    assert!(contrast.width() > 0.0 && contrast.width() < long.width() / 2.0);
}

#[test]
fn users_claims_get_the_same_verdicts() {
    // Between random players, first wins about 43.6% of games.
    let claims = [
        ("published = 0.47", "consistent"),
        ("published = 0.47\npublished_n = 3000", "differs"),
        ("published = 0.47\npublished_n = 30000", "differs"),
        ("published = 0.436\npublished_n = 30000", "inconclusive"),
        ("above = 0.4\npublished_n = 30000", "consistent"),
        ("above = 0.4", "consistent"),
        ("below = 0.4", "differs"),
        ("above = 0.436", "inconclusive"),
    ];
    let mut text = String::from("a = 'random'\ngames = 20000\n");
    for (number, (keys, _)) in claims.iter().enumerate() {
        text += &format!("[[claim]]\nname = '=claim {number}'\nmetric = 'first_win'\n{keys}\n");
    }
    let scratch = Scratch::new();
    scratch.write("it.toml", text).ok("run it.toml --out out --no-games");
    let judged = scratch.table("out/claims.csv");
    assert_eq!(
        judged.iter().map(|row| &row["verdict"]).collect::<Vec<_>>(),
        claims.map(|claim| claim.1)
    );
    assert_eq!(&judged[0]["claim"], "'=claim 0");
}
