//! True values in games as they stand, with the count of the three-piece limit and their
//! repetitions, and the way to win them.

use millstat::bindings::SolvedTables;
use millstat::{Dice, Ending, Game, Turn, Variant};

use crate::support::*;

fn solved(flags: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.ok(&format!("solve {flags} --out tables"));
    scratch
}

fn probe(scratch: &Scratch, position: &str) -> Vec<Row> {
    scratch.csv(&format!("probe --tables tables --position '{position}'"))
}

fn assert_is_adjudicated_drawn(scratch: &Scratch, run: &str) {
    find(&scratch.table(&format!("{run}/games.csv")), "game=0 result=draw ending=adjudicated");
}

/// Of the two inner squares, with empty hands.
fn random_position([first, second]: [usize; 2], dice: &mut Dice) -> String {
    let mut points: Vec<_> = "b2 b4 b6 c3 c4 c5 d2 d3 d5 d6 e3 e4 e5 f2 f4 f6".split(' ').collect();
    let mut take = |count| {
        let one = |_| points.swap_remove(dice.below(points.len() as u32) as usize);
        (0..count).map(one).collect::<Vec<_>>().join(",")
    };
    format!("{}/{}/0,0/first", take(first), take(second))
}

#[test]
fn the_endgames_under_the_limit_match_a_separate_solver() {
    for variant in ["morabaraba", "nine-mens-morris"] {
        let scratch = solved(&format!("--variant {variant} --max-pieces 8"));
        let ours = scratch.table("tables/endgames.csv");
        for row in reference("limit_counts.csv").iter().filter(|row| &row["variant"] == variant) {
            let own =
                find(&ours, &format!("mover={} opponent={}", &row["mover"], &row["opponent"]));
            ["wins", "draws", "losses"]
                .iter()
                .for_each(|&it| assert_eq!(own[it], row[it], "{row:?}"));
        }
        let mut rows = reference("limit_positions.csv");
        rows.retain(|row| &row["variant"] == variant && row["position"].matches(',').count() <= 7);
        assert!(rows.len() > 20);
        for row in &rows {
            let own = &probe(&scratch, &row["position"])[0];
            assert_eq!(own["value"], row["value"], "{row:?}");
            let has_three = row["position"].split('/').any(|side| side.split(',').count() == 3);
            assert!(own["to_shot"] == row["to_shot"] || !has_three, "{row:?} {own:?}");
        }
    }
}

#[test]
fn a_win_that_outlasts_the_limit_is_a_draw_and_a_third_repetition_is_avoided() {
    let (game, slow) = ("--variant nine-mens-morris", "c5,d5,e5/c4,d6,e4/0,0/first");
    let scratch = solved(&format!("{game} --max-pieces 6"));
    assert_eq!(&probe(&scratch, slow)[0]["value"], "draw");
    scratch.ok(&format!(
        "match easy easy {game} --position {slow} --adjudicate tables --games 2 --out slow"
    ));
    assert_is_adjudicated_drawn(&scratch, "slow");

    let (start, shuffle) =
        ("d7,e4,e5/a1,c4,f6/0,0/second", "a1-a4 e5-f2 a4-a1 f2-e5 a1-a4 e5-f2 a4-a1");
    find(&probe(&scratch, &format!("{start} {shuffle}")), "turn=f2-e5 value=draw");
    scratch.write("repeated.csv", format!("fen,opening\n\"{start}\",{shuffle}\n"));
    let perfect = "perfect:tables=tables";
    scratch.ok(&format!(
        "match {perfect} {perfect} {game} --opening repeated.csv --games 6 --out out"
    ));
    assert!(scratch.table("out/games.csv").iter().all(|row| &row["result"] == "first"));
}

