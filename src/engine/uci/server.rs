//! Our engines, served over Sanmill's dialect of UCI.

use std::time::Instant;

use itertools::chain;

use super::go::{Go, token};
use super::protocol::option_key;
use super::rule_options::RuleOptions;
use crate::base::dice::{Dice, Key};
use crate::base::error::{Result, bad_input};
use crate::base::input::{quoted, whole};
use crate::engine::v3::{V3, V3Spec, V3Weights};
use crate::engine::{Engine, LoadedSpec, Resources, TimeLeft};
use crate::game::{Game, Position, Turn, Variant, parse_turns};

/// The options that are not rules, each with its type. All but the first five change nothing here,
/// and are taken because programs that drive Sanmill send them.
const OPTIONS: [(&str, &str); 14] = [
    ("Seed", "string default auto"),
    ("SearchShuffleSeed", "string default auto"),
    ("MoveTime", "spin default 0 min 0 max 60"),
    ("MoveTimeMs", "spin default 0 min 0 max 86400000"),
    ("Clear Hash", "button"),
    ("Hash", "spin default 16 min 1 max 33554432"),
    ("Threads", "spin default 1 min 1 max 512"),
    ("Ponder", "check default false"),
    ("Shuffling", "check default true"),
    ("SkillLevel", "spin default 30 min 0 max 30"),
    ("StrictFailurePolicy", "check default true"),
    ("UsePerfectDatabase", "check default false"),
    ("DeveloperMode", "check default false"),
    ("DrawOnHumanExperience", "check default false"),
];

pub struct Server {
    spec: LoadedSpec,
    variant: Variant,
    rule_options: RuleOptions,
    /// The time for a turn where `go` names none, or 0.
    move_ms: u64,
    resources: Resources,
    dice: Dice,
    /// The last `go`'s engine, which is kept for what it remembers.
    seated: Option<(LoadedSpec, Variant, Box<dyn Engine>)>,
    /// The game, and a move that awaits its shot. `None` after a position that was refused.
    position: Option<(Game, Option<Turn>)>,
    /// The last turn chosen, and the position before it.
    chosen: Option<(Position, Turn)>,
}

impl Server {
    pub fn new(spec: LoadedSpec, variant: Variant, seed: u64, resources: Resources) -> Self {
        Self {
            spec,
            variant,
            rule_options: RuleOptions::of(variant.rules),
            move_ms: 0,
            resources,
            dice: Dice::new(seed),
            seated: None,
            position: Some((Game::new(variant), None)),
            chosen: None,
        }
    }

    /// The lines that answer a command, which may be none.
    pub fn answer(&mut self, line: &str) -> String {
        let (command, rest) =
            line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        let answer = match command {
            "uci" => Ok(self.introduction()),
            "isready" => Ok("readyok\n".into()),
            "setoption" => self.set_option(rest),
            "ucinewgame" => {
                self.seated.iter_mut().for_each(|(.., engine)| engine.new_game());
                self.set_position("startpos").map(|()| String::new())
            }
            "position" => self.set_position(rest).map(|()| String::new()),
            "go" => self.go(rest),
            "" | "stop" | "ponderhit" => Ok(String::new()),
            _ => Ok(format!("info string unknown command {}\n", quoted(command))),
        };
        answer.unwrap_or_else(|error| format!("info string sanmill_error {error}\n"))
    }

    fn introduction(&self) -> String {
        let own = [
            ("Engine", format!("string default {}", self.spec)),
            ("Variant", format!("string default {}", self.variant)),
        ];
        let options =
            chain!(own, OPTIONS.map(|(name, kind)| (name, kind.into())), self.rule_options.list());
        let options: String =
            options.map(|(name, kind)| format!("option name {name} type {kind}\n")).collect();
        let version = env!("CARGO_PKG_VERSION");
        format!("id name millstat {version}\nid author The millstat authors\n{options}uciok\n")
    }

    fn set_option(&mut self, text: &str) -> Result<String> {
        let text = text.replace('\t', " ");
        let named = text.trim().strip_prefix("name ");
        let named =
            named.ok_or_else(|| bad_input!("expected `setoption name NAME value VALUE`"))?;
        let (name, value) = named.split_once(" value ").unwrap_or((named, ""));
        let before = self.variant;
        match (&*option_key(name), value.trim()) {
            ("engine", value) => self.spec = LoadedSpec::open(value)?,
            ("variant", value) => {
                self.variant = value.parse()?;
                self.rule_options = RuleOptions::of(self.variant.rules);
            }
            ("seed" | "searchshuffleseed", "auto") => {}
            ("seed" | "searchshuffleseed", value) => {
                // Sanmill's own programs write it in hexadecimal.
                let hexadecimal =
                    value.strip_prefix("0x").and_then(|it| u64::from_str_radix(it, 16).ok());
                let seed = hexadecimal.map_or_else(|| whole(value, 0..=u64::MAX), Ok)?;
                self.dice = Key::new(seed, "uci").stream(0)
            }
            ("movetime", value) => self.move_ms = 1000 * whole(value, 0..=60)?,
            ("movetimems", value) => self.move_ms = whole(value, 0..=86_400_000)?,
            ("clearhash", _) => self.seated = None,
            (key, _) if OPTIONS.iter().any(|option| option_key(option.0) == key) => {}
            (key, value) => match self.rule_options.set(key, value)? {
                true => self.variant.rules = self.rule_options.in_force(),
                false => {
                    return Ok(format!("info string unsupported setoption: {}\n", quoted(name)));
                }
            },
        }
        // The turns so far may not be legal under other rules.
        if self.variant != before {
            self.set_position("startpos")?;
        }
        Ok(String::new())
    }

