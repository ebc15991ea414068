//! What the server of `millstat web` does about absences, repeats, half turns and second thoughts.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};

use crate::guest::{Guest, length};
use crate::support::{Scratch, find};
use crate::web::{SHORT, computer, play, refused, serve, turn};

#[test]
fn a_player_who_waits_may_end_the_game_only_once_the_other_is_overdue() {
    let scratch = Scratch::new();
    let server = serve(&scratch, "--patience 0.5 --save games.csv");
    let ([mut dark, mut light], ..) = server.table(SHORT, ["", ""]);
    let stop = || json!({"type": "stop_waiting"});
    play([&mut dark, &mut light], "a1");
    let token = std::mem::take(&mut light.token);
    let is_overdue = |view: &Value| view["players"][1]["is_overdue"] == true;
    refused(&mut dark, stop(), "not been away");
    drop(light);
    dark.view_where(is_overdue);

    let mut back = server.guest();
    back.sit(json!({"type": "resume", "token": token}));
    refused(&mut dark, stop(), "not been away");
    drop(back);
    dark.view_where(is_overdue);
    dark.send(stop());
    dark.view_where(|view| view["outcome"] == "the game is broken off");
    assert_eq!(&find(&scratch.table("games.csv"), "ending=abandoned moves=a1")["result"], "");
}

#[test]
fn a_message_that_is_sent_again_counts_once() {
    let scratch = Scratch::new();
    let server = serve(&scratch, "");
    let ([mut dark, mut light], ..) = server.table(SHORT, ["", ""]);
    let token = dark.token.clone();
    for _ in 0..2 {
        dark.send(json!({"type": "chat", "text": "hello", "receipt": "1"}));
        assert_eq!(dark.hear("done")["receipt"], "1");
        dark.send(json!({"type": "turn", "turn": "a1", "number": 0, "receipt": "2"}));
        assert_eq!(dark.hear("done")["receipt"], "2");
        dark = server.guest();
        dark.sit(json!({"type": "resume", "token": token}));
    }
    light.send(json!({"type": "chat", "text": "hello", "receipt": "1"}));
    let view = dark.view_where(|view| view["chat"][1].is_object());
    assert_eq!((&view["chat"][1]["is_yours"], &view["turns"]), (&json!(false), &json!(["a1"])));
}

#[test]
fn a_mill_waits_for_its_shot_in_the_seat_and_not_in_the_page() {
    let scratch = Scratch::new();
    let server = serve(&scratch, "");
    let ([mut dark, mut light], ..) = server.table(SHORT, ["", ""]);
    play([&mut dark, &mut light], "a1 g7 b2 g4");
    let begin = |turn: Option<&str>| json!({"type": "begin", "turn": turn, "number": 4});
    refused(&mut dark, begin(Some("d1")), "makes no mill");
    refused(&mut light, begin(Some("c3")), "not your turn");
    dark.send(begin(Some("c3")));
    dark.view_where(|view| view["begun"] == "c3");
    let resumed =
        |guest: &Guest| server.guest().sit(json!({"type": "resume", "token": guest.token}));
    assert_eq!([&resumed(&dark)["begun"], &resumed(&light)["begun"]], [&json!("c3"), &Value::Null]);
    dark.send(begin(None));
    dark.view_where(|view| view["begun"].is_null());
}

#[test]
fn undo_and_a_new_game_are_for_games_against_the_computer_and_are_saved() {
    let scratch = Scratch::new();
    let server = serve(&scratch, "--save games.csv --search-time 100");
    let ([mut dark, _light], ..) = server.table(SHORT, ["", ""]);
    for kind in ["undo", "new_game"] {
        refused(&mut dark, json!({"type": kind}), "only against the computer");
    }
    let mut guest = server.guest();
    refused(&mut guest, computer("triodi", "expert", "first"), "v4 has learnt only");
    guest.sit(computer("nine-mens-morris", "expert", "second"));
    let own_turn = |turns: usize| move |view: &Value| length(&view["turns"]) == turns;
    let view = guest.view_where(own_turn(1));
    refused(&mut guest, json!({"type": "undo"}), "no turn to take back");
    guest.send(turn(view["legal"][0].as_str().unwrap(), 1));
    assert_eq!(guest.view_where(own_turn(3))["can_undo"], true);
    guest.send(json!({"type": "undo"}));
    assert_eq!(guest.view_where(own_turn(1))["board"], view["board"]);
    guest.send(json!({"type": "new_game"}));
    assert_eq!(guest.view_where(|view| view["round"] == 1)["you"], 1);
    find(&scratch.table("games.csv"), "first=v4:nodes=200000 ending=abandoned turns=1 undos=1");
}

