//! Programs as they were in a commit: `git:REV:PATH`, `--build`, and the history that `rate` takes.

#![cfg(unix)]

use std::process::Command;

use crate::support::*;

const BUILD: &str = "--build 'mkdir -p bin && cc -o bin/engine engine.c'";

#[track_caller]
fn git(scratch: &Scratch, words: &str) -> String {
    let mut command = Command::new("git");
    command.args(["-c", "user.name=A", "-c", "user.email=a@example.org"]);
    command.args(shlex::split(words).unwrap()).current_dir(scratch.path(""));
    command
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env_remove("GIT_DIR")
        .env_remove("GIT_INDEX_FILE");
    let ran = Ran::from(command.output().unwrap());
    assert_eq!(ran.status, Some(0), "git {words}\n{}", ran.err);
    ran.out.trim().into()
}

/// Gives its short id.
fn commit(scratch: &Scratch, file: &str, content: &str) -> String {
    scratch.write(file, content);
    git(scratch, &format!("add {file}"));
    git(scratch, &format!("commit -m 'Change {file}'"));
    git(scratch, "rev-parse --short HEAD")
}

/// A Python engine in `bot/` that never shoots, and one in C that plays at random, both tagged `v1`.
fn repository() -> Scratch {
    let scratch = Scratch::new();
    git(&scratch, "init --initial-branch main");
    for path in ["bot/mine.py", "bot/tactics.py", "engine.c"] {
        let source = data_file("versions").join(path.trim_start_matches("bot/"));
        scratch.write(path, std::fs::read(source).unwrap());
    }
    scratch.write("style.h", "#define GREEDY 0").write(".gitattributes", "*.json export-ignore");
    git(&scratch, "add .");
    commit(&scratch, "bot/weights.json", r#"{"greed": 0}"#);
    git(&scratch, "tag v1");
    scratch
}

fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| &row[name]).collect()
}

