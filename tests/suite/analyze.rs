//! Games files: ours and other people's, summed up and verified.

use crate::support::*;

const GAMES: &str = "first,second,result\nann,bo,first\nbo,ann,second\nann,bo,draw\nbo,ann,first\n";

#[test]
fn our_games_give_the_very_tables_of_their_run() {
    let scratch = Scratch::new();
    scratch.write("book.txt", "a1\nb2\nd2\n");
    for text in [
        "engines = ['easy', 'random', 'v1:depth=1']\nopening_turns = [0, 2]\npieces = [9, 12]\ngames = 30\nbranching = true",
        "a = 'easy'\nb = 'v2:depth=1'\nopening = 'book.txt'\nsprt = [0, 50]\nconfidence = 0.9",
    ] {
        for (format, file) in [("csv", "games.csv"), ("csv.gz", "games.csv.gz")] {
            scratch
                .write("it.toml", text)
                .ok(&format!("run it.toml --out run --force --games-format {format}"));
            scratch.ok(&format!("analyze run/{file} --out again --force"));
            let mut tables = scratch.csv_files("run");
            tables.remove("games.csv");
            assert_eq!(tables, scratch.csv_files("again"));
            std::fs::remove_file(scratch.path("run/summary.csv")).unwrap();
            scratch.ok(&format!("analyze run/{file} --out run"));
            assert_eq!(scratch.read("run/summary.csv"), tables["summary.csv"]);
            scratch.ok(&format!("verify run/{file}"));
        }
    }
}

#[test]
fn anyones_file_is_read_as_people_save_it() {
    let scratch = Scratch::new();
    let analyze = |content: &[u8]| scratch.write("games.csv", content).csv("analyze games.csv");
    let plain = analyze(GAMES.as_bytes());
    find(&plain, "a=ann b=bo metric=a_score count=2.5 total=4");
    find(&plain, "metric=first_win count=2 method=wilson");
    for content in [
        format!("\u{feff}{}", GAMES.replace('\n', "\r\n")).into_bytes(),
        utf16(&GAMES.replace(',', "\t")),
        GAMES.replace('\n', "\r").into_bytes(),
        format!("sep=;\nClub night; round 2\n\n{};;\n", GAMES.replace(',', " ; ")).into_bytes(),
        b"Note,RESULT,Player 2,Player 1\n\"a,\nb\",1-0,bo,ann\n\n,0-1,Ann,bo\n,1/2-1/2,bo,ann\n,FIRST,ann,BO".to_vec(),
        "white,black,winner\nann,bo,ann\nbo,ann,ann\nwhite,black,winner\nann,bo,½–½\nbo,ann,bo\n".into(),
    ] {
        assert_eq!(analyze(&content), plain, "{}", String::from_utf8_lossy(&content));
    }
    scratch.write("games.csv", GAMES.replacen("first,second,result", "x,o,end", 1));
    assert_eq!(scratch.csv("analyze games.csv --first x --second o --result end"), plain);
}

#[test]
fn games_are_paired_only_where_a_column_says_so() {
    let twice = |pair: u32| {
        format!("{pair},ann,bo,{0}\n{pair},bo,ann,{0}\n", ["first", "second"][pair as usize % 2])
    };
    let (scratch, games) = (Scratch::new(), (0..50).map(twice).collect::<String>());
    let first_win = |column: &str| {
        let rows = scratch
            .write("games.csv", format!("{column},first,second,result\n{games}"))
            .csv("analyze games.csv");
        find(&rows, "metric=first_win").number("effective_n")
    };
    assert_eq!((first_win("pair"), first_win("round")), (50.0, 100.0));
}

