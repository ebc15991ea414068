//! Playing, watching and printing.

use std::io::Write;
use std::process::Stdio;

use crate::support::{Ran, Scratch, assert_mentions, find, utf16};

/// With three pieces each, first's mill wins.
const SHORT: &str = "play --variant morabaraba:pieces=3";
const FIRST_WINS: &str = "a1\ng7\nb2\ng4\nc3xg4\n";

#[track_caller]
fn typed(scratch: &Scratch, command: &str, input: impl AsRef<[u8]>) -> Ran {
    let mut child = scratch.command(command).stdin(Stdio::piped()).spawn().unwrap();
    let _it_may_have_ended = child.stdin.take().unwrap().write_all(input.as_ref());
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    ran
}

/// Tries every placement and move over and over, so that some game gets played to its end.
fn every_turn() -> String {
    let points = crate::plain::POINTS;
    let moves = points
        .iter()
        .flat_map(|from| points.map(|to| format!("{from}-{to}\n{}\n", points.join("\n"))));
    moves.collect::<String>().repeat(20)
}

#[test]
fn the_board_shows_its_lines_the_last_turn_the_mill_and_the_hands() {
    let ran = typed(&Scratch::new(), "play --two-players", "a1\ng7\nB2\ng4\nc3\nd7\ng4\n");
    let board = r"
 7   + --------------- + --------------- O
     |  \              |              /  |
 6   |     + --------- + --------- +     |
     |     |  \        |        /  |     |
 5   |     |     + --- + --- +     |     |
     |     |     |           |     |     |
 4   + --- + --- +           + --- + ---[*]
     |     |     |           |     |     |
 3   |     |    [X]--- + --- +     |     |
     |     |  #        |        \  |     |
 2   |    (X)--------- + --------- +     |
     |  #              |              \  |
 1  (X)--------------- + --------------- +

     a     b     c     d     e     f     g

 X  first   3 on the board,  9 in hand
 O  second  1 on the board, 10 in hand
";
    let said =
        ["Shoot which piece? (g4 g7)", "no enemy piece on d7", "plays c3xg4", "left unfinished"];
    assert_mentions(&ran.out, &[&said[..], &[board]].concat());
    let six = typed(&Scratch::new(), "play --variant six-mens-morris", "a1").out;
    assert_mentions(
        &six,
        &[
            "\n 6   + --------- + --------- +\n",
            "\n     b     c     d     e     f\n",
            "no point a1",
        ],
    );
}

#[test]
fn hints_undo_and_the_list_of_turns_work_and_slips_are_explained() {
    let input = b"undo\na1\ng7\nb2\ng4\nhint\nc3\nturns\nundo\nundo\na1\ng7-g4\nhnit\nz9\n\xff\xfe\n\nrules\nquit\na4\n";
    let ran = typed(&Scratch::new(), &format!("{SHORT} --two-players"), input);
    let said = [
        "no turn to take back",
        "Hint: c3x",
        "c3xg4 c3xg7\n",
        "c3 is taken back",
        "Taken back: g4",
        "a1 is occupied",
        "must place all pieces",
        "Did you mean `hint`?",
        "`z9` is not a point",
        "Shooting.",
    ];
    assert_mentions(&ran.out, &said);
    assert!(!ran.out.contains("plays a4"));
}

#[test]
fn against_an_engine_undo_takes_back_its_answer_too() {
    let ran = typed(
        &Scratch::new(),
        "play --engine v1:depth=1 --side second --seed 1",
        "undo\ng7\nundo\ng7\n",
    );
    assert_mentions(
        &ran.out,
        &["v1:depth=1 (X) against human (O)", "no turn to take back", "Taken back: g7 "],
    );
    let answers: Vec<_> = ran.out.lines().filter(|line| line.contains("(X) plays")).collect();
    assert!(answers.len() == 3 && answers[1] == answers[2], "{answers:?}");
}

#[test]
fn saved_games_give_the_persons_score_against_each_level() {
    let scratch = Scratch::new();
    scratch.write("turns.txt", every_turn());
    for opponent in ["medium --side second", "medium", "easy --side second"] {
        let mut command =
            scratch.command(&format!("{SHORT} --seed 1 --save mine.csv --engine {opponent}"));
        let ran = Ran::from(
            command
                .stdin(std::fs::File::open(scratch.path("turns.txt")).unwrap())
                .output()
                .unwrap(),
        );
        assert_mentions(&ran.err, &["Saved as game"]);
    }

    assert_mentions(&scratch.ok("verify mine.csv").out, &["All 3 games"]);
    let summary = scratch.csv("analyze mine.csv");
    assert_eq!(&find(&summary, "a=human b=v2:depth=4 metric=a_score")["total"], "2");
    assert_eq!(&find(&summary, "a=human b=v2:depth=2 metric=a_score")["total"], "1");
}

