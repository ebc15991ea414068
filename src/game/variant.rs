//! The named games of the family.

use std::fmt;
use std::str::FromStr;

use super::boards::{DIAGONAL, MOVES_ONLY, PLAIN, SESOTHO, TWO_SQUARES};
use super::position::Position;
use super::rules::{Blocked, FullBoard, MillReward, Protection, Rules};
use crate::base::error::{Error, Result, bad_input};
use crate::base::input::{
    Meaning, Name, Settings, Spec, Spelling, Stated, plain_key, split_spec, unknown,
};

const NINE: Rules = Rules {
    board: PLAIN,
    pieces: 9,
    fly_at: 3,
    protection: Protection::UnlessAll,
    full_board: FullBoard::Draw,
    blocked: Blocked::Loses,
    slide_early: false,
    ban_return: false,
    repetition: true,
    three_piece_limit: 20,
    quiet_limit: 0,
    turn_limit: 1000,
    mill: MillReward::Shoots,
};
const TWELVE: Rules = Rules { board: DIAGONAL, pieces: 12, ..NINE };
const TRIODI: Rules = Rules { protection: Protection::None, fly_at: 0, ..NINE };

static FAMILY: [(&str, Rules); 15] = [
    ("morabaraba", TWELVE),
    ("nine-mens-morris", NINE),
    ("twelve-mens-morris", TWELVE),
    ("tsoro-yemutwelve", TWELVE),
    ("mlabalaba", Rules { protection: Protection::Always, ..TWELVE }),
    ("morabaraba-gar", Rules { ban_return: true, ..TWELVE }),
    ("lasker-morris", Rules { pieces: 10, slide_early: true, ..NINE }),
    ("la-chascona", Rules { fly_at: 0, ..NINE }),
    ("triodi", TRIODI),
    ("triodi-diagonal", Rules { board: DIAGONAL, ..TRIODI }),
    ("marelle-triple", Rules { board: MOVES_ONLY, fly_at: 4, ..TRIODI }),
    ("six-mens-morris", Rules { board: TWO_SQUARES, pieces: 6, fly_at: 0, ..NINE }),
    ("five-mens-morris", Rules { board: TWO_SQUARES, pieces: 5, fly_at: 0, ..NINE }),
    ("nerenchi-keliya", Rules { blocked: Blocked::Passes, mill: MillReward::PlaysAgain, ..TRIODI }),
    ("sesotho-morabaraba", Rules { board: SESOTHO, ..TWELVE }),
];

impl Rules {
    /// Every position of every variant fits these, so they read one whose variant is not known yet.
    pub const ROOMIEST: Self =
        Self { board: SESOTHO, ban_return: true, mill: MillReward::PlaysAgain, ..TWELVE };

    /// Checks a value of an option for any variant that takes it, and gives its canonical spelling.
    pub fn canonical_option(key: &str, text: &str) -> Result<String> {
        let usual = TWELVE.canonical_value(key, text);
        usual.or_else(|refusal| Self::ROOMIEST.canonical_value(key, text).map_err(|_| refusal))
    }
}

/// A mill game: a name with optional overrides of its rules.
///
/// ```
/// let variant: millstat::Variant = "Morabaraba: pieces=9, fly_at=3".parse()?;
/// assert_eq!(variant.to_string(), "morabaraba:pieces=9");
/// assert_eq!(variant.perft(variant.start(), 2), 24 * 23);
/// # Ok::<(), millstat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    base: &'static (&'static str, Rules),
    pub(crate) rules: Rules,
}

impl Variant {
    /// The same game with `three_piece_limit` and `quiet_limit` off.
    pub(crate) fn with_no_counting_draws(self) -> Self {
        Self { rules: Rules { three_piece_limit: 0, quiet_limit: 0, ..self.rules }, ..self }
    }

    /// Every named variant.
    pub(crate) fn family() -> impl Iterator<Item = Self> {
        FAMILY.iter().map(|base| Self { base, rules: base.1 })
    }

    /// Its name as a heading, such as "Nine Men's Morris (fly_at=0)".
    pub(crate) fn title(&self) -> String {
        let word = |word: &str| match word {
            "mens" => "Men's".to_owned(),
            "gar" => "GAR".to_owned(),
            _ => word[..1].to_uppercase() + &word[1..],
        };
        let name = itertools::join(self.base.0.split('-').map(word), " ");
        let options =
            self.spelling().settings.into_iter().map(|(key, value)| format!("{key}={value}"));
        match itertools::join(options, ", ") {
            options if options.is_empty() => name,
            options => format!("{name} ({options})"),
        }
    }

    /// Reads a spec, or a title as PGN has it.
    pub(crate) fn from_any_name(text: &str) -> Result<Self> {
        let (name, options) =
            text.trim().trim_end_matches(')').split_once(['(', ':']).unwrap_or((text, ""));
        let name = name.trim().to_lowercase().replace(['\'', '’'], "").replace([' ', '_'], "-");
        format!("{}:{options}", if name == "standard-9mm" { "nine-mens-morris" } else { &name })
            .parse()
    }

    /// Refuses to take what was written for this game as another's. Rule options may differ.
    pub(crate) fn check_is_played_as(&self, other: &Self) -> Result<()> {
        match self.base.1 == other.base.1 || self.rules == other.rules {
            true => Ok(()),
            false => Err(bad_input!("it was written for {self}, and not for {other}")),
        }
    }

    /// The position before the first turn.
    pub fn start(&self) -> Position {
        self.rules.start()
    }

    /// Reads `start`, a position such as `a1,d2/b4/10,11/second`, or Sanmill's FEN, and checks that
    /// it fits.
    pub fn position(&self, text: &str) -> Result<Position> {
        self.rules.parse_position(text)
    }

    /// The number of sequences of `depth` turns, stopping at endings that a position shows.
    /// It is `u64::MAX` if there are that many or more.
    pub fn perft(&self, position: Position, depth: u32) -> u64 {
        self.rules.perft(position, depth)
    }
}

impl Default for Variant {
    /// Morabaraba.
    fn default() -> Self {
        Self { base: &FAMILY[0], rules: FAMILY[0].1 }
    }
}

impl FromStr for Variant {
    type Err = Error;

    fn from_str(spec: &str) -> Result<Self> {
        Stated::<Self>::parse(spec, &[]).map(|stated| stated.spec)
    }
}

/// A variant in a table or a manifest.
pub type VariantName = Name<Variant>;

impl Stated<Variant> {
    /// Reads a spec, whose name may be one of those `declared`.
    pub fn parse(spec: &str, declared: &[(&str, Self)]) -> Result<Self> {
        let (name, options) = split_spec(spec)?;
        let built_in = Variant::family().map(|spec| (spec.base.0, Self { spec, keys: Vec::new() }));
        let mut known = built_in.chain(declared.iter().cloned());
        let names = FAMILY.iter().map(|base| base.0).chain(declared.iter().map(|entry| entry.0));
        let (_, mut stated) = known
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .ok_or_else(|| unknown("variant", name, names))?;
        for (key, value) in options {
            let key = plain_key(key);
            stated.spec.rules.set(&key, value)?;
            stated.keys.push(key);
        }
        Ok(stated)
    }
}

impl Meaning for Variant {
    fn has_name(name: &str) -> bool {
        FAMILY.iter().any(|base| base.0.eq_ignore_ascii_case(name))
    }
}

impl Spec for Variant {
    fn spelling(&self) -> Spelling {
        self.rules.spell(self.base.0, &self.base.1, &[])
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.spelling().fmt(f)
    }
}
