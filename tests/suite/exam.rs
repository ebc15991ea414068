//! Setting engines positions with known true values.

use std::collections::BTreeSet;

use crate::manual::assert_documented;
use crate::support::*;

const SMALL: &str = "five-mens-morris:pieces=4";
const EXAM: &str = "exam --variant five-mens-morris:pieces=4 --positions exam.csv";

fn with_questions(count: usize) -> Scratch {
    let scratch = Scratch::new();
    scratch.ok(&format!("solve --variant {SMALL} --out tables"));
    scratch.write("exam.csv", scratch.ok(&format!("exam --tables tables --count {count}")).out);
    scratch
}

#[test]
fn the_best_turns_are_those_that_keep_the_value_and_some_turn_does_not() {
    let scratch = with_questions(25);
    let questions = scratch.table("exam.csv");
    assert_eq!(questions.iter().map(|it| &it["position"]).collect::<BTreeSet<_>>().len(), 25);
    for question in &questions {
        let rows =
            scratch.csv(&format!("probe --tables tables --position={}", &question["position"]));
        let keeping = rows[1..].iter().filter(|row| row["value"] == rows[0]["value"]);
        let keeping: BTreeSet<_> = keeping.map(|row| &row["turn"]).collect();
        assert_eq!(keeping, question["best"].split(' ').collect());
        assert!(keeping.len() < rows.len() - 1);
    }
    let again = scratch.ok("exam --tables tables --count 25 --threads 3").out;
    assert_eq!(again, scratch.read("exam.csv"));
}

#[test]
fn the_shares_are_those_of_the_answers_and_a_difference_is_paired() {
    let scratch = with_questions(300);
    let engines = "perfect:tables=tables v1:depth=1 v1:depth=1,mill=31";
    let rows = scratch.csv(&format!("{EXAM} {engines} --threads 1 --out one"));
    scratch.ok(&format!("{EXAM} {engines} --threads 3 --out three"));
    scratch.assert_same_tables("one", "three");
    assert_eq!(rows, scratch.table("one/exam.csv"));
    assert_documented(&scratch, "one");

    let answers = scratch.table("one/answers.csv");
    for answer in &answers {
        let is_best = answer["best"].split(' ').any(|turn| turn == &answer["turn"]);
        assert_eq!(&answer["is_right"], is_best.to_string());
    }
    let wrong = |engine: &str, phase: &str| {
        let own = answers.iter().filter(|it| &it["engine"] == engine && &it["is_right"] == "false");
        own.filter(|it| phase == "all" || &it["phase"] == phase).count() as f64
    };
    for row in &rows {
        let count = wrong(&row["engine"], &row["phase"]) - wrong(&row["minus"], &row["phase"]);
        assert_eq!(row.number("count"), count);
        assert_near(row.number("estimate"), count / row.number("total"), 1e-9);
        assert!(row.covers(row.number("estimate")));
    }
    assert_eq!(rows[0].number("count"), 0.0);
    let alone = find(&rows, "engine=v1:depth=1 minus= phase=all");
    let difference = find(&rows, "minus=v1:depth=1 phase=all");
    assert!(alone.number("count") > 20.0 && difference.width() < alone.width() / 2.0);
    assert!(difference.covers(0.0) && difference.width() > 0.0);
}

#[test]
fn the_verdict_and_the_wrong_answers_are_in_the_terminal_and_on_the_page() {
    let scratch = with_questions(200);
    let said = scratch.ok(&format!("{EXAM} random medium --out out")).out;
    scratch.ok("report out");
    let (page, answers) = (scratch.read("out/report.html"), scratch.table("out/answers.csv"));
    let wrong = answers.iter().find(|it| &it["is_right"] == "false").unwrap();
    let exam = scratch.table("out/exam.csv");
    let rate = |wanted| format!("{:.1}% (", 100.0 * find(&exam, wanted).number("estimate"));
    let placing = &find(&exam, "engine=random minus= phase=placing")["total"];
    let words = [
        &*format!("random is wrong in {}", rate("engine=random minus= phase=all")),
        &format!("and medium in {}", rate("engine=v2:depth=4 minus= phase=all")),
        "Most of the errors of random come while placing",
        &format!("of {placing} positions"),
        "medium errs less than random with 95% confidence",
    ];
    assert!(said.lines().all(|line| line.chars().count() <= 100));
    assert_mentions(&said.replace('\n', " "), &words);
    assert_mentions(&page, &words);
    assert_mentions(&page, &["<h3>Some of the wrong answers</h3>", &wrong["position"]]);
    let twins = scratch.ok(&format!("{EXAM} v1:depth=1 v1:depth=1,mill=31")).out;
    assert_mentions(&twins.replace('\n', " "), &["may be chance"]);
    scratch.refused(&format!("{EXAM} easy --out out"), &["different exam", "--force"]);
    scratch.refused("match easy easy --games 2 --out out", &["exam"]);
}

