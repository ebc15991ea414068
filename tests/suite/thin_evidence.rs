//! No verdict, interval or gate rests on one start, or on games that repeat or were not played.

use crate::support::*;

#[track_caller]
fn assert_is_void(scratch: &Scratch, command: &str) -> Vec<Row> {
    let ran = scratch.run(&format!("{command} --gate --out out --force"));
    assert_eq!(ran.status, Some(3), "{}", ran.out);
    scratch.ok("report out");
    for shown in [&ran.out, &scratch.read("out/report.html")] {
        assert_mentions(shown, &["The test is void"]);
        assert!(!shown.contains("the stronger"), "{shown}");
    }
    let rows = scratch.csv(&format!("{command} --out out --resume"));
    assert_eq!(&rows[0]["test"], "void");
    rows
}

#[test]
fn from_one_start_no_engine_is_called_the_stronger() {
    let scratch = Scratch::new();
    for (keys, words) in [
        ("a = 'easy'\nb = 'random'\nopening_turns = 0", "from the empty board"),
        ("a = 'easy'\nb = 'random'\nopening_turns = 0\nsprt = [0, 100]", "from the empty board"),
        ("a = ['easy', 'v2:depth=1']\nb = 'random'\nformat = 1", "from the empty board"),
        ("engines = ['easy', 'v2:depth=1', 'random']\nopening_turns = 0", "from the empty board"),
        ("a = 'easy'\nb = 'random'\nopening = 'a1 g7'", "from one position"),
        ("a = 'easy'\nb = 'random'\nposition = '-/-/11,12/first'", "from one position"),
    ] {
        let ran = scratch
            .write("it.toml", format!("games = 100\n{keys}"))
            .ok("run it.toml --out out --force");
        scratch.ok("report out");
        for shown in
            [&ran.out, &scratch.read("out/report.html"), &scratch.ok("compare out out").out]
        {
            assert_mentions(shown, &[words]);
            assert!(!shown.contains("stronge"), "{shown}");
        }
    }
}

#[test]
fn an_engine_with_hardly_any_randomness_fails_the_gate_and_from_the_empty_board_has_no_interval() {
    let (scratch, command) =
        (Scratch::new(), "match v1:depth=3,noise=0.001 v1:depth=4 --sprt=-30,0");
    assert_eq!(&scratch.csv(command)[0]["test"], "failed");
    let rows = assert_is_void(&scratch, &format!("{command} --opening-turns 0"));
    assert!(rows.iter().all(|row| row["low"].is_empty() && &row["method"] == "deterministic"));
    assert_is_void(&scratch, "match v1:depth=3 v1:depth=2 --opening-turns 0 --sprt 0,20");
    assert_is_void(&scratch, "match v1:depth=4 v1:depth=1 --opening-turns 1 --sprt 0,20");
}

#[cfg(unix)]
#[test]
fn a_program_that_ignores_its_seed_gets_no_interval_anywhere() {
    let scratch = crate::programs::program(":");
    assert_is_void(&scratch, "match ./mine v1:depth=1 --opening-turns 0 --sprt=-30,0");
    scratch.write("book.txt", "a1\nd2\nb2\nc3\nd1\nd3");
    assert_is_void(&scratch, "match v1:depth=2 ./mine --opening book.txt --sprt 0,100");

    let fixed = "v1:depth=1 --opening book.txt --openings-are fixed";
    for rest in ["./mine", fixed, "v1:depth=1 --opening-turns 0"] {
        scratch.ok(&format!("match ./mine {rest} --games 60 --out out --force"));
        let alone = scratch.write("alone/games.csv", scratch.read("out/games.csv"));
        let mut tables = vec![scratch.table("out/summary.csv"), scratch.csv("compare out out")];
        tables.push(scratch.csv("review out --judge easy"));
        tables.extend((rest != "./mine").then(|| alone.csv("analyze alone/games.csv")));
        assert!(tables.concat().iter().all(|row| row["low"].is_empty()), "{rest}");
    }
    let keys = "engines = ['./mine', 'v1:depth=1', 'easy']\nopening_turns = 0\ngames = 20";
    scratch.write("it.toml", keys).ok("run it.toml --out league");
    assert!(scratch.table("league/ratings.csv").iter().all(|row| row["low"].is_empty()));

    let ran = scratch.ok("match ./mine v1:depth=1 --games 60");
    assert_mentions(&ran.out, &["is the stronger with 95% confidence."]);
}

