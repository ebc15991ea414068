//! The faults that users of other mill programs ran into, and what sets each variant apart.

use millstat::{Ending, Game, Side, Variant};

use crate::support::*;

const NINE: &str = "nine-mens-morris";

fn legal(game: &Game) -> Vec<String> {
    names(&game.legal_turns())
}

fn starting_with(game: &Game, start: &str) -> Vec<String> {
    legal(game).into_iter().filter(|turn| turn.starts_with(start)).collect()
}

#[track_caller]
fn assert_ends(game: &Game, winner: Option<Side>, ending: Ending) {
    assert_eq!(
        game.outcome().map(|outcome| (outcome.winner, outcome.ending)),
        Some((winner, ending))
    );
}

/// First can close a1 a4 a7. Second has one mill, and one piece outside it unless `all_in_mills`.
fn victims(variant: &str, all_in_mills: bool) -> Vec<String> {
    let second = if all_in_mills { "g1,g4,g7" } else { "d2,g1,g4,g7" };
    starting_with(&game(variant, &format!("a1,a4/{second}/3,1/first"), ""), "a7")
}

#[test]
fn a_piece_in_a_mill_is_shot_only_when_all_are_in_mills() {
    assert_eq!(victims("morabaraba", false), ["a7xd2"]);
    assert_eq!(victims("morabaraba", true), ["a7xg1", "a7xg4", "a7xg7"]);
}

#[test]
fn mlabalaba_never_shoots_from_a_mill_and_triodi_always_may() {
    assert_eq!(victims("mlabalaba", true), ["a7"]);
    for variant in ["triodi", "triodi-diagonal", "marelle-triple"] {
        assert_eq!(victims(variant, false), ["a7xd2", "a7xg1", "a7xg4", "a7xg7"]);
    }
}

#[test]
fn a_mill_shoots_nothing_from_an_empty_board_and_two_mills_shoot_one() {
    assert_eq!(starting_with(&game(NINE, "a1,a4/-/7,9/first", ""), "a7"), ["a7"]);
    assert_eq!(
        starting_with(&game(NINE, "a1,a4,d7,g7/b2,d2/5,7/first", ""), "a7"),
        ["a7xb2", "a7xd2"]
    );
}

#[test]
fn a_player_blocked_right_after_placing_loses() {
    let game = game(NINE, "a1,a7,g1,g7/a4,d1,d7/0,1/second", "g4");
    assert_ends(&game, Some(Side::Second), Ending::Blocked);
}

const ALMOST_FULL: &str = "a1 a4 f6 e3 e5 d7 d1 c4 d6 b6 a7 g1 d3 e4 b4 d2 g4 c5 d5 g7 c3 b2 f2";

#[test]
fn a_mill_on_the_last_placement_shoots_for_its_maker_and_play_goes_on() {
    let position =
        "a1,a7,b4,c3,d1,d3,d5,d6,e5,f4,f6,g4/a4,b2,b6,c4,c5,d2,d7,e3,e4,g1,g7/0,1/second";
    let game = game("morabaraba", position, "f2xa1");
    assert_eq!((game.outcome(), game.position().side_to_move()), (None, Side::First));
    assert_eq!(game.position().pieces(Side::First).count(), 11);
}

#[test]
fn a_full_board_is_a_draw_or_firsts_loss() {
    assert_ends(
        &game("morabaraba", "start", &format!("{ALMOST_FULL} f4")),
        None,
        Ending::FullBoard,
    );
    let game = game("morabaraba:full_board=first-loses", "start", &format!("{ALMOST_FULL} f4"));
    assert_ends(&game, Some(Side::Second), Ending::FullBoard);
}

#[test]
fn every_point_can_be_slid_to() {
    for row in ["a7 d7", "d7 a7", "a7 a4", "a4 a7", "a7 b6", "b6 a7", "c4 c5", "c5 c4"] {
        let (from, to) = row.split_once(' ').unwrap();
        let game = game("morabaraba", &format!("{from},g1,f2,d3/d1,d2,e4/0,0/first"), "");
        assert!(legal(&game).contains(&format!("{from}-{to}")), "{row}");
    }
}

