//! A result folder holds all that is needed to play it again.

use crate::support::*;

const EXPERIMENT: &str = r#"
    description = "a \"quoted\" \\ text\nof two lines"
    games = 1000
    variant = "mine"
    engines = ["easy", "v3:nodes=200,weights=../W-1.csv", "v3:nodes=100,weights=../w_1.csv"]
    opening = "my book.txt"
    noise = [0, 0.10]

    [variants.mine]
    base = "morabaraba"
    pieces = 7

    [quick]
    games = 12

    [[claim]]
    name = "007"
    metric = "a_score"
    cells = [{ a = "easy", noise = 0 }, { a = "easy", noise = 0.1, opening = "my book.txt" }]
    above = -1e-3
"#;

fn with_inputs() -> Scratch {
    let (scratch, weights) = (
        Scratch::new(),
        std::fs::read_to_string(data_file("released/2431e81/weights.csv")).unwrap(),
    );
    scratch
        .write("lab/in/it.toml", EXPERIMENT)
        .write("lab/in/my book.txt", utf16("a1\nd2 d6\nb2 b4 f4\n"));
    scratch
        .write("lab/W-1.csv", &weights)
        .write("lab/w_1.csv", weights.replacen(",pieces,", ",pieces,1", 1));
    scratch
}

#[test]
fn a_folder_is_played_again_without_the_files_that_it_came_from() {
    let scratch = with_inputs();
    scratch.ok("run lab/in/it.toml --quick --seed 9 --confidence 0.9 --out out");
    for shard in 1..=2 {
        scratch.ok(&format!(
            "run lab/in/it.toml --quick --seed 9 --confidence 0.9 --shard {shard}/2 --out {shard}"
        ));
    }
    std::fs::remove_dir_all(scratch.path("lab")).unwrap();
    std::fs::rename(scratch.path("out"), scratch.path("moved")).unwrap();
    scratch.ok("merge 1 2 --out merged");
    for (from, to) in
        [("moved", "second"), ("second", "third"), ("merged", "fourth"), ("moved", "moved")]
    {
        scratch.ok(&format!("run {from} --out {to}"));
        scratch.assert_same_tables("merged", to);
        assert_eq!(
            scratch.json(&format!("{to}/manifest.json"))["experiment"],
            scratch.json("merged/manifest.json")["experiment"]
        );
    }
    scratch.ok("run moved --games 20 --out moved --resume");
    assert_eq!(&scratch.csv("run moved --out again")[0]["games"], "20");
}

#[test]
fn a_match_is_repeated_with_its_flags() {
    let scratch = Scratch::new();
    scratch.ok("match easy v1:depth=1 --opening-turns 4 --sprt -5,60 --variant nine-mens-morris --seed 18446744073709551615 --out out");
    scratch.ok("run out --out again");
    scratch.assert_same_tables("out", "again");
}

#[test]
fn a_folder_whose_experiment_has_changed_or_is_missing_is_refused() {
    let scratch = Scratch::new();
    scratch
        .write("book.txt", "a1\nd2")
        .ok("match easy easy --games 4 --opening book.txt --out out");
    scratch
        .write("out/experiment/1-book.txt", "a1\nb2")
        .refused("run out --out again", &["has changed"]);
    let released = data_file("released/2431e81/finished");
    scratch.refused(
        &format!("run '{}' --out again", released.display()),
        &["has no experiment/experiment.toml"],
    );
}

#[test]
fn an_experiment_may_lie_in_its_own_output_folder() {
    let (scratch, text) = (Scratch::new(), "# Mine\na = 'random'\ngames = 2");
    scratch.write("experiment.toml", text).ok("run experiment.toml --out .");
    assert_eq!(scratch.read("experiment.toml"), text);
}

#[test]
fn each_game_gives_its_opening_its_score_and_its_first_mill() {
    let scratch = Scratch::new();
    scratch.write("book.txt", "a1\nd2 d6\nb2 b4 f4\n");
    scratch.ok("match easy random:by=turn --opening book.txt --opening-turns 2 --games 60 --variant morabaraba:turn_limit=14 --out out");
    let games = scratch.table("out/games.csv");
    for (number, game) in games.iter().enumerate() {
        let (turns, a_side): (Vec<_>, _) =
            (game["moves"].split(' ').collect(), ["first", "second"][number % 2]);
        let listed = 1 + ["a1", "d2", "b2"].iter().position(|first| *first == turns[0]).unwrap();
        assert_eq!(game["opening"], turns[..listed + 2].join(" "));
        let score =
            if game["result"] == *"draw" { 0.5 } else { f64::from(game["result"] == *a_side) };
        let first_mill =
            turns.iter().position(|turn| turn.contains('x')).map(|index| (index + 1).to_string());
        assert_eq!(
            (game.number("a_score"), &game["first_mill_turn"]),
            (score, &*first_mill.unwrap_or_default())
        );
        assert_eq!(&game[&format!("{a_side}_name")], "v2");
    }
    find(&scratch.table("out/summary.csv"), "metric=draw a_name=v2 b_name=random");

    scratch.ok("match easy random --games 40 --out decided");
    let total: f64 =
        scratch.table("decided/games.csv").iter().map(|game| game.number("a_score")).sum();
    assert!(
        total > 30.0
            && total
                == find(&scratch.table("decided/summary.csv"), "metric=a_score").number("count")
    );
}
