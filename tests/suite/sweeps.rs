//! From one sweep to a paper: the map, the ratings, the parity effect, tidy games and the methods.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::*;

fn played(keys: &str) -> (Scratch, Ran) {
    let scratch = Scratch::new();
    let ran = scratch.write("it.toml", keys).ok("run it.toml --out out");
    (scratch, ran)
}

fn has(scratch: &Scratch, file: &str) -> bool {
    scratch.path(&format!("out/{file}")).exists()
}

const DEPTHS: &str = "a = 'v2'\na_depth = [3, 1, 2]\nb_depth = [3, 1, 2]\ngames = 100";

#[test]
fn depth_against_depth_gets_ratings_and_a_map_in_the_order_given() {
    let (scratch, _) = played(&format!("{DEPTHS}\nvariant = ['morabaraba', 'nine-mens-morris']"));
    assert_eq!(scratch.table("out/ratings.csv").len(), 2 * 3);
    let cross_table = scratch.table("out/cross_table.csv");
    assert_eq!(cross_table.len(), 2 * 3 * 2);

    scratch.ok("report out");
    let tiles = scratch.table("out/figures/head-to-head.csv");
    let engines: Vec<_> = tiles[..6].iter().step_by(2).map(|tile| &tile["engine"]).collect();
    assert_eq!(engines, ["v2:depth=3", "v2:depth=1", "v2:depth=2"]);
    let svg = scratch.read("out/figures/head-to-head.svg");
    for tile in &tiles {
        let variant = tile["panel"].strip_prefix("v2, ").unwrap();
        let wanted =
            format!("variant={variant} engine={} opponent={}", &tile["engine"], &tile["opponent"]);
        let row = find(&cross_table, &wanted);
        assert_eq!([&tile["estimate"], &tile["low"]], [&row["score"], &row["low"]]);
        assert_eq!(tile["includes_even"] == *"true", row.covers(0.5));
        assert_mentions(&svg, &[&format!(">{:.0}", 100.0 * row.number("score"))]);
    }
    assert!(!scratch.read("out/report.html").contains("ranges from"));
    assert!(!has(&scratch, "figures/by-depth.svg") && !has(&scratch, "figures/by-b_depth.svg"));

    let pivoted = scratch.ok("export out --pivot opponent").out;
    assert_mentions(
        &pivoted,
        &["| variant | engine | v2:depth=3 (%) | v2:depth=1 (%) | v2:depth=2 (%) |"],
    );
    assert_eq!(pivoted, scratch.ok("export out/cross_table.csv --pivot b_depth").out);
    assert_eq!(scratch.ok("report out --pdf head-to-head --size 85mm").err, "");
}

#[test]
fn a_tile_is_marked_where_its_interval_includes_a_half() {
    let (scratch, _) = played("engines = ['easy', 'easy:mill=31', 'random']\ngames = 100");
    scratch.ok("report out");
    let svg = scratch.read("out/figures/head-to-head.svg");
    assert_mentions(&svg, &["the 95% interval includes 50%"]);
    // One for each side of that pairing, and one in the legend.
    assert_eq!(svg.matches("*<").count(), 3);
}

#[test]
fn a_pairing_played_both_ways_is_no_surer_than_its_different_games_allow() {
    let pooled_and_single = |keys: &str| {
        let scratch = Scratch::new();
        scratch.write("book.txt", "a1\nd1\nb2\nd2\n");
        scratch.write(
            "it.toml",
            format!("a_depth = [1, 2, 3]\nb_depth = [1, 2]\ngames = 200\n{keys}"),
        );
        scratch.ok("run it.toml --out out");
        let pooled = scratch.table("out/cross_table.csv").swap_remove(0);
        let summary = scratch.table("out/summary.csv");
        let [one, other] = ["a_depth=1 b_depth=2", "a_depth=2 b_depth=1"]
            .map(|cell| find(&summary, &format!("{cell} metric=a_score")));
        assert_near(
            pooled.number("score"),
            (one.number("estimate") + 1.0 - other.number("estimate")) / 2.0,
            1e-9,
        );
        assert_eq!(&pooled["games"], "400");
        pooled.width() / one.width()
    };
    let fixed_list = "opening = 'book.txt'\nopenings_are = 'fixed'\nopening_turns = 3";
    for same_games in
        ["a = 'v2'", "a = 'v1'\nopening_turns = 4", &format!("a = 'v1'\n{fixed_list}")]
    {
        assert_near(pooled_and_single(same_games), 1.0, 1e-6);
    }
    assert!((0.6..0.9).contains(&pooled_and_single("a = 'v2'\nopening_turns = 4")));
    assert!((0.6..0.8).contains(&pooled_and_single("a = 'v2'\nopening_turns = 0")));
}

