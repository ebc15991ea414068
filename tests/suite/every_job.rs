//! Every kind of job resumes, refuses and replaces as a run does.

use std::path::Path;

use crate::support::*;

const SMALL: &str = "--variant five-mens-morris:pieces=4";

/// Until a job has stored some work in its workplace.
pub fn wait_for_work(workplace: &Path) {
    const FIRST_LINE: u64 = 27;
    wait_until(|| {
        workplace.join("journal.bin").metadata().is_ok_and(|file| file.len() > FIRST_LINE)
    });
}

/// Starts a long job, and kills it once it has stored some work in the folder `out`.
pub fn kill_at_work(scratch: &Scratch, command: &str, out: &str) {
    let mut child = scratch.command(&format!("{command} --out {out}")).spawn().unwrap();
    wait_for_work(&scratch.path(out).join(".millstat"));
    child.kill().and_then(|()| child.wait()).unwrap();
}

/// The one command that a message gives on a line of its own, without the program's name.
#[cfg_attr(not(unix), expect(dead_code))]
pub fn printed_command(ran: &Ran) -> String {
    let commands = ran.err.lines().filter_map(|line| line.split_once("/millstat "));
    let [(_, words)] = commands.collect::<Vec<_>>()[..] else { panic!("{}", ran.err) };
    words.into()
}

fn with_run_and_tables() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok(&format!("solve {SMALL} --out tables"));
    scratch.ok(&format!("match v3:nodes=300 easy {SMALL} --games 400 --out out"));
    scratch
}

/// `old` is done first. `new` is then refused, forced, interrupted, and resumed by the command that it
/// prints. It takes seconds, so that it is still at work when the signal comes.
#[cfg(unix)]
#[track_caller]
fn assert_replaces_only_when_finished(
    prepare: fn() -> Scratch,
    old: &str,
    new: &str,
    workplace: &str,
) {
    let (scratch, unbroken) = (prepare(), prepare());
    scratch.ok(old);
    let finished = || {
        let mut files = snapshot(&scratch.path(""));
        files.retain(|name, _| !name.contains(".millstat"));
        files
    };
    let before = finished();
    for flag in ["", "--resume"] {
        scratch.refused(&format!("{new} {flag}"), &["--force"]);
    }
    let child = scratch.command(&format!("{new} --force --threads 1")).spawn().unwrap();
    wait_for_work(&scratch.path(workplace));
    let ran = interrupt(child);
    assert_eq!(ran.status, Some(130), "{}", ran.err);
    assert!(finished() == before);

    scratch.ok(&printed_command(&ran).replace("--threads 1", ""));
    unbroken.ok(new);
    scratch.assert_same_tables(".", unbroken.path("").to_str().unwrap());
    assert!(snapshot(&scratch.path("")).keys().all(|name| !name.contains(".millstat")));
    assert!(!scratch.path(workplace).exists());
}

#[cfg(unix)]
#[test]
fn a_reproduction_is_replaced_only_by_one_that_is_forced_and_finished() {
    let (old, new) =
        ("reproduce first-move --games 20", "reproduce first-move --games 3000 --seed 7");
    assert_replaces_only_when_finished(
        Scratch::new,
        old,
        new,
        "runs/reproduce-first-move/.millstat",
    );
}

#[cfg(unix)]
#[test]
fn an_exam_is_replaced_only_by_one_that_is_forced_and_finished() {
    let (old, new) = ("exam easy --out out", "exam v3:nodes=3000 --out out");
    assert_replaces_only_when_finished(Scratch::new, old, new, "out/.millstat");
}

#[cfg(unix)]
#[test]
fn a_tuning_is_replaced_only_by_one_that_is_forced_and_finished() {
    let tune =
        |games| format!("tune --engine v2:depth=3 --parameter two=0..40 --games {games} --out out");
    assert_replaces_only_when_finished(Scratch::new, &tune(40), &tune(12_000), "out/.millstat");
}

#[cfg(unix)]
#[test]
fn weights_are_replaced_only_by_a_tuning_that_is_forced_and_finished() {
    let tune = |games| format!("tune --games {games} --rounds 2 --out w.csv");
    assert_replaces_only_when_finished(
        Scratch::new,
        &tune(4),
        &tune(100),
        "w.csv.unfinished/.millstat",
    );
}

#[cfg(unix)]
#[test]
fn a_review_is_replaced_only_by_one_that_is_forced_and_finished() {
    let (old, new) = ("review out --tables tables", "review out --judge v3:nodes=1000");
    assert_replaces_only_when_finished(with_run_and_tables, old, new, "out/.millstat/review");
}

#[cfg(unix)]
#[test]
fn blunders_are_replaced_only_by_a_count_that_is_forced_and_finished() {
    let old = "blunders out --tables tables --positions 10 --course";
    let new = "blunders out --tables tables --positions 15000";
    assert_replaces_only_when_finished(
        with_run_and_tables,
        old,
        new,
        "out/.millstat/count-of-blunders",
    );
}

#[test]
fn tables_are_replaced_only_by_a_solve_that_is_forced_and_finished() {
    let (scratch, new) = (Scratch::new(), "solve --variant six-mens-morris --out out");
    scratch.ok(&format!("solve {SMALL} --out out"));
    let before = snapshot(&scratch.path("out"));
    scratch.refused(new, &["different solve", "five-mens-morris", "--force"]);
    let mut child = scratch.command(&format!("{new} --force --threads 1")).spawn().unwrap();
    wait_until(|| scratch.path("out/.replacement/4-4.table").exists());
    child.kill().and_then(|()| child.wait()).unwrap();
    let mut now = snapshot(&scratch.path("out"));
    now.retain(|name, _| !name.starts_with(".replacement"));
    assert!(now == before);

    assert!(!scratch.ok(&format!("{new} --force")).err.contains(" 0 solved already"));
    scratch.ok(&new.replace("--out out", "--out whole"));
    let [mut forced, whole] = ["out", "whole"].map(|folder| snapshot(&scratch.path(folder)));
    forced.retain(|name, _| !name.starts_with('.'));
    assert!(forced == whole && !scratch.path("out/.replacement").exists());
}

