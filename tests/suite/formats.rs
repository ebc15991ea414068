//! The files that mill players have: PGN, FEN, and other programs' results.

use crate::support::*;

const NINE: &str = "--variant nine-mens-morris";
const GAME: &str = "b2 a4 d2 e5 b4 d5 c5 d3 f6 e3 f2xe3 f4 b6xf4 g1 c3 a7 d6xa4 g7 b4-c4xg7 a7-d7 c4-b4xe5 d3-e3 d2-d3 g1-d1 b4-c4xd7 d5-a1 d3-d2xa1";
const POSITION: &str = "d5,e4,f2/b4,d1,d7/0,0/first";

fn text_of(name: &str) -> String {
    std::fs::read_to_string(data_file("people").join(name)).unwrap()
}

#[test]
fn one_game_is_the_same_from_sanmill_from_play_ok_and_in_a_column() {
    let scratch = Scratch::new();
    for (name, flags, games) in [
        ("tagged-game.pgn", "", 1),
        ("numbered-points.txt", "", 2),
        ("trailing-result.csv", NINE, 1),
    ] {
        let file = format!("{} {flags}", people(name));
        assert_eq!(
            scratch.ok(&format!("verify {file}")).out,
            if games == 1 {
                "The one game is right.\n".into()
            } else {
                format!("All {games} games are right.\n")
            }
        );
        assert_eq!(scratch.csv(&format!("show {file} --engine easy")).len(), 27);
        scratch.ok(&format!("convert {file} out.csv --force"));
        let row = &scratch.table("out.csv")[0];
        assert_eq!(
            [&row["moves"], &row["variant"], &row["result"], &row["ending"]],
            [GAME, "nine-mens-morris", "first", "two-pieces"]
        );
    }
    let summary = scratch.csv(&format!("analyze {}", people("numbers-dropped.csv")));
    find(&summary, "metric=turns count=16 total=3 distinct_games=3");
}