/// Seven turns, in which a side mostly takes its last one back, so that positions repeat.
fn shuffled(variant: &str, start: &str, dice: &mut Dice) -> Game {
    let mut played = game(variant, start, "");
    while played.outcome().is_none() && played.turns().len() < 7 {
        let (legal, turns) = (played.legal_turns(), played.turns());
        let last = turns.len().checked_sub(2).map(|index| turns[index]);
        let undoes = |turn: &&Turn| {
            last.is_some_and(|last| {
                last.from() == Some(turn.to()) && Some(last.to()) == turn.from()
            })
        };
        let back = legal.iter().find(undoes).filter(|_| dice.chance(0.9));
        played.play(*back.unwrap_or(dice.pick(&legal))).unwrap();
    }
    played
}

/// The distance of a game by the plain rules, negative for a loss. Only after a shot does it ask the tables.
fn searched(tables: &SolvedTables, game: &Game) -> Option<i32> {
    let value_of_turn = |turn| {
        let mut next = game.clone();
        next.play(turn).unwrap();
        let theirs = match (next.outcome(), turn.shot()) {
            (Some(outcome), _) => outcome.winner.map(|_| 0),
            (None, Some(_)) => looked_up(tables, &next),
            (None, None) => searched(tables, &next),
        };
        theirs.map(|turns| if turns > 0 { -turns - 1 } else { 1 - turns })
    };
    let merit = |value: &Option<i32>| value.map_or(0, |turns| 1000 * turns.signum() - turns);
    game.legal_turns().into_iter().map(value_of_turn).max_by_key(merit).unwrap()
}

fn looked_up(tables: &SolvedTables, game: &Game) -> Option<i32> {
    let (result, turns) = tables.value(game).unwrap().unwrap();
    turns.map(|turns| i32::from(turns) * if result == "win" { 1 } else { -1 })
}

#[test]
fn with_any_count_and_history_the_distance_is_that_of_a_plain_search() {
    let variant = "five-mens-morris:three_piece_limit=12";
    let scratch = solved(&format!("--variant {variant} --max-pieces 8"));
    let (tables, mut dice) = (SolvedTables::open(&scratch.path("tables")).unwrap(), Dice::new(1));
    let (mut cut_short, mut barred) = (0, 0);
    let unrepeated = format!("{variant},repetition=false");
    for pieces in [[3, 3], [4, 3], [3, 4], [5, 3]].into_iter().cycle().take(4000) {
        let start = random_position(pieces, &mut dice);
        let played = shuffled(variant, &start, &mut dice);
        let alone = looked_up(&tables, &game(variant, &played.position().to_string(), ""));
        let has_shot = played.turns().iter().any(|turn| turn.shot().is_some());
        if played.outcome().is_some() || has_shot || alone.is_none() {
            continue;
        }
        let (value, turns) = (looked_up(&tables, &played), names(played.turns()).join(" "));
        assert_eq!(value, searched(&tables, &played), "{start} {turns}");
        let counted = looked_up(&tables, &game(&unrepeated, &start, &turns));
        cut_short += u32::from(counted != alone);
        barred += u32::from(counted != value);
    }
    assert!(cut_short > 50 && barred > 10, "{cut_short} {barred}");
}

#[test]
fn with_and_without_distances_a_history_draws_the_same_games() {
    let variant = "five-mens-morris";
    let folders =
        ["", "--wdl"].map(|flag| solved(&format!("--variant {variant} --max-pieces 9 {flag}")));
    let [timed, untimed] =
        folders.each_ref().map(|it| SolvedTables::open(&it.path("tables")).unwrap());
    let result = |tables: &SolvedTables, game: &Game| tables.value(game).unwrap().unwrap().0;
    let (mut dice, mut drawn) = (Dice::new(5), 0);
    for pieces in [[4, 4], [5, 4], [4, 5]].into_iter().cycle().take(1500) {
        let played = shuffled(variant, &random_position(pieces, &mut dice), &mut dice);
        assert_eq!(result(&timed, &played), result(&untimed, &played), "{played:?}");
        let alone = game(variant, &played.position().to_string(), "");
        drawn += u32::from(
            played.outcome().is_none() && result(&timed, &played) != result(&timed, &alone),
        );
    }
    assert!(drawn > 20, "{drawn}");
}

