//! Experiment files: their axes, their seeding, and the tables that they lead to.

use crate::support::*;

const SWEEP: &str = r#"
    name = "sweep"
    seed = 5
    games = 60
    variant = ["morabaraba", "nine-mens-morris"]
    a = ["random", "v2"]
    b = "v1"
    depth = [1, 3]
    opening_turns = 2
"#;

fn run(text: &str) -> (Scratch, Ran) {
    let scratch = Scratch::new();
    let ran = scratch.write("it.toml", text).ok("run it.toml --out out");
    (scratch, ran)
}

fn summary(text: &str) -> Vec<Row> {
    run(text).0.table("out/summary.csv")
}

fn column(rows: &[Row], name: &str) -> Vec<String> {
    rows.iter().filter(|row| row["metric"] == *"draw").map(|row| row[name].to_owned()).collect()
}

#[test]
fn the_files_are_the_same_at_any_number_of_threads() {
    let scratch = Scratch::new();
    scratch.write("it.toml", SWEEP);
    for threads in [1, 2, 7] {
        scratch.ok(&format!("run it.toml --threads {threads} --out {threads}"));
        scratch.assert_same_tables("1", &threads.to_string());
    }
    scratch.ok("verify 7/games.csv");
    scratch.ok("run it.toml --seed 6 --out other");
    assert_ne!(scratch.read("1/games.csv"), scratch.read("other/games.csv"));
}

#[test]
fn more_games_and_more_cells_leave_the_earlier_games_as_they_were() {
    let short = run(SWEEP).0.table("out/games.csv");
    let long =
        run(&SWEEP.replace("60", "100").replace("[1, 3]", "[2, 3, 1]")).0.table("out/games.csv");
    assert_eq!((short.len(), long.len()), (8 * 60, 12 * 100));
    assert!(short.iter().all(|game| long.contains(game)));
}

#[test]
fn pairs_swap_sides_on_an_opening_that_all_cells_share() {
    let (scratch, _) = run(SWEEP);
    assert!(
        scratch
            .read("out/games.csv")
            .starts_with("cell,game,pair,variant,first,second,result,ending,turns,moves,")
    );
    let games = scratch.table("out/games.csv");
    let opening = |game: &Row| game["moves"][..5].to_owned();
    for (index, game) in games.iter().enumerate() {
        assert_eq!(
            [game.number("game"), game.number("pair")],
            [index % 60, index % 60 / 2].map(|n| n as f64)
        );
        assert_eq!(game["first"], games[index ^ 1]["second"]);
        assert_eq!(opening(game), opening(&games[index % 60 / 2 * 2]));
    }
    assert_eq!([&games[0]["first"], &games[0]["second"]], ["random", "v1:depth=1"]);
    assert_ne!(opening(&games[0]), opening(&games[2]));
}

#[test]
fn the_summary_counts_what_the_games_file_holds() {
    let (scratch, _) = run(SWEEP);
    let (games, summary) = (scratch.table("out/games.csv"), scratch.table("out/summary.csv"));
    assert!(!scratch.read("out/summary.csv").contains("NaN"));
    for cell in games.chunks(60) {
        let metric =
            |name: &str| find(&summary, &format!("cell={} metric={name}", &cell[0]["cell"]));
        let count = |test: &dyn Fn(usize, &Row) -> bool| {
            (0..60).filter(|&i| test(i, &cell[i])).count() as f64
        };
        let (first, draws) =
            (count(&|_, g| g["result"] == *"first"), count(&|_, g| g["result"] == *"draw"));
        let a_wins = count(&|i, game| game["result"] == *["first", "second"][i % 2]);
        let shooter = |game: &Row| game["moves"].split(' ').position(|turn| turn.contains('x'));
        let shooter_wins = count(&|_, game| {
            shooter(game).is_some_and(|turn| game["result"] == *["first", "second"][turn % 2])
        });
        for (name, count, total) in [
            ("first_win", first, 60.0),
            ("first_win_decided", first, 60.0 - draws),
            ("a_win_decided", a_wins, 60.0 - draws),
            ("a_score", a_wins + draws / 2.0, 60.0),
            ("blocked", count(&|_, game| game["ending"] == *"blocked"), 60.0),
            ("turns", cell.iter().map(|game| game.number("turns")).sum(), 60.0),
            ("first_shooter_win", shooter_wins, count(&|_, game| shooter(game).is_some())),
        ] {
            let row = metric(name);
            assert_eq!([row.number("count"), row.number("total")], [count, total], "{name}");
            assert_near(row.number("estimate"), count / total, 1e-7);
            assert!(row.covers(row.number("estimate")) && row.width() > 0.0, "{row:?}");
        }
        let distinct: std::collections::BTreeSet<_> =
            cell.iter().map(|game| &game["moves"]).collect();
        assert_eq!(metric("draw").number("distinct_games"), distinct.len() as f64);
    }
}

