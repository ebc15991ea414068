//! The tuned code against the plain implementation, over seeded variants, positions and settings.

use millstat::{Dice, EngineSpec, Game, Variant};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::plain::search::Search;
use crate::plain::{Position, Rules, Turn};
use crate::support::names;

/// Each variant, and how the plain rules spell it.
const FAMILY: [(&str, &str); 14] = [
    ("morabaraba", "diagonals=true,pieces=12"),
    ("nine-mens-morris", ""),
    ("mlabalaba", "diagonals=true,pieces=12,protection=always"),
    ("morabaraba-gar", "diagonals=true,pieces=12,ban_return=true"),
    ("lasker-morris", "pieces=10,slide_early=true"),
    ("la-chascona", "fly_at=0"),
    ("triodi", "protection=none,fly_at=0"),
    ("triodi-diagonal", "diagonals=true,protection=none,fly_at=0"),
    ("marelle-triple", "diagonals=moves-only,protection=none,fly_at=4"),
    ("six-mens-morris", "squares=2,pieces=6,fly_at=0"),
    ("five-mens-morris", "squares=2,pieces=5,fly_at=0"),
    ("nerenchi-keliya", "fly_at=0,protection=none,blocked=passes,mill=plays-again"),
    ("sesotho-morabaraba", "pieces=12,centre=middle"),
    ("sesotho-morabaraba:centre=any", "pieces=12,centre=any"),
];
const OPTIONS: [&str; 18] = [
    "",
    "",
    "",
    "blocked=passes,fly_at=0",
    "blocked=passes,pieces=12,protection=always,ban_return=true",
    "blocked=passes,pieces=11,quiet_limit=30",
    "pieces=4",
    "pieces=12,full_board=first-loses",
    "fly_at=6",
    "diagonals=true,ban_return=true",
    "ban_return=true,protection=always,fly_at=0",
    "slide_early=true",
    "three_piece_limit=5,quiet_limit=9",
    "repetition=false,three_piece_limit=0,turn_limit=77",
    "quiet_limit=20,protection=none",
    "mill=plays-again,pieces=7",
    "mill=plays-again,slide_early=true,ban_return=true",
    "mill=plays-again,protection=always,blocked=passes,pieces=11",
];

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// One game, followed by the crate and by the plain rules.
struct Both {
    game: Game,
    rules: Rules,
    positions: Vec<Position>,
    turns: Vec<Turn>,
}

impl Both {
    fn new((name, plain): (&str, &str), options: &str) -> Self {
        // The Sesotho board has diagonals of its own.
        let options = options.trim_start_matches(if plain.contains("centre") {
            "diagonals=true,"
        } else {
            ","
        });
        let rules = Rules::new(&format!("{plain},{options}"));
        let (name, own) = name.split_once(':').unwrap_or((name, ""));
        let all: Vec<_> = [own, options].into_iter().filter(|it| !it.is_empty()).collect();
        let variant: Variant = format!("{name}:{}", all.join(",")).parse().unwrap();
        Self { game: Game::new(variant), positions: vec![rules.start()], turns: Vec::new(), rules }
    }

    fn position(&self) -> &Position {
        self.positions.last().unwrap()
    }

    /// Checks that both allow the same turns, plays one, and checks that both judge it alike.
    fn play(&mut self, turn: millstat::Turn) {
        let mut legal = self.rules.turns(self.position());
        legal.sort_by_key(Turn::to_string);
        assert_eq!(names(&self.game.legal_turns()), names(&legal));
        let plain = *legal.iter().find(|plain| plain.to_string() == turn.to_string()).unwrap();
        self.positions.push(self.rules.after(self.position(), plain));
        self.turns.push(plain);
        self.game.play(turn).unwrap();
        let outcome =
            self.game.outcome().map(|o| (o.winner.map(|side| side as usize), o.ending.to_string()));
        let expected = self.rules.ending(&self.positions, &self.turns);
        assert_eq!(outcome, expected.map(|(winner, ending)| (winner, ending.to_owned())));
    }

    /// Plays a whole game, by an engine that makes many mills, and keeps its first `share`.
    fn play_part(&mut self, seed: u64, share: f64) {
        let (mut whole, mut dice) = (self.game.clone(), Dice::new(seed));
        let spec = ["random", "random:by=turn", "v2:depth=2,noise=0.3"][seed as usize % 3];
        let mut engine = spec.parse::<EngineSpec>().unwrap().engine(whole.variant());
        while whole.outcome().is_none() {
            whole.play(engine.choose(&whole, &mut dice).unwrap()).unwrap();
        }
        let length = (whole.turns().len() as f64 * share) as usize;
        whole.turns()[..length].iter().for_each(|&turn| self.play(turn));
    }
}