#[test]
fn the_parity_effect_is_each_inner_depth_less_the_mean_of_its_neighbours() {
    let keys = "a = ['v0', 'v2']\ndepth = [4, 1, 2, 3]\npieces = [6, 9]\nopening_turns = 4\ngames = 200\nmetric = 'first_win'";
    let (scratch, ran) = played(keys);
    let (summary, parity) = (scratch.table("out/summary.csv"), scratch.table("out/parity.csv"));
    for (engine, pieces, metric) in
        itertools::iproduct!(["v0", "v2"], [6, 9], ["first_win", "turns"])
    {
        let at = |depth| {
            let cell = format!("a_name={engine} a_depth={depth} pieces={pieces} metric={metric}");
            find(&summary, &cell).number("estimate")
        };
        let due = ((at(2) - (at(1) + at(3)) / 2.0) - (at(3) - (at(2) + at(4)) / 2.0)) / 2.0;
        let row = find(&parity, &format!("engine={engine} pieces={pieces} metric={metric}"));
        assert_near(row.number("estimate"), due, 1e-7);
        assert!(row.covers(due) && (engine == "v0" || &row["method"] == "mover-paired"));
    }
    assert!(find(&parity, "engine=v0 pieces=9 metric=first_win").number("low") > 0.3);
    assert!(parity.iter().all(|row| &row["metric"] != "a_score"));

    let words =
        "With the trend taken out, the first player's share of all games is higher at even depths";
    assert_mentions(&ran.out.replace('\n', " "), &[words, "3,200 games from 100 openings"]);
    scratch.ok("report out");
    assert_mentions(&scratch.read("out/report.html"), &[words, "The games come from 100 openings"]);
    assert_eq!(scratch.table("out/figures/parity.csv").len(), 4);
}

#[test]
fn the_parity_interval_holds_the_truth_although_the_depths_share_their_openings() {
    let scratch = Scratch::new();
    scratch.write(
        "it.toml",
        "a = 'v1'\ndepth = [1, 2, 3, 4]\nvariant = 'five-mens-morris:pieces=4'\nopening_turns = 4",
    );
    let effect = |flags: String| {
        scratch.ok(&format!("run it.toml --out out --force --no-games {flags}"));
        find(&scratch.table("out/parity.csv"), "metric=first_score").clone()
    };
    let truth = effect("--games 40000 --seed 1000".into()).number("estimate");
    let rows: Vec<_> = (1..=60).map(|seed| effect(format!("--games 200 --seed {seed}"))).collect();
    assert!(rows.iter().filter(|row| row.covers(truth)).count() >= 53);
    let spread = (rows.iter().map(|row| (row.number("estimate") - truth).powi(2)).sum::<f64>()
        / 60.0)
        .sqrt();
    assert!(rows[0].width() < 2.0 * 1.96 * spread * 1.5, "{} for {spread}", rows[0].width());
}

#[test]
fn few_games_tell_only_of_a_parity_effect_that_is_beyond_doubt() {
    let keys =
        "depth = [1, 2, 3, 4]\npieces = [9, 10, 11, 12]\nopening_turns = 4\nmetric = 'first_win'";
    let said = |more: &str| played(&format!("{keys}\n{more}")).1.out.replace('\n', " ");
    assert_mentions(
        &said("a = 'v0'\ngames = 60"),
        &["higher at even depths than at odd ones in 4 of 4"],
    );
    assert_mentions(
        &said("a = 'v2'\ngames = 4"),
        &["All 4 series of depths have too few different games"],
    );
}

#[test]
fn games_that_only_repeat_show_no_parity_effect() {
    let (scratch, ran) = played("a = 'v1'\ndepth = [1, 2, 3, 4]\ngames = 20\nmetric = 'first_win'");
    assert_eq!(&find(&scratch.table("out/parity.csv"), "metric=first_win")["low"], "");
    assert_mentions(&ran.out.replace('\n', " "), &["with no interval that proves nothing"]);
}