#[test]
fn every_command_sees_a_win_go_when_the_count_runs_out() {
    let variant = "five-mens-morris:three_piece_limit=6";
    let (scratch, mut dice) =
        (solved(&format!("--variant {variant} --max-pieces 7")), Dice::new(2));
    let tables = SolvedTables::open(&scratch.path("tables")).unwrap();
    let result =
        |start: &str, turns: &str| tables.value(&game(variant, start, turns)).unwrap().unwrap().0;
    // First dawdles into a position that would be won with the count at 0.
    let dawdle = |start: String| {
        let is_dawdling = |turn: &String| {
            let after = game(variant, &start, turn).position().to_string();
            [result(&start, ""), result(&start, turn), result(&after, "")]
                == ["win", "draw", "loss"]
        };
        let turn = names(&game(variant, &start, "").legal_turns()).into_iter().find(is_dawdling)?;
        Some((start, turn))
    };
    let (start, turn) =
        (0..400).map(|_| random_position([4, 3], &mut dice)).find_map(dawdle).unwrap();
    let rest = scratch.ok(&format!("probe --tables tables --position '{start} {turn}' --line"));
    assert_mentions(&rest.err, &["it is a draw"]);
    let row = format!("{variant},\"{start}\",A,B,draw,{turn} {}", rest.out);
    scratch.write("it.csv", format!("variant,fen,first,second,result,moves\n{row}"));

    scratch.ok("review it.csv --tables tables --out review");
    let mistakes = scratch.table("review/mistakes.csv");
    assert_eq!(mistakes.len(), 1);
    find(&mistakes, "turn=1 value_before=win value_after=draw");
    scratch.ok("positions it.csv --tables tables --out positions.csv");
    find(&scratch.table("positions.csv"), "turn=2 value=draw");
    assert_eq!(&scratch.csv("show it.csv --engine perfect:tables=tables")[0]["score"], "0");
    scratch.write("book.csv", format!("fen,opening\n\"{start}\",{turn}\n"));
    scratch.ok(&format!("match easy easy --variant {variant} --opening book.csv --adjudicate tables --games 2 --out out"));
    assert_is_adjudicated_drawn(&scratch, "out");
}

#[test]
fn the_top_row_wins_every_won_game_and_to_shot_counts_down() {
    for flag in ["", "--wdl"] {
        let (scratch, mut dice, mut long) =
            (solved(&format!("--variant six-mens-morris {flag}")), Dice::new(3), 0);
        for pieces in [[4, 4], [5, 4], [4, 5], [6, 5], [3, 4]].into_iter().cycle().take(50) {
            let start = random_position(pieces, &mut dice);
            let rows = probe(&scratch, &start);
            let line = scratch.csv(&format!("probe --tables tables --position {start} --line"));
            let turns = line.iter().map(|row| &row["turn"]).collect::<Vec<_>>().join(" ");
            let outcome = game("six-mens-morris", &start, &turns).outcome().unwrap();
            let due = ["win", "loss"].iter().position(|&it| it == &rows[0]["value"]);
            assert_eq!(outcome.winner.map(|side| side as usize), due, "{start} {turns}");
            assert_eq!(rows.get(1).map(|row| &row.0), line.first().map(|row| &row.0));
            if !rows[0]["distance"].is_empty() {
                assert_eq!(rows[0].number("distance"), line.len() as f64);
            } else if due.is_some() {
                let to_shot = line
                    .iter()
                    .position(|row| row["turn"].contains('x'))
                    .map_or(line.len(), |at| at + 1);
                // A loser may shoot sooner, to last longer.
                let is_winners = (to_shot + 1) % 2 == due.unwrap();
                assert!(
                    rows[0].number("to_shot") == to_shot as f64 || !is_winners,
                    "{start} {turns}"
                );
            }
            long += u32::from(due.is_some() && line.len() > 7);
        }
        assert!(long > 5, "{long}");
    }
}

