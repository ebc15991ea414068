//! Solved tables, and the commands and the engine that use them.

use millstat::bindings::SolvedTables;
use millstat::{Dice, EngineSpec, Game, Side, Variant};

use crate::support::{Scratch, assert_mentions, assert_near, find, reference, wait_until};

const FIVE: &str = "five-mens-morris:three_piece_limit=0";

fn with_five_solved() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok(&format!("solve --variant {FIVE} --out five"));
    scratch
}

fn perfect(scratch: &Scratch, folder: &str) -> EngineSpec {
    format!("perfect:tables={}", scratch.path(folder).display()).parse().unwrap()
}

pub fn files(scratch: &Scratch, folder: &str) -> Vec<(std::ffi::OsString, Vec<u8>)> {
    let entries = std::fs::read_dir(scratch.path(folder)).unwrap().map(Result::unwrap);
    let mut files: Vec<_> =
        entries.map(|it| (it.file_name(), std::fs::read(it.path()).unwrap())).collect();
    files.sort();
    files
}

#[test]
fn the_endgames_of_nine_mens_morris_match_the_published_tables() {
    let scratch = Scratch::new();
    let ran = scratch
        .ok("solve --variant nine-mens-morris:three_piece_limit=0 --max-pieces 8 --out nine");
    assert_mentions(&ran.err, &["6 tables to solve", "of memory", "of disk"]);
    let (ours, published) = (scratch.table("nine/endgames.csv"), reference("endgame_classes.csv"));
    assert_eq!(ours.len(), 6);
    for row in &ours {
        let other =
            find(&published, &format!("mover={} opponent={}", &row["mover"], &row["opponent"]));
        let counts = other.0.iter().filter(|(column, _)| *column != "variant");
        counts.for_each(|(column, value)| assert_eq!(&row[column], value, "{row:?}"));
    }
    let columns = ["positions", "wins", "draws", "losses", "longest_win"];
    let three = find(&ours, "mover=3 opponent=3");
    assert_eq!(columns.map(|it| &three[it]), ["2691920", "2232160", "4112", "455648", "25"]);
}

#[test]
fn six_and_five_mens_morris_are_draws() {
    let scratch = Scratch::new();
    for variant in ["six-mens-morris", "five-mens-morris"] {
        scratch.ok(&format!("solve --variant {variant} --out {variant}"));
        let values = scratch.csv(&format!("probe --tables {variant}"));
        assert_eq!((values.len(), &values[0]["turn"], &values[0]["value"]), (17, "", "draw"));
    }
}

#[test]
fn under_every_rule_each_value_follows_from_its_successors() {
    let scratch = Scratch::new();
    let games = [
        "five-mens-morris",
        "five-mens-morris:pieces=4,slide_early=true,fly_at=3",
        "five-mens-morris:pieces=4,protection=always,diagonals=true,fly_at=4",
        "five-mens-morris:pieces=4,protection=none",
        "six-mens-morris:pieces=8,full_board=first-loses --max-pieces 16",
        "five-mens-morris:pieces=4,fly_at=3,three_piece_limit=3",
        "morabaraba:pieces=3",
        "lasker-morris:pieces=3",
        "mlabalaba --max-pieces 6",
        "triodi --max-pieces 7",
        "marelle-triple --max-pieces 6",
    ];
    for game in games {
        let ran = scratch.ok(&format!("solve --variant {game} --out tables --force --check"));
        assert_mentions(&ran.err, &["follow from their successors"]);
    }
}

