//! Other people's engines: over pipes, and through the library.

use std::io::Write;
use std::process::Stdio;

use millstat::{Dice, Engine, Forfeit, Game, Tournament, Turn};

use crate::support::*;

fn served(engine: &str, more: &str) -> String {
    let program = serde_json::Value::from(env!("CARGO_BIN_EXE_millstat"));
    format!(
        "[external.other]\ncommand = {program}\nargs = ['uci', '--engine', '{engine}']\n{more}\n"
    )
}

fn talk(commands: &str) -> String {
    let scratch = Scratch::new();
    let mut child =
        scratch.command("uci --engine v1:depth=1").stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(commands.as_bytes()).unwrap();
    Ran::from(child.wait_with_output().unwrap()).out
}

#[test]
fn an_engine_plays_the_same_over_pipes_as_it_does_inside() {
    let scratch = Scratch::new();
    let common = "games = 12\nopening_turns = 3\nvariant = 'nine-mens-morris'\nb = 'v1:depth=2'\n";
    let options = "options = { PiecesCount = 9, HasDiagonalLines = false }\ngo = 'depth 3'";
    scratch
        .write("inside.toml", format!("{common}a = 'v1:depth=3'"))
        .ok("run inside.toml --out inside");
    let ran = scratch
        .write("piped.toml", format!("{common}a = 'other'\n{}", served("v1", options)))
        .ok("run piped.toml --out piped");
    assert_mentions(&ran.err, &["the engine `other` runs", "PiecesCount=9", "go depth 3"]);
    let moves = |folder: &str| {
        scratch
            .table(&format!("{folder}/games.csv"))
            .iter()
            .map(|g| g["moves"].to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(moves("piped"), moves("inside"));
    assert!(moves("piped").iter().any(|game| game.contains('x')));
    assert_eq!(
        [
            &scratch.json("inside/manifest.json")["reproducible"],
            &scratch.json("piped/manifest.json")["reproducible"]
        ],
        [true, false]
    );
}

#[test]
fn a_seed_option_gives_each_game_a_seed_of_its_own() {
    let scratch = Scratch::new();
    scratch.write(
        "it.toml",
        format!("games = 8\na = 'other'\n{}", served("random", "seed_option = 'Seed'")),
    );
    for threads in [1, 3] {
        scratch.ok(&format!("run it.toml --threads {threads} --out {threads}"));
    }
    scratch.assert_same_tables("1", "3");
    find(&scratch.table("3/summary.csv"), "metric=draw distinct_games=8");
}

#[test]
fn the_server_takes_a_shot_as_a_token_and_a_go_of_its_own() {
    let begun = "position startpos moves a1 g7 a4 d2";
    let answers = talk(&format!(
        "uci\nisready\n{begun}\ngo\n{begun} a7\ngo\n{begun} a7 xd2 a1\ngo\nquit\nisready\n"
    ));
    let lines: Vec<&str> = answers.lines().skip_while(|line| *line != "uciok").collect();
    assert_eq!((lines.len(), lines[1]), (6, "readyok"));
    assert!(lines[2].ends_with("bestmove a7") && lines[3].contains("bestmove x"), "{answers}");
    assert!(
        lines[4..].iter().all(|line| line.starts_with("info string sanmill_error")),
        "{answers}"
    );
    let won = "setoption name Variant value morabaraba:pieces=3\nposition startpos moves a1 g7 a4 d2 a7 xd2\ngo\n";
    assert_eq!(talk(won), "bestmove none\n");
}

/// An engine in the shell that shakes hands, and does this when it is told to `go`.
#[cfg(unix)]
fn scripted(on_go: &str, deadline_ms: u32) -> Scratch {
    let scratch = Scratch::new();
    let script = format!(
        "echo $$ >> pids\nwhile read -r line; do case $line in\n\
         uci) echo uciok;; isready) echo readyok;; go*) {on_go};; esac; done\n"
    );
    let declaration =
        format!("[external.bad]\ncommand = 'sh'\nargs = ['bad.sh']\ndeadline_ms = {deadline_ms}");
    scratch
        .write("bad.sh", script)
        .write("it.toml", format!("games = 4\na = 'bad'\nb = 'easy'\n{declaration}"));
    scratch
}

#[cfg(unix)]
#[track_caller]
fn assert_all_ended(scratch: &Scratch) {
    for pid in scratch.read("pids").lines() {
        // One whose parent is gone may linger for a moment, or as a zombie.
        let mut looks =
            (0..200).inspect(|_| std::thread::sleep(std::time::Duration::from_millis(10)));
        assert!(looks.any(|_| !is_running(pid)), "process {pid} outlived the run");
    }
}

#[cfg(unix)]
#[test]
fn an_engine_that_fails_forfeits_that_game_and_is_started_again() {
    for (on_go, deadline_ms, ending) in [
        ("echo bestmove a1-a4", 60_000, "illegal-move"),
        ("echo 'info bestmove <b>'", 60_000, "illegal-move"),
        ("exit 3", 60_000, "crash"),
        ("echo info string sanmill_error no", 60_000, "crash"),
        ("sleep 600 & echo $! >> pids", 500, "timeout"),
        ("cat /dev/zero", 500, "timeout"),
    ] {
        let tried = "[ -e tried ] || { touch tried; echo bestmove a1; continue; }";
        let scratch = scripted(&format!("{tried}; {on_go}"), deadline_ms);
        assert_mentions(
            &scratch.ok("run it.toml --out out").err,
            &["`bad` forfeits game 3", ending, "4 games were forfeited"],
        );
        let summary = scratch.table("out/summary.csv");
        find(&summary, &format!("metric={} count=4", ending.replace('-', "_")));
        find(&summary, "metric=a_score estimate=0");
        scratch.ok("verify out/games.csv");
        assert!(scratch.read("pids").lines().count() >= 5);
        assert_all_ended(&scratch);
    }
}

#[cfg(unix)]
#[test]
fn an_engine_that_cannot_answer_its_first_go_stops_the_run() {
    for (on_go, deadline_ms, said) in
        [("echo oops >&2; exit 3", 60_000, "oops"), (":", 100, "within 100 ms")]
    {
        let scratch = scripted(on_go, deadline_ms);
        scratch.refused("run it.toml --out out", &["the engine `bad`", said]);
        assert!(!scratch.path("out").exists());
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_no_engine_running() {
    let scratch = scripted("sleep 600 & echo $! >> pids; touch thinking; wait", 600_000);
    let child = scratch.command("run it.toml --out out").spawn().unwrap();
    wait_until(|| scratch.path("thinking").exists());
    let ran = interrupt(child);
    assert!(ran.status == Some(130) && !ran.err.contains("forfeit"), "{ran:?}");
    assert_all_ended(&scratch);
}

#[test]
fn a_wrong_declaration_is_refused_before_any_game_and_no_shell_reads_it() {
    let scratch = Scratch::new();
    let cases: &[(&str, &[&str])] = &[
        ("[external.x]\ncommand = 'touch made; true'", &["`x` cannot be started"]),
        ("[external.x]\ncomand = 'y'", &["it.toml:3", "Did you mean `command`?"]),
        ("[external.x]\ncommand = 'y'\ngo = \"depth 1\\nquit\"", &["one line"]),
        ("[external.hard]\ncommand = 'y'", &["built-in"]),
    ];
    for (declaration, parts) in cases {
        scratch
            .write("it.toml", format!("a = 'x'\n{declaration}"))
            .refused("run it.toml --out out", parts);
        assert!(!scratch.path("out").exists() && !scratch.path("made").exists());
    }
}

struct Fixed(Option<&'static str>);

impl Engine for Fixed {
    fn choose(&mut self, game: &Game, _: &mut Dice) -> Result<Turn, Forfeit> {
        Ok(self.0.map_or(game.legal_turns()[0], |turn| turn.parse().unwrap()))
    }
}

#[test]
fn a_rust_engine_can_enter_a_tournament_and_is_refereed() {
    let results = Tournament::new(
        "a = ['first-legal', 'cheat']\nb = 'v1:depth=2'\ngames = 20\nopening_turns = 2",
    )
    .enter("first-legal", || Fixed(None))
    .enter("cheat", || Fixed(Some("a1-g7")))
    .run()
    .unwrap();
    let illegal = |cell| results.estimate(cell, "illegal_move").unwrap().value;
    assert_eq!((illegal(0), illegal(1)), (0.0, 1.0));
    assert_mentions(&results.to_string(), &["first-legal", "Ratings"]);
}

#[test]
fn options_are_checked_against_those_that_the_engine_lists() {
    for (options, parts) in [
        ("PieceCount = 9", &["PieceCount", "PiecesCount"][..]),
        ("Threads = 1000", &["Threads", "512"]),
        ("MayFly = 'perhaps'", &["MayFly", "true"]),
    ] {
        let scratch = Scratch::new();
        let declared = served("random", &format!("options = {{ {options} }}"));
        scratch
            .write("it.toml", format!("a = 'other'\n{declared}"))
            .refused("run it.toml --out out", parts);
        assert!(!scratch.path("out").exists());
    }
}

#[cfg(unix)]
#[test]
fn a_draw_that_our_rules_deny_is_a_difference_of_rules() {
    let scratch = scripted("echo bestmove draw", 60_000);
    assert_mentions(&scratch.ok("run it.toml --out out").err, &["other rules"]);
    find(&scratch.table("out/forfeits.csv"), "game=0 ending=rules-differ");
}

#[test]
fn the_declaration_for_sanmill_sets_its_rules_or_refuses() {
    let scratch = Scratch::new();
    // Our own server takes the same options, and plays illegal turns if they are wrong. Random games
    // with no flying also outlast the greatest quiet limit that Sanmill can be told.
    let declared = served("random", "protocol = 'sanmill'");
    let variants = "['morabaraba', 'nine-mens-morris', 'lasker-morris', 'nine-mens-morris:fly_at=0,protection=none']";
    scratch.write(
        "it.toml",
        format!("a = 'other'\nb = 'random'\ngames = 60\nvariant = {variants}\n{declared}"),
    );
    scratch.ok("run it.toml --out out");
    assert!(!scratch.path("out/forfeits.csv").exists(), "{}", scratch.read("out/forfeits.csv"));
    scratch.write("six.toml", format!("a = 'other'\nvariant = 'six-mens-morris'\n{declared}"));
    scratch.refused("run six.toml", &["Sanmill cannot play six-mens-morris"]);
}

#[test]
fn the_server_keeps_its_position_and_applies_sanmills_commands() {
    let best =
        |commands: &str| talk(commands).rsplit("bestmove ").next().unwrap().trim().to_owned();
    let threat = "position startpos moves a1 g7 a4 d2";
    for more in [
        "setoption name Hash value 32\ngo",
        "setoption name Clear Hash\ngo",
        "go wtime 900 btime 900",
        "go infinite\nstop",
    ] {
        assert_eq!(best(&format!("{threat}\n{more}\n")), "a7", "{more}");
    }
    let fen = Scratch::new().ok("show --position a1,a4,e5/b4,d2,d6,f4/0,0/first --format fen").out;
    assert_eq!(best(&format!("position fen {fen}go\n")), "e5-a7");
    assert_ne!(
        best(&format!("setoption name MayFly value false\nposition fen {fen}go\n")),
        "e5-a7"
    );
    assert_mentions(&talk("setoption name Colour value red\n"), &["unsupported setoption"]);
}
