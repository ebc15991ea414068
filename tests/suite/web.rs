//! The server of `millstat web`, through its socket. tests/browser has the page.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::guest::{Guest, Server, length};
use crate::support::{Scratch, assert_mentions, find};

/// With three pieces each, dark's mill wins.
pub const SHORT: &str = "morabaraba:pieces=3";
const DARK_WINS: &str = "a1 g7 b2 g4 c3xg4";

pub fn serve(scratch: &Scratch, flags: &str) -> Server {
    Server::start(scratch.command(&format!("web --variant {SHORT} {flags}")))
}

/// Plays from the start, and gives the last view of whoever moved last.
pub fn play(mut guests: [&mut Guest; 2], turns: &str) -> Value {
    let mut view = Value::Null;
    for (number, turn) in turns.split(' ').enumerate() {
        let guest = &mut guests[number % 2];
        guest.send(json!({"type": "turn", "turn": turn, "number": number}));
        view = guest.view_where(|view| {
            view["board"]["last"] == turn && length(&view["turns"]) == number + 1
        });
    }
    view
}

#[track_caller]
pub fn refused(guest: &mut Guest, wish: Value, reason: &str) {
    guest.send(wish);
    assert_mentions(guest.hear("refusal")["reason"].as_str().unwrap(), &[reason]);
}

pub fn turn(turn: &str, number: usize) -> Value {
    json!({"type": "turn", "turn": turn, "number": number})
}

pub fn computer(variant: &str, level: &str, side: &str) -> Value {
    json!({"type": "computer", "name": "", "variant": variant, "level": level, "side": side})
}

fn join(code: &str) -> Value {
    json!({"type": "join", "name": "", "code": code})
}

#[test]
fn the_server_referees_and_says_why_not() {
    let scratch = Scratch::new();
    let server = serve(&scratch, "");
    let ([mut dark, mut light], _, view) = server.table(SHORT, ["", ""]);
    assert_eq!((&view["you"], length(&view["legal"])), (&json!(0), 24));
    refused(&mut light, turn("a1", 0), "not your turn");
    play([&mut dark, &mut light], "a1 g7 b2 g4");
    for (wish, reason) in [
        (turn("g7", 4), "g7 is occupied"),
        (turn("a1-a4", 4), "dark must place all pieces"),
        (turn("c3", 4), "must shoot"),
        (turn("c3xa1", 4), "no enemy piece on a1"),
        (turn("d1", 2), "the board has changed"),
        (turn("z9", 4), "not a point"),
        (json!({"type": "rematch"}), "not over"),
        (json!({"type": "review"}), "once it is over"),
        (json!({"type": "turn"}), "not understood"),
        (computer(SHORT, "easy", "first"), "leave this table first"),
    ] {
        refused(&mut dark, wish, reason);
    }
    dark.send(turn("c3xg4", 4));
    let view = light.view_where(|view| view["outcome"].is_string());
    assert_eq!(view["outcome"], "you lose: you are down to two pieces");
    refused(&mut light, json!({"type": "resign"}), "the game is over");
}

#[test]
fn a_seat_and_its_chat_belong_to_the_token_and_not_to_the_code() {
    let scratch = Scratch::new();
    let server = serve(&scratch, "");
    let ([mut dark, mut light], code, _) = server.table(SHORT, ["", ""]);
    play([&mut dark, &mut light], "a1");
    light.send(json!({"type": "chat", "text": " <b>hi</b>\u{1b} "}));
    dark.view_where(|view| view["chat"][0]["text"] == "<b>hi</b>");
    let token = std::mem::take(&mut light.token);
    drop(light);
    let view = dark.view_where(|view| view["players"][1]["is_here"] == false);
    assert!(!view.to_string().contains(&token) && token.len() == 32);

    let mut other = server.guest();
    refused(&mut other, join(&code), "both seats at that table are taken");
    refused(&mut other, turn("g7", 1), "not at a table");
    other.send(json!({"type": "resume", "token": code}));
    other.hear("unseated");
    let view = other.sit(json!({"type": "resume", "token": token}));
    assert_eq!(
        (&view["you"], &view["turns"], &view["chat"][0]["is_yours"]),
        (&json!(1), &json!(["a1"]), &json!(true))
    );

    other.send(json!({"type": "leave"}));
    other.hear("unseated");
    refused(&mut other, join(&code), "both seats");
    other.send(json!({"type": "resume", "token": token}));
    other.hear("unseated");
    refused(&mut dark, json!({"type": "rematch"}), "has left");
    refused(&mut dark, json!({"type": "chat", "text": "hello?"}), "nobody to talk to");
}

