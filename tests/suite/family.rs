//! Nerenchi Keliya and the Sesotho board, which stretch the notation and the board of the others.

use std::io::Write;
use std::process::Stdio;

use itertools::Itertools;
use millstat::{Game, Variant};

use crate::support::*;

const NEW: [&str; 2] = ["nerenchi-keliya", "sesotho-morabaraba:centre=any"];

fn without_passes(moves: &str) -> String {
    moves.split(' ').filter(|turn| *turn != "pass").join(" ")
}

#[test]
fn input_may_leave_out_the_passes_of_extra_turns() {
    let (scratch, mut short) = (Scratch::new(), "variant,first,second,result,moves\n".to_owned());
    let mut full = short.clone();
    for row in reference("more_games.csv").iter().filter(|row| &row["variant"] == NEW[0]) {
        let mut game = game(NEW[0], "start", "");
        // A pass of a blocked side is written, as in any game.
        let mut kept = Vec::new();
        for turn in row["moves"].split(' ') {
            let position = game.position();
            let waits = position.hand(!position.side_to_move()) > 0;
            kept.extend(
                (turn != "pass" || !waits && !position.to_string().ends_with("-passes"))
                    .then_some(turn),
            );
            game.play(turn.parse().unwrap()).unwrap();
        }
        assert!(kept.len() < game.turns().len());
        short += &format!("{},A,B,{},{}\n", NEW[0], &row["result"], kept.join(" "));
        full += &format!("{},A,B,{},{}\n", NEW[0], &row["result"], &row["moves"]);
    }
    scratch.write("short.csv", short).write("full.csv", full);
    for words in ["verify {}.csv", "analyze {}.csv --format csv", "convert {}.csv {}.pgn"] {
        let [short, full] =
            ["short", "full"].map(|name| scratch.ok(&words.replace("{}", name)).out);
        assert_eq!(short, full);
    }
    assert_eq!(scratch.read("short.pgn"), scratch.read("full.pgn"));

    let opening = "a1 b2 a4 b4 a7 pass d2";
    for (out, opening) in [("with", opening), ("without", &without_passes(opening))] {
        scratch.ok(&format!(
            "match easy easy --games 2 --variant {} --opening '{opening}' --out {out}",
            NEW[0]
        ));
    }
    assert_eq!(scratch.read("with/games.csv"), scratch.read("without/games.csv"));
}

#[test]
fn an_extra_turn_is_part_of_the_position_and_of_its_text() {
    let mut game = game(NEW[0], "start", "a1 b2 a4 b4 a7");
    let text = "a1,a4,a7/b2,b4/6,7/second-passes";
    assert_eq!(game.position().to_string(), text);
    assert_eq!(game.variant().position(text).unwrap(), game.position());
    assert_eq!(names(&game.legal_turns()), ["pass"]);
    assert!(game.play("a1".parse().unwrap()).is_err() && game.turns().len() == 5);
    assert!(Variant::default().position(text).is_err());
}

#[test]
fn the_sesotho_board_has_its_points_edges_and_symmetries() {
    let scratch = Scratch::new();
    let start = Game::new("sesotho-morabaraba".parse().unwrap());
    assert_eq!(start.legal_turns().len(), 25);
    let first_moves = scratch.ok("openings --turns 1 --variant sesotho-morabaraba").out;
    assert_eq!(
        first_moves.lines().skip(1).collect_vec(),
        ["a1", "a4", "b2", "b4", "c3", "c4", "d4"]
    );
    scratch.ok("show --variant sesotho-morabaraba --position d4/-/11,12/second --svg board.svg");
    assert_eq!(scratch.read("board.svg").matches("<line").count(), 40);
    scratch.refused("variants morabaraba:centre=any", &["only sesotho-morabaraba"]);
    scratch.refused("variants sesotho-morabaraba:diagonals=true", &["diagonals of its own"]);
}