#[test]
fn a_history_has_each_commit_that_changed_the_folder_and_the_checkout_is_left_alone() {
    let scratch = repository();
    let first = git(&scratch, "rev-parse --short HEAD");
    let weights = commit(&scratch, "bot/weights.json", r#"{"greed": 1}"#);
    commit(&scratch, "README", "This is no part of it.");
    let tactics = scratch.read("bot/tactics.py");
    git(&scratch, "switch --create side");
    commit(&scratch, "bot/tactics.py", "This never runs.");
    commit(&scratch, "bot/tactics.py", &tactics.replace("< greed", "> greed"));
    git(&scratch, "switch main");
    git(&scratch, "merge --no-ff side -m =Merge");
    let merge = git(&scratch, "rev-parse --short HEAD");
    scratch.write("bot/tactics.py", "Nor does this, which is staged.");
    git(&scratch, "add bot");

    let checkout = || [".git", "bot"].map(|folder| snapshot(&scratch.path(folder)));
    let before = checkout();
    let ran = scratch.ok("rate git:v1..HEAD:bot/mine.py --games 200 --format csv");
    assert!(checkout() == before);
    let rows = rows(&ran.out);
    assert_eq!(
        column(&rows, "engine"),
        [first, weights, merge].map(|id| format!("git:{id}:bot/mine.py"))
    );
    assert_eq!(column(&rows, "step"), ["", "gained", "lost"]);
    assert_eq!((&rows[2]["subject"], &rows[2]["rating"]), ("'=Merge", &rows[0]["rating"]));
    assert_mentions(&ran.err, &["bot/ is changed by 2 of the 3 later commits"]);

    let mut from_within = scratch.command("rate git:v1..:mine.py:greed=1 --games 20 --format csv");
    let ran = Ran::from(from_within.current_dir(scratch.path("bot")).output().unwrap());
    assert_eq!(ran.out.matches(":mine.py:greed=1,").count(), 3, "{}", ran.err);
}

#[test]
fn a_history_that_begins_on_a_merged_branch_has_what_the_merge_brought() {
    let scratch = repository();
    git(&scratch, "switch --create side");
    let first = commit(&scratch, "README", "This is no part of it.");
    git(&scratch, "switch main");
    commit(&scratch, "bot/weights.json", r#"{"greed": 1}"#);
    git(&scratch, "merge side -m Merge");
    let rows = scratch.csv(&format!("rate git:{first}..main:bot/mine.py --games 20"));
    assert_eq!(column(&rows, "subject"), ["Change README", "Merge"]);
}

#[test]
fn a_compiled_program_is_built_once_for_each_tree_and_command() {
    let scratch = repository();
    commit(&scratch, "style.h", "#define GREEDY 1");
    commit(&scratch, "style.h", "#define GREEDY 0");
    let command = format!("rate git:v1..HEAD:bin/engine {BUILD} --games 200 --format csv");
    let ran = scratch.ok(&format!("{command} --out out"));
    assert_eq!(column(&rows(&ran.out), "step"), ["", "gained", "lost"]);
    // The last commit has the first one's tree.
    assert_eq!(
        (ran.err.matches("Building").count(), scratch.table("out/games.csv").len()),
        (2, 400)
    );
    assert!(!scratch.ok(&format!("{command} --out out --resume")).err.contains("Building"));
    assert!(!scratch.path("bin").exists());

    let otherwise = command.replace("cc -o", "cc -O1 -o");
    scratch.refused(&format!("{otherwise} --out out --resume"), &["another engine"]);
    std::fs::remove_dir_all(scratch.path(".cache")).unwrap();
    scratch.ok("run out --out again");
    scratch.assert_same_tables("out", "again");
}

#[test]
fn a_folder_repeats_with_its_commit_after_the_branch_has_moved() {
    let scratch = repository();
    let first = git(&scratch, "rev-parse --short HEAD");
    let command = "match git:main:bot/mine.py random --games 20";
    scratch.ok(&format!("{command} --out out"));
    commit(&scratch, "bot/weights.json", r#"{"greed": 1}"#);
    let elsewhere = Scratch::new();
    elsewhere.ok(&format!("run {} --out again", scratch.path("out").display()));
    scratch.assert_same_tables("out", elsewhere.path("again").to_str().unwrap());
    scratch.refused(
        &format!("{command} --out out --resume"),
        &["cannot resume", "git:main has moved", &format!("write git:{first} in")],
    );
    scratch.ok(&format!("match git:{first}:bot/mine.py random --games 40 --out out --resume"));
}

#[test]
fn the_gate_is_one_line() {
    let scratch = repository();
    commit(&scratch, "bot/weights.json", r#"{"greed": 1}"#);
    commit(&scratch, "README", "Nothing has changed.");
    let gate = "match ./bot/mine.py git:HEAD~1:bot/mine.py --sprt=-30,0 --gate";
    scratch.ok(gate);
    commit(&scratch, "bot/weights.json", r#"{"greed": 0}"#);
    assert_eq!(scratch.run(gate).status, Some(3));
}

#[test]
fn it_stands_wherever_a_program_may() {
    let scratch = repository();
    let name = format!("git:{}:", git(&scratch, "rev-parse --short HEAD"));
    let exam = scratch.csv(&format!("exam git:v1:bin/engine {BUILD}"));
    assert_eq!(exam[0]["engine"], format!("{name}bin/engine"));
    assert_mentions(&scratch.ok(&format!("play --engine git:v1:bin/engine {BUILD}")).out, &[&name]);
    scratch.ok(&format!("plan --elo 20 git:v1:bin/engine random --games 40 {BUILD}"));
    scratch
        .ok("tune --engine git:main:bot/mine.py --parameter greed=0.0..1.0 --games 20 --out tuned");
    assert!(scratch.read("tuned/best.txt").starts_with(&name));

    scratch
        .write("sweep.toml", "a = 'git:v1:bot/mine.py'\nb = 'random'\ngreed = [0, 1]\ngames = 40");
    let summary = scratch.csv("run sweep.toml");
    let score =
        |greed: u8| find(&summary, &format!("metric=a_score greed={greed}")).number("estimate");
    assert!(score(1) > score(0) + 0.3);

    let declared =
        "build = 'cc -o it engine.c'\n[external.old]\ncommand = 'git:v1:it'\nprotocol = 'json'";
    scratch.write("declared.toml", declared);
    let rows = scratch.csv("rate old --declarations declared.toml --games 40");
    assert_eq!(
        rows[0]["rating"],
        scratch.csv(&format!("rate git:v1:bin/engine {BUILD} --games 40"))[0]["rating"]
    );
}

#[test]
fn a_commit_that_does_not_build_is_named_with_the_way_around_and_no_game_is_lost() {
    let scratch = repository();
    let command = format!("rate git:v1..HEAD:bin/engine {BUILD} --games 40 --out out");
    scratch.ok(&command);
    let broken = commit(&scratch, "style.h", "#error This is unfinished");
    commit(&scratch, "style.h", "#define GREEDY 1");

    let before = snapshot(&scratch.path("out"));
    for flag in ["--resume", "--force"] {
        let parts = [&format!("commit {broken} does not build"), "This is unfinished"];
        scratch.refused(&format!("{command} {flag}"), &parts);
    }
    assert!(snapshot(&scratch.path("out")) == before);
    let error = scratch.run(&command).err;
    let others = error.trim().rsplit_once("name: ").unwrap().1;
    let rows = scratch.csv(&format!("rate {others} {BUILD} --games 40 --out out --resume"));
    assert_eq!(rows.len(), 2);
}

#[test]
fn what_git_cannot_give_is_refused_with_its_cause() {
    let scratch = repository();
    commit(&scratch, "bot/weights.json", "{}");
    let second = commit(&scratch, "bot/late.py", "");
    let refused = |engine: &str, parts: &[&str]| scratch.refused(&format!("rate {engine}"), parts);
    refused(
        "git:v1..HEAD:bot/late.py",
        &["has no file bot/late.py", &format!("name: git:{second}")],
    );
    refused("git:HEAD:bot/late.py", &[&second, "the ranges before and after it"]);
    refused("git:HEAD:engine", &[&second, "has no file engine", "--build"]);
    refused("git:HEAD:engine --build true", &["`true` has made none"]);
    refused("git:HEAD:bot", &["not its folder"]);
    refused("git:HEAD:../mine.py", &["in the repository"]);
    refused("git:v2:bot/mine.py", &["no commit `v2`"]);
    refused("git:--all:bot/mine.py", &["no commit `--all`"]);
    refused("git:HEAD", &["git:REV:PATH"]);
    refused("git:HEAD..v1:bot/mine.py", &["does not come before"]);
    refused("git:v1...HEAD:bot/mine.py", &["A..B"]);
    refused("easy --build make", &["--build", "only for programs from git"]);
    scratch.refused("match git:v1..HEAD:bot/mine.py easy", &["only `rate`"]);
    scratch.refused("exam easy --build make", &["only for programs from git"]);

    let shallow = Scratch::new();
    shallow.refused("rate git:HEAD:mine.py", &["no repository"]);
    git(&shallow, &format!("clone --depth 1 file://{} .", scratch.path("").display()));
    for engine in ["git:HEAD~1:bot/mine.py", "git:v1..HEAD:bot/mine.py"] {
        shallow.refused(&format!("rate {engine}"), &["shallow clone", "--unshallow"]);
    }
    shallow.ok(&format!("match git:HEAD:bin/engine random --games 2 {BUILD}"));
}

#[test]
fn git_and_build_are_still_free_as_names_of_a_program_and_its_setting() {
    let scratch = repository();
    let declared = "[external.git]\ncommand = 'bot/mine.py'\nprotocol = 'json'";
    let file =
        format!("a = 'git:greed=1'\nb = 'bot/mine.py'\nbuild = [1, 2]\ngames = 2\n{declared}");
    let summary = scratch.write("it.toml", file).csv("run it.toml");
    assert_eq!(&find(&summary, "metric=a_score build=2")["b"], "bot/mine.py:build=2");
}