#[test]
fn a_flown_mill_shoots() {
    let game = game(NINE, "a1,a4,e5/b2,d2,f4,g7/0,0/first", "");
    assert_eq!(starting_with(&game, "e5-a7"), ["e5-a7xb2", "e5-a7xd2", "e5-a7xf4", "e5-a7xg7"]);
}

const SHUFFLING: &str = "a7,b2,c3,e5/b6,d1,f2,g1/0,0/first";

#[test]
fn a_long_cycle_repeats_on_its_third_occurrence() {
    let cycle = "a7-d7 g1-g4 d7-g7 f2-f4 c3-c4 f4-e4 c4-c5 e4-e3 c5-d5 e3-d3 \
                 g7-d7 d3-d2 d7-a7 g4-g1 d5-c5 d2-f2 c5-c4 b6-d6 c4-c3 d6-b6 ";
    assert_eq!(game(NINE, SHUFFLING, cycle).outcome(), None);
    assert_ends(&game(NINE, SHUFFLING, &cycle.repeat(2)), None, Ending::Repetition);
    assert_eq!(
        game("nine-mens-morris:repetition=false", SHUFFLING, &cycle.repeat(3)).outcome(),
        None
    );
}

#[test]
fn the_counting_draws_come_on_their_very_turn() {
    let (three, turns) = ("a7,b2,c3/b6,d1,f2,g1/0,0/first", "a7-d7 g1-g4 d7-g7");
    assert_ends(
        &game("nine-mens-morris:three_piece_limit=3", three, turns),
        None,
        Ending::ThreePieceLimit,
    );
    assert_eq!(game("nine-mens-morris:three_piece_limit=3", SHUFFLING, turns).outcome(), None);
    assert_ends(
        &game("nine-mens-morris:quiet_limit=3", SHUFFLING, turns),
        None,
        Ending::QuietLimit,
    );
    assert_ends(
        &game("morabaraba:turn_limit=2,quiet_limit=1", "start", "a1 a4"),
        None,
        Ending::TurnLimit,
    );
}

#[test]
fn in_lasker_morris_a_player_may_slide_early_and_flies_once_their_own_hand_is_empty() {
    assert_eq!(starting_with(&game("lasker-morris", "start", "a1 g7"), "a1"), ["a1-a4", "a1-d1"]);
    assert!(starting_with(&game(NINE, "start", "a1 g7"), "a1").is_empty());
    assert_eq!(legal(&game("lasker-morris", "a1,b4,e5/g7/0,5/first", "")).len(), 3 * 20);
}

#[test]
fn flying_begins_at_each_variants_own_number() {
    let flies = |variant: &str, pieces: &str| {
        legal(&game(variant, &format!("{pieces}/b6,d6,c4/0,0/first"), ""))
            .contains(&"b2-e5".to_owned())
    };
    for variant in
        ["la-chascona", "triodi", "triodi-diagonal", "six-mens-morris", "five-mens-morris"]
    {
        assert!(!flies(variant, "b2,d3,f4"), "{variant}");
    }
    assert!(flies(NINE, "b2,d3,f4") && !flies(NINE, "b2,d3,f4,g1"));
    assert!(flies("marelle-triple", "b2,d3,f4,g1") && !flies("marelle-triple", "a4,b2,d3,f4,g1"));
}

#[test]
fn diagonals_carry_moves_and_mills_or_only_moves() {
    let turns = |variant| {
        starting_with(&game(variant, "a1,b2,d3,f4,g7/b6,d6,c4/0,0/first", ""), "d3-c3").len()
    };
    let slides = |variant| {
        starting_with(&game(variant, "a1,d3,e5,f4,g7/b6,d6,c4/0,0/first", ""), "a1-b2").len()
    };
    assert_eq!(
        ["triodi", "marelle-triple", "triodi-diagonal"].map(|v| (slides(v), turns(v))),
        [(0, 1), (1, 1), (1, 3)]
    );
}