#[test]
fn what_is_ambiguous_or_broken_is_refused_by_its_line() {
    let scratch = Scratch::new();
    let cases: &[(&str, &[&str])] = &[
        ("first,second,result\n\nann,bo,1\n", &["games.csv:3", "could be a score"]),
        (
            "Title\r\nfirst,second,result\r\nann,bo,first\r\nann,bo,Jan-00",
            &["games.csv:4", "`Jan-00`", "date"],
        ),
        ("first,second,result\nann,,first\n", &["games.csv:2", "name is missing"]),
        ("first,second,result\nLee, Ann,bo,first\n", &["games.csv:2", "beyond the last column"]),
        ("first,second,result\nsecond,bo,second\n", &["ambiguous"]),
        ("first,second,result,Result\nann,bo,first,second\n", &["two columns"]),
        (
            "pair,first,second,result\n1,a,b,draw\n1,b,a,draw\n1,a,b,draw\n",
            &["games.csv:4", "more than two"],
        ),
        ("first,second,result,note\na,b,draw,\"oops\na,b,draw,\n", &["games.csv:2", "quote"]),
        ("one,two,three\n", &["no header", "--first"]),
        ("first,second,result\n", &["no game"]),
    ];
    for (content, parts) in cases {
        scratch.write("games.csv", content).refused("analyze games.csv", parts);
    }
    scratch
        .write("games.csv", format!("{GAMES}\"{}", "x".repeat(3 << 20)))
        .refused("analyze games.csv", &["quote"]);
}

#[test]
fn the_tables_of_other_games_are_not_replaced_unasked() {
    let scratch = Scratch::new();
    scratch.write("games.csv", GAMES).ok("analyze games.csv --out out");
    scratch.ok("analyze games.csv --out out");
    scratch
        .write("games.csv", GAMES.replace("draw", "first"))
        .refused("analyze games.csv --out out", &["--force"]);
}

#[test]
fn verify_names_each_wrong_game_and_fails() {
    let scratch = Scratch::new();
    let right = "a1 g7 a4 g4 a7xg4";
    let rows = [
        "first,two-pieces,5,1. A1 G7 2. a4 g4 3.a7 xg4".into(),
        format!("second,two-pieces,5,{right}"),
        format!("first,blocked,5,{right}"),
        format!("first,two-pieces,6,{right}"),
        format!("first,two-pieces,6,{right} b2"),
        "first,two-pieces,4,a1 g7 a4 g4".into(),
        "first,two-pieces,5,a1 g7 a4 g4 a7".into(),
    ];
    scratch.write("games.csv", format!("result,ending,turns,moves\n{}", rows.join("\n")));
    scratch.refused("verify games.csv", &["--variant"]);
    let ran = scratch.run("verify games.csv --variant morabaraba:pieces=3");
    assert_eq!((ran.status, ran.out.as_str()), (Some(1), "6 of 7 games are wrong.\n"));
    let faults = [
        ":3: the result is `first`",
        ":4: the ending is",
        ":5: the game has 5",
        ":6: turn 6",
        ":7: the game is not over",
        ":8: turn 5",
    ];
    assert_mentions(&ran.err, &faults);
}

#[cfg(feature = "parquet")]
#[test]
fn parquet_holds_the_same_games_as_csv() {
    use parquet::file::reader::SerializedFileReader;
    use parquet::record::Field;

    let scratch = Scratch::new();
    for format in ["csv", "parquet"] {
        scratch.ok(&format!(
            "match random random:by=turn --games 30000 --games-format {format} --out {format}"
        ));
    }
    let reader =
        SerializedFileReader::try_from(scratch.path("parquet/games.parquet").as_path()).unwrap();
    let as_text = |row: parquet::record::Row| {
        let fields = row.get_column_iter().map(|(name, value)| {
            (
                name.clone(),
                match value {
                    Field::Null => String::new(),
                    Field::Double(number) => number.to_string(),
                    _ => value.to_string().replace('"', ""),
                },
            )
        });
        Row(fields.collect())
    };
    assert!(reader.into_iter().map(|row| as_text(row.unwrap())).eq(scratch.table("csv/games.csv")));
}

#[test]
fn an_accent_stored_in_two_ways_is_one_name_and_another_notation_is_noted() {
    let scratch = Scratch::new();
    scratch.write(
        "games.csv",
        "first,second,result,moves\ncaf\u{e9},x,1-0,12 7\nx,cafe\u{301},0-1,A1:B2\n",
    );
    let ran = scratch.ok("analyze games.csv --format csv");
    assert_mentions(&ran.err, &["line 3", "not in our notation"]);
    assert_eq!(&find(&crate::support::rows(&ran.out), "metric=a_score")["count"], "2");
}