#[test]
fn bad_input_spares_unfinished_work_even_with_force() {
    let scratch = with_run_and_tables();
    scratch.write("junk.csv", "junk").ok("match easy easy --games 2 --out big");
    kill_at_work(&scratch, "match easy easy --games 1e9", "job");
    let journal = || std::fs::read(scratch.path("job/.millstat/journal.bin")).unwrap();
    let before = journal();
    for (command, cause) in [
        ("review none.csv", "none.csv"),
        ("review junk.csv", "junk.csv"),
        ("review big --tables tables", "none is for morabaraba"),
        ("review out --judge v4", "v4"),
        ("analyze none.csv", "none.csv"),
        ("exam easy --positions none.csv", "none.csv"),
        ("tune --engine ./none --parameter x=0..3", "none"),
        ("match ./none easy", "none"),
    ] {
        scratch.refused(&format!("{command} --out job --force"), &[cause]);
        assert!(journal() == before, "{command}");
    }
}

#[test]
fn a_smaller_job_is_refused_and_a_larger_one_goes_on() {
    for (small, large, needs_resume) in [
        (
            "reproduce first-move --games 4 --out job",
            "reproduce first-move --games 20 --out job",
            true,
        ),
        ("reproduce board --out job", "reproduce board parity --out job", true),
        ("exam easy --out job", "exam random easy --out job", true),
        (
            "blunders out --tables tables --positions 5",
            "blunders out --tables tables --positions 9",
            false,
        ),
        ("blunders out --tables tables", "blunders out --tables tables --by-phase --course", false),
    ] {
        let (scratch, unbroken) = (with_run_and_tables(), with_run_and_tables());
        scratch.ok(small);
        if needs_resume {
            scratch.refused(large, &["--resume", "--force"]);
        }
        scratch.ok(&format!("{large} {}", if needs_resume { "--resume" } else { "" }));
        for flag in ["", "--resume"] {
            scratch.refused(&format!("{small} {flag}"), &["--force"]);
        }
        unbroken.ok(large);
        scratch.assert_same_tables(".", unbroken.path("").to_str().unwrap());
    }
}

#[test]
fn answers_that_cannot_be_given_again_are_kept_by_resume_alone() {
    let scratch = with_run_and_tables();
    scratch.write("exam.csv", scratch.ok("exam --tables tables --count 20").out);
    let exam = "exam --positions exam.csv --out exam v3:ms=1";
    scratch.ok(exam);
    let (answers, journal) = (scratch.read("exam/answers.csv"), scratch.path("exam/journal.bin"));
    let stored = std::fs::read(&journal).unwrap();
    scratch.refused(exam, &["cannot be made again", "--resume"]);
    scratch.ok(&format!("{exam} easy --resume"));
    assert!(scratch.read("exam/answers.csv").starts_with(&answers));
    assert!(std::fs::read(&journal).unwrap().starts_with(&stored));
    scratch
        .write("exam/journal.bin", stored)
        .refused(&format!("{exam} easy --resume"), &["journal.bin"]);
}

#[test]
fn a_review_within_a_reproduction_outlasts_its_repeat() {
    let (scratch, reproduce) = (Scratch::new(), "reproduce first-move --games 4 --out out");
    scratch.ok(&format!("{reproduce} --games-format csv"));
    scratch.ok("review out/first-move --judge easy");
    let before = scratch.csv_files("out");
    scratch.ok(reproduce);
    assert!(scratch.csv_files("out") == before);
    scratch.refused("review out/first-move --judge medium", &["different review"]);
}

#[test]
fn a_review_that_is_refused_midway_leaves_nothing_in_the_way() {
    let scratch = Scratch::new();
    scratch.write("it.csv", "first,second,result,moves\nAda,Bo,first,b2 b2\n");
    scratch.refused("review it.csv --out out", &["it.csv:2"]);
    assert!(!scratch.path("out").exists());
}

#[cfg(unix)]
#[test]
fn an_exam_warns_of_a_hang_stops_after_a_few_and_goes_on_when_it_is_told_to() {
    let hook =
        r#"case $line in *'"history":[]'*) echo "$line" | grep -qFf hard && sleep 99;; esac"#;
    let scratch = crate::programs::program(hook);
    scratch.ok(&format!("solve {SMALL} --out tables"));
    scratch.write("exam.csv", scratch.ok("exam --tables tables --count 22").out);
    let hard = scratch.table("exam.csv")[1..4]
        .iter()
        .map(|it| format!("\"{}\"\n", &it["position"]))
        .collect::<String>();
    // With three threads it waits for one deadline, and not three.
    let ran =
        scratch.write("hard", hard).run("exam ./mine --positions exam.csv --threads 3 --out out");
    assert_eq!(ran.status, Some(1));
    assert_mentions(&ran.err, &["warning: ./mine first failed at", "has hung in 3 of the first 4"]);
    assert!(!scratch.path("out/answers.csv").exists());
    scratch.ok(&printed_command(&ran));
    let answers = scratch.table("out/answers.csv");
    assert!(
        answers.len() == 22 && answers.iter().filter(|it| !it["failure"].is_empty()).count() == 3
    );
}