#[test]
fn a_killed_server_has_saved_every_finished_game() {
    let scratch = Scratch::new();
    let mut server = serve(&scratch, "--save games.csv");
    let ([mut one, mut other], ..) = server.table(SHORT, ["=1+1", "Zoë, \"Z\""]);
    let rematch = |guests: [&mut Guest; 2], round: u32| {
        let guests = guests.map(|guest| (guest.send(json!({"type": "rematch"})), guest).1);
        guests.map(|guest| guest.view_where(|view| view["round"] == round)["you"].clone())
    };
    play([&mut one, &mut other], DARK_WINS);
    assert_eq!(rematch([&mut one, &mut other], 1), [1, 0]);
    play([&mut other, &mut one], "d1 d2");
    one.send(json!({"type": "resign"}));
    other.view_where(|view| view["outcome"] == "you win: light resigns");
    assert_eq!(rematch([&mut one, &mut other], 2), [0, 1]);
    play([&mut one, &mut other], "a4");
    other.send(json!({"type": "leave"}));
    one.view_where(|view| view["outcome"] == "the game is broken off");
    server.process.kill().unwrap();

    let expected = "game,variant,first,second,result,ending,turns,moves,hints,undos,fen,hurried\n\
        0,morabaraba:pieces=3,'=1+1,\"Zoë, \"\"Z\"\"\",first,two-pieces,5,a1 g7 b2 g4 c3xg4,0,0,,0\n\
        1,morabaraba:pieces=3,\"Zoë, \"\"Z\"\"\",'=1+1,first,resign,2,d1 d2,0,0,,0\n\
        2,morabaraba:pieces=3,'=1+1,\"Zoë, \"\"Z\"\"\",,abandoned,1,a4,0,0,,0\n";
    assert_eq!(scratch.read("games.csv"), expected);
    scratch.ok("verify games.csv");
    let summary = scratch.csv("analyze games.csv");
    let first_wins = find(&summary, "metric=first_win");
    assert_eq!((&first_wins["count"], &first_wins["total"]), ("2", "2"));
}

#[test]
fn the_computer_plays_every_variant_on_either_side() {
    let scratch = Scratch::new();
    let server = serve(&scratch, "--save games.csv --search-time 100");
    let variants = scratch.csv("variants");
    for (index, variant) in variants.iter().enumerate() {
        let (level, side) = (["easy", "medium", "hard"][index % 3], ["first", "second"][index % 2]);
        let mut guest = server.guest();
        let mut view = guest.sit(computer(&variant["variant"], level, side));
        assert_eq!((&view["you"], &view["code"]), (&json!(index % 2), &Value::Null));
        while view["outcome"].is_null() {
            let number = length(&view["turns"]);
            match view["legal"][0].as_str() {
                Some(_) if number > 80 => guest.send(json!({"type": "resign"})),
                Some(first) => guest.send(turn(first, number)),
                None => {}
            }
            view = guest.hear("view");
        }
    }
    scratch.ok("verify games.csv");
    let games = scratch.table("games.csv");
    assert_eq!(games.len(), variants.len());
    assert_eq!(
        [&games[0]["first"], &games[0]["second"], &games[1]["first"]],
        ["human", "v2:depth=2", "v2:depth=4"]
    );
}

#[test]
fn a_search_that_runs_out_of_time_still_gives_a_turn_and_is_counted() {
    // With every piece free to fly, `hard` needs far longer than this.
    let (scratch, variant) = (Scratch::new(), "lasker-morris:fly_at=12");
    let command = format!("web --variant {variant} --search-time 0.001 --save games.csv");
    let server = Server::start(scratch.command(&command));
    let mut guest = server.guest();
    let mut view = guest.sit(computer(variant, "hard", "first"));
    while view["is_hurried"] == false {
        guest.send(turn(
            view["legal"][0].as_str().expect("a search is slow before the end"),
            length(&view["turns"]),
        ));
        view = guest.view_where(|view| length(&view["legal"]) > 0 || view["outcome"].is_string());
    }
    guest.send(json!({"type": "leave"}));
    guest.hear("unseated");
    assert_eq!(&scratch.table("games.csv")[0]["hurried"], "1");
}