#[test]
fn games_that_are_resigned_left_or_set_up_are_saved_as_such() {
    let (scratch, play) = (Scratch::new(), "play --two-players --save mine.csv");
    let ran = typed(&scratch, play, "a1\nresign\n");
    assert_mentions(&ran.out, &["human (X) wins after 1 turn: second resigns"]);
    typed(&scratch, play, "a1\ng7\nquit\n");
    typed(&scratch, play, "quit\n");
    let position = "a1,b2,d3/d7,g4,g7/0,0/second";
    typed(&scratch, &format!("{play} --position {position}"), "g4-a7xd3\n");
    let expected = format!(
        "game,variant,first,second,result,ending,turns,moves,hints,undos,fen,hurried\n\
         0,morabaraba,human,guest,first,resign,1,a1,0,0,,0\n\
         1,morabaraba,human,guest,,abandoned,2,a1 g7,0,0,,0\n\
         2,morabaraba,human,guest,second,two-pieces,1,g4-a7xd3,0,0,\"{position}\",0\n"
    );
    assert_eq!(scratch.read("mine.csv"), expected);
    scratch.ok("verify mine.csv");

    let ran = typed(
        &scratch,
        "play --side second --position a1,d2,e5,f4/d7,g4,b6,c3/0,0/second",
        "g4-g1\nundo\n",
    );
    assert_mentions(&ran.out, &["Taken back: g4-g1 "]);
    scratch.write("old.csv", "game,variant,first,second,result,ending,turns,moves,hints,undos\n");
    scratch.refused(&format!("play --save old.csv --position {position}"), &["no column `fen`"]);
    scratch.refused("play --position a1,b2,c3/g4,g7/0,0/second", &["the game is over there"]);
}

#[test]
fn a_player_with_no_name_never_gets_the_others() {
    let scratch = Scratch::new();
    for names in ["--name Guest --two-players", "--two-players Human"] {
        typed(&scratch, &format!("play --save mine.csv {names}"), "resign\n");
    }
    let games = scratch.table("mine.csv");
    let names: Vec<_> = games.iter().map(|game| [&game["first"], &game["second"]]).collect();
    assert_eq!(names, [["Guest", "human"], ["guest", "Human"]]);
}

#[test]
fn a_result_is_saved_clearly_whatever_the_players_are_called() {
    let scratch = Scratch::new();
    let draw = "--variant morabaraba:turn_limit=2";
    for (names, turns) in [
        ("--name second --two-players 0-1", "resign\n"),
        ("--name 1-0 --two-players First", "a1\nresign\n"),
        (&format!("--name Draw --two-players 1/2-1/2 {draw}"), "a1\ng7\n"),
    ] {
        typed(&scratch, &format!("play --save mine.csv {names}"), turns);
    }
    scratch.ok("convert mine.csv copy.csv");
    for file in ["mine.csv", "copy.csv"] {
        let games = scratch.table(file);
        let results = games.iter().map(|game| &game["result"]).collect::<Vec<_>>();
        assert_eq!(results, ["0-1", "1-0", "tie"]);
        scratch.ok(&format!("verify {file}"));
    }
}

#[test]
fn peoples_first_move_rate_stands_beside_the_engines() {
    let games = "first,second,result\nAnn,Bo,1-0\nCy,Ann,1-0\nBo,easy,0-1\nAnn,v2:depth=4,0-1\nv2:depth=2,v2:depth=4,1-0\n";
    let scratch = Scratch::new();
    let ran = scratch.write("club.csv", games).ok("analyze club.csv --out out");
    assert_mentions(
        &ran.out,
        &[
            "3 games between people, first wins 66.7%",
            "between people and engines, first wins 0.0%",
            "between engines, first wins 100.0%",
        ],
    );
    find(
        &scratch.table("out/overall.csv"),
        "a=people b=people metric=first_win_decided count=2 total=3",
    );
    find(&scratch.csv("analyze club.csv --pool"), "a=all metric=first_win_decided count=3 total=5");
}

#[cfg(unix)]
#[test]
fn a_game_is_saved_after_ctrl_c() {
    use std::io::{BufRead, BufReader};

    let scratch = Scratch::new();
    let mut child = scratch
        .command("play --two-players --save mine.csv")
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let mut keyboard = child.stdin.take().unwrap();
    keyboard.write_all(b"a1\n").unwrap();
    BufReader::new(child.stdout.as_mut().unwrap())
        .lines()
        .find(|line| line.as_ref().unwrap().contains("plays a1"));
    std::process::Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(&find(&scratch.table("mine.csv"), "moves=a1")["ending"], "abandoned");
}

