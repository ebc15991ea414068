//! Tables without distances, and the commands and the engine that use them.

use crate::solving::files;
use crate::support::*;

const FIVE: &str = "five-mens-morris";

fn with_five_solved() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok("solve --wdl --variant five-mens-morris --out five");
    scratch
}

/// Where a folder has both kinds of table, `--check` works every value out from the distances.
#[test]
fn under_every_rule_the_values_are_those_of_the_distance_solver() {
    let games = [
        ("five-mens-morris:pieces=4", ""),
        ("five-mens-morris:pieces=4,diagonals=true,fly_at=3", ""),
        ("five-mens-morris:pieces=4,protection=none", ""),
        ("six-mens-morris:protection=always", "--sample 30000"),
        ("six-mens-morris:pieces=8,full_board=first-loses", "--sample 30000"),
        ("morabaraba:pieces=3,fly_at=0", "--sample 30000"),
        ("mlabalaba:fly_at=0 --max-pieces 7", "--sample 30000"),
    ];
    for (game, sample) in games {
        let (scratch, solve) = (Scratch::new(), format!("solve --variant {game} --out it"));
        let endgames = scratch.csv(&solve);
        let ran = scratch.ok(&format!("{solve} --wdl --check {sample}"));
        assert_mentions(&ran.err, &["of memory", "of disk", "follow from their successors"]);
        let sectors = scratch.table("it/sectors.csv");
        assert!(!endgames.is_empty());
        for row in &endgames {
            let (mover, opponent) = (&row["mover"], &row["opponent"]);
            let own = find(&sectors, &format!("mover={mover} opponent={opponent} mover_hand=0"));
            for column in ["classes", "class_wins", "class_draws", "class_losses"] {
                assert_eq!(&own[column], &row[column], "{game}: {row:?}");
            }
        }
    }
}

#[test]
fn under_every_combination_of_rules_both_solvers_agree_with_the_plain_rules() {
    let combinations = itertools::iproduct!(
        ["false", "true", "moves-only"],
        [0, 3],
        ["unless-all", "always", "none"],
        ["draw", "first-loses"],
        [("", false), ("", true), ("--wdl", false)]
    );
    for (diagonals, fly_at, protection, full_board, (solver, slide_early)) in combinations {
        let ran = Scratch::new().ok(&format!(
            "solve {solver} --out it --check --sample 3000 --variant five-mens-morris:pieces=4,\
             diagonals={diagonals},fly_at={fly_at},protection={protection},full_board={full_board},\
             slide_early={slide_early}"
        ));
        assert_mentions(&ran.err, &["follow from their successors"]);
    }
}

/// A table does not depend on the number of pieces that a game began with, so these sectors are
/// those of the whole game. With four pieces against three, a corner wins as it does there.
#[test]
fn solving_morabaraba_with_few_pieces_gives_the_counts_of_the_whole_and_a_corner_wins() {
    let scratch = Scratch::new();
    let solved = scratch.csv("solve --wdl --variant morabaraba:pieces=4 --out it");
    let counts =
        |row: &Row| Row(row.0.clone().into_iter().filter(|it| it.0 != "variant").collect());
    let built_in = rows(include_str!("../../results/solved/morabaraba/sectors.csv"));
    let unlimited =
        scratch.csv("solve --wdl --variant morabaraba:pieces=4,three_piece_limit=0 --out off");
    let [solved, built_in, unlimited, reference] =
        [solved, built_in, unlimited, reference("sectors.csv")]
            .map(|rows| rows.iter().map(counts).collect::<Vec<_>>());
    assert!(solved.len() > 30 && solved.iter().all(|row| built_in.contains(row)));
    assert!(reference.iter().all(|row| unlimited.contains(row)));

    for (point, value) in [("a7", "loss"), ("b6", "loss"), ("d6", "draw"), ("d7", "draw")] {
        let replies = scratch.csv(&format!("probe --tables it --position {point}/-/3,3/second"));
        assert_eq!(&replies[0]["value"], value, "for second, after {point}");
    }
}