#[cfg(unix)]
#[test]
fn a_test_that_forfeits_have_swayed_is_void() {
    use crate::programs::{after_trial, program};

    let scratch = program(&after_trial(r#"case $line in *'"seed":1'*) exit 1;; esac"#));
    let ran =
        scratch.run("match ./mine:n=1 v1:depth=1,material=-100 --sprt=0,30 --gate --format csv");
    assert_eq!((ran.status, &rows(&ran.out)[0]["test"]), (Some(3), "void"));
}

#[test]
fn a_claim_on_repeats_or_on_games_that_nobody_played_opens_no_gate() {
    let scratch = Scratch::new();
    let claim = "[[claim]]\nname = 'better'\nmetric = 'a_score'\nabove = 0.4";
    let keys = "a = 'v1:depth=4'\nb = 'v1:depth=1'\nopening_turns = 1\ngames = 200";
    let ran = scratch
        .write("it.toml", format!("{keys}\n{claim}"))
        .run("run it.toml --gate --out repeats");
    assert_eq!(ran.status, Some(3));
    assert_mentions(&ran.err, &["rests on games that repeat"]);

    scratch.ok("solve --variant five-mens-morris:pieces=4 --out tables");
    let keys =
        "a = 'easy'\nb = 'random'\nvariant = 'five-mens-morris:pieces=4'\nadjudicate = 'tables'";
    let ran = scratch
        .write("it.toml", format!("{keys}\n{claim}"))
        .run("run it.toml --gate --out unplayed");
    assert_eq!(
        (ran.status, &scratch.table("unplayed/claims.csv")[0]["verdict"]),
        (Some(3), "inconclusive")
    );
}

#[test]
fn games_that_nobody_played_give_the_engines_no_interval() {
    let scratch = Scratch::new();
    scratch.ok("solve --variant five-mens-morris:pieces=4 --out tables");
    let keys = "engines = ['easy', 'v2:depth=1', 'random']\ngames = 100";
    let rules = "variant = 'five-mens-morris:pieces=4'\nadjudicate = 'tables'";
    scratch.write("it.toml", format!("{keys}\n{rules}")).ok("run it.toml --out out");
    assert!(scratch.table("out/ratings.csv").iter().all(|row| row["low"].is_empty()));
    scratch.ok("report out");
    let page = scratch.read("out/report.html");
    assert_mentions(&page, &["There is no verdict, as tables ended 300 games in 3 cells"]);
    assert!(!page.contains("narrower than the dot"));
    for table in [scratch.table("out/summary.csv"), scratch.csv("compare out out")] {
        let have_intervals = |metric: &str| {
            let rows = table.iter().filter(|row| &row["metric"] == metric);
            rows.map(|row| !row["low"].is_empty()).collect::<Vec<_>>()
        };
        assert_eq!(have_intervals("a_score"), [false; 3]);
        // They still tell of the openings.
        assert_eq!(have_intervals("draw"), [true; 3]);
    }
}

#[test]
fn more_games_or_opening_turns_are_advised_only_where_they_would_help() {
    let scratch = Scratch::new();
    for (command, advice, is_given) in [
        ("match easy random --games 10", "more games", true),
        ("match easy random --sprt 0,300", "more games", false),
        ("match easy v2:depth=3 --sprt 0,1 --games 20", "raise --games", true),
        ("match easy easy --sprt=-5,5 --games 200", "raise --games", false),
        ("match v1:depth=2 v1:depth=2 --opening-turns 1 --games 400", "--opening-turns", true),
        ("match v1:depth=2 v1:depth=2 --opening-turns 6 --games 400", "--opening-turns", false),
    ] {
        assert_eq!(scratch.ok(command).err.contains(advice), is_given, "{command}");
    }
}

#[test]
fn perfect_is_named_with_its_fallback_wherever_that_plays() {
    let scratch = Scratch::new();
    scratch.ok("solve --max-pieces 6 --out tables");
    let ran = scratch.ok("match perfect:tables=tables,fallback=random easy --games 40");
    assert_mentions(&ran.out, &["a fallback played for `perfect`"]);
    let name = |command: &str, column: &str| scratch.csv(command)[0][column].to_owned();
    let command = "match perfect:tables=tables easy --games 2";
    assert_mentions(&name(command, "a"), &["fallback=v2:depth=4"]);
    assert!(
        !name(&format!("{command} --position a4,d5,e4/c3,c5,e5/0,0/first"), "a")
            .contains("fallback")
    );
    scratch.write("exam.csv", "position,best,variant\nstart,a1,morabaraba");
    assert_mentions(
        &name("exam perfect:tables=tables --positions exam.csv", "engine"),
        &["fallback="],
    );

    let keys =
        "engines = ['perfect:tables=tables', 'easy', 'random']\nanchor = 'perfect:tables=tables'";
    scratch.write("it.toml", format!("games = 4\n{keys}")).ok("run it.toml --out out");
    find(&scratch.table("out/ratings.csv"), "engine_name=perfect elo=0");
}

#[test]
fn alike_players_get_symmetric_intervals() {
    let scratch = Scratch::new();
    let players = ["p1", "p2", "p3", "p4"];
    let games = itertools::iproduct!(0..3, players, players).filter(|(_, a, b)| a != b);
    let games: String = games.map(|(_, a, b)| format!("{a},{b},draw\n")).collect();
    scratch.write("it.csv", format!("first,second,result\n{games}")).ok("analyze it.csv --out out");
    for row in scratch.table("out/ratings.csv") {
        assert!(row.number("high") > 0.0);
        assert_near(row.number("low"), -row.number("high"), 0.011);
    }
}