fn weights() -> impl Strategy<Value = [i32; 7]> {
    prop_oneof![
        3 => Just([100, 30, 10, 2, 0, 0, 0]),
        3 => proptest::array::uniform7(-40..120),
        1 => proptest::array::uniform7(select(&[-10_000, 0, 10_000][..])),
    ]
}

fn perspective() -> impl Strategy<Value = &'static str> {
    select(&["mover", "mover", "first", "root"][..])
}

fn assert_search_agrees(both: &Both, search: Search) {
    let Search {
        depth,
        quiescence,
        shot_ply,
        perspective,
        weights: [material, mill, two, mobility, double_threat, open_mill, guard],
        ..
    } = search;
    let spec = format!(
        "v1:depth={depth},quiescence={quiescence},shot_ply={shot_ply},\
         material={material},mill={mill},two={two},mobility={mobility},\
         double_threat={double_threat},open_mill={open_mill},guard={guard},perspective={perspective}"
    );
    let found = spec
        .parse::<EngineSpec>()
        .unwrap()
        .analyse(both.game.variant(), both.game.position())
        .unwrap();
    let (score, best) = search.analyse(&both.rules, both.position());
    assert_eq!(
        (found.score, names(&found.best)),
        (score, names(&best)),
        "{spec} at {}",
        both.game.position()
    );
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn the_referee_agrees_with_the_plain_rules(variant in select(&FAMILY[..]), options in select(&OPTIONS[..]), seed: u64) {
        let mut both = Both::new(variant, options);
        both.play_part(seed, 1.0);
        assert!(both.game.outcome().is_some());
    }

    #[test]
    fn the_tuned_search_equals_a_plain_minimax(
        variant in select(&FAMILY[..]), options in select(&OPTIONS[..]), seed: u64, share in 0.0..1.0,
        depth in 1..=3_u32, quiescence in 0..=2_u32, shot_ply: bool, weights in weights(), perspective in perspective(),
    ) {
        let mut both = Both::new(variant, options);
        both.play_part(seed, share);
        // With many turns, a search with no cut-offs at all takes too long.
        let alpha_beta = depth + quiescence > 2 && both.game.legal_turns().len() > 14;
        assert_search_agrees(&both, Search { depth, quiescence, shot_ply, weights, perspective, alpha_beta });
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn deep_searches_equal_a_plain_alpha_beta(
        variant in select(&FAMILY[..]), seed: u64, share in 0.2..1.0,
        depth in 4..=6_u32, quiescence in 0..=3_u32, shot_ply: bool, perspective in perspective(),
    ) {
        let mut both = Both::new(variant, "fly_at=0");
        both.play_part(seed, share);
        assert_search_agrees(&both, Search { depth, quiescence, shot_ply, weights: [100, 30, 10, 2, 0, 0, 0], perspective, alpha_beta: true });
    }

    /// Every position of a game, as few of them come near the edge of what a bound or a sieve may skip.
    #[test]
    fn no_turn_is_skipped_that_could_matter(variant in select(&FAMILY[..]), options in select(&OPTIONS[..]), seed: u64, quiescence in 0..=3_u32, shot_ply: bool, weights in weights(), perspective in perspective()) {
        let mut whole = Both::new(variant, options);
        whole.play_part(seed, 1.0);
        let mut both = Both::new(variant, options);
        for &turn in whole.game.turns().iter().take(120) {
            assert_search_agrees(&both, Search { depth: 2, quiescence, shot_ply, weights, perspective, alpha_beta: true });
            both.play(turn);
        }
    }

    /// One engine keeps its tables and its cache of answers from turn to turn and game to game.
    #[test]
    fn what_an_engine_remembers_changes_none_of_its_turns(variant in select(&FAMILY[..]), seed: u64, perspective in perspective()) {
        let spec: EngineSpec = format!("v1:depth=3,quiescence=1,perspective={perspective}").parse().unwrap();
        let (variant, mut dice): (Variant, _) = (variant.0.parse().unwrap(), Dice::new(seed));
        let mut engine = spec.engine(&variant);
        for _ in 0..4 {
            let mut game = Game::new(variant);
            game.play(*dice.pick(&game.legal_turns())).unwrap();
            while game.outcome().is_none() && game.turns().len() < 60 {
                let turn = engine.choose(&game, &mut dice).unwrap();
                assert_eq!(turn, spec.analyse(&variant, game.position()).unwrap().best[0]);
                game.play(turn).unwrap();
            }
        }
    }
}