#[test]
fn the_tournament_rule_bans_going_straight_back_into_a_mill_for_one_turn() {
    let (position, turns) = ("a1,a4,a7,b2,b6/d3,e4,f6,g1,g7,d5/0,0/first", "a4-b4xd5 g7-d7");
    assert_eq!(starting_with(&game("morabaraba", position, turns), "b4-a4").len(), 5);
    let mut banned = game("morabaraba-gar", position, turns);
    assert!(starting_with(&banned, "b4-a4").is_empty());
    assert_mentions(
        &banned.play("b4-a4xg1".parse().unwrap()).unwrap_err().to_string(),
        &["straight back"],
    );
    let later = game("morabaraba-gar", position, &format!("{turns} b2-d2 d7-g7"));
    assert_eq!(starting_with(&later, "b4-a4").len(), 5);
}

#[test]
fn the_small_boards_have_sixteen_points_and_no_mills_across() {
    for (variant, hands) in [("six-mens-morris", "6,6"), ("five-mens-morris", "5,5")] {
        let start = game(variant, "start", "");
        assert_eq!(
            (legal(&start).len(), start.position().to_string()),
            (16, format!("-/-/{hands}/first"))
        );
    }
    assert!(
        legal(&game("six-mens-morris", "start", "d2 b6 d3 f6"))
            .iter()
            .all(|turn| !turn.contains('x'))
    );
}

#[test]
fn other_names_for_morabaraba_have_its_rules() {
    for name in ["twelve-mens-morris", "tsoro-yemutwelve"] {
        let variant: Variant = name.parse().unwrap();
        assert_eq!(
            (variant.to_string().as_str(), variant.perft(variant.start(), 5)),
            (name, 5_150_880)
        );
    }
}

#[test]
fn an_illegal_turn_is_explained_by_its_rule() {
    let placing = "a1,a4/d2,g1,g4,g7/3,1/first";
    for (position, turn, reason) in [
        (placing, "a1", "a1 is occupied"),
        (placing, "a1-d1", "must place all pieces"),
        (placing, "a7", "must shoot"),
        (placing, "b4xd2", "only a move that makes a mill"),
        (placing, "a7xb2", "no enemy piece on b2"),
        (placing, "a7xg4", "g4 is in a mill"),
        (SHUFFLING, "d7", "no piece left to place"),
        (SHUFFLING, "g1-g4", "first has no piece on g1"),
        (SHUFFLING, "a7-g7", "not next to a7"),
    ] {
        let error = game(NINE, position, "").play(turn.parse().unwrap()).unwrap_err();
        assert_mentions(&error.to_string(), &[turn, reason]);
    }
}

#[test]
fn a_blocked_side_passes_where_the_rule_says_so_and_every_engine_knows() {
    let position = "a1,d1,g1,g4/a4,d2,f4,g7/0,0/first";
    assert_eq!(game("triodi", position, "").outcome().unwrap().ending, millstat::Ending::Blocked);
    let (variant, scratch) = ("triodi:blocked=passes", Scratch::new());
    assert_eq!(names(&game(variant, position, "").legal_turns()), ["pass"]);
    assert!(game(variant, position, "pass g7-d7").play(millstat::Turn::PASS).is_err());
    for spec in ["v3:nodes=200", "mcts:playouts=5", "random:by=turn", "random", "easy"] {
        let blocked = game(variant, position, "");
        let mut engine = spec.parse::<millstat::EngineSpec>().unwrap().engine(blocked.variant());
        assert_eq!(
            engine.choose(&blocked, &mut millstat::Dice::new(1)).unwrap(),
            millstat::Turn::PASS
        );
    }
    scratch.write("it.toml", format!("a = ['v3:nodes=200', 'mcts:playouts=5', 'random:by=turn', 'easy']\nb = 'random'\ngames = 40\nvariant = '{variant},pieces=12,protection=always'"));
    scratch.ok("run it.toml --out out");
    scratch.ok("verify out/games.csv");
    let games = scratch.table("out/games.csv");
    assert!(games.iter().filter(|game| game["moves"].contains("pass")).count() > 5);
    assert!(games.iter().all(|game| game["ending"] != *"blocked"));
    scratch.refused(&format!("solve --variant {variant} --out tables"), &["blocked=passes"]);
}