#[test]
fn shards_and_a_resumed_run_give_the_same_tables() {
    let (scratch, _) =
        played("a = 'v2'\na_depth = [1, 2, 3, 4]\nb_depth = [1, 2]\nopening_turns = 4\ngames = 20");
    assert!(has(&scratch, "parity.csv") && has(&scratch, "cross_table.csv"));
    scratch.ok("run it.toml --out one --shard 1/2");
    scratch.ok("run it.toml --out two --shard 2/2");
    scratch.ok("merge one two --out merged");
    scratch.assert_same_tables("out", "merged");
    scratch.ok("run it.toml --out grown --games 6");
    scratch.ok("run it.toml --out grown --resume");
    scratch.assert_same_tables("out", "grown");
    scratch.ok("analyze out/games.csv --out analysed");
    assert_eq!(scratch.read("analysed/parity.csv"), scratch.read("out/parity.csv"));
}

#[test]
fn any_metric_gets_its_figures_and_keeps_them() {
    let (scratch, _) = played("a = 'v2'\ndepth = [1, 2, 3, 4]\nopening_turns = 2\ngames = 20");
    scratch.ok("report out --metric draw --metric turns");
    let summary = scratch.table("out/summary.csv");
    for dot in scratch.table("out/figures/by-depth-turns.csv") {
        let row = find(&summary, &format!("a_depth={} metric=turns", &dot["depth"]));
        assert_eq!([&dot["estimate"], &dot["high"]], [&row["estimate"], &row["high"]]);
    }
    scratch.ok("review out --judge v2:depth=1");
    scratch.ok("run it.toml --out out");
    scratch.ok("report out");
    for figure in ["by-depth", "by-depth-draw", "parity", "parity-draw", "parity-turns"] {
        assert!(has(&scratch, &format!("figures/{figure}.svg")), "{figure}");
    }
    assert_eq!(
        scratch.ok("report out --pdf by-depth-blocked").out,
        "out/pdf/by-depth-blocked.pdf\n"
    );
    scratch.refused("report out --metric crash", &["no figure of `crash`"]);
    scratch.refused("report out --metric drawn", &["Did you mean `draw`?"]);
}

#[test]
fn the_map_of_one_side_is_that_of_the_row_on_that_side() {
    let (scratch, _) =
        played("engines = ['v1:depth=1', 'easy', 'random']\nopening_turns = 4\ngames = 40");
    scratch.ok("report out --metric a_score_as_first");
    let games = scratch.table("out/games.csv");
    let tiles = scratch.table("out/figures/head-to-head-a_score_as_first.csv");
    assert_eq!(tiles.len(), 6);
    for tile in tiles {
        let [first, second] =
            ["engine", "opponent"].map(|it| tile[it].replace("easy", "v2:depth=2"));
        let own = games.iter().filter(|game| game["first"] == first && game["second"] == second);
        assert_near(tile.number("estimate"), own.map(first_score).sum::<f64>() / 20.0, 1e-9);
    }
}

fn first_score(game: &Row) -> f64 {
    match &game["result"] {
        "first" => 1.0,
        "draw" => 0.5,
        _ => 0.0,
    }
}

#[test]
fn what_a_sweep_cannot_give_is_left_out_and_explained_when_asked_for() {
    let (scratch, _) = played("a = 'v2'\nb = 'v1'\ndepth = [1, 2, 4]\ngames = 4");
    scratch.ok("report out");
    assert!(!has(&scratch, "parity.csv") && !has(&scratch, "ratings.csv"));
    for asked in
        ["report out --pdf head-to-head", "export out/ratings.csv", "export out --pivot opponent"]
    {
        scratch.refused(asked, &["three or more engines"]);
    }
    for asked in
        ["report out --pdf parity", "report out --pdf parity-draw", "export out/parity.csv"]
    {
        scratch.refused(asked, &["four or more depths in a row"]);
    }
    scratch.ok("run it.toml --out bare --no-games");
    let advice = scratch.run("export bare --tidy").err;
    scratch.ok(advice.trim().split_once("millstat ").unwrap().1);
    assert_eq!(scratch.ok("export bare-again --tidy").out, scratch.ok("export out --tidy").out);
}

/// The openings of each cluster.
fn clusters(scratch: &Scratch) -> BTreeMap<String, BTreeSet<String>> {
    let mut openings = BTreeMap::<_, BTreeSet<_>>::new();
    for (row, game) in scratch.csv("export out --tidy").iter().zip(scratch.table("out/games.csv")) {
        openings.entry(row["cluster"].to_owned()).or_default().insert(game["opening"].to_owned());
    }
    openings
}

