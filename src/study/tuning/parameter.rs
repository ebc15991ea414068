//! A setting that is tuned, with its range.

use std::fmt;
use std::str::FromStr;

use crate::base::error::{Error, Locate, Result, bad_input};
use crate::base::input::{number, plain_key, quoted};
use crate::engine::{LoadedSpec, PlayerSpec};

const LARGEST: f64 = 1e12;

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub least: f64,
    pub most: f64,
    /// Both bounds were written as whole numbers.
    pub is_whole: bool,
}

impl FromStr for Parameter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.split_once('=').and_then(|(name, it)| Some((name, it.split_once("..")?)));
        let is_name = |name: &str| !name.trim().is_empty() && !name.contains([',', ':']);
        let Some((name, (least, most))) = parts.filter(|it| is_name(it.0) && !text.contains("..."))
        else {
            return Err(bad_input!("expected a setting and its range, such as mobility=0..20"));
        };
        let is_whole = [least, most].iter().all(|it| it.trim().parse::<i64>().is_ok());
        let [least, most] = [least, most].map(|bound| number(bound, -LARGEST..=LARGEST));
        match (least?, most?) {
            (least, most) if least < most => {
                Ok(Self { name: name.trim().into(), least, most, is_whole })
            }
            _ => Err(bad_input!("a range goes from a smaller number to a greater one")),
        }
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}..{}", self.name, self.spell(self.least), self.spell(self.most))
    }
}

impl Parameter {
    pub fn span(&self) -> f64 {
        self.most - self.least
    }

    pub fn clamp(&self, value: f64) -> f64 {
        value.clamp(self.least, self.most)
    }

    /// The nearest value that an engine is given: whole, or to about a thousandth of the range.
    pub fn rounded(&self, value: f64) -> f64 {
        let digits = if self.is_whole { 0.0 } else { (3.0 - libm::log10(self.span())).ceil() };
        let text = format!("{value:.*}", digits.max(0.0) as usize);
        self.clamp(text.parse().expect("it is a number")) + 0.0
    }

    /// A real value keeps its point, so that a program gets one type throughout.
    pub fn spell(&self, value: f64) -> String {
        let value = self.rounded(value);
        if self.is_whole || value.fract() != 0.0 { value.to_string() } else { format!("{value}.0") }
    }

    /// As an engine's spec has it.
    pub fn setting(&self, value: f64) -> (String, String) {
        (self.name.clone(), self.spell(value))
    }

    /// Values that an engine must take if it is to take them all: the ends, and a fraction between.
    pub fn samples(&self) -> [f64; 3] {
        [self.least, self.most, self.least + self.span() / std::f64::consts::PI]
    }

    /// Refuses a range that a built-in engine does not take. It gives the engine's own value, if
    /// that is known.
    pub fn fit_to(&mut self, engine: &LoadedSpec) -> Result<Option<f64>> {
        if !engine.is_program() {
            self.name = plain_key(&self.name);
        }
        let takes = |value: &str| PlayerSpec::clone(engine).set(&self.name, value);
        let own = engine.get(&self.name);
        let is_number = |text: &String| text.parse().is_ok_and(f64::is_finite);
        let is_axis = engine.is_program() || PlayerSpec::axis_keys().any(|key| key == self.name);
        if own.as_ref().is_some_and(|own| !is_axis || !own.is_empty() && !is_number(own)) {
            return Err(bad_input!("{} of `{engine}` is not a number", quoted(&self.name)));
        }
        self.samples().iter().try_for_each(|&value| takes(&self.spell(value))).at(&*self)?;
        // A limit that is not set reads as a value that it cannot be given.
        let own = own.filter(|own| takes(own).is_ok()).and_then(|own| own.parse::<f64>().ok());
        match own {
            Some(own) if own != self.clamp(own) => Err(bad_input!(
                "{self} leaves out the engine's own value, {own}: widen the range, or give the \
                 engine a value in it to start from"
            )),
            Some(own) if self.is_whole && own.fract() != 0.0 => Err(bad_input!(
                "{self} has whole values only, and the engine's own is {own}: write the bounds \
                 with a point, as in 0.0..1.0"
            )),
            _ => Ok(own),
        }
    }
}
