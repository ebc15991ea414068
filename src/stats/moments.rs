//! Integer sums from which a ratio and its variance follow, and which merge in any order.

use std::iter::Sum;
use std::ops::AddAssign;

/// Sums over independent units, such as pairs of games, each of which adds `x` to the top of a
/// ratio and `m` to the bottom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moments {
    /// The units with an `m` above zero.
    pub units: u64,
    pub x: u64,
    pub m: u64,
    xx: u128,
    xm: u128,
    mm: u128,
}

impl Moments {
    /// Adds `times` units alike.
    #[inline]
    pub fn add(&mut self, x: u64, m: u64, times: u64) {
        let product = |a: u64, b: u64| u128::from(a * times) * u128::from(b);
        self.units += if m > 0 { times } else { 0 };
        self.x += x * times;
        self.m += m * times;
        self.xx += product(x, x);
        self.xm += product(x, m);
        self.mm += product(m, m);
    }

    pub fn ratio(&self) -> f64 {
        self.x as f64 / self.m as f64
    }

    /// The sum of the squares of `x - ratio × m`.
    pub fn scatter(&self) -> f64 {
        let (ratio, xx) = (self.ratio(), self.xx as f64);
        let scatter = xx - 2.0 * ratio * self.xm as f64 + ratio * ratio * self.mm as f64;
        // Units that are all alike must give zero, not what rounding leaves.
        if scatter > 1e-14 * xx { scatter } else { 0.0 }
    }

    /// How many units of equal size these are worth (Kish's formula).
    pub fn equal_units(&self) -> f64 {
        (self.m as f64).powi(2) / self.mm as f64
    }
}

impl AddAssign for Moments {
    fn add_assign(&mut self, other: Self) {
        self.units += other.units;
        self.x += other.x;
        self.m += other.m;
        self.xx += other.xx;
        self.xm += other.xm;
        self.mm += other.mm;
    }
}

impl Sum for Moments {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |mut whole, part| {
            whole += part;
            whole
        })
    }
}