#[test]
fn tidy_games_have_their_cells_settings_and_their_results() {
    let (scratch, _) = played(
        "a = 'v2'\nb = 'v1'\na_depth = [1, 2]\nb_depth = 1\nnoise = [0, 0.5]\nopening_turns = 4\ngames = 20",
    );
    let tidy = scratch.ok("export out --tidy");
    assert_mentions(&tidy.err, &["80 games come from 10 openings", "`cluster`"]);
    let (tidy, games) = (rows(&tidy.out), scratch.table("out/games.csv"));
    assert_eq!(tidy.len(), 80);
    for (row, game) in tidy.iter().zip(&games) {
        for column in ["cell", "game", "a_score", "ending", "turns"] {
            assert_eq!(row[column], game[column]);
        }
        assert_eq!(row["a"], game[&row["a_side"]]);
        assert_eq!(row.number("first_score"), first_score(game));
        assert!(
            row["a"].starts_with(&format!("v2:depth={}", &row["a_depth"]))
                && &row["b_depth"] == "1"
        );
        assert_eq!(row["a"].contains("noise"), &row["noise"] == "0.5");
    }
    assert_eq!(
        scratch
            .csv("export out --tidy --where a_depth=2 --where a_side=first --columns turns")
            .len(),
        20
    );
    for format in ["csv.gz", "parquet"].into_iter().take(1 + usize::from(cfg!(feature = "parquet")))
    {
        scratch.ok(&format!("run it.toml --out {format} --games-format {format}"));
        assert_eq!(scratch.csv(&format!("export {format} --tidy")), tidy);
    }
    let whole = scratch.read("out/games.csv");
    scratch.write("out/games.csv", whole.split_inclusive('\n').take(30).collect::<String>());
    let cut = scratch.run("export out --tidy");
    assert!(cut.status == Some(2) && cut.err.contains("cut short"));
}

#[test]
fn games_of_one_cluster_share_an_opening() {
    let count = |keys: &str| {
        let scratch = Scratch::new();
        scratch.write("book.txt", "a1\nd1\nb2\n");
        scratch.write("it.toml", format!("a = ['easy', 'v2:depth=1']\ngames = 40\n{keys}"));
        scratch.ok("run it.toml --out out");
        let clusters = clusters(&scratch);
        for openings in clusters.values() {
            let shortest = openings.first().unwrap();
            assert!(openings.iter().all(|it| it.starts_with(shortest)), "{keys}: {openings:?}");
        }
        clusters.len()
    };
    let both_games = "variant = ['morabaraba', 'nine-mens-morris']";
    assert_eq!(count(&format!("opening_turns = [2, 4]\n{both_games}")), 20);
    assert_eq!(count("opening = 'standard'"), 20);
    assert!((21..=40).contains(&count(&format!("opening = 'standard'\n{both_games}"))));
    assert_eq!(count("opening = 'book.txt'"), 3);
    assert_eq!(count("opening = ['a1', 'd1']\nopening_turns = 2"), 40);
    assert_eq!(count("opening_turns = 0"), 80);
    assert_eq!(count("opening_turns = 0\nties = 'first'"), 1);
}

/// Runs the command of a folder's methods, inside that folder.
fn repeat_as_told(scratch: &Scratch, folder: &str) -> Ran {
    let methods = scratch.read(&format!("{folder}/methods.md"));
    let words = methods.lines().find_map(|line| line.strip_prefix("    millstat ")).unwrap();
    let ran = Ran::from(scratch.command(words).current_dir(scratch.path(folder)).output().unwrap());
    assert_eq!(ran.status, Some(0), "{words}\n{}", ran.err);
    ran
}