#[test]
fn perfect_wins_every_game_in_which_it_once_holds_a_win() {
    let (scratch, mut dice) = (solved("--variant six-mens-morris --wdl"), Dice::new(4));
    let starts = [[4, 4], [5, 4], [5, 5], [6, 5]].into_iter().cycle().take(60);
    let starts: String = starts
        .map(|pieces| random_position(pieces, &mut dice))
        .filter(|it| game("six-mens-morris", it, "").outcome().is_none())
        .map(|it| format!("\"{it}\"\n"))
        .collect();
    scratch.write("starts.csv", format!("position\n{starts}"));
    let (tables, mut won) = (SolvedTables::open(&scratch.path("tables")).unwrap(), 0);
    for opponent in ["perfect:tables=tables", "hard"] {
        let rest = "--variant six-mens-morris --position starts.csv --games 100 --out out --force";
        scratch.ok(&format!("match perfect:tables=tables {opponent} {rest}"));
        for row in scratch.table("out/games.csv") {
            let (mut played, mut has_held) = (game("six-mens-morris", &row["fen"], ""), [false; 2]);
            for turn in row["moves"].split(' ') {
                has_held[played.position().side_to_move() as usize] |=
                    tables.value(&played).unwrap().unwrap().0 == "win";
                played.play(turn.parse().unwrap()).unwrap();
            }
            for (side, has_held) in ["first", "second"].into_iter().zip(has_held) {
                let is_due = has_held && row[side].starts_with("perfect");
                assert!(!is_due || &row["result"] == side, "{row:?}");
                won += u32::from(is_due);
            }
        }
    }
    assert!(won > 60, "{won}");
}

#[test]
fn probe_takes_turns_and_a_game_that_is_over_has_its_result() {
    let scratch = solved("--variant five-mens-morris:pieces=3");
    assert_eq!(probe(&scratch, "1. B2 d2"), probe(&scratch, "b2/d2/2,2/first"));
    scratch.write("turns.txt", "\u{feff}b2\r\nd2\r\n");
    assert_eq!(probe(&scratch, "turns.txt"), probe(&scratch, "b2 d2"));
    scratch.refused("probe --tables tables --position 'b2 b2'", &["--position: turn 2", "illegal"]);
    scratch
        .write("empty.txt", "\n")
        .refused("probe --tables tables --position empty.txt", &["empty.txt"]);
    scratch.refused("probe --tables tables --position 'b2 z9'", &["--position", "z9"]);
    scratch.refused("probe --tables tables --position b2/d2/2/first", &["--position"]);
    let (start, round) = ("b2,b4,d6/c5,d5,f2/0,0/first", "b2-d2 f2-f4 d2-b2 f4-f2");
    let over = game("five-mens-morris", start, &format!("{round} {round}"));
    assert_eq!(over.outcome().unwrap().ending, Ending::Repetition);
    let rows = probe(&scratch, &format!("{start} {round} {round}"));
    assert_eq!((rows.len(), &rows[0]["value"]), (1, "draw"));
}

#[test]
fn tables_serve_only_their_own_limit_and_no_quiet_limit() {
    let scratch = solved("--variant five-mens-morris:pieces=3");
    for (option, why) in
        [("three_piece_limit=0", "are for five-mens-morris"), ("quiet_limit=9", "no true values")]
    {
        let variant: Variant = format!("five-mens-morris:{option}").parse().unwrap();
        scratch.ok(&format!("match random random --variant {variant} --games 2 --out out --force"));
        scratch.refused("review out --tables tables", &[why]);
        for command in [
            "probe --tables tables",
            "match perfect:tables=tables easy",
            "match easy easy --adjudicate tables",
        ] {
            scratch.refused(&format!("{command} --variant {variant}"), &[why]);
        }
    }
    scratch.refused("solve --variant morabaraba:quiet_limit=9 --out no", &["quiet_limit"]);
    scratch.refused("exam easy --variant morabaraba:three_piece_limit=10", &["--positions"]);
}
