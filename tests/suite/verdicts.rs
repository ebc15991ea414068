//! The rule for verdicts, and what each verdict tells of itself.

use crate::support::*;

fn judged(experiment: &str, claims: &[&str]) -> Vec<Row> {
    let claims = claims
        .iter()
        .enumerate()
        .map(|(name, keys)| format!("\n[[claim]]\nname = '{name}'\n{keys}"));
    let scratch = Scratch::new();
    scratch.write("it.toml", experiment.to_owned() + &claims.collect::<String>());
    scratch.ok("run it.toml --out out --no-games");
    scratch.table("out/claims.csv")
}

#[test]
fn a_small_sample_can_refute_a_figure_but_not_confirm_it() {
    let rows = judged(
        "a = 'random'\ngames = 100",
        &["metric = 'first_win'\npublished = 0.95", "metric = 'first_win'\npublished = 0.44"],
    );
    assert_eq!([&rows[0]["verdict"], &rows[1]["verdict"]], ["differs", "inconclusive"]);
    assert_mentions(&rows[0]["reason"], &["95% lies outside", "200 games"]);
    assert_mentions(&rows[1]["reason"], &["44% lies within", "only 100 independent games"]);
}

#[test]
fn games_with_no_randomness_settle_nothing() {
    let rows = judged(
        "a = 'v1:depth=1'\ngames = 400",
        &["metric = 'first_win'\npublished = 0.5", "metric = 'draw'\nbelow = 2"],
    );
    assert!(rows.iter().all(|row| row["verdict"] == *"inconclusive" && row["reason"].contains("no randomness")));
}

#[test]
fn a_rate_among_decided_games_is_predicted_for_the_games_that_would_be_decided() {
    let rows = judged(
        "a = 'random'\ngames = 200\nturn_limit = 60",
        &["metric = 'first_win_decided'\npublished = 0.5\npublished_n = 200"],
    );
    let decided = rows[0].number("total");
    assert!((10.0..150.0).contains(&decided), "{decided}");
    find(&rows, "games=200 verdict=consistent published_n_assumed=false consistent_up_to_n=");
    for end in ["predicted_low", "predicted_high"].map(|end| rows[0].number(end) * decided) {
        assert_near(end, end.round(), 1e-6);
    }
    // Two studies of one size differ by √2 standard errors.
    let half_width = (rows[0].number("predicted_high") - rows[0].number("predicted_low")) / 2.0;
    assert_near(half_width, 2f64.sqrt() * rows[0].width() / 2.0, 1.5 / decided);
}

#[test]
fn an_assumed_size_comes_with_the_largest_that_would_be_consistent() {
    let (experiment, claim) =
        ("a = 'random'\ngames = 4000", "metric = 'first_win'\npublished = 0.55");
    let assumed = &judged(experiment, &[claim])[0];
    let largest = assumed.number("consistent_up_to_n") as u64;
    assert!(assumed["published_n_assumed"] == *"true" && (20..200).contains(&largest));
    let sized: Vec<_> =
        (largest..largest + 100).map(|size| format!("{claim}\npublished_n = {size}")).collect();
    let rows = judged(experiment, &sized.iter().map(String::as_str).collect::<Vec<_>>());
    assert!(
        rows[0]["verdict"] == *"consistent"
            && rows[1..].iter().all(|row| row["verdict"] == *"differs")
    );
}

#[test]
fn a_verdict_names_its_experiment_cells_engines_and_openings() {
    let experiment = "name = 'mine'\nseed = 4\ngames = 20\na = 'easy'\nb = 'random'\nopening = 'a1 d2'\nopening_turns = [1, 3]";
    let rows = judged(
        experiment,
        &[
            "metric = 'draw'\ncells = { opening_turns = 3 }\nminus = { opening_turns = 1 }\nabove = 0",
        ],
    );
    let columns =
        ["experiment", "engines", "opening_turns", "openings", "variants", "seed", "games"];
    assert_eq!(
        columns.map(|it| &rows[0][it]),
        ["mine", "v2:depth=2 random", "3 1", "a1 d2", "morabaraba", "4", "40"]
    );
    assert_eq!(rows[0]["cells"].split_once(' ').unwrap().1, &rows[0]["minus"]);
    assert_mentions(&rows[0]["reason"], &["includes 0 points"]);
}