#[test]
fn visitors_choose_only_from_the_menu_and_within_the_limits() {
    let scratch = Scratch::new();
    let server = serve(&scratch, "--max-tables 1");
    let (mut guest, open) =
        (server.guest(), |name: &str| json!({"type": "open", "name": name, "variant": SHORT}));
    for (wish, reason) in [
        (computer(SHORT, "./mine.py", "first"), "level"),
        (computer(SHORT, "v2:depth=60", "first"), "level"),
        (computer("morabaraba:fly_at=12", "easy", "first"), "variant"),
        (open("Medium"), "name of an engine"),
        (open(&"é".repeat(31)), "at most 30 characters"),
        (open(&"x".repeat(3000)), "at most 2048 bytes"),
    ] {
        refused(&mut guest, wish, reason);
    }
    let ([mut dark, mut light], code, _) = server.table(SHORT, [&"é".repeat(30), ""]);
    refused(&mut guest, open(""), "all 1 tables are taken");
    refused(&mut dark, json!({"type": "chat", "text": "x".repeat(201)}), "at most 200 characters");
    (0..60).for_each(|line| dark.send(json!({"type": "chat", "text": line.to_string()})));
    assert_eq!(light.view_where(|view| view["chat"][49]["text"] == "59")["chat"][0]["text"], "10");
    (0..250).for_each(|_| dark.send(json!({"type": "beat"})));
    assert_mentions(dark.hear("refusal")["reason"].as_str().unwrap(), &["too many messages"]);

    (0..20).for_each(|_| refused(&mut guest, join("0000"), "no table has that code"));
    refused(&mut server.guest(), join(&code), "20 wrong codes");
}

#[test]
fn an_idle_table_is_closed_and_whoever_comes_back_is_told_why() {
    let scratch = Scratch::new();
    let server = serve(&scratch, "--save games.csv --idle 2 --patience 0.1");
    let ([mut dark, mut light], ..) = server.table(SHORT, ["", ""]);
    let ([mut host, absent], ..) = server.table(SHORT, ["", ""]);
    play([&mut dark, &mut light], "a1");
    let token = absent.token.clone();
    drop(absent);
    host.view_where(|view| view["players"][1]["is_overdue"] == true);
    host.send(json!({"type": "stop_waiting"}));
    for guest in [&mut dark, &mut host] {
        assert_eq!(
            guest.hear("unseated")["reason"],
            "your table was closed, as it was idle for too long"
        );
    }
    assert_eq!(&find(&scratch.table("games.csv"), "ending=abandoned turns=1")["result"], "");
    host.send(json!({"type": "resume", "token": token}));
    assert_mentions(host.hear("unseated")["reason"].as_str().unwrap(), &["you were away", "idle"]);
}

#[cfg(unix)]
#[test]
fn a_crowd_under_a_low_limit_on_open_files_keeps_no_game_from_being_saved() {
    for limit in ["-Sn 64", "-n 64"] {
        let (scratch, mut command) = (Scratch::new(), std::process::Command::new("sh"));
        let script = format!("ulimit {limit}; exec \"$0\" web --save games.csv \"$@\"");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_millstat")]).current_dir(scratch.path(""));
        let server = Server::start(command);
        let ([mut dark, mut light], ..) = server.table("morabaraba", ["", ""]);
        let _crowd: Vec<_> =
            (0..100).map(|_| std::net::TcpStream::connect(&server.address).unwrap()).collect();
        play([&mut dark, &mut light], "a1 g7 b2 g4");
        light.send(json!({"type": "resign"}));
        crate::support::wait_until(|| {
            std::fs::read_to_string(scratch.path("games.csv")).is_ok_and(|it| it.contains("resign"))
        });
    }
}

#[cfg(unix)]
#[test]
fn games_wait_while_the_file_takes_none_and_a_stop_saves_those_that_are_on() {
    let scratch = Scratch::new();
    let mut server = serve(&scratch, "--save games.csv");
    std::fs::create_dir(scratch.path("games.csv")).unwrap();
    let ([mut dark, mut light], ..) = server.table(SHORT, ["", ""]);
    play([&mut dark, &mut light], DARK_WINS);
    std::fs::remove_dir(scratch.path("games.csv")).unwrap();
    crate::support::wait_until(|| {
        std::fs::read_to_string(scratch.path("games.csv"))
            .is_ok_and(|file| file.contains(DARK_WINS))
    });

    let ([mut dark, mut light], ..) = server.table(SHORT, ["", ""]);
    play([&mut dark, &mut light], "d1 d2");
    let _with_no_turn = server.table(SHORT, ["", ""]);
    std::process::Command::new("kill")
        .args(["-INT", &server.process.id().to_string()])
        .status()
        .unwrap();
    assert_eq!(server.process.wait().unwrap().code(), Some(130));
    let games = scratch.table("games.csv");
    assert_eq!(
        games.iter().map(|game| &game["ending"]).collect::<Vec<_>>(),
        ["two-pieces", "abandoned"]
    );
    let warnings = std::io::read_to_string(server.process.stderr.take().unwrap()).unwrap();
    assert_mentions(&warnings, &["waits to be saved", DARK_WINS]);
}