#[test]
fn the_methods_tell_how_a_run_was_played_and_their_command_repeats_it() {
    let keys = "a = 'v2'\nb = 'v1'\ndepth = [1, 2]\nopening_turns = 3\nseed = 77\ngames = 60\n\
                variant = 'morabaraba:turn_limit=30'\nconfidence = 0.9\ninterval = 'clopper-pearson'";
    let (scratch, _) = played(keys);
    scratch.ok("report out");
    let methods = scratch.read("out/methods.md");
    let version = env!("CARGO_PKG_VERSION");
    let facts = [
        "the seed 77, we played 120 games of Morabaraba (turn_limit=30), 60 in each of 2",
        "12 pieces a side",
        "v2 at depths 1 and 2, and on the other v1 at depths 1 and 2, always at equal depths",
        "3 random turns. The games come from 30 openings",
        "90% Clopper–Pearson intervals",
        "No stopping rule was used",
        "count as draws",
        &format!("millstat {version}"),
        "@misc{millstat,",
    ];
    assert_mentions(&methods, &facts);
    let page = scratch.read("out/report.html");
    assert_mentions(page.rsplit("<section").next().unwrap(), &facts);
    let citation = include_str!("../../CITATION.cff");
    assert_mentions(
        citation,
        &["seeded engine tournaments for the mill games", "The millstat authors", version],
    );
    repeat_as_told(&scratch, "out");
    assert_eq!(scratch.read("it-again/games.csv"), scratch.read("out/games.csv"));

    scratch.ok("match easy random --sprt 0,100 --out test");
    scratch.ok("report test");
    assert_mentions(
        &scratch.read("test/methods.md"),
        &["ratio test of 0 against 100 Elo", "The test passes", "standard openings"],
    );
}

#[test]
fn every_kind_of_report_has_methods_whose_command_repeats_it() {
    let scratch = Scratch::new();
    for (folder, command) in [
        ("exam", "exam v1:depth=1,mill=20 random --variant nine-mens-morris --seed 3"),
        ("tuned", "tune --engine v2:depth=1 --parameter two=-5..40 --games 20 --seed 3"),
        ("rated", "rate random --games 20 --seed 3"),
        ("claim", "reproduce levels --games 2 --seed 3"),
    ] {
        let first = scratch.ok(&format!("{command} --out {folder}"));
        scratch.ok(&format!("report {folder}"));
        let findings = |ran: Ran| ran.out.split("The report,").next().unwrap().to_owned();
        assert_eq!(findings(repeat_as_told(&scratch, folder)), findings(first));
    }
}

#[test]
fn methods_of_ones_own_are_left_alone() {
    let (scratch, _) = played("a = 'random'\ngames = 2");
    scratch.write("out/methods.md", "mine");
    assert_mentions(&scratch.ok("report out").err, &["methods.md", "left alone"]);
    assert_eq!(scratch.read("out/methods.md"), "mine");
}

#[test]
fn in_self_play_openings_are_ranked_by_the_first_players_score() {
    let scratch = Scratch::new();
    scratch
        .write("book.txt", "a1\nd1\nb2\nd2\nc3\n")
        .ok("match easy easy --opening book.txt --games 100 --out out");
    let openings = scratch.table("out/openings.csv");
    for row in &openings {
        let score = (row.number("first_wins") + row.number("draws") / 2.0) / 20.0;
        assert_near(row.number("first_score"), score, 1e-9);
        assert!(row.number("first_low") < score && score < row.number("first_high"));
        let better = openings.iter().filter(|other| other.number("first_score") > score + 1e-9);
        assert_eq!(row.number("rank"), 1.0 + better.count() as f64);
    }
    assert!(
        openings.is_sorted_by_key(|row| row.number("rank") as u32) && &openings[4]["rank"] != "1"
    );
}

#[test]
fn a_stored_sweep_gets_its_map_at_once_and_its_tables_by_the_command_that_is_advised() {
    let (scratch, _) = played("a = 'v2'\na_depth = [1, 2, 3, 4]\nb_depth = [1, 2]\ngames = 4");
    let (tables, mut manifest) = (scratch.csv_files("out"), scratch.json("out/manifest.json"));
    let is_new = |name: &str| ["parity.csv", "ratings.csv", "cross_table.csv"].contains(&name);
    manifest["experiment"]["ratings"].take();
    manifest["experiment"]["has_parity"] = false.into();
    manifest["files"].as_array_mut().unwrap().retain(|name| !is_new(name.as_str().unwrap()));
    scratch.write("out/manifest.json", manifest.to_string());
    for name in tables.keys().filter(|name| is_new(name)) {
        std::fs::remove_file(scratch.path(&format!("out/{name}"))).unwrap();
    }
    scratch.ok("report out --pdf head-to-head");
    let advice = scratch.run("report out --pdf parity").err;
    scratch.ok(advice.trim().split_once("millstat ").unwrap().1);
    assert_eq!(scratch.csv_files("out"), tables);
}