    fn set_position(&mut self, text: &str) -> Result<()> {
        self.position = None;
        let (start, moves) = text.split_once("moves").unwrap_or((text, ""));
        let start = match (start.trim(), start.trim().strip_prefix("fen ")) {
            ("startpos", _) => self.variant.start(),
            (_, Some(fen)) => self.variant.position(fen)?,
            _ => {
                let starts = "`position startpos` or `position fen FEN`";
                return Err(bad_input!("expected {starts}, and then any `moves`"));
            }
        };
        let turns = parse_turns(moves)?;
        let (mut game, mut begun) = (Game::from_position(self.variant, start), None);
        // The protocol has no word for a pass.
        for (index, &turn) in turns.iter().enumerate() {
            game.play_passes();
            match index + 1 == turns.len() && game.awaits_shot(turn) {
                true => begun = Some(turn),
                false => game.play(turn)?,
            }
        }
        game.play_passes();
        self.position = Some((game, begun));
        Ok(())
    }

    fn go(&mut self, text: &str) -> Result<String> {
        let (game, begun) =
            self.position.clone().ok_or_else(|| bad_input!("the last position was refused"))?;
        let (began, go, side) = (Instant::now(), Go::parse(text), game.position().side_to_move());
        let (spec, time) = (go.limit(&self.spec, side, self.move_ms)?, go.time(side));
        if let Some(outcome) = game.outcome() {
            let word = if outcome.winner.is_some() { "none" } else { "draw" };
            return Ok(format!("bestmove {word}\n"));
        }
        let (turn, remarks) = match (go.allowed(&game, begun), begun) {
            (Some(turns), _) => (self.choose_among(spec, &game, turns, time)?, String::new()),
            (None, Some(begun)) => (self.shot(&game, begun), String::new()),
            (None, None) => self.choose(spec, &game, time)?,
        };
        self.chosen = Some((game.position(), turn));
        let ms = began.elapsed().as_millis();
        Ok(format!("info{remarks} time {ms} bestmove {}\n", token(turn, begun)))
    }

    /// Also gives the score and the nodes, as `info` has them.
    fn choose(
        &mut self,
        spec: LoadedSpec,
        game: &Game,
        time: Option<TimeLeft>,
    ) -> Result<(Turn, String)> {
        spec.check(&self.variant)?;
        self.seated.take_if(|(old, variant, _)| *old != spec || *variant != self.variant);
        let seat = || (spec.clone(), self.variant, spec.build(&self.variant, &self.resources));
        let engine = &mut self.seated.get_or_insert_with(seat).2;
        time.inspect(|&time| engine.watch_clock(time));
        let (nodes, mut turn) = (engine.nodes(), engine.choose(game, &mut self.dice));
        let mut remarks =
            engine.remarks().score.map_or(String::new(), |score| format!(" score cp {score}"));
        remarks += &format!(" nodes {}", engine.nodes() - nodes);
        // A shallow search stands in for one that has nothing to show.
        if self.resources.is_halted() && spec.must_finish() {
            let (mut shallow, resources) = (spec.clone(), self.resources.halted_apart());
            shallow.set("depth", &spec.depth().unwrap_or(1).min(4).to_string())?;
            turn = shallow.build(&self.variant, &resources).choose(game, &mut self.dice);
            remarks.clear();
            self.seated = None;
        }
        Ok((turn.map_err(|forfeit| bad_input!("{forfeit}"))?, remarks))
    }

    /// v3 picks for an engine that does not score turns.
    fn choose_among(
        &self,
        mut spec: LoadedSpec,
        game: &Game,
        turns: Vec<Turn>,
        time: Option<TimeLeft>,
    ) -> Result<Turn> {
        spec.check(&self.variant)?;
        if let Some(time) = time.filter(|_| spec.can_use_a_clock()) {
            spec.set("ms", &time.budget().as_millis().max(1).to_string())?;
        }
        let scorer = spec.scorer(&self.variant, &self.resources);
        let mut scorer = scorer.unwrap_or_else(|_| Box::new(self.stand_in()));
        Ok(scorer.best_of(game, spec.best_by_tables(game, turns)?).0)
    }

    /// Our engines choose a move and its shot together. For a move that is not theirs, v3 picks.
    fn shot(&self, game: &Game, begun: Turn) -> Turn {
        let turns = game.turns_of_move(begun);
        match self.chosen {
            Some((before, turn)) if before == game.position() && turns.contains(&turn) => turn,
            _ => self.stand_in().best_turn(game, turns).0,
        }
    }

    fn stand_in(&self) -> V3 {
        let rules = self.variant.rules;
        V3::new(&V3Spec::DEFAULT, V3Weights::tuned(&rules), rules, &self.resources)
    }
}
