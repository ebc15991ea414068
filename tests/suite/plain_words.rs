//! Warnings stand beside what they concern, and reviews and replays tell what happened.

use crate::support::*;

/// The text of each figure on a page, by the name of its file.
fn figure<'a>(page: &'a str, name: &str) -> &'a str {
    let mut figures =
        page.split("<figure>").skip(1).map(|it| it.split_once("</figure>").unwrap().0);
    figures.find(|figure| figure.contains(&format!("figures/{name}.svg"))).unwrap()
}

#[test]
fn a_doubt_about_the_draws_stands_beside_the_draws_and_nowhere_else() {
    let scratch = Scratch::new();
    let ran = scratch.ok("match easy:mill=20 easy --variant mlabalaba --games 120 --out out");
    let draws =
        find(&scratch.table("out/summary.csv"), "metric=draw rough=true")["count"].to_owned();
    let cause = format!("nly {draws} of 120 games");
    assert_mentions(ran.out.lines().find(|line| line.starts_with("draw ")).unwrap(), &[&cause]);
    assert!(!ran.err.contains("warning"), "{}", ran.err);

    scratch.ok("report out --metric turns");
    let page = scratch.read("out/report.html");
    assert!(!page.split("<figure>").next().unwrap().contains("uncertain"));
    assert_mentions(figure(&page, "estimates"), &[&cause, "the share of draws is uncertain"]);
    assert!(
        !figure(&page, "estimates-turns").contains("uncertain") && !page.contains("normalized")
    );
    assert_mentions(&scratch.ok("export out --rounded").err, &[&cause]);
    assert!(!scratch.ok("export out --rounded --where metric=turns").err.contains("uncertain"));
}

#[test]
fn a_table_has_only_the_warnings_of_its_own_cells() {
    let scratch = Scratch::new();
    scratch
        .write("it.toml", "a = 'v1:depth=1'\nopening_turns = [0, 4]\ngames = 20")
        .ok("run it.toml --out out");
    let warned = |turns| scratch.ok(&format!("export out --where opening_turns={turns}")).err;
    assert!(warned(0).contains("no randomness") && warned(4).is_empty());
}

#[test]
fn a_lopsided_score_needs_no_warning() {
    let scratch = Scratch::new();
    let ran = scratch.ok("match v1:depth=1 random --games 200 --out out");
    find(&scratch.table("out/summary.csv"), "metric=a_score rough=true");
    assert!(!ran.err.contains("warning") && ran.out.contains("is the stronger"), "{ran:?}");
}

#[test]
fn two_players_who_met_only_each_other_are_not_rated() {
    let scratch = Scratch::new();
    let two_matches = "first,second,result\nAnn,Bo,1-0\nBo,Ann,1-0\nCy,Di,1-0\n";
    assert!(!scratch.write("it.csv", two_matches).ok("analyze it.csv").out.contains("Ratings"));
    scratch.write("it.csv", format!("{two_matches}Di,Ed,0-1\n")).ok("analyze it.csv --out out");
    let rated = scratch.table("out/ratings.csv");
    assert!(rated.len() == 3 && rated.iter().all(|row| !["Ann", "Bo"].contains(&&row["engine"])));
}

#[test]
fn the_typical_game_has_the_most_common_result() {
    let scratch = Scratch::new();
    for seed in 1..=8 {
        scratch.ok(&format!("match v2:depth=1 easy --games 40 --seed {seed} --out out --force"));
        let games = scratch.table("out/games.csv");
        let number =
            scratch.json("out/manifest.json")["cells"][0]["examples"]["typical"].as_u64().unwrap();
        let typical = &games[number as usize];
        let alike = |game: &Row| {
            games.iter().filter(|it| it["a_score"] == game["a_score"]).collect::<Vec<_>>()
        };
        let same = alike(typical);
        assert!(games.iter().all(|game| alike(game).len() <= same.len()));
        let mut lengths: Vec<_> = same.iter().map(|game| game.number("turns") as u32).collect();
        lengths.sort_unstable();
        assert_eq!(typical.number("turns") as u32, lengths[(lengths.len() - 1) / 2]);
    }
}

