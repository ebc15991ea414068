//! One bad game in a file is named and spoils no other, and people are counted as they are.

use millstat::Dice;

use crate::support::*;

fn pgn(tags: &str, moves: &str) -> String {
    format!(
        "[Event \"Club\"]\n{tags}[White \"North\"]\n[Black \"South\"]\n[Variant \"Morabaraba\"]\n\n{moves}\n\n"
    )
}

fn good() -> String {
    pgn("[Result \"1-0\"]\n", "1. a1 g7 2. d2 d6 1-0")
}

/// Each with how many games it adds that have a result, and what is said of it.
fn oddities() -> Vec<(String, usize, &'static str)> {
    let won = |tags: &str| pgn(tags, "1. g1 b6 1-0");
    vec![
        (won("[Annotator \"East\"]\n[Annotator \"West\"]\n"), 1, ""),
        (won("[Event \"Again\"]\n[White \"North\"]\n"), 1, ""),
        (won("[Board 2]\n"), 1, "[Board 2]"),
        (won("[Site \"Hall]\n"), 1, "no proper tag"),
        (format!("\u{feff}{}\x1a", won("")), 1, ""),
        (
            pgn("", "1. a1 g7 { compare\n[Round \"2\"]\nof last year } 2. a4 d6 3. a7/xg7 1-0"),
            1,
            "",
        ),
        (pgn("[Result \"1-0\"]\n", "1. a1 g7 2. a4 d6 3. a7 1-0"), 1, ""),
        (pgn("[Result \"1-0\"]\n", ""), 1, ""),
        (won("") + "TXT\n", 1, "TXT"),
        (pgn("", "1. a1 { never closed"), 0, "no result"),
        (pgn("", "1. a1 ( g7 1-0"), 0, "no result"),
        (pgn("[Result \"0-0\"]\n", "0-0"), 0, "no result"),
        (won("[Result \"banana\"]\n"), 0, "banana"),
        (won("[Result \"0-1\"]\n"), 0, "left out"),
        (won("[White \"West\"]\n"), 0, "two values"),
    ]
}

#[test]
fn each_oddity_is_named_and_the_games_around_it_count() {
    let scratch = Scratch::new();
    for (odd, games, said) in oddities() {
        let ran = scratch
            .write("it.pgn", [good(), odd.clone(), good()].concat())
            .ok("analyze it.pgn --format csv");
        assert_eq!(
            find(&rows(&ran.out), "metric=draw").number("games") as usize,
            2 + games,
            "{odd}"
        );
        assert_mentions(&ran.err, &[said]);
        find(&rows(&scratch.run("verify it.pgn --format csv").out), "games=3 unchecked=0");
        scratch.ok("convert it.pgn it.csv --force");
        assert_eq!(
            find(&scratch.csv("analyze it.csv"), "metric=draw").number("games") as usize,
            2 + games,
            "{odd}"
        );
    }
}

#[test]
fn oddities_in_any_order_and_with_any_line_ends_add_up() {
    let (scratch, oddities) = (Scratch::new(), oddities());
    for seed in 0..30 {
        let mut dice = Dice::new(seed);
        let picked: Vec<_> = (0..8).map(|_| dice.pick(&oddities)).collect();
        let text = picked.iter().map(|it| it.0.clone()).chain([good()]).collect::<String>();
        let text = if dice.chance(0.5) { text } else { text.replace("\n\n", "\n") };
        let summary = scratch
            .write("it.pgn", text.replace('\n', ["\n", "\r\n", "\r"][seed as usize % 3]))
            .csv("analyze it.pgn");
        let games = 1 + picked.iter().map(|it| it.1).sum::<usize>();
        assert_eq!(find(&summary, "metric=draw").number("games") as usize, games, "{text}");
    }
}

#[test]
fn verify_goes_past_unknown_rules_a_pending_shot_and_reads_a_ban() {
    let scratch = Scratch::new();
    let text =
        [good().replace("Morabaraba", "Custom"), pgn("", "1. a1 g7 2. a4 d6 3. a7 1-0")].concat();
    let ran = scratch.write("it.pgn", text).ok("verify it.pgn --format csv");
    find(&rows(&ran.out), "games=2 wrong=0 ended_early=1 unchecked=1");
    assert_mentions(&ran.err, &["it.pgn:1", "custom"]);

    let fen = "***@****/*****OOO/*@*@@O*O w m s 5 0 4 0 0 0 22 14 -1 -1 0 0 1 ids:nodes";
    scratch
        .write("ban.pgn", format!("[Variant \"morabaraba-gar\"]\n[FEN \"{fen}\"]\n1. b4-a4xe3 *"));
    assert_mentions(&scratch.run("verify ban.pgn").err, &["straight back"]);
    scratch.ok("verify ban.pgn --variant morabaraba");
    assert_eq!(
        scratch
            .ok(&format!("show --variant morabaraba-gar --position '{fen}' --format fen"))
            .out
            .trim(),
        fen
    );
}