#[test]
fn a_review_names_the_turn_that_lost_or_else_what_would_have_held_out() {
    let scratch = Scratch::new();
    scratch.ok("solve --variant five-mens-morris --out tables");
    let server = serve(&scratch, "--tables tables");
    let defeat = |variant: &str, turns: &str| {
        let ([mut dark, mut light], ..) = server.table(variant, ["", ""]);
        play([&mut dark, &mut light], turns);
        light.send(json!({"type": "resign"}));
        light.send(json!({"type": "review"}));
        let review = light.hear("review");
        let (defeat, lesson) = (&review["defeat"], &review["defeat"]["lessons"][0]);
        let step = &review["steps"][lesson.as_u64().unwrap() as usize];
        assert!(defeat["loser"] == 1 && step["better"].is_string());
        let said = [&defeat["cause"], &defeat["trust"], lesson, &step["cost"], &step["threat"]];
        said.map(Value::to_string).join(" ").replace('"', "")
    };
    for (variant, turns, due) in [
        ("five-mens-morris", "b2 f6 d2 c5 f2xf6", "one_turn certain 4 lost_piece f2"),
        ("five-mens-morris", "b2 f6", "not_lost certain 3 resigned null"),
        ("morabaraba", "a1", "unplayed likely 2 resigned null"),
        ("morabaraba", "a1 g7 b2 d5 c3xd5", "from_the_start likely 4 lost_piece c3"),
        ("sesotho-morabaraba", "a1 g7 a4 d5 a7xd5", "one_turn guess 4 lost_piece a7"),
    ] {
        assert_eq!(defeat(variant, turns), due);
    }
}

#[test]
fn a_request_for_a_seat_counts_once_and_only_its_browser_has_the_seat_again() {
    let scratch = Scratch::new();
    let server = serve(&scratch, "");
    let mut dark = server.guest();
    let code = dark.sit(json!({"type": "open", "name": "", "variant": SHORT}))["code"].clone();
    let join = |browser: Option<&str>, receipt: &str| json!({"type": "join", "name": "", "code": code, "browser": browser, "receipt": receipt});
    let tokens = ["1", "1", "2"].map(|receipt| {
        let mut light = server.guest();
        assert_eq!(light.sit(join(Some("own"), receipt))["you"], 1);
        light.hear("done");
        light.send(join(Some("own"), receipt));
        light.hear("done");
        light.token
    });
    assert!(tokens.iter().all(|token| *token == tokens[0]));
    for browser in [Some("other"), None] {
        refused(&mut server.guest(), join(browser, "1"), "both seats");
    }
}

#[test]
fn names_that_a_games_file_would_count_as_one_are_refused() {
    let scratch = Scratch::new();
    let server = serve(&scratch, "");
    let open = |name: &str| json!({"type": "open", "name": name, "variant": SHORT});
    let (mut one, mut other) = (server.guest(), server.guest());
    let code = one.sit(open("Zoë A"))["code"].clone();
    for name in ["Zoë A", "ZOË  a"] {
        refused(
            &mut other,
            json!({"type": "join", "name": name, "code": code}),
            "called Zoë A already",
        );
    }
    refused(&mut other, open("zoë a"), "called Zoë A already");
    other.sit(open("Zoë A"));
}

#[test]
fn on_loopback_it_answers_only_to_its_own_names_and_to_whole_requests() {
    let scratch = Scratch::new();
    let server = serve(&scratch, "--allow-host Club.example");
    let mut unfinished = TcpStream::connect(&server.address).unwrap();
    write!(unfinished, "GET / HTTP/1.1\r\nHo").unwrap();
    let status = |path: &str, host: &str| {
        let (mut stream, mut answer) = (TcpStream::connect(&server.address).unwrap(), [0; 12]);
        let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
        write!(
            stream,
            "GET {path} HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\n{upgrade}\r\n\r\n"
        )
        .unwrap();
        stream.read_exact(&mut answer).unwrap();
        String::from_utf8_lossy(&answer[9..]).into_owned()
    };
    for host in [&*server.address, "localhost:1", "[::1]:8080", "club.example"] {
        assert_eq!([status("/", host), status("/socket", host)], ["200", "101"], "{host}");
    }
    for host in ["elsewhere.invalid", "localhost.invalid:80", "127.0.0.1.invalid"] {
        assert_eq!([status("/", host), status("/socket", host)], ["403", "403"], "{host}");
    }
    unfinished.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    unfinished.read_to_end(&mut Vec::new()).expect("the server closes it");
}