#[test]
fn a_killed_solve_goes_on_to_the_same_files_on_any_threads_and_instructions() {
    let (scratch, solve) = (Scratch::new(), "solve --wdl --variant six-mens-morris --out");
    let mut portable = scratch.command(&format!("{solve} whole --threads 3"));
    assert!(portable.env("MILLSTAT_SIMD", "portable").output().unwrap().status.success());
    for table in ["4-4", "6-5", "4+1-5+0"] {
        let mut child = scratch.command(&format!("{solve} killed --threads 1")).spawn().unwrap();
        wait_until(|| scratch.path(&format!("killed/{table}.wdl")).exists());
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    let ran = scratch.ok(&format!("{solve} killed"));
    assert!(!ran.err.contains(" 0 solved already"), "{}", ran.err);
    assert!(files(&scratch, "whole") == files(&scratch, "killed"));
}

#[test]
fn tables_that_hold_for_another_game_are_reused() {
    let scratch = with_five_solved();
    scratch.ok("solve --wdl --variant six-mens-morris --out alone");
    let ran = scratch.ok("solve --wdl --variant six-mens-morris --out shared --reuse five");
    assert!(ran.err.contains("Took ") && !ran.err.contains(" 0 solved already"), "{}", ran.err);
    assert!(files(&scratch, "alone") == files(&scratch, "shared"));
    let ran = scratch.ok(
        "solve --wdl --variant six-mens-morris:full_board=first-loses --out other --reuse alone",
    );
    assert_mentions(&ran.err, &[" 0 tables to solve"]);
    scratch.refused("solve --wdl --out no --reuse five", &["--reuse", "holds for morabaraba"]);
    scratch.refused("solve --wdl --variant lasker-morris --out no", &["--wdl", "slide_early"]);
    scratch.refused("solve --wdl --variant morabaraba-gar --out no", &["straight back"]);
    assert!(!scratch.path("no").exists());
}

#[test]
fn a_damaged_table_is_refused_by_name_and_can_be_solved_again() {
    let scratch = with_five_solved();
    let solve = "solve --wdl --variant five-mens-morris --out five";
    let whole = files(&scratch, "five");
    for kind in ["wdl", "way"] {
        let name = &format!("five/4-4.{kind}");
        let table = std::fs::read(scratch.path(name)).unwrap();
        let flipped = |place: usize| {
            let mut bytes = table.clone();
            bytes[place] ^= 1;
            bytes
        };
        let (cut, another) =
            (table[..table.len() - 1].to_vec(), scratch.path(&format!("five/5-4.{kind}")));
        let another = std::fs::read(another).unwrap();
        for damaged in [flipped(200), cut, Vec::new(), another] {
            scratch.write(name, damaged);
            for command in [
                "probe --tables five --position b2,b4,d6,f6/c5,d5,f2,e3/0,0/first",
                "match perfect:tables=five random --variant five-mens-morris",
                solve,
            ] {
                scratch.refused(command, &[&format!("{name} is damaged")]);
            }
        }
        // Only these read every block.
        scratch.write(name, flipped(table.len() - 9));
        for command in ["match easy random --variant five-mens-morris --adjudicate five", solve] {
            scratch.refused(command, &[&format!("{name} is damaged")]);
        }
        scratch.write(name, format!("millstat {kind} 3 0\n"));
        scratch.refused(solve, &[name, "newer millstat"]);
        std::fs::remove_file(scratch.path(name)).unwrap();
        scratch.refused("probe --tables five", &[name, "missing"]);
        scratch.ok(solve);
        assert!(files(&scratch, "five") == whole);
    }
}

#[test]
fn perfect_checks_only_what_it_reads_and_no_damaged_table_decides_a_game() {
    let scratch = with_five_solved();
    let mut table = std::fs::read(scratch.path("five/5-5.wdl")).unwrap();
    // Every block, and none of the header and index, which are checked on opening.
    table[600..].iter_mut().for_each(|byte| *byte ^= 1);
    scratch.write("five/5-5.wdl", table);
    let (perfect, variant) = ("perfect:tables=five", "--variant five-mens-morris");
    scratch.ok(&format!("match {perfect} random {variant} --position b2,b4,d6/c5,d5,f2/0,0/first"));
    for command in [
        format!("match {perfect} {perfect} {variant} --out out"),
        format!("openings --turns 1 --balanced --judge {perfect} {variant}"),
        format!(
            "search --engine {perfect} {variant} --position b2,b4,d6,f6,e3/c5,d5,f2,d2,c3/0,0/first"
        ),
    ] {
        scratch.refused(&command, &["5-5.wdl is damaged"]);
    }
    assert!(!scratch.path("out/summary.csv").exists());
}

/// The format is a promise, so these files stay as they were written.
#[test]
fn released_tables_still_open_and_a_solve_goes_on_from_them() {
    let (scratch, solve) =
        (Scratch::new(), "solve --wdl --variant five-mens-morris:three_piece_limit=0");
    scratch.ok(&format!("{solve} --out new"));
    for old in ["wdl", "wdl-2"] {
        for file in entries(data_file("released").join(old)) {
            let name = format!("{old}/{}", file.file_name().unwrap().display());
            scratch.write(&name, std::fs::read(file).unwrap());
        }
        let ran = scratch.ok(&format!("{solve} --max-pieces 7 --out {old} --check"));
        assert_mentions(&ran.err, &["0 tables to solve, 3 solved", "follow from their successors"]);
        scratch.ok(&format!("{solve} --out {old} --check"));
        let counts = scratch.read("new/sectors.csv").replace(":three_piece_limit=0", "");
        assert_eq!(scratch.read(&format!("{old}/sectors.csv")), counts);
    }
}

#[test]
fn a_check_of_finished_tables_writes_and_locks_nothing() {
    for kind in ["", "--wdl"] {
        let scratch = Scratch::new();
        let solve = format!("solve {kind} --variant five-mens-morris:pieces=3 --out it");
        scratch.ok(&solve);
        // Another solve is kept out by the lock, while the label can still be read and locked.
        let held = ["tables.lock", "tables.json"].map(|name| {
            let file = std::fs::File::open(scratch.path(&format!("it/{name}"))).unwrap();
            file.lock_shared().map(|()| file).unwrap()
        });
        scratch.refused(&format!("{solve} --force"), &["another millstat"]);
        scratch.ok(&format!("{solve} --check --sample 100 --seed 7"));
        let [lock, _label] = held;
        drop(lock);
        scratch.ok(&format!("{solve} --force"));

        std::fs::remove_file(scratch.path("it/tables.lock")).unwrap();
        let changed = || std::fs::metadata(scratch.path("it")).unwrap().modified().unwrap();
        let before = (changed(), files(&scratch, "it"));
        assert_mentions(&scratch.ok(&format!("{solve} --check")).err, &["follow from"]);
        assert!(before == (changed(), files(&scratch, "it")));
    }
}

#[test]
fn probe_and_show_give_results_and_distances_where_there_are_any() {
    let scratch = with_five_solved();
    let probe = "probe --tables five --position b2,b4,d6,f6/c5,d5,f2,e3/0,0/first";
    let own = || ["value", "distance"].map(|column| scratch.csv(probe)[0][column].to_owned());
    assert_eq!(own(), ["win", ""]);
    scratch.ok("match random random --variant five-mens-morris --games 2 --out out");
    let shown = scratch.ok("show out/games.csv --engine perfect:tables=five").out;
    assert_mentions(&shown, &["wins with perfect play"]);
    scratch.ok("solve --variant five-mens-morris --max-pieces 8 --out five");
    assert_eq!(own(), ["win", "5"]);

    let openings = scratch.csv("probe --tables five --turns 1");
    assert_eq!(openings.len(), 3);
    assert_eq!([&openings[0]["position"], &openings[0]["value"]], ["'-/-/5,5/first", "draw"]);
}

#[test]
fn perfect_keeps_every_draw_and_wins_every_won_game() {
    let scratch = with_five_solved();
    let rest = "games = 30\nopening_turns = 4\nb = ['hard', 'v3']";
    scratch.write("it.toml", format!("variant = '{FIVE}'\na = 'perfect:tables=five'\n{rest}"));
    scratch.ok("run it.toml --out out");
    let mut wins = 0;
    for row in scratch.table("out/games.csv") {
        let opening = row["moves"].split(' ').take(4).collect::<Vec<_>>().join(" ");
        let position = crate::support::game(FIVE, "start", &opening).position();
        let truth = scratch.csv(&format!("probe --tables five --position={position}"));
        let [own, other] = if row["first"].starts_with("perfect") {
            ["first", "second"]
        } else {
            ["second", "first"]
        };
        match (&truth[0]["value"], own) {
            ("win", "first") | ("loss", "second") => {
                assert_eq!(&row["result"], own, "{row:?}");
                wins += 1;
            }
            ("draw", _) => assert_ne!(&row["result"], other, "{row:?}"),
            _ => {}
        }
    }
    assert!(wins >= 5, "{wins}");
}

#[test]
fn the_phases_add_up_and_the_course_is_the_one_that_show_gives() {
    let scratch = with_five_solved();
    let variant = "six-mens-morris:fly_at=3";
    scratch.ok(&format!("solve --wdl --variant {variant} --out flying"));
    scratch.ok(&format!(
        "match v2:depth=1 random --variant {variant} --opening-turns 0 --games 12 --out out"
    ));
    scratch.ok("blunders out --tables flying --positions 20 --by-phase --course");
    let rates = scratch.table("out/blunders.csv");
    let thrown = |sample: &str| {
        let own = rates.iter().filter(|row| &row["sample"] == sample);
        own.filter(|row| row["metric"].ends_with("_thrown")).map(|row| row.number("total")).sum()
    };
    let [all, placing, sliding, flying]: [f64; 4] =
        ["games", "placing", "sliding", "flying"].map(thrown);
    assert!(placing * sliding * flying > 0.0 && all == placing + sliding + flying);

    let (mut changes, mut held) = (0, 0);
    for game in 0..12 {
        let show = format!("show out/games.csv --game {game} --engine perfect:tables=flying");
        let turns = scratch.csv(&show);
        let mut signs: Vec<_> =
            turns.iter().map(|row| (row.number("score") as i32).signum()).collect();
        held += u32::from(signs[8] > 0);
        // The game starts drawn.
        signs.insert(0, 0);
        changes += signs.windows(2).filter(|pair| pair[0] != pair[1]).count();
    }
    let course = scratch.table("out/course.csv");
    assert!(changes > 12);
    assert_eq!(find(&course, "metric=value_changes").number("count"), changes as f64);
    assert_eq!(find(&course, "metric=true_first_win turn=9").number("count"), f64::from(held));
    assert_mentions(&scratch.ok("report out").out, &["course.svg"]);
    crate::manual::assert_documented(&scratch, "flying");

    scratch.ok("match random random --variant six-mens-morris --games 2 --out six");
    scratch.refused("blunders six --tables five --course", &["--course", "do not reach"]);
}