#[test]
fn settings_and_rule_options_are_axes_with_columns_of_their_own() {
    let rows =
        summary("games = 2\na = 'easy'\nb = 'easy:mill=5'\nmill = [20, 40]\npieces = [4, 5]");
    assert_eq!(
        column(&rows, "a"),
        ["v2:depth=2,mill=20", "v2:depth=2,mill=20", "v2:depth=2,mill=40", "v2:depth=2,mill=40"]
    );
    assert!(column(&rows, "b").iter().all(|b| b == "v2:depth=2,mill=5"));
    assert_eq!(column(&rows, "mill"), ["20", "20", "40", "40"]);
    assert_eq!(column(&rows, "variant")[..2], ["morabaraba:pieces=4", "morabaraba:pieces=5"]);
    assert_eq!(column(&rows, "pieces"), ["4", "5", "4", "5"]);
}

#[test]
fn depth_goes_to_engines_that_name_none_and_one_side_goes_before_both() {
    let rows = summary("games = 2\ndepth = 3\na = ['v1', 'easy', 'random']\nb = 'v2'\nb_depth = 1");
    assert_eq!(
        (column(&rows, "a_depth"), column(&rows, "b_depth")),
        (names(&["3", "2", ""]), names(&["1"; 3]))
    );
    let (scratch, ran) = run("games = 2\na = 'random'\ndepth = [1, 2]");
    assert_eq!(scratch.table("out/games.csv").len(), 2);
    assert_mentions(&ran.err, &["`depth`: this has no effect", "repeats another"]);
}

#[test]
fn an_odd_number_of_games_is_rounded_up_with_a_note() {
    let (scratch, ran) = run("games = 5\na = 'random'");
    assert_eq!(scratch.table("out/games.csv").len(), 6);
    assert_mentions(&ran.err, &["5 is rounded up to 6"]);
}

#[test]
fn the_manifest_fills_in_every_default() {
    let manifest = run("a = 'random'").0.json("out/manifest.json");
    let plan = &manifest["experiment"];
    assert_eq!(
        serde_json::json!([
            manifest["format_version"],
            plan["name"],
            plan["seed"],
            plan["games"],
            plan["cells"][0]["variant"],
            manifest["cells"][0]["stopped"]
        ]),
        serde_json::json!([2, "it", 1, 1000, "morabaraba", "games"])
    );
}

#[test]
fn independent_games_get_wilsons_interval_or_clopper_pearsons() {
    for (key, method, prefix) in
        [("", "wilson", "wilson"), ("interval = 'clopper-pearson'", "clopper-pearson", "exact")]
    {
        let rows = summary(&format!("games = 300\na = 'random'\nconfidence = 0.9\n{key}"));
        let row = find(&rows, &format!("metric=first_win method={method} confidence=0.9"));
        let expected = &Scratch::new()
            .csv(&format!("stats binomial {} 300 --confidence 0.9", &row["count"]))[0];
        ["low", "high"].iter().for_each(|end| {
            assert_near(row.number(end), expected.number(&format!("{prefix}_{end}")), 1e-9)
        });
    }
}

#[test]
fn a_game_played_twice_in_a_pair_counts_once() {
    let (scratch, ran) = run("games = 400\na = 'v1:depth=2'\nopening_turns = 4");
    let rows = scratch.table("out/summary.csv");
    let row = find(&rows, "metric=first_win method=wilson-pairs effective_n=200");
    let expected = &scratch.csv(&format!("stats binomial {} 200", row.number("count") / 2.0))[0];
    assert_near(row.number("low"), expected.number("wilson_low"), 1e-9);
    assert!(row.number("distinct_games") <= 200.0 && !ran.err.contains("distinct"));
}

#[test]
fn no_randomness_gives_no_interval_and_a_warning() {
    let (scratch, ran) = run("games = 20\na = 'v1:depth=2'");
    for row in scratch.table("out/summary.csv") {
        assert_eq!(
            [&row["low"], &row["high"], &row["method"], &row["distinct_games"]],
            ["", "", "deterministic", "1"]
        );
    }
    assert_mentions(&ran.err, &["no randomness", "--opening-turns"]);
}

#[test]
fn intervals_are_sound_at_none_and_all() {
    let rows = summary("games = 20\na = 'v2:depth=4'\nb = 'v2:depth=2,material=-100'");
    let (score, elo) = (
        find(&rows, "metric=a_score estimate=1 high=1"),
        find(&rows, "metric=elo estimate=inf high=inf"),
    );
    assert!((0.6..0.9).contains(&score.number("low")) && elo.number("low").is_finite());
    assert!(find(&rows, "metric=full_board estimate=0 low=0").number("high") > 0.1);
}

const BOOK: &str = "a1 d2\nb2 g7\nd1 d2\nc3 a4\n";