const FIVE: &str = "--variant five-mens-morris:pieces=4";

fn with_tables() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok(&format!("solve {FIVE} --out tables"));
    scratch
}

#[test]
fn a_review_blames_the_random_opening_and_replays_the_games_that_it_cites() {
    let scratch = with_tables();
    scratch.ok(&format!("match v2:depth=1 medium {FIVE} --opening-turns 6 --games 200 --out out"));
    let said = scratch.ok("review out --tables tables").out;
    let review = scratch.table("out/review.csv");
    let lost = &find(&review, "engine=v2:depth=1 metric=lost_from_opening")["count"];
    assert!(lost != "0");
    assert_mentions(&said, &[&format!("the random opening had already lost {lost}")]);

    scratch.ok("report out");
    let page = scratch.read("out/report.html");
    let boards: Vec<_> = page.split("class=\"board\"").skip(1).collect();
    assert!(boards.len() > 1);
    for board in boards {
        let id = board.split_once("href=\"#").unwrap().1.split_once('"').unwrap().0;
        let game = board.split_once(" in game ").unwrap().1.split_once(' ').unwrap().0;
        let replay =
            page.split_once(&format!("id=\"{id}\"")).unwrap().1.split_once("<svg").unwrap().0;
        assert_mentions(replay, &[&format!("Game {game} of cell")]);
    }
    assert_mentions(page.split_once("</nav>").unwrap().0, &["#match-replays", "#review-replays"]);
    scratch.ok("verify out/cited_games.csv");
}

#[test]
fn a_few_games_of_people_are_told_mistake_by_mistake() {
    let scratch = with_tables();
    scratch.ok(&format!("match random random {FIVE} --games 4 --out played"));
    let games = scratch.table("played/games.csv");
    let lines = games.iter().map(|game| format!("Ann,Bo,{},{}\n", &game["result"], &game["moves"]));
    scratch.write("club.csv", format!("first,second,result,moves\n{}", lines.collect::<String>()));
    let said = scratch.ok("review club.csv --tables tables --out out").out;
    let words = said.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut mistakes = scratch.table("out/mistakes.csv");
    mistakes.sort_by_key(|row| ["game", "turn"].map(|column| row.number(column) as u32));
    assert!(mistakes.len() > 4);
    let mut rest = &*words;
    for row in &mistakes {
        let [turn, player, played, before, after, best] =
            ["turn", "engine", "played", "value_before", "value_after", "best"].map(|it| &row[it]);
        let told = format!(
            "Turn {turn}: {player} plays {played}. This turned a {before} into a {after}, and {best} kept"
        );
        rest = rest.split_once(&told).unwrap_or_else(|| panic!("{told} is not in {rest}")).1;
    }
    assert!(rest.contains("player phase") && !rest.contains('%') && !said.contains("engine"));

    scratch.ok("report out");
    let page = scratch.read("out/report.html");
    assert_eq!(page.matches("class=\"replay\"").count(), 4);
    assert_eq!(page.matches("<li><button").count(), mistakes.len());
}

#[test]
fn a_plain_list_of_turns_is_a_game() {
    let scratch = with_tables();
    scratch.ok(&format!("match random random {FIVE} --games 2 --out played"));
    let moves = scratch.table("played/games.csv")[0]["moves"].to_owned();
    let reviewed = |text: String| {
        scratch.write("it.txt", text).ok("review it.txt --tables tables --force").out
    };
    let numbered = reviewed(format!("1. {moves}"));
    assert_mentions(&numbered, &["first plays"]);
    for between in [" ", ", ", "\r\n"] {
        assert_eq!(reviewed(moves.replace(' ', between).to_uppercase()), numbered);
    }
}