#[test]
fn programs_play_them_and_are_not_asked_for_passes() {
    let scratch = Scratch::new();
    let server = env!("CARGO_BIN_EXE_millstat").replace('\\', "/");
    scratch.write("last.py", "import json, sys\nfor line in sys.stdin:\n    asked = json.loads(line)\n    assert not asked['position'].endswith('passes')\n    print(json.dumps({'turn': asked['turns'][-1]}), flush=True)\n");
    for (variant, position) in NEW.into_iter().zip(["a1,a4/b2/7,8/first", "d4/-/11,12/second"]) {
        let external = format!(
            "[external.own]\nprotocol = 'uci'\ncommand = '{server}'\nargs = ['uci', '--variant', '{variant}']\ngo = 'depth 2'"
        );
        scratch.write("e.toml", format!("variant = '{variant}'\nposition = '{position}'\na = './last.py'\nb = 'own'\ngames = 6\nopening_turns = 2\nturns = true\n{external}"));
        scratch.ok("run e.toml --force --out out");
        assert!(!scratch.path("out/forfeits.csv").exists(), "{}", scratch.read("out/forfeits.csv"));
        scratch.ok("convert out/games.csv games.pgn --force");
        assert_eq!(scratch.ok("verify games.pgn").out, "All 6 games are right.\n");
    }
}

#[test]
fn a_person_plays_again_unasked_and_takes_it_back() {
    let scratch = Scratch::new();
    let mut command = scratch.command("play --variant nerenchi-keliya --two-players");
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"a1\nb2\na4\nb4\na7\nundo\nquit\n").unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_mentions(&ran.out, &["plays again", "Turn 7, ", "Taken back: a7 pass"]);
    assert!(!ran.out.contains("Turn 6, "));
}

#[test]
fn what_cannot_serve_them_refuses_by_name() {
    let scratch = Scratch::new();
    scratch.ok("solve --variant nine-mens-morris --max-pieces 6 --out tables");
    scratch.write(
        "sanmill.toml",
        "a = 'peer'\n[external.peer]\nprotocol = 'sanmill'\ncommand = 'python3'",
    );
    for variant in NEW {
        for words in [
            "solve --out new",
            "solve --wdl --out new",
            "match v4 easy",
            "exam easy",
            "probe --tables tables",
            "match perfect:tables=tables easy",
            "match easy easy --adjudicate tables",
        ] {
            scratch.refused(&format!("{words} --variant {variant}"), &[variant]);
        }
        scratch.write("e.toml", format!("variant = '{variant}'\n{}", scratch.read("sanmill.toml")));
        scratch.refused("run e.toml --out out", &["Sanmill cannot play", variant]);
    }
}

#[test]
fn numbers_under_the_names_of_the_new_keys_still_go_to_engines() {
    let scratch = Scratch::new();
    scratch.write("first.py", "import json, sys\nfor line in sys.stdin:\n    print(json.dumps({'turn': json.loads(line)['turns'][0]}), flush=True)\n");
    let cells = |text: &str, column: &str| {
        scratch.write("e.toml", format!("games = 2\n{text}"));
        let rows = scratch.csv("run e.toml --force --out out");
        rows.iter().map(|row| row[column].to_owned()).unique().collect_vec()
    };
    assert_eq!(cells("a = 'easy'\nmill = [30, 20]", "a"), ["v2:depth=2", "v2:depth=2,mill=20"]);
    assert_eq!(
        cells("a = 'easy'\nmill = ['shoots', 'plays-again']", "variant"),
        ["morabaraba", "morabaraba:mill=plays-again"]
    );
    for key in ["centre", "center", "position"] {
        let played = cells(&format!("a = './first.py'\n{key} = [1, 2]"), "a");
        assert!(played.len() == 2 && played[1].ends_with(&format!("{key}=2")), "{played:?}");
    }
    let variants = cells(
        "a = './first.py'\nvariant = 'sesotho-morabaraba'\ncentre = ['middle', 'any']",
        "variant",
    );
    assert_eq!(variants, ["sesotho-morabaraba", NEW[1]]);
}
