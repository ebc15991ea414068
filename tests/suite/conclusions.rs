//! A page opens with what its games bear out, and people are not called engines.

use crate::reports::figures;
use crate::support::*;

/// The question and the answer.
fn opening_of(scratch: &Scratch, command: &str) -> String {
    scratch.ok(&format!("{command} --out out --force"));
    scratch.ok("report out");
    let page = scratch.read("out/report.html");
    page.split_once("<h2>").unwrap().1.split_once("</p>").unwrap().0.into()
}

#[test]
fn the_page_of_a_match_says_who_is_stronger_and_by_how_much() {
    let scratch = Scratch::new();
    let opening = opening_of(&scratch, "match easy medium --games 200 --opening-turns 4");
    let pair = &scratch.table("out/pairs.csv")[0];
    let [wins, draws, losses] = ["wins", "draws", "losses"]
        .map(|it| pair.number(&format!("{it}_as_first")) + pair.number(&format!("{it}_as_second")));
    let lead = -find(&scratch.table("out/summary.csv"), "metric=elo").number("estimate");
    assert_mentions(
        &opening,
        &[
            "Which is stronger, easy or medium?",
            &format!("medium is ahead of easy by {lead:.0} ("),
            &format!("from {wins} wins, {draws} draws and {losses} losses"),
        ],
    );
    assert!(!scratch.read("out/figures/estimates.svg").contains("a_score"));
    find(&scratch.table("out/figures/estimates.csv"), "label=a_score_as_first");

    let sweep = opening_of(&scratch, "match random medium --games 20");
    assert!(sweep.contains("medium won every game against random") && !sweep.contains("inf"));
    assert_mentions(&opening_of(&scratch, "match easy random --sprt 0,50"), &["The test passes"]);
    assert_mentions(&opening_of(&scratch, "match random easy --sprt 0,50"), &["The test fails"]);
}

#[test]
fn the_page_of_an_experiment_sums_up_its_tests_and_says_why_a_claim_differs() {
    let scratch = Scratch::new();
    let cases = [
        (
            "a = ['easy', 'random:by=turn']\nb = 'v1:depth=1,ties=random'\nsprt = [0, 100]",
            "passes in 1 cell and fails in 1 cell",
        ),
        ("a = 'easy'\nb = 'random'\npieces = [6, 9]", "easy is the stronger in 2 of 2 cells"),
        ("engines = ['random', 'easy', 'v1:depth=1,noise=0.5']", "easy has the highest rating"),
        (
            "a = 'random'\n[[claim]]\nname = 'all'\nmetric = 'draw'\npublished = 1",
            "“all” differs from our games. The published 100% lies outside",
        ),
    ];
    for (keys, expected) in cases {
        scratch.write("it.toml", format!("games = 200\n{keys}"));
        assert_mentions(&opening_of(&scratch, "run it.toml"), &[expected]);
    }
}

#[test]
fn a_round_robin_shows_its_map_and_its_ratings_and_no_line() {
    let scratch = Scratch::new();
    let engines = "['v2:depth=1', 'v2:depth=2', 'v2:depth=3', 'random']";
    scratch.write("it.toml", format!("games = 20\nengines = {engines}"));
    scratch.ok("run it.toml --out league");
    scratch.ok("report league");
    let page = scratch.read("league/report.html");
    assert!(page.find("head-to-head.svg").unwrap() < page.find("ratings.svg").unwrap());
    assert!(!page.contains("by-depth") && !page.contains("by-b_depth"));
}

#[test]
fn any_number_that_varies_gets_a_line() {
    let cases = [
        ("a = 'easy'\nb = 'v1:depth=1,noise=0.1'\nnoise = [0, 0.1, 0.3]", "noise", "0 0.1 0.3"),
        ("a = ['easy', 'easy:mill=5', 'easy:mill=500']\nb = 'random'", "mill", "5 30 500"),
        ("a = 'easy'\nb = 'v2'\nb_depth = [1, 2, 3]", "b_depth", "1 2 3"),
        ("a = 'v2'\nb = 'easy'\ndepth = [1, 2, 3]", "depth", "1 2 3"),
        ("a = 'random'\npieces = [6, 9, 12]", "pieces", "6 9 12"),
        ("a = 'random'\nopening_turns = [0, 2, 4]", "opening_turns", "0 2 4"),
    ];
    for (keys, axis, values) in cases {
        let scratch = Scratch::new();
        scratch.write("it.toml", format!("games = 20\n{keys}"));
        opening_of(&scratch, "run it.toml");
        let lines = figures(&scratch, "out").into_iter().filter(|it| it.starts_with("by-"));
        assert_eq!(lines.collect::<Vec<_>>(), [format!("by-{axis}")]);
        let dots = scratch.table(&format!("out/figures/by-{axis}.csv"));
        assert_eq!(dots.iter().map(|dot| &dot[axis]).collect::<Vec<_>>().join(" "), values);
        assert!(
            dots.iter().all(|dot| dot["series"].is_empty() && dot["panel"].is_empty()),
            "{dots:?}"
        );
    }
}