#[test]
fn the_tables_agree_with_a_search_as_far_as_it_sees() {
    let (scratch, mut dice, mut forced) = (with_five_solved(), Dice::new(1), 0);
    let (variant, perfect): (Variant, _) = (FIVE.parse().unwrap(), perfect(&scratch, "five"));
    let search: EngineSpec = "v1:depth=7".parse().unwrap();
    for _ in 0..30 {
        let mut game = Game::new(variant);
        while game.outcome().is_none() && game.turns().len() < 40 {
            let [truth, seen] =
                [&perfect, &search].map(|it| it.analyse(&variant, game.position()).unwrap());
            if truth.score.abs().max(seen.score.abs()) >= 100_000 - 7 {
                assert_eq!(truth, seen, "{}", game.position());
                forced += 1;
            }
            game.play(*dice.pick(&game.legal_turns())).unwrap();
        }
    }
    assert!(forced > 100, "{forced}");
}

#[test]
fn probe_gives_the_value_of_a_position_and_of_each_turn() {
    let scratch = with_five_solved();
    let position = "--position b2,b4,d6/c5,d5,f2/0,0";
    let values = scratch.csv(&format!("probe --tables five {position}/first"));
    let of = |turn: &str| find(&values, &format!("turn={turn}"));
    assert_eq!([&of("")["value"], &of("")["distance"]], ["win", "1"]);
    assert_eq!([&of("d6-b6xf2")["value"], &of("d6-b6xf2")["distance"]], ["win", "1"]);
    assert_eq!(&values[1]["turn"], "d6-b6xc5");
    let over = scratch.ok("probe --tables five --position b2,b4,b6/c5,d5/0,0/second");
    assert_mentions(&over.out, &["a loss in 0 for second"]);

    scratch.ok("solve --variant six-mens-morris --max-pieces 7 --out six");
    scratch.refused("probe --tables six", &["do not reach", "up to 7 pieces"]);
    scratch.refused("probe --tables six --variant morabaraba", &["for six-mens-morris"]);
    scratch.refused("probe --tables nowhere", &["nowhere holds no solved tables"]);
}