#[test]
fn a_game_is_added_to_a_file_in_the_form_that_it_has() {
    let (scratch, play) =
        (Scratch::new(), format!("{SHORT} --name =1+1 --two-players 'B; b' --save"));
    let saved = "My games\r\nResult;Notes;Variant;First;Second;Moves\r\n1-0;é;morabaraba:pieces=3;x;y;a1 g7 b2 g4 c3xg7";
    let added = "\r\nfirst;;morabaraba:pieces=3;'=1+1;\"B; b\";a1 g7 b2 g4 c3xg4\r\n";
    scratch.write("plain.csv", saved).write("wide.csv", utf16(saved));
    for file in ["plain.csv", "wide.csv"] {
        typed(&scratch, &format!("{play} {file}"), FIRST_WINS);
        assert_mentions(&scratch.ok(&format!("verify {file}")).out, &["All 2 games"]);
    }
    assert_eq!(scratch.read("plain.csv"), format!("{saved}{added}"));
    assert_eq!(std::fs::read(scratch.path("wide.csv")).unwrap(), utf16(&format!("{saved}{added}")));

    scratch.write("other.csv", "a,b\n1,2\n").ok("match random random --games 2 --out run");
    scratch.refused("play --save other.csv", &["other.csv is no games file"]);
    scratch.refused("play --save run/games.csv", &["belongs to the run"]);
    scratch.refused("play --save nowhere/games.csv", &["nowhere does not exist"]);
}

#[test]
fn show_scores_each_turn_of_any_game_from_firsts_side() {
    let scratch = Scratch::new();
    scratch.write("it.toml", "games = 4\na = 'easy'\nvariant = ['morabaraba', 'nine-mens-morris']");
    scratch.ok("run it.toml --out out");
    let games = scratch.table("out/games.csv");
    let game = find(&games, "variant=nine-mens-morris game=3");
    let show = format!("show out/games.csv --cell {} --game 3 --engine easy", &game["cell"][..6]);
    let turns = scratch.csv(&show);
    assert_eq!(
        turns.iter().map(|turn| &turn["played"]).collect::<Vec<_>>().join(" "),
        &game["moves"]
    );
    assert!(turns.iter().all(|turn| turn["best"].split(' ').any(|best| best == &turn["played"])));
    for (turn, sign) in turns[10..12].iter().zip([-1.0, 1.0]) {
        let search = format!(
            "search --variant nine-mens-morris --engine easy --position {}",
            &turn["position"]
        );
        assert_eq!(turn.number("score"), sign * scratch.csv(&search)[0].number("score"));
    }
    let boards = scratch.ok(&show).out;
    assert_eq!(boards.matches("X  first").count(), turns.len() + 1);
    assert_mentions(&boards, &[if &game["result"] == "draw" { "\nA draw: " } else { " wins: " }]);

    scratch.refused("show out/games.csv --game 4", &["none is 4"]);
    scratch.refused("show out/games.csv --cell xyz", &["no game of cell `xyz`"]);
    scratch.refused("show out/games.csv --turn 5000", &["this game has"]);
    scratch.refused("show out/games.csv --engine random", &["does not score"]);
}

#[test]
fn a_position_is_exported_as_svg() {
    let scratch = Scratch::new();
    scratch.write("games.csv", "variant,moves\nmorabaraba,a1 g7 b2 g4 c3xg4\n");
    scratch.ok("show games.csv --turn 3 --svg one.svg");
    scratch.ok("show --position a1,b2/g7/10,11/second --svg other.svg");
    for text in ["one.svg", "other.svg"].map(|name| scratch.read(name)) {
        let svg = roxmltree::Document::parse(&text).unwrap();
        let pieces = svg.descendants().filter_map(|node| {
            let piece = node
                .first_element_child()
                .filter(|it| it.attribute("visibility") == Some("visible"))?;
            Some((node.attribute("data-point")?, piece.attribute("fill")?))
        });
        assert_eq!(pieces.collect::<Vec<_>>(), [("g7", "#fff"), ("a1", "#222"), ("b2", "#222")]);
    }
    scratch.refused("show games.csv --svg one.svg", &["one.svg exists"]);
}

#[test]
fn the_printed_set_has_three_sheets_of_the_size_asked_for() {
    let scratch = Scratch::new();
    let read = |name: &str| {
        String::from_utf8_lossy(&std::fs::read(scratch.path(name)).unwrap()).into_owned()
    };
    scratch.ok("board");
    scratch.ok("board --variant six-mens-morris --paper Letter --out six.pdf");
    let (usual, six) = (read("morabaraba.pdf"), read("six.pdf"));
    assert_eq!(usual.matches("/MediaBox [0 0 595.276 841.89]").count(), 3);
    assert_eq!(six.matches("/MediaBox [0 0 612 792]").count(), 3);
    assert_mentions(&usual, &["(12 dark pieces", "The diagonals count too"]);
    assert_mentions(&six, &["(6 light pieces", "(Six Men's Morris)"]);
    assert_eq!([usual, six].map(|pdf| pdf.matches(" l\nS").count()), [40, 20]);
    scratch.refused("board", &["morabaraba.pdf exists"]);
}