#[test]
fn two_lists_of_engines_are_rated_as_their_round_robin_is() {
    let scratch = Scratch::new();
    let engines = "['v1:depth=1', 'v1:depth=2', 'v1:depth=3']";
    let common = "games = 200\nopening_turns = 4\nanchor = 'v1:depth=1'";
    scratch
        .write("both.toml", format!("{common}\na = {engines}\nb = {engines}"))
        .ok("run both.toml");
    scratch.write("once.toml", format!("{common}\nengines = {engines}")).ok("run once.toml");
    let [both, once] = ["both", "once"].map(|it| scratch.table(&format!("runs/{it}/ratings.csv")));
    assert_eq!(both.len(), 3);
    for (twice, once) in both.iter().zip(&once).filter(|it| it.0.width() > 0.0) {
        assert_near(twice.number("elo"), once.number("elo"), once.width() / 4.0);
    }
    // Each pairing plays the same games in both its cells, which tell no more than once. It takes
    // more games for a width to settle.
    let [both, once] = ["both", "once"].map(|it| {
        scratch.ok(&format!("run {it}.toml --games 2000 --out {it}"));
        scratch.table(&format!("{it}/ratings.csv"))
    });
    for (twice, once) in both.iter().zip(&once).filter(|it| it.0.width() > 0.0) {
        assert_near(twice.width(), once.width(), once.width() / 4.0);
    }
}

#[test]
fn a_list_of_openings_goes_by_the_name_of_its_file() {
    let scratch = Scratch::new();
    scratch.write("corners.txt", "a1\nb2\n").write("sides.txt", "d1\nd2\n");
    scratch.write(
        "it.toml",
        "games = 20\na = 'easy'\nb = 'random'\nopening = ['corners.txt', './sides.txt']",
    );
    let printed = [
        scratch.ok("run it.toml --out out").out,
        scratch.ok("run out --out again").out,
        scratch.ok("compare out again").out,
        scratch.ok("export out --rounded").out,
        scratch.ok("export out/pairs.csv --rounded").out,
    ];
    scratch.ok("report out");
    for text in printed.into_iter().chain([scratch.read("out/report.html")]) {
        assert!(
            text.contains("corners.txt")
                && text.contains("sides.txt")
                && !text.replace("list-style", "").contains("list-"),
            "{text}"
        );
    }
    assert!(scratch.table("out/summary.csv")[0]["opening"].starts_with("list-"));
}

#[test]
fn the_games_of_people_get_no_word_on_engines() {
    let scratch = Scratch::new();
    let game =
        |players: &str, result: &str, ending: &str| format!("{players},{result},{ending},a1 d2\n");
    let level = game("Ann,Bo", "1-0", "timeout")
        + &game("Bo,Ann", "1-0", "adjudicated").repeat(2)
        + &game("Ann,Bo", "1-0", "resign");
    let club = level.clone() + &game("Cy,Ann", "0-1", "resign") + &game("Cy,Cy", "0-1", "resign");
    for games in [level, club, game("Cy,Cy", "0-1", "resign")] {
        scratch.write("club.csv", format!("first,second,result,ending,moves\n{games}"));
        let ran = scratch.ok("analyze club.csv --out out --force");
        scratch.ok("report out");
        let page = scratch
            .read("out/report.html")
            .replace("seeded engine tournaments", "")
            .replace("panel,engine,", "");
        for text in [ran.out, ran.err, page] {
            for word in ["engine", "--opening-turns", "logs/", "perfectly", " 1 games"] {
                assert!(!text.contains(word), "{word} in {text}");
            }
        }
    }
}

#[test]
fn a_mistake_is_shown_with_what_it_cost_and_the_better_turn() {
    let scratch = Scratch::new();
    let variant = "--variant five-mens-morris:pieces=4";
    scratch.ok(&format!("solve {variant} --out tables"));
    scratch.ok(&format!("match random easy {variant} --games 40 --out out"));
    scratch.ok("review out --tables tables");
    scratch.ok("report out");
    let (page, worst) = (scratch.read("out/report.html"), &scratch.table("out/mistakes.csv")[0]);
    let [before, after, best] = ["value_before", "value_after", "best"].map(|it| &worst[it]);
    assert_mentions(
        &page,
        &[&format!("This turned a {before} into a {after}, and {best} kept the {before}.")],
    );
    assert!(page.split("class=\"board\"").skip(1).all(|board| board.contains("class=\"better\"")));
    let row = find(&scratch.table("out/review.csv"), "engine=random phase=all metric=lost").clone();
    let rounded = format!(
        "| random | all | lost | {} | 40 | {:.1}% (",
        &row["count"],
        100.0 * row.number("estimate")
    );
    assert_mentions(&scratch.ok("export out/review.csv --rounded").out, &[&rounded]);
    assert_mentions(
        &scratch.ok("export tables/endgames.csv --rounded --format latex").out,
        &[r"\toprule"],
    );
}
