//! Engines are compared on random true draws, with the same luck in both games of a pair.

use std::collections::BTreeSet;

use millstat::{EngineSpec, Tournament};

use crate::support::*;

fn openings(scratch: &Scratch, folder: &str) -> BTreeSet<String> {
    let manifest = scratch.json(&format!("{folder}/manifest.json"));
    let describe =
        |cell: &serde_json::Value| format!("{} {}", cell["opening"], cell["opening_turns"]);
    manifest["experiment"]["cells"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn they_are_the_default_wherever_engines_are_compared() {
    let (standard, empty) = ("\"standard\" 5", "\"\" 0");
    let scratch = Scratch::new();
    for (keys, due) in [
        ("a = 'easy'", empty),
        ("a = 'easy'\nb = 'easy'", empty),
        ("a = ['v1', 'v2']\ndepth = [1, 2]", empty),
        ("a = 'easy'\nprecision = 0.4", empty),
        ("a = 'easy'\nb = 'random'\nformat = 1", empty),
        ("a = 'easy'\nb = 'random'\nopening_turns = 0", empty),
        ("a = 'easy'\nb = 'random'\nposition = 'start'", empty),
        ("a = 'easy'\nb = 'random'\nopening_turns = 5", "\"\" 5"),
        ("a = 'easy'\nb = 'random'", standard),
        ("a = 'easy'\nb = 'random'\nformat = 2", standard),
        ("a = 'easy'\nb = 'v2:depth=2'", standard),
        ("a = 'easy'\nsprt = [0, 50]", standard),
        ("a = 'v2'\na_depth = 1\nb_depth = 2", standard),
        ("a = ['easy', 'random']\nb = ['easy', 'random']", standard),
        ("engines = ['easy', 'random']", standard),
        ("a = 'easy'\nopening = 'standard'\nformat = 1", standard),
        ("a = 'easy'\nopening = 'standard'\nopening_turns = 2", "\"standard\" 7"),
    ] {
        scratch.write("it.toml", format!("games = 4\n{keys}")).ok("run it.toml --out out --force");
        assert_eq!(openings(&scratch, "out"), [due.to_owned()].into(), "{keys}");
        assert_mentions(&scratch.read("out/experiment/experiment.toml"), &["format = 2"]);
        scratch.ok("run out --out again --force");
        scratch.assert_same_tables("out", "again");
    }
    let results = Tournament::new("a = 'easy'\nb = 'random'\ngames = 4").run().unwrap();
    assert_mentions(&results.to_string(), &["standard openings"]);
}

#[test]
fn the_default_is_the_named_one_and_moves_no_column() {
    let scratch = Scratch::new();
    scratch.ok("match easy random --games 10 --out default");
    scratch.ok("match easy random --games 10 --opening standard --out named");
    scratch.ok("match easy random --games 10 --opening-turns 0 --out empty");
    scratch.assert_same_tables("default", "named");
    let header =
        |folder| scratch.read(&format!("{folder}/summary.csv")).lines().next().map(String::from);
    assert_eq!(header("default"), header("empty"));
    scratch.refused(
        "match easy random --opening standard --position -/-/11,12/first",
        &["empty board"],
    );
}

#[test]
fn a_file_of_that_name_is_reached_by_its_path_and_by_format_1() {
    let scratch = Scratch::new();
    scratch.write("standard", "a1 g7\n");
    scratch.write("it.toml", "format = 1\na = 'easy'\ngames = 2\nopening = 'standard'");
    for command in ["match easy easy --games 2 --opening ./standard", "run it.toml"] {
        scratch.ok(&format!("{command} --out out --force"));
        scratch.ok("run out --out again --force");
        assert_eq!(&scratch.table("again/games.csv")[0]["opening"], "a1 g7");
    }
}

#[test]
fn each_is_five_turns_and_a_true_draw_whoever_plays() {
    let (scratch, judge) = (Scratch::new(), "v4:depth=1".parse::<EngineSpec>().unwrap());
    for variant in ["morabaraba", "nine-mens-morris:three_piece_limit=0"] {
        let played = ["easy random", "v1:depth=1 v3:nodes=50"].map(|engines| {
            scratch
                .ok(&format!("match {engines} --variant {variant} --games 200 --out out --force"));
            let games = scratch.table("out/games.csv");
            games.iter().map(|game| game["opening"].to_owned()).collect::<Vec<_>>()
        });
        assert_eq!(played[0], played[1]);
        assert!(played[0].iter().collect::<BTreeSet<_>>().len() > 95);
        for opening in &played[0] {
            let game = game(variant, "start", opening);
            let chances = judge.analyse(game.variant(), game.position()).unwrap().chances;
            assert_eq!((game.turns().len(), chances), (5, Some([0, 1000, 0])), "{opening}");
        }
    }
}

#[test]
fn an_unchanged_engine_is_level_in_every_pair_and_soon_passes_the_gate() {
    let scratch = Scratch::new();
    for engine in ["random", "easy:noise=0.1", "v3:nodes=200", "v4:nodes=100", "mcts:playouts=10"] {
        scratch.ok(&format!("match {engine} {engine} --sprt=-30,0 --gate --out out --force"));
        let games = scratch.table("out/games.csv");
        assert!(
            games.len() < 100 && games.chunks(2).all(|pair| pair[0]["moves"] == pair[1]["moves"])
        );
        let caveats = scratch.json("out/manifest.json")["caveats"].to_string();
        assert!(!caveats.contains("distinct"), "{caveats}");
    }
}

#[cfg(unix)]
#[test]
fn a_programs_seed_follows_from_the_pair_and_the_turn_alone() {
    use crate::programs::{RECORD, program, requests};

    let seeds = |engines: &str| {
        let scratch = program(RECORD);
        scratch.ok(&format!("match {engines} --games 4 --threads 1"));
        let key = |request: &serde_json::Value| {
            let history = request["history"].as_array().unwrap();
            (serde_json::json!(history[..5]).to_string(), history.len())
        };
        // The first is the trial.
        let seeds =
            requests(&scratch).into_iter().skip(1).map(|it| (key(&it), it["seed"].as_u64()));
        seeds.collect::<std::collections::BTreeMap<_, _>>()
    };
    let (one, other) = (seeds("./mine random"), seeds("easy ./mine:style=bold"));
    let shared: Vec<_> = one.keys().filter(|key| other.contains_key(key)).collect();
    assert!(shared.len() > 20 && shared.iter().all(|key| one[key] == other[key]));
    assert_eq!(one.values().collect::<BTreeSet<_>>().len(), one.len());
}

#[test]
fn the_same_luck_halves_the_variance_of_a_small_change() {
    let (scratch, command) = (Scratch::new(), "match v2:depth=3,mill=33 v2:depth=3 --games 1000");
    scratch.ok(&format!("{command} --out same"));
    scratch.ok(&format!("{command} --opening same/games.csv --out apart"));
    let [same, apart] = ["same", "apart"].map(|folder| {
        let pairs = &scratch.table(&format!("{folder}/pairs.csv"))[0];
        4.0 * (pairs.number("p0") + pairs.number("p4")) + pairs.number("p1") + pairs.number("p3")
    });
    assert!(2.0 * same < apart, "{same} against {apart}");
}

#[test]
fn the_default_names_the_winner_that_the_empty_board_hides() {
    let (scratch, command) = (Scratch::new(), "match v3:depth=4 v3:depth=3 --games 400");
    let (default, empty) =
        (scratch.ok(command), scratch.ok(&format!("{command} --opening-turns 0")));
    assert_mentions(&default.out, &["v3:depth=4 is ahead", "is the stronger"]);
    assert_mentions(&empty.out, &["v3:depth=3 is ahead", "from the empty board"]);
}

#[test]
fn shards_and_resuming_give_the_games_of_one_run_and_the_page_replays_them() {
    let (scratch, command) = (Scratch::new(), "match easy v1:depth=1 --games");
    for flags in
        ["40 --out whole", "40 --shard 1/2 --out 1", "40 --shard 2/2 --out 2", "10 --out grown"]
    {
        scratch.ok(&format!("{command} {flags}"));
    }
    scratch.ok(&format!("{command} 40 --out grown --resume"));
    scratch.ok("merge 1 2 --out merged");
    scratch.assert_same_tables("whole", "merged");
    scratch.assert_same_tables("whole", "grown");
    scratch.ok(&format!("{command} 40 --no-games --out bare"));
    let frames = ["whole", "bare"].map(|folder| {
        scratch.ok(&format!("report {folder}"));
        let page = scratch.read(&format!("{folder}/report.html"));
        assert_mentions(&page, &["5 random turns", "opening = standard"]);
        page.split("data-frames=").nth(1).unwrap().split('>').next().unwrap().to_owned()
    });
    assert_eq!(frames[0], frames[1]);
}

#[test]
fn an_opening_that_ends_the_game_is_drawn_again_or_refused() {
    let scratch = Scratch::new();
    let endgame =
        "match hard random --variant nine-mens-morris --position a4,d5,e4/c3,c5,e5/0,0/first";
    for (command, turns) in [("match easy random", 30), (endgame, 12)] {
        scratch.ok(&format!("{command} --opening-turns {turns} --games 200 --out out --force"));
        assert!(
            scratch.table("out/games.csv").iter().all(|game| game.number("turns") > turns.into())
        );
    }
    scratch
        .refused(&format!("{endgame} --opening-turns 24"), &["--opening-turns", "nothing to play"]);
    scratch.refused("match easy random --variant morabaraba:turn_limit=5", &["nothing to play"]);
}

#[test]
fn a_file_that_millstat_wrote_is_played_as_its_own_game_or_not_at_all() {
    let (scratch, nine) = (Scratch::new(), "--variant nine-mens-morris");
    scratch.ok(&format!("openings {nine} --turns 2 --out book.txt"));
    scratch.ok(&format!("match easy random {nine} --games 6 --out run"));
    scratch.ok("positions run --out positions.csv");
    scratch
        .write("saved.txt", scratch.read("book.txt").replacen(", ", "; ", 3).replace('\n', "\r\n"));
    scratch.write("pasted.txt", scratch.read("book.txt").replacen(' ', "\u{a0}", 9));
    for file in [
        "--opening book.txt",
        "--opening saved.txt",
        "--opening pasted.txt",
        "--opening run/games.csv",
        "--position positions.csv",
    ] {
        let command = format!("match easy random --games 2 {file}");
        assert_eq!(
            &scratch.csv(&format!("{command} --out out --force"))[0]["variant"],
            "nine-mens-morris"
        );
        assert_eq!(&scratch.csv("run out --out again --force")[0]["variant"], "nine-mens-morris");
        scratch.ok(&format!("{command} {nine}:three_piece_limit=0"));
        scratch
            .refused(&format!("{command} --variant morabaraba"), &["written for nine-mens-morris"]);
    }
}