#[test]
fn an_ending_is_a_share_of_all_games() {
    let scratch = Scratch::new();
    let ended = |how: &str| pgn(&format!("[Termination \"{how}\"]\n"), "1. a1 g7 1-0");
    let summary = scratch
        .write("it.pgn", ended("Normal").repeat(4) + &ended("Abandoned"))
        .csv("analyze it.pgn");
    find(&summary, "metric=abandoned count=1 total=5");
    assert!(summary.iter().all(|row| &row["metric"] != "two_pieces"));
}

#[test]
fn an_unknown_player_has_no_rating_and_links_nobody() {
    let scratch = Scratch::new();
    let between = |(white, black)| good().replace("North", white).replace("South", black);
    let text = [("A", "?"), ("", "C"), ("?", "?"), ("A", "B"), ("C", "D"), ("A", "E"), ("C", "F")];
    let text = text.map(between).concat();
    assert_mentions(
        &scratch.write("it.pgn", text).ok("analyze it.pgn --out out").err,
        &["3 games have a player who is not known"],
    );
    let ratings = scratch.table("out/ratings.csv");
    assert_eq!(ratings.len(), 6);
    assert_ne!(find(&ratings, "engine=A")["league"], find(&ratings, "engine=C")["league"]);
    find(&scratch.table("out/overall.csv"), "metric=draw games=7");
}

#[test]
fn spacing_makes_no_other_player() {
    let scratch = Scratch::new();
    let names = ["Club One", "club  one", "Club\u{a0}One", "Club One\u{200b}"];
    scratch.write(
        "it.csv",
        format!(
            "first,second,result,moves\n{}",
            names.map(|name| format!("{name},Two,first,a1 g7 d2\n")).concat()
        ),
    );
    assert_eq!(&find(&scratch.csv("analyze it.csv"), "metric=draw games=4")["a"], "Club One");
    assert_eq!(
        scratch
            .csv("review it.csv --judge easy")
            .iter()
            .filter(|it| &it["metric"] == "lost")
            .count(),
        2
    );
}

#[test]
fn an_encoding_is_named_and_never_guessed() {
    let scratch = Scratch::new();
    let ansi = |text: &str| text.chars().map(|letter| letter as u8).collect::<Vec<_>>();
    scratch.write("it.pgn", ansi(&good().replace("South", "Süd")));
    scratch.write(
        "it.csv",
        ansi("first;second;result;variant;moves\nNorth;Süd;first;morabaraba;a1 g7\n"),
    );
    for file in ["it.pgn", "it.csv"] {
        for command in [
            "analyze {}",
            "verify {}",
            "show {}",
            "review {} --judge easy --force",
            "convert {} out.csv --force",
        ] {
            let command = command.replace("{}", file);
            scratch.refused(&command, &["not UTF-8", "--encoding"]);
            scratch.ok(&format!("{command} --encoding latin-1"));
        }
        find(&scratch.table("out.csv"), "second=Süd");
    }
    scratch.refused("analyze it.csv --encoding utf-8", &["not UTF-8"]);
    scratch.refused("analyze it.csv --encoding klingon", &["klingon", "windows-1252"]);
    find(
        &scratch
            .write("marked.pgn", utf16(&good().replace("South", "Süd")))
            .csv("analyze marked.pgn --encoding koi8-r"),
        "metric=draw b=Süd",
    );
}

#[test]
fn convert_takes_no_totals_for_a_game_and_gives_columns_back() {
    let scratch = Scratch::new();
    scratch.write("totals.csv", "first,second,result,moves,turns\nA,B,first,a1 d2,2\nTotal,,,,2\n");
    scratch.refused("convert totals.csv out.pgn", &["totals.csv:3", "totals"]);
    scratch
        .write("it.csv", "first,second,result,Année,a_b,white,№\nA,B,first,2020: late,1,2,\n")
        .ok("convert it.csv it.pgn");
    scratch.ok("convert it.pgn back.csv");
    assert_eq!(&find(&scratch.table("back.csv"), "a_b=1 white=2 №=")["année"], "2020: late");
}