#[test]
fn a_killed_solve_goes_on_to_the_same_files_on_any_threads_and_instructions() {
    let (scratch, solve) = (Scratch::new(), "solve --variant six-mens-morris --out");
    let mut portable = scratch.command(&format!("{solve} whole --threads 3"));
    assert!(portable.env("MILLSTAT_SIMD", "portable").output().unwrap().status.success());
    for table in ["4-4", "6-5", "4+1-5+0"] {
        let mut child = scratch.command(&format!("{solve} killed --threads 1")).spawn().unwrap();
        wait_until(|| scratch.path(&format!("killed/{table}.table")).exists());
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    let ran = scratch.ok(&format!("{solve} killed"));
    assert!(!ran.err.contains(" 0 solved already"), "{}", ran.err);
    assert!(files(&scratch, "whole") == files(&scratch, "killed"));
}

#[test]
fn a_damaged_table_is_refused_by_name_and_can_be_solved_again() {
    let scratch = with_five_solved();
    let (whole, table) =
        (files(&scratch, "five"), std::fs::read(scratch.path("five/4-3.table")).unwrap());
    let mut flipped = table.clone();
    flipped[table.len() / 2] ^= 1;
    let another = std::fs::read(scratch.path("five/3-4.table")).unwrap();
    let older = [b"millstat table 1", &table[16..]].concat();
    let solve = &format!("solve --variant {FIVE} --out five");
    for damaged in [&flipped, &older, &table[..table.len() - 1], &table[..10], &[], &another] {
        scratch.write("five/4-3.table", damaged);
        for command in [
            "probe --tables five --position b2,b4,d6,f6/c5,d5,f2/0,0/first",
            &format!("match perfect:tables=five random --variant {FIVE}"),
            solve,
        ] {
            scratch.refused(command, &["4-3.table is damaged"]);
        }
    }
    scratch.write("five/4-3.table", "millstat table 3 0\n");
    scratch.refused(solve, &["4-3.table", "newer millstat"]);
    std::fs::remove_file(scratch.path("five/4-3.table")).unwrap();
    scratch.ok(solve);
    assert!(files(&scratch, "five") == whole);
}

/// The format is a promise: a change of the index or the encoding changes this checksum.
#[test]
fn the_format_of_a_table_is_pinned() {
    let scratch = with_five_solved();
    scratch.ok(&format!("solve --wdl --variant {FIVE} --out five"));
    for (name, first_line) in [
        ("3+1-4+1.table", "millstat table 1 d90e2dd9d38cce3c\n"),
        ("4-3.table", "millstat table 2 3fbb2d0b10ccd8d3\n"),
        ("5-4.way", "millstat way 1 ab1754e2f0f873db\n"),
    ] {
        let table = std::fs::read(scratch.path(&format!("five/{name}"))).unwrap();
        assert_eq!(String::from_utf8_lossy(&table[..first_line.len()]), first_line);
    }
}

#[test]
fn solve_refuses_what_it_cannot_solve_and_destroys_nothing() {
    let scratch = with_five_solved();
    scratch.refused(
        "solve --variant morabaraba-gar --out out",
        &["cannot be solved", "straight back"],
    );
    scratch.refused(
        "solve --variant six-mens-morris:pieces=9,full_board=first-loses --out out",
        &["colour"],
    );
    scratch.ok("solve --variant six-mens-morris --out out --dry-run");
    assert!(!scratch.path("out").exists());

    scratch.refused("solve --variant six-mens-morris --out five", &["five-mens-morris", "--force"]);
    scratch.write("five/notes.txt", "mine").write("mine/endgames.csv", "mine");
    scratch.ok("solve --variant six-mens-morris --max-pieces 6 --out five --force");
    assert_eq!(files(&scratch, "five").len(), 5);
    scratch.refused(
        "solve --variant five-mens-morris --out mine --force",
        &["endgames.csv", "left alone"],
    );
    assert_eq!([scratch.read("five/notes.txt"), scratch.read("mine/endgames.csv")], ["mine"; 2]);
}

#[test]
fn perfect_never_loses_a_drawn_game_and_its_name_holds_no_path() {
    let scratch = with_five_solved();
    scratch.ok(&format!("solve --variant {FIVE} --out lab/elsewhere"));
    let rest = format!(
        "variant = '{FIVE}'\ngames = 40\nopening_turns = 0\nb = ['random', 'hard', 'v3', 'mcts:playouts=30']"
    );
    scratch.write("one.toml", format!("a = 'perfect:tables=five'\n{rest}"));
    scratch.write("lab/other.toml", format!("a = 'perfect:tables=elsewhere'\n{rest}"));
    scratch.ok("run one.toml --out one --threads 1");
    scratch.ok("run lab/other.toml --out other --threads 3");
    scratch.assert_same_tables("one", "other");
    for cell in scratch.table("one/pairs.csv") {
        assert_eq!([&cell["losses_as_first"], &cell["losses_as_second"]], ["0"; 2]);
        assert!(&cell["b"] != "random" || cell.number("wins_as_first") > 15.0);
    }
    scratch
        .refused("match perfect:tables=five easy", &[&format!("for {FIVE}, not for morabaraba")]);
    scratch.refused("match easy perfect", &["perfect:tables=DIR"]);
}

#[test]
fn beyond_its_tables_perfect_plays_as_its_fallback() {
    let scratch = Scratch::new();
    scratch.ok("solve --variant six-mens-morris --max-pieces 7 --out six");
    let search = |engine: &str| {
        scratch.csv(&format!("search --variant six-mens-morris --engine '{engine}'"))
    };
    assert_eq!(search("perfect:tables=six"), search("medium"));
    assert_eq!(
        search("perfect:tables=six,fallback=v1:depth=3;two=50"),
        search("v1:depth=3,two=50")
    );
    assert_ne!(search("medium"), search("v1:depth=3,two=50"));
}

#[test]
fn blunders_are_those_that_a_replay_finds() {
    let scratch = with_five_solved();
    scratch.ok(&format!("match v2:depth=1 perfect:tables=five --variant {FIVE} --games 60 --opening-turns 3 --out out"));
    scratch.ok("blunders out --tables five --positions 50");
    let (variant, tables) =
        (FIVE.parse().unwrap(), SolvedTables::open(&scratch.path("five")).unwrap());
    let result = |game: &Game| match tables.value(game).unwrap().unwrap().0 {
        "win" => 1,
        other => -i32::from(other == "loss"),
    };
    let (mut thrown, mut wrong) = ([[0; 2]; 2], 0);
    for row in scratch.table("out/games.csv") {
        let mut game = Game::new(variant);
        for (index, turn) in row["moves"].split(' ').map(|turn| turn.parse().unwrap()).enumerate() {
            let after = |turn| {
                let mut next = game.clone();
                next.play(turn).map(|()| -result(&next)).unwrap()
            };
            let (best, is_first) = (result(&game), game.position().side_to_move() == Side::First);
            let is_ours = &row[if is_first { "first" } else { "second" }] == "v2:depth=1";
            if index >= 3 && is_ours && game.legal_turns().into_iter().any(|it| after(it) < best) {
                thrown[usize::from(best == 0)][0] += u32::from(after(turn) < best);
                thrown[usize::from(best == 0)][1] += 1;
            }
            wrong += u32::from(
                index == 3 && &row["result"] != ["first", "draw", "second"][(best + 1) as usize],
            );
            game.play(turn).unwrap();
        }
    }
    let rates = scratch.table("out/blunders.csv");
    let counts = |metric: &str| {
        let row = find(&rates, &format!("engine=v2:depth=1 sample=games metric={metric}"));
        [row.number("count") as u32, row.number("total") as u32]
    };
    assert!(thrown[1][0] > 20);
    assert_eq!([counts("draw_thrown"), counts("wrong_result")], [thrown[1], [wrong, 60]]);
    let of_perfect: Vec<_> =
        rates.iter().filter(|row| row["engine"].starts_with("perfect")).collect();
    assert!(of_perfect.len() == 2 && of_perfect.iter().all(|row| &row["count"] == "0"));
    assert_eq!(&find(&rates, "sample=endgames metric=win_thrown")["total"], "50");
}

#[test]
fn blunders_fall_with_depth_are_reproducible_and_are_drawn() {
    let scratch = with_five_solved();
    scratch.write(
        "it.toml",
        format!("variant = '{FIVE}'\ngames = 40\na = 'v2'\ndepth = [1, 2, 3, 4]"),
    );
    for (out, threads) in [("one", 1), ("other", 3)] {
        scratch.ok(&format!("run it.toml --out {out}"));
        scratch.ok(&format!("blunders {out} --tables five --positions 600 --threads {threads}"));
    }
    scratch.assert_same_tables("one", "other");
    let rates = scratch.table("one/blunders.csv");
    let rate =
        |depth: u32| find(&rates, &format!("depth={depth} sample=endgames metric=win_thrown"));
    assert!(rate(4).number("high") < rate(1).number("low"));
    let parity = scratch.table("one/blunder_parity.csv");
    assert_eq!(parity.len(), 5);
    for row in &parity {
        let (sample, metric) = (&row["sample"], &row["metric"]);
        let [one, two, three, four] = [1, 2, 3, 4].map(|depth| {
            find(&rates, &format!("depth={depth} sample={sample} metric={metric}"))
                .number("estimate")
        });
        let even_less_odd = (two - (one + three) / 2.0 + (two + four) / 2.0 - three) / 2.0;
        assert_near(row.number("estimate"), even_less_odd, 1e-8);
        assert!(row.covers(even_less_odd) && row.width() > 0.0);
    }
    assert_mentions(
        &scratch.ok("report one").out,
        &["blunders-in-games-by-depth.svg", "wrong-results-by-depth.svg"],
    );

    scratch.ok("match easy easy --games 2 --out morabaraba");
    scratch.refused("blunders morabaraba --tables five", &["none is for morabaraba"]);
}
