//! No interval is narrower than the games allow, or else it comes with a warning.

use std::fmt::Write;

use millstat::Dice;

use crate::support::*;

#[test]
fn every_method_holds_the_truth_or_warns_at_every_size() {
    let table = Scratch::new().csv("calibrate --repeats 200");
    assert!(table.len() > 300);
    let (swept, usual): (Vec<_>, Vec<_>) =
        table.iter().partition(|row| row["aim"].contains("warning"));
    // Each bound is four standard errors of so short a simulation above 5%.
    assert!(swept.iter().all(|row| row.number("unwarned_misses") < 0.115));
    let errors = |row: &Row| {
        if row["measure"] == *"coverage" {
            1.0 - row.number("estimate")
        } else {
            row.number("estimate")
        }
    };
    assert!(usual.iter().all(|row| errors(row) < 0.115));
    let exact: Vec<_> = usual
        .iter()
        .filter(|row| !row["aim"].contains("conservative"))
        .map(|row| errors(row))
        .collect();
    assert_near(exact.iter().sum::<f64>() / exact.len() as f64, 0.05, 0.012);
    // A warning on everything would meet the aim too.
    let large = swept.iter().filter(|row| {
        row["situation"].ends_with(" 500 games") && !row["situation"].contains(['%'])
    });
    assert!(large.clone().count() > 8 && large.into_iter().all(|row| row.number("warned") < 0.2));
}

fn coverage(ratings: &[Row], truth: impl Fn(&Row) -> f64) -> f64 {
    ratings.iter().filter(|row| row.covers(truth(row))).count() as f64 / ratings.len() as f64
}

#[test]
fn equal_players_with_one_game_a_pairing_are_not_told_apart() {
    let scratch = Scratch::new();
    scratch.ok(&format!("analyze {} --out out", people("coin-flips.csv")));
    let ratings = scratch.table("out/ratings.csv");
    assert!(ratings.len() == 20 && coverage(&ratings, |_| 0.0) >= 0.9);
    // 19 coin flips give a standard error of 400 / ln 10 × 2 / √19, which is 80.
    assert!(ratings.iter().all(|row| (290.0..420.0).contains(&row.width())));
}

#[test]
fn a_large_sparse_league_is_rated_with_intervals_that_cover() {
    let (players, mut dice, mut games) =
        (1500, Dice::new(1), String::from("first,second,result\n"));
    let elo = |player: u32| (f64::from(player) / f64::from(players - 1) - 0.5) * 600.0;
    for game in 0..8 * players {
        let (first, second) = (game % players, (game + 1 + dice.below(players - 1)) % players);
        let wins = dice.chance(1.0 / (1.0 + 10f64.powf((elo(second) - elo(first) - 50.0) / 400.0)));
        writeln!(games, "p{first},p{second},{}", if wins { "1-0" } else { "0-1" }).unwrap();
    }
    let scratch = Scratch::new();
    scratch.write("games.csv", games).ok("analyze games.csv --out out");
    let ratings = scratch.table("out/ratings.csv");
    assert_near(coverage(&ratings, |row| elo(row["engine"][1..].parse().unwrap())), 0.955, 0.02);
    assert!(
        (ratings[0].number("first_move_low")..ratings[0].number("first_move_high")).contains(&50.0)
    );
    assert_eq!(
        &find(&scratch.table("out/overall.csv"), "metric=first_win_decided")["total"],
        "12000"
    );
}

#[test]
fn ratings_cover_on_one_opening_on_fixed_ones_and_from_one_pair() {
    let scratch = Scratch::new();
    scratch.write("one.txt", "a1 g7").write("two.txt", "a1 g7\nd2 d6");
    // The weights make no difference to engines that always play at random, so all are equal.
    let engines = "engines = ['v1:depth=1,noise=1', 'v1:depth=1,noise=1,two=1', 'v1:depth=1,noise=1,two=2', 'v1:depth=1,noise=1,two=3']";
    for (keys, widest) in [
        ("opening = 'one.txt'\ngames = 100", 100.0),
        ("opening = 'two.txt'\nopenings_are = 'fixed'\ngames = 100", 130.0),
        ("opening_turns = 4\ngames = 2", 1500.0),
    ] {
        scratch.write("it.toml", format!("{engines}\n{keys}"));
        let rate = |seed| {
            scratch.ok(&format!("run it.toml --seed {seed} --no-games --out out --force"));
            scratch.table("out/ratings.csv")
        };
        let ratings: Vec<_> = (0..25).flat_map(rate).collect();
        assert!(coverage(&ratings, |_| 0.0) >= 0.9, "{keys}");
        assert!(ratings.iter().map(Row::width).sum::<f64>() / 100.0 < widest, "{keys}");
    }
}

#[test]
fn an_interval_from_too_little_is_marked_and_warned_of() {
    let scratch = Scratch::new();
    let ran = scratch.ok("match v2:depth=2 v2:depth=1 --opening-turns 4 --games 4 --out few");
    assert_mentions(&ran.err, &["warning", "only 4 games count, so the interval of the score"]);
    find(&scratch.table("few/summary.csv"), "metric=a_score rough=true");
    scratch.ok("report few");
    assert_mentions(&scratch.read("few/report.html"), &["Only 4 games count"]);
    assert!(
        !scratch
            .ok("match v2:depth=2 v2:depth=1 --opening-turns 4 --games 1000")
            .err
            .contains("uncertain")
    );

    let contrast = "[[contrast]]\nname = 'lead'\nmetric = 'first_score'\ncells = { depth = 2 }\nminus = { depth = 1 }";
    scratch.write(
        "it.toml",
        format!("a = 'v1'\ndepth = [1, 2]\nopening_turns = 1\ngames = 100\n{contrast}"),
    );
    assert_mentions(
        &scratch.ok("run it.toml --out out").err,
        &["too few games or openings to trust the interval of the contrast “lead”"],
    );
}

#[test]
fn a_list_that_is_reduced_by_symmetry_does_not_run_out() {
    let scratch = Scratch::new();
    scratch.ok("openings --turns 1 --out book.txt");
    scratch.ok(
        "match v1:depth=2 v1:depth=1 --opening book.txt --openings-are fixed --sprt 0,20 --out out",
    );
    assert!(scratch.table("out/pairs.csv")[0]["stopped"].starts_with("sprt"));
}

/// The ends are from SciPy 1.17's `beta.ppf`.
#[test]
fn the_exact_interval_is_right_at_any_size_and_level() {
    for (count, total, confidence, low, high) in [
        (500_000_000_u64, 1_000_000_000_u64, 0.05, 4.999990080188e-01, 5.000009919812e-01),
        (300_000_u64, 1_000_000_000_u64, 0.05, 2.999653271344e-04, 3.000350086761e-04),
        (9_000_u64, 1_000_000_000_u64, 0.05, 8.993719244481e-06, 9.006617039101e-06),
        (9_000_u64, 18_000_u64, 0.01, 4.999255139027e-01, 5.000744860973e-01),
        (10_001_u64, 20_002_u64, 0.999999, 4.826867205823e-01, 5.173132794176e-01),
        (10_001_u64, 1_000_000_000_000_u64, 0.5, 9.933367192809e-09, 1.006927280673e-08),
    ] {
        let row = &Scratch::new()
            .csv(&format!("stats binomial {count} {total} --confidence {confidence}"))[0];
        assert_near(row.number("exact_low"), low, (high - low) / 5000.0);
        assert_near(row.number("exact_high"), high, (high - low) / 5000.0);
    }
}