#[test]
fn a_list_of_openings_is_a_sample_of_clusters_or_fixed_strata() {
    let scratch = Scratch::new();
    let words = "match easy easy --opening book.txt --games 400";
    let sample = scratch.write("book.txt", BOOK).csv(&format!("{words} --out out"));
    let fixed = scratch.csv(&format!("{words} --openings-are fixed"));
    let (sample, fixed) = (
        find(&sample, "metric=first_win method=wilson-clusters"),
        find(&fixed, "metric=first_win method=wilson-strata"),
    );
    assert!(sample["count"] == fixed["count"] && sample.width() > 2.0 * fixed.width());
    let games = scratch.table("out/games.csv");
    assert!(BOOK.lines().all(|opening| {
        games.iter().filter(|game| game["moves"].starts_with(opening)).count() == 100
    }));
}

#[test]
fn a_list_counts_by_its_content_however_it_was_saved() {
    let scratch = Scratch::new();
    let play = |content: &[u8]| {
        scratch
            .write("in/book.txt", content)
            .write("in/it.toml", "a='easy'\ngames=8\nopening='book.txt'")
            .ok("run in/it.toml --format csv --force")
    };
    let plain = play(BOOK.as_bytes()).out;
    for content in [
        "\u{feff}# mine\r\n\r\n 1. A1 D2 \r\nb2 g7 # good\r\nd1  d2,,\r\n\"c3 a4\"".as_bytes(),
        b"My book\n\nid;Opening;note\n1;a1 d2;x\n2;b2 g7;\n;;\n3;d1 d2;y\n4;c3 a4;z\n",
        b"a1 d2\rb2 g7\rd1 d2\rc3 a4",
        &utf16(BOOK),
    ] {
        assert_eq!(play(content).out, plain, "{}", String::from_utf8_lossy(content));
    }
    let repeated = play(format!("{BOOK}b2 g7\n").as_bytes());
    assert_eq!(repeated.out, plain);
    assert_mentions(&repeated.err, &["book.txt:5", "duplicate"]);
    assert_ne!(play(b"a1 d2\nb2 g7\n").out, plain);
}

#[test]
fn an_experiment_reads_the_same_however_it_was_saved() {
    let scratch = Scratch::new();
    let text = "games = 10\na = 'v2:depth=1'\nopening_turns = [1, 2]\n";
    let play =
        |content: &[u8]| scratch.write("it.toml", content).ok("run it.toml --format csv").out;
    let plain = play(text.as_bytes());
    assert_eq!(play(format!("\u{feff}{}", text.replace('\n', "\r\n\r\n")).as_bytes()), plain);
    assert_eq!(play(&utf16(text)), plain);
    assert_eq!(play(b"  Games=1e1\nA = ' V2 : Depth=1 '\nopening-turns = ['1', 2,]"), plain);
}

#[test]
fn the_template_runs_and_is_never_written_over() {
    let scratch = Scratch::new();
    scratch.ok("init");
    scratch.refused("init", &["exists", "--force"]);
    scratch.ok("run experiment.toml --games 20");
    assert_eq!(scratch.table("runs/experiment/claims.csv").len(), 1);
}

#[test]
fn a_dry_run_lists_the_cells_and_writes_nothing() {
    let scratch = Scratch::new();
    let ran = scratch
        .write("it.toml", "a = 'random'\npieces = [5, 12]\ngames = 2000")
        .ok("run it.toml --dry-run --out out --format csv");
    assert!(!scratch.path("out").exists());
    assert_mentions(&ran.err, &["2 cells, 4,000 games", "of disk"]);
    scratch.ok("run it.toml --out out");
    let written: u64 = ["games.csv", "journal.bin"]
        .iter()
        .map(|f| scratch.path("out").join(f).metadata().unwrap().len())
        .sum();
    let estimated: f64 = rows(&ran.out).iter().map(|row| row.number("bytes")).sum();
    assert_near(estimated / written as f64, 1.0, 0.5);
}

#[test]
fn the_branching_factor_is_the_mean_number_of_legal_turns() {
    let (scratch, _) = run("games = 20\na = 'random'\nbranching = true");
    let (games, table) = (scratch.table("out/games.csv"), scratch.table("out/branching.csv"));
    for turn in [1, 9, 20] {
        let before =
            |row: &Row| row["moves"].split(' ').take(turn - 1).collect::<Vec<_>>().join(" ");
        let legal: usize = games
            .iter()
            .map(|row| game("morabaraba", "start", &before(row)).legal_turns().len())
            .sum();
        assert_near(
            find(&table, &format!("turn={turn}")).number("estimate"),
            legal as f64 / 20.0,
            1e-8,
        );
    }
    scratch.ok("run it.toml --no-games --out bare");
    assert_eq!(scratch.table("bare/branching.csv"), table);
}