#[test]
fn a_review_has_the_values_that_probe_gives() {
    let (scratch, variant) = (Scratch::new(), "five-mens-morris");
    scratch.ok(&format!("solve --variant {variant} --out tables"));
    let server = serve(&scratch, "--tables tables");
    let review = |variant: &str, turns: &str| {
        let ([mut dark, mut light], ..) = server.table(variant, ["", ""]);
        play([&mut dark, &mut light], turns);
        dark.send(json!({"type": "resign"}));
        dark.send(json!({"type": "review"}));
        dark.hear("review")["steps"].as_array().unwrap().clone()
    };
    let turns = "b2 f6 d2 c5 f2xf6 e5 d5 b6";
    let (steps, mut game) = (review(variant, turns), millstat::Game::new(variant.parse().unwrap()));
    for (step, turn) in steps[1..].iter().zip(turns.split(' ')) {
        let rows = scratch.csv(&format!("probe --tables tables --position {}", game.position()));
        let [best, played] = [&rows[0], find(&rows, &format!("turn={turn}"))];
        let words = |row: &crate::support::Row| {
            format!("{} in {}", &row["value"], &row["distance"]).replace("draw in ", "draw")
        };
        let truth = &step["truth"];
        assert_eq!(
            (&truth["value"], &truth["best_value"]),
            (&json!(words(played)), &json!(words(best)))
        );
        assert_eq!(step["is_mistake"], best["value"] != played["value"]);
        if let Some(better) = step["better"].as_str() {
            assert_eq!(find(&rows, &format!("turn={better}"))["value"], best["value"]);
        }
        game.play(turn.parse().unwrap()).unwrap();
    }
    assert!(steps.iter().any(|step| step["is_mistake"] == true));
    assert!(steps.iter().all(|step| step["chances"].is_null()));

    let judged = review("morabaraba", "d2 g7");
    assert!(judged.iter().all(|step| step["truth"].is_null()));
    assert_eq!(
        (&judged[1]["chances"], &judged[1]["is_mistake"]),
        (&json!([1000, 0, 0]), &json!(true))
    );
}

#[test]
fn without_tables_the_page_finds_the_mistakes_that_review_finds() {
    let scratch = Scratch::new();
    let turns = "c4 c5 f6 e5 d5 b6 g1 e3 a7 e4xa7 a7 c3 d3 b2 b4 a1xd5 a4xc5 d2 f2 f4 g4 g7 d7 d6";
    scratch.write("game.txt", turns).ok("review game.txt --out out");
    let mistakes = scratch.table("out/mistakes.csv");
    let mut flagged: Vec<_> = mistakes.iter().map(|row| row.number("turn") as usize).collect();
    flagged.sort_unstable();

    let server = serve(&scratch, "");
    let ([mut dark, mut light], ..) = server.table("morabaraba", ["", ""]);
    play([&mut dark, &mut light], turns);
    dark.send(json!({"type": "resign"}));
    dark.send(json!({"type": "review"}));
    let steps = dark.hear("review")["steps"].as_array().unwrap().clone();
    let shown: Vec<_> = (0..steps.len()).filter(|&it| steps[it]["is_mistake"] == true).collect();
    assert!(shown.len() > 5);
    assert_eq!(shown, flagged);
}

#[test]
fn only_this_machine_and_this_page_are_let_in() {
    let scratch = Scratch::new();
    let server = serve(&scratch, "");
    let (host, port) = server.address.split_once(':').unwrap();
    assert_eq!(host, "127.0.0.1");
    let status = |origin: &str| {
        let (mut stream, mut answer) = (TcpStream::connect(&server.address).unwrap(), [0; 12]);
        let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
        write!(
            stream,
            "GET /socket HTTP/1.1\r\nHost: {}\r\nOrigin: {origin}\r\n{upgrade}\r\n\r\n",
            server.address
        )
        .unwrap();
        stream.read_exact(&mut answer).unwrap();
        String::from_utf8_lossy(&answer[9..]).into_owned()
    };
    assert_eq!(
        [status(&format!("http://{}", server.address)), status("http://elsewhere.invalid")],
        ["101", "403"]
    );
    scratch.refused(&format!("web --port {port}"), &["cannot listen on 127.0.0.1", port]);
    scratch.refused("web --port 0 --save nowhere/games.csv", &["nowhere does not exist"]);
    #[cfg(target_os = "linux")]
    scratch.refused("web --port 0 --save /proc/games.csv", &["--save", "/proc/games.csv"]);
    scratch.refused("web --port 0 --tables nowhere", &["--tables"]);
}