#[test]
fn pgn_is_read_however_it_is_laid_out() {
    let (scratch, game) = (Scratch::new(), text_of("tagged-game.pgn"));
    let twice = format!("{game}\n{game}");
    for content in [
        twice.replace('\n', "\r\n").into_bytes(),
        twice.replace('\n', "\r").into_bytes(),
        twice.replace('\n', " ").into_bytes(),
        utf16(&twice),
        format!("Our games, as promised\n\n{twice}").into(),
        format!(
            "% exported\n{game} {{1-0, and\n[%clk 0:01]}} ; so (\n{}",
            game.replace(" 1-0\n", "")
        )
        .into(),
        twice
            .replace("(2... d5)", "(2... d5 {) 0-1} (2... g1 *) 3. a1)")
            .replace(". ", ".\n")
            .into(),
        twice.replace("Men's", "Men’s").replace("Club night", r#"The "big" \"night\" [2]"#).into(),
    ] {
        let ran = scratch.write("games.txt", &content).ok("verify games.txt");
        assert_eq!(ran.out, "All 2 games are right.\n", "{}", String::from_utf8_lossy(&content));
        find(&scratch.csv("analyze games.txt"), "a=Ada b=Bo metric=a_score count=2 total=2");
    }
}

#[test]
fn no_text_in_a_game_is_dropped_in_silence() {
    let scratch = Scratch::new();
    for (moves, fault) in [
        ("d2 d6 17 f4", "mixes numbered points"),
        ("1. 5 25", "numbered from 1 to 24"),
        ("d2 d6 oops", "`oops`"),
        ("d2 {d6 f4", "never closed"),
        ("d2 (d6 f4", "never closed"),
        ("d2 d6 ) f4", "`)`"),
        ("d2 d6 0-1 f4", "follows the result"),
        ("d2 d6 0-1", "after the turns as `second`"),
        ("d2 d2-d2", "goes nowhere"),
    ] {
        scratch.write("games.csv", format!("first,second,result,moves\na,b,1-0,{moves}"));
        assert_mentions(
            &scratch.run(&format!("verify games.csv {NINE}")).err,
            &["games.csv:2", fault],
        );
        assert_mentions(&scratch.run("analyze games.csv").err, &[fault]);
        scratch.refused("convert games.csv out.pgn", &[fault]);
        assert!(!scratch.path("out.pgn").exists());
    }
    // A comment that is left open spoils its own game alone.
    let game = text_of("tagged-game.pgn");
    scratch.write("games.pgn", game.replace("start}", "start") + &game);
    assert_eq!(scratch.run("verify games.pgn").out, "1 of 2 games is wrong.\n");
}

#[test]
fn our_games_come_back_from_pgn_byte_for_byte() {
    let scratch = Scratch::new();
    scratch.ok("match random v1:depth=1,two=3 --variant mlabalaba:blocked=passes --opening-turns 2 --games 200 --out out");
    assert!(scratch.read("out/games.csv").contains(" pass "));
    scratch.ok("convert out/games.csv games.pgn.gz");
    scratch.ok("convert games.pgn.gz back.csv");
    assert!(scratch.read("back.csv") == scratch.read("out/games.csv"));
    assert_eq!(scratch.csv("analyze games.pgn.gz"), scratch.csv("analyze back.csv"));
    scratch.refused("convert out/games.csv back.csv", &["--force"]);
    scratch.refused("convert back.csv back.csv --force", &["being read"]);
    scratch.refused("convert back.csv back.txt", &[".csv or .pgn"]);
}

#[test]
fn tags_comments_and_odd_names_survive_both_ways() {
    let scratch = Scratch::new();
    let game = text_of("tagged-game.pgn")
        .replace("\"Ada\"]", "\"=A \\\"d\\\" \\\\a\"]\n[WhiteElo \"1500\"]");
    scratch.write("in.pgn", &game).ok("convert in.pgn middle.csv");
    find(&scratch.table("middle.csv"), "white_elo=1500 second=Bo");
    assert!(scratch.table("middle.csv")[0]["first"].starts_with("'=A"));
    scratch.ok("convert middle.csv out.pgn");
    assert_mentions(&scratch.read("out.pgn"), &game.lines().collect::<Vec<_>>());
}

#[test]
fn games_that_people_end_early_are_legal() {
    let scratch = Scratch::new();
    find(
        &scratch.csv(&format!("verify {} {NINE}", people("resigned.csv"))),
        "games=3 wrong=0 right=0 ended_early=3",
    );
    let summary = scratch.csv(&format!("analyze {}", people("resigned.csv")));
    find(&summary, "metric=resign count=1 total=3");
    assert_mentions(
        &scratch.ok(&format!("show {} {NINE} --turn 7", people("resigned.csv"))).out,
        &["X wins: second resigns"],
    );

    let shuffle = "a1 g7 a4 g4 d2 d6 d2-d3 d6-d5 d3-d2 d5-d6 d2-d3 d6-d5 d3-d2 d5-d6 d2-d3";
    let rows = ["1-0,two-pieces,d2 d6", "draw,resign,d2 d6", &format!("1-0,resign,{shuffle}")];
    scratch.write("games.csv", format!("result,ending,moves\n{}", rows.join("\n")));
    let ran = scratch.run("verify games.csv --variant morabaraba:pieces=3");
    assert_eq!((ran.status, &*ran.out), (Some(1), "3 of 3 games are wrong.\n"));
    assert_mentions(
        &ran.err,
        &["not `two-pieces`", "does not go with", "--variant morabaraba:pieces=3,repetition=false"],
    );
    assert_mentions(
        &scratch.run("verify games.csv --variant morabaraba:pieces=3,repetition=false").out,
        &["2 of 3", "1 more"],
    );
}

#[test]
fn an_archive_gives_the_first_move_s_share_of_all_its_games() {
    let game = |number: u32| {
        let result = ["1-0", "1-0", "1-0", "0-1", "1/2-1/2", "*"][number as usize % 6];
        format!(
            "[White \"p{}\"]\n[Black \"q{}\"]\n[Result \"{result}\"]\n\n1. d2 d6 {result}\n\n",
            number % 7,
            number % 5
        )
    };
    let puzzle = format!("[FEN \"{}\"]\n[SetUp \"1\"]\n\n0-1\n", text_of("position.fen").trim());
    let scratch = Scratch::new();
    let ran = scratch
        .write("club.pgn", (0..300).map(game).collect::<String>() + &puzzle)
        .ok("analyze club.pgn --out out");
    assert_mentions(
        &ran.out,
        &["In all 250 games, first wins 75.0% (68.6 to 80.5) of the decided ones"],
    );
    assert_mentions(&ran.err, &["50 games have no result"]);
    let expected = "opening= metric=first_win_decided count=150 total=200 method=wilson";
    find(&scratch.table("out/overall.csv"), expected);
    find(&scratch.csv("analyze club.pgn --pool"), expected);
    scratch.ok("report out");
    assert_mentions(
        &scratch.read("out/report.html"),
        &["first wins 75.0%", "from set-up positions"],
    );
}

#[test]
fn fen_is_read_wherever_a_position_is_and_written_by_show() {
    let (scratch, fen) = (Scratch::new(), text_of("position.fen"));
    for command in ["show", "perft --depth 2", "search --engine easy"] {
        let printed = |position: &str| scratch.ok(&format!("{command} --position {position}")).out;
        assert_eq!(printed(&format!("'{fen}'")), printed(POSITION));
        assert_eq!(printed(&people("position.fen")), printed(POSITION));
    }
    let written = scratch.ok(&format!("show --position {POSITION} --format fen")).out;
    assert_eq!(written, fen.trim().replace(" m p ", " m s ") + "\n");
    for (right, wrong, fault) in [
        ("m p", "m r", "shot pending"),
        ("3 0 0 0", "3 0 1 0", "shot pending"),
        ("p 3", "p 4", "its count is `4`"),
        ("/***O", "/X**O", "marks a point"),
        ("/***O", "/**O", "three squares of eight"),
    ] {
        scratch.refused(&format!("show --position '{}'", fen.replace(right, wrong)), &[fault]);
    }
    let game = format!(
        "[FEN \"{}\"]\n[Variant \"standard_9mm\"]\n\n1... d7-a1 2. f2-e5 *",
        fen.trim().replace(" w ", " b ")
    );
    find(
        &scratch.write("it.pgn", game).csv("show it.pgn --engine easy"),
        "turn=1 side=second played=d7-a1",
    );
    scratch.ok("convert it.pgn out.pgn");
    assert_mentions(&scratch.read("out.pgn"), &["[SetUp \"1\"]", "1... d7-a1 2. f2-e5 *"]);
}

#[test]
fn results_from_elsewhere_are_read() {
    let scratch = Scratch::new();
    for (name, flags, expected) in [
        (
            "agents-utilities.csv",
            "--player Tree-1.4",
            "a=Tree-1.4 metric=a_score count=2.5 total=3",
        ),
        ("winner-letter.csv", "", "a=Ada metric=a_score count=2 total=2"),
        ("winner-colour.csv", "", "a=A metric=a_score count=2 total=2"),
        ("winner-colour.csv", "--first black --second white", "metric=first_win count=1 total=2"),
        ("unfinished-result.csv", "", "a=Ada metric=a_score count=1 total=2"),
        ("turns-na.csv", "", "metric=turns count=40 total=1"),
        ("name-case.csv", "", "a=Anna b=Пётр metric=a_score total=3"),
        ("name-case.csv", "--player émile", "a=Émile metric=a_score count=2 total=2"),
        ("saved-at-name.csv", "--player @thabo", "a='@thabo metric=a_score count=0 total=1"),
    ] {
        find(&scratch.csv(&format!("analyze {} {flags}", people(name))), expected);
    }
    assert_mentions(
        &scratch.ok(&format!("analyze {}", people("winner-letter.csv"))).err,
        &["line 4 has no result"],
    );
    for row in ["Total,,12", "name,name,who won"] {
        let ran = scratch
            .write("games.csv", format!("first,second,result\na,b,1-0\n{row}"))
            .run("analyze games.csv");
        assert!(
            ran.err.contains("totals") && ran.err.contains("units") && !ran.err.contains("date"),
            "{}",
            ran.err
        );
    }
}

#[test]
fn show_takes_a_game_with_no_variant_for_morabaraba_and_openings_may_be_pgn() {
    let scratch = Scratch::new();
    assert_mentions(
        &scratch.write("games.csv", "moves\na1 g7 b2 g4 c3xg4").ok("show games.csv").out,
        &["Morabaraba"],
    );
    scratch.refused(
        &format!("show {}", people("trailing-result.csv")),
        &["taken for morabaraba", "--variant"],
    );
    scratch
        .write("book.pgn", "[Event \"a\"]\n1. d2 d6 *\n[Event \"b\"]\n1. a1 {corner} g7 *")
        .write("book.txt", "d2 d6\na1 g7");
    let [pgn, text] = ["pgn", "txt"]
        .map(|ending| scratch.csv(&format!("match easy random --games 8 --opening book.{ending}")));
    assert_eq!(pgn, text);
}

#[test]
fn weights_that_are_cut_short_or_given_twice_are_refused() {
    let (scratch, weights) = (Scratch::new(), include_str!("../../src/engine/v3/morabaraba.csv"));
    let lines: Vec<_> = weights.lines().collect();
    scratch.write("w.csv", lines[..12].join("\n")).refused(
        "search --engine v3:weights=w.csv",
        &["w.csv lacks 181 of its 192 rows", "early-placing,"],
    );
    scratch
        .write("w.csv", format!("{weights}{}", lines[1]))
        .refused("search --engine v3:weights=w.csv", &["w.csv:194", "twice"]);
}