#[test]
fn the_built_in_positions_need_no_tables_and_rank_the_levels() {
    for (variant, count) in [("morabaraba", 3972.0), ("nine-mens-morris", 3976.0)] {
        let rows = Scratch::new().csv(&format!("exam random easy --variant {variant}"));
        let gap = find(&rows, "minus=random phase=all");
        assert!(gap.number("total") == count && gap.number("high") < -0.1, "{gap:?}");
    }
    Scratch::new().refused("exam easy --variant triodi", &["triodi", "--positions"]);
}

#[cfg(unix)]
#[test]
fn a_program_sits_it_and_an_answer_that_is_no_turn_is_wrong_and_said_to_be() {
    let scratch = with_questions(20);
    crate::programs::with_program(&scratch, "mine", ":");
    crate::programs::with_program(&scratch, "lost", r#"echo '{"turn": "a1xa1"}'; continue"#);
    crate::programs::with_program(&scratch, "dead", "exit 1");
    let ran = scratch.ok(&format!("{EXAM} ./mine ./lost --out out"));
    assert_mentions(&ran.out, &["20 answers with no legal turn"]);
    let answers = scratch.table("out/answers.csv");
    for (own, lost) in answers[..20].iter().zip(&answers[20..]) {
        assert_eq!(own["turn"], game(SMALL, &own["position"], "").legal_turns()[0].to_string());
        assert!(&lost["is_right"] == "false" && !lost["failure"].is_empty());
    }
    scratch.refused(&format!("{EXAM} ./dead"), &["dead"]);
}

#[test]
fn a_file_of_positions_is_read_as_people_save_it_or_refused_by_its_line() {
    let scratch = Scratch::new();
    scratch.write(
        "it.csv",
        utf16("Note;Best;Position\r\nmill;a7xd2 a7xg7;a1,a4/d2,g7/10,10/first\r\n"),
    );
    assert_eq!(
        &scratch.csv("exam v1:depth=1 --positions it.csv --variant morabaraba")[0]["count"],
        "0"
    );
    scratch.refused("exam v1:depth=1 --positions it.csv", &["--variant"]);
    for (text, cause) in [
        ("position\nstart", "`position` and `best`"),
        ("position,best\n", "holds no position"),
        ("position,best\nstart,a1\nstart,a1-a4", "it.csv:3"),
        ("position,best\nstart,", "`best` is empty"),
        ("position,best\nnowhere,a1", "`position`"),
    ] {
        scratch
            .write("it.csv", text)
            .refused("exam easy --positions it.csv --variant morabaraba", &[cause]);
    }
}

#[test]
fn a_file_is_marked_as_the_game_that_it_names() {
    let scratch = with_questions(20);
    let command = "exam easy hard --positions exam.csv";
    assert_eq!(scratch.csv(command), scratch.csv(&format!("{EXAM} easy hard")));
    assert_mentions(&scratch.ok(&format!("{command} --out out")).out, &["a match decides"]);
    assert_eq!(&scratch.csv("exam easy --positions out/answers.csv")[0]["variant"], SMALL);
    scratch.ok(&format!("{command} --variant {SMALL},quiet_limit=50"));
    scratch.refused(&format!("{command} --variant morabaraba"), &["exam.csv:2", SMALL]);
}

#[test]
fn a_position_counts_once_up_to_symmetry() {
    let scratch = Scratch::new();
    let [one, mirrored] =
        ["\"a1,a4/d2,g7/10,10/first\",a7xd2\n", "\"g1,g4/d2,a7/10,10/first\",g7xd2\n"];
    scratch.write("it.csv", format!("position,best\n{}", [one, mirrored].concat().repeat(50)));
    let ran = scratch.ok("exam easy random --positions it.csv --variant morabaraba --format csv");
    assert_mentions(&ran.err, &["99 positions repeat"]);
    assert!(rows(&ran.out).iter().all(|row| &row["total"] == "1"));
}
