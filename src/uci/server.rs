//! Our engines, served over Sanmill's dialect of UCI.

use std::time::Instant;

use crate::dice::{Dice, Key};
use crate::engine::v3::{V3, V3Spec, V3Weights};
use crate::engine::{Engine, LoadedSpec, Resources};
use crate::error::{Result, bad_input};
use crate::game::{Game, Position, Turn, Variant, parse_turns};
use crate::input::{Settings, boolean, choose, quoted, whole};

/// Sanmill's options for the rules, and ours that they stand for.
const RULE_OPTIONS: [(&str, &str); 6] = [
    ("piecescount", "pieces"),
    ("hasdiagonallines", "diagonals"),
    ("maymoveinplacingphase", "slide_early"),
    ("threefoldrepetitionrule", "repetition"),
    ("nmoverule", "quiet_limit"),
    ("endgamenmoverule", "three_piece_limit"),
];

pub struct Server {
    spec: LoadedSpec,
    variant: Variant,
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
        let position = Some((Game::new(variant), None));
        Self {
            spec,
            variant,
            resources,
            dice: Dice::new(seed),
            seated: None,
            position,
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
            "setoption" => self.set_option(rest).map(|()| String::new()),
            "ucinewgame" => {
                self.seated.iter_mut().for_each(|(.., engine)| engine.new_game());
                self.set_position("startpos").map(|()| String::new())
            }
            "position" => self.set_position(rest).map(|()| String::new()),
            "go" => self.go(rest),
            "" | "stop" => Ok(String::new()),
            _ => Ok(format!("info string unknown command {}\n", quoted(command))),
        };
        answer.unwrap_or_else(|error| format!("info string sanmill_error {error}\n"))
    }

    fn introduction(&self) -> String {
        format!(
            "id name millstat {}\nid author The millstat authors\noption name Engine type string default {}\n\
             option name Variant type string default {}\noption name Seed type string default auto\nuciok\n",
            env!("CARGO_PKG_VERSION"),
            self.spec,
            self.variant
        )
    }

    fn set_option(&mut self, text: &str) -> Result<()> {
        let named = text.trim().strip_prefix("name ").and_then(|rest| rest.split_once(" value "));
        let (name, value) =
            named.ok_or_else(|| bad_input!("expected `setoption name NAME value VALUE`"))?;
        match (name.trim().to_lowercase().as_str(), value.trim()) {
            ("engine", _) => self.spec = LoadedSpec::open(value)?,
            ("variant", _) => self.variant = value.parse()?,
            ("seed" | "searchshuffleseed", "auto") => {}
            ("seed" | "searchshuffleseed", _) => {
                self.dice = Key::new(whole(value, 0..=u64::MAX)?, "uci").stream(0)
            }
            ("boardfullaction", _) => {
                let ending =
                    choose("BoardFullAction", value, &[("0", "first-loses"), ("4", "draw")])?;
                self.variant.rules.set("full_board", ending)?;
            }
            ("mayremovemultiple", _) if boolean(value)? => {
                return Err(bad_input!("two mills at once shoot one piece"));
            }
            // As the protocol asks, an option that means nothing here is passed over.
            (name, value) => {
                let ours = RULE_OPTIONS.iter().filter(|(theirs, _)| *theirs == name);
                ours.into_iter().try_for_each(|(_, key)| self.variant.rules.set(key, value))?;
            }
        }
        self.set_position("startpos")
    }

    fn set_position(&mut self, text: &str) -> Result<()> {
        self.position = None;
        let (start, moves) = text.split_once("moves").unwrap_or((text, ""));
        let start = match (start.trim(), start.trim().strip_prefix("fen ")) {
            ("startpos", _) => self.variant.start(),
            (_, Some(fen)) => self.variant.position(fen)?,
            _ => {
                return Err(bad_input!(
                    "expected `position startpos` or `position fen FEN`, and then any `moves`"
                ));
            }
        };
        let (turns, mut game, mut begun) =
            (parse_turns(moves)?, Game::from_position(self.variant, start), None);
        // The protocol has no word for a pass.
        let pass = |game: &mut Game| game.play(Turn::PASS).is_ok();
        for (index, &turn) in turns.iter().enumerate() {
            pass(&mut game);
            match index + 1 == turns.len() && game.awaits_shot(turn) {
                true => begun = Some(turn),
                false => game.play(turn)?,
            }
        }
        pass(&mut game);
        self.position = Some((game, begun));
        Ok(())
    }

    fn go(&mut self, limits: &str) -> Result<String> {
        let (began, mut spec, mut words) =
            (Instant::now(), self.spec.clone(), limits.split_whitespace());
        while let Some(word) = words.next() {
            let key = *choose(
                "limit",
                word,
                &[("depth", "depth"), ("nodes", "nodes"), ("movetime", "ms")],
            )?;
            let value = words.next().unwrap_or_default();
            spec.get(key).map_or(Ok(()), |_| spec.set(key, value))?;
        }
        let (game, begun) =
            self.position.clone().ok_or_else(|| bad_input!("the last position was refused"))?;
        if let Some(outcome) = game.outcome() {
            return Ok(format!(
                "bestmove {}\n",
                if outcome.winner.is_some() { "none" } else { "draw" }
            ));
        }
        let token = match begun {
            Some(begun) => format!(
                "x{}",
                self.shot(&game, begun).shot().map(|point| point.name()).unwrap_or_default()
            ),
            None => self.choose(spec, &game)?.to_string().split('x').take(1).collect(),
        };
        Ok(format!("info time {} bestmove {token}\n", began.elapsed().as_millis()))
    }

    fn choose(&mut self, spec: LoadedSpec, game: &Game) -> Result<Turn> {
        spec.check(&self.variant)?;
        self.seated.take_if(|(old, variant, _)| *old != spec || *variant != self.variant);
        let seat = || (spec.clone(), self.variant, spec.build(&self.variant, &self.resources));
        let turn = self.seated.get_or_insert_with(seat).2.choose(game, &mut self.dice);
        let turn = turn.map_err(|forfeit| bad_input!("{forfeit}"))?;
        self.chosen = Some((game.position(), turn));
        Ok(turn)
    }

    /// Our engines choose a move and its shot together. For a move that is not theirs, v3 picks.
    fn shot(&mut self, game: &Game, begun: Turn) -> Turn {
        let (turns, rules) = (game.turns_of_move(begun), *game.rules());
        match &self.chosen {
            Some((before, turn)) if *before == game.position() && turns.contains(turn) => *turn,
            _ => {
                V3::new(&V3Spec::DEFAULT, V3Weights::tuned(&rules), rules, &self.resources)
                    .best_turn(game, turns)
                    .0
            }
        }
    }
}
