//! Bad input is refused before any game, with its place, its cause and what would be right.

use std::io::Read;

use crate::support::*;

#[test]
fn a_wrong_experiment_file_is_refused_by_line_and_key() {
    let axes = "mill = [1,2,3,4,5,6,7,8,9,10]\ntwo = [1,2,3,4,5,6,7,8,9,10]\nmobility = [1,2,3,4,5,6,7,8,9,10]\n\
                material = [1,2,3,4,5,6,7,8,9,10]\ndepth = [1,2,3,4,5,6,7,8,9,10,11]";
    let cases: &[(&str, &[&str])] = &[
        ("gmaes = 10", &["it.toml:2", "`gmaes`", "Did you mean `games`?"]),
        ("games = 0", &["it.toml:2", "`games`", "from 1 to 1000000000000"]),
        ("games = 1000000000001", &["`games`", "from 1 to 1000000000000"]),
        ("games = 2.5", &["`games`", "whole number"]),
        ("games = [2, 4]", &["`games`", "not a list"]),
        ("games = 2\nGAMES = 4", &["it.toml:3", "twice"]),
        ("seed = -1", &["`seed`", "from 0"]),
        ("variant = 'morabarba'", &["it.toml:2", "`variant`", "Did you mean `morabaraba`?"]),
        ("variant = 'morabaraba:peices=9'", &["Did you mean `pieces`?"]),
        ("pieces = [9, 13]", &["`pieces`", "from 3 to 12", "`13`"]),
        ("diagonals = 'maybe'", &["`diagonals`", "moves-only"]),
        ("b = 'meduim'", &["`b`", "Did you mean `medium`?"]),
        ("b = 'v2:dpeth=3'", &["Did you mean `depth`?"]),
        ("b = 'v2:depth'", &["key=value"]),
        ("b = 'random:depth=2'", &["`depth`", "by"]),
        ("depth = 65", &["`depth`", "from 1 to 64"]),
        ("depth = []", &["`depth`", "empty"]),
        ("noise = nan", &["`noise`", "from 0 to 1"]),
        ("depth = [1,", &["it.toml:2", "not valid TOML"]),
        ("engines = ['easy', 'hard']", &["either", "`engines`"]),
        ("opening = 'a1 a1'", &["`opening`", "a1 is occupied"]),
        ("opening = 'a1 h9'", &["`h9`", "not a point"]),
        ("opening = 'nowhere.txt'", &["cannot read", "nowhere.txt"]),
        ("opening = 'bad.txt'", &["bad.txt:3", "`zz`"]),
        ("opening = 'binary.txt'", &["binary.txt", "not a text file"]),
        ("sprt = [5, 0]", &["`sprt`", "below"]),
        ("sprt = [0, 5]\nprecision = 0.1", &["either"]),
        ("alpha = 0.1", &["`alpha`", "without `sprt`"]),
        ("precision = 2", &["`precision`", "fraction"]),
        ("format = 3", &["formats 1 and 2"]),
        (
            "[[claim]]\nname = 'x'\nmetric = 'drwa'\nabove = 0",
            &["it.toml:4", "Did you mean `draw`?"],
        ),
        ("[[claim]]\nname = 'x'\nmetric = 'draw'\npublished = 86", &["it.toml:5", "0.86"]),
        ("[[claim]]\nname = 'x'\nmetric = 'draw'", &["it.toml:2", "exactly one"]),
        (
            "depth = [1, 2]\n[[contrast]]\nname = 'x'\nmetric = 'draw'\nminus = { depth = 3 }",
            &["it.toml:6", "only: 1, 2"],
        ),
        (axes, &["it.toml:6", "100,000"]),
        (&"# padding\n".repeat(110_000), &["it.toml", "1 MB"]),
    ];
    let scratch = Scratch::new();
    scratch.write("bad.txt", "a1\n\nzz\n").write("binary.txt", b"a1\0\xff");
    for (line, parts) in cases {
        scratch
            .write("it.toml", format!("a = 'v1'\n{line}"))
            .refused("run it.toml --out out", parts);
        assert!(!scratch.path("out").exists());
    }
    scratch.write("it.toml", "").refused("run it.toml", &["no engine"]);
    scratch
        .write("it.toml", b"a = 'v1'\nname = 'caf\xe9'")
        .refused("run it.toml", &["it.toml:2", "UTF-8"]);
}

#[test]
fn a_wrong_argument_is_refused_by_its_flag() {
    let scratch = Scratch::new();
    scratch.write("file", "");
    let cases: &[(&str, &[&str])] = &[
        ("run nowhere.toml", &["cannot read nowhere.toml"]),
        ("run .", &["holds no run"]),
        ("match eazy hard", &["engine A", "Did you mean `easy`?"]),
        ("match easy easy --games -2", &["--games", "whole number"]),
        ("match easy easy --variant nine", &["--variant", "Did you mean `nine-mens-morris`?"]),
        ("match easy easy --threads 0", &["--threads", "from 1"]),
        ("match easy easy --shard 0/2 --out out", &["--shard", "I/N"]),
        ("match easy easy --shard 1/2 --sprt 0,5 --out out", &["--shard", "stops early"]),
        ("match easy easy --resume", &["--out"]),
        ("match easy easy --sprt 5", &["--sprt", "0,10"]),
        ("match easy easy --confidence 95", &["--confidence", "0.95"]),
        ("match easy easy --out file", &["file", "it is a file"]),
        ("match easy easy --out file/below", &["file/below"]),
        ("perft --depth 65", &["--depth", "64"]),
        ("perft --depth 1 --position a1/a1/11,11/first", &["--position", "a1 holds two"]),
        ("perft --depth 1 --position a1/b2/12,11/first", &["--position", "13 pieces"]),
        ("perft --depth 1 --position a1/b2/first", &["--position", "a1,d2/b4/10,11/second"]),
        ("perft --depth 1 --position a1/b2/11,11/frist", &["Did you mean `first`?"]),
        ("perft --depth 1 --variant six-mens-morris --position a1/-/5,6/second", &["no point a1"]),
        ("search --engine random", &["--engine", "searches"]),
        ("stats binomial 5 4", &["TOTAL"]),
        ("stats binomial 0 0", &["TOTAL"]),
        ("stats pentanomial 0 0 0 0 0", &["at least one pair"]),
        ("openings --turns 9", &["--turns", "at most"]),
        ("report nowhere", &["nowhere"]),
        ("verify file", &["`moves`"]),
    ];
    for (words, parts) in cases {
        scratch.refused(words, parts);
        assert!(!scratch.path("out").exists());
    }
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let scratch = Scratch::new();
    for words in ["openings --turns 5", "completions zsh", "match random random --format csv"] {
        let mut child = scratch.command(words).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let ran: Ran = child.wait_with_output().unwrap().into();
        assert!(ran.status == Some(0) && !ran.err.contains("error"), "{words}: {ran:?}");
    }
}

#[test]
fn every_command_has_an_example_and_a_section_in_the_man_page() {
    let scratch = Scratch::new();
    let (help, man) = (scratch.ok("--help").out, scratch.ok("man").out);
    let listed = help.lines().take_while(|line| *line != "Options:");
    let commands: Vec<_> =
        listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(commands.len() >= 27);
    for command in commands {
        assert_mentions(
            &scratch.ok(&format!("{command} --help")).out,
            &["Example", &format!("  millstat {command}")],
        );
        assert_mentions(&man, &[&format!("MILLSTAT {}", command.to_uppercase())]);
    }
}
