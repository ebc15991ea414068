//! What people see, held to the letter. `INSTA_UPDATE=always cargo test snapshots` takes a change.

use insta::assert_snapshot;

use crate::support::*;

const SWEEP: &str = "
    games = 40
    variant = ['morabaraba', 'nine-mens-morris']
    a = ['v1', 'v2']
    depth = [1, 2, 3]
    opening_turns = 2

    [[contrast]]
    name = 'even less odd'
    metric = 'first_win'
    cells = { depth = 2 }
    minus = { depth = [1, 3] }

    [[claim]]
    name = 'lopsided'
    metric = 'first_win'
    cells = { variant = 'morabaraba', a = 'v2', depth = 3 }
    published = 0.8
    published_n = 20

    [[claim]]
    name = 'few-draws'
    metric = 'draw'
    below = 0.5
    published_n = 20
";
const LEAGUE: &str =
    "games = 40\nengines = ['easy', 'v1:depth=1', 'v2:depth=3']\nopening_turns = 2";

fn with_experiments() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("sweep.toml", SWEEP).write("league.toml", LEAGUE);
    scratch
}

#[test]
fn the_terminal_shows() {
    let scratch = with_experiments();
    for (name, words) in [
        ("match", "match easy v1:depth=1 --games 100 --opening-turns 2 --out match"),
        ("sprt", "match easy v1:depth=1 --sprt 0,50"),
        ("no_randomness", "match v1:depth=2 v1:depth=1 --opening-turns 0 --games 10"),
        ("sweep", "run sweep.toml"),
        ("league", "run league.toml"),
        ("export", "export runs/league/ratings.csv --format json"),
        ("show", "show match/games.csv --game 1 --turn 20"),
        ("plan", "plan --precision 0.01 --elo 20"),
        ("pentanomial", "stats pentanomial 34 54 63 64 75 --elo0 0 --elo1 10"),
        ("variants", "variants"),
    ] {
        let Ran { out, err, .. } = scratch.ok(words);
        assert_snapshot!(name, format!("$ millstat {words}\n{out}{err}"), words);
    }
}

#[test]
fn the_figures_show() {
    let scratch = with_experiments();
    for (run, figures) in
        [("sweep", &["by-depth", "claims"][..]), ("league", &["ratings", "endings"])]
    {
        scratch.ok(&format!("run {run}.toml --out {run}"));
        scratch.ok(&format!("report {run}"));
        for &figure in figures {
            let [data, svg] =
                ["csv", "svg"].map(|it| scratch.read(&format!("{run}/figures/{figure}.{it}")));
            assert_snapshot!(format!("figure_{figure}"), format!("{data}\n{svg}"), figure);
        }
    }
}
