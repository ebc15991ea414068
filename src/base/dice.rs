//! Seeded randomness that is the same on every machine and in every release.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sha2::{Digest, Sha256};

/// The key of a family of streams: the SHA-256 of a seed and what the streams are for.
#[derive(Clone, Copy, Debug)]
pub struct Key([u8; 32]);

/// A short stable name for a text: the first 12 hexadecimal digits of its SHA-256.
pub fn short_hash(text: &str) -> String {
    Sha256::digest(text)[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Key {
    pub fn new(seed: u64, purpose: &str) -> Self {
        Self(Sha256::new().chain_update(seed.to_le_bytes()).chain_update(purpose).finalize().into())
    }

    pub fn stream(self, number: u64) -> Dice {
        let mut generator = ChaCha8Rng::from_seed(self.0);
        generator.set_stream(number);
        Dice(generator)
    }

    /// One of a stream's parts, which lie too far apart for one ever to run into the next.
    pub fn part_of_stream(self, number: u64, part: u32) -> Dice {
        let Dice(mut generator) = self.stream(number);
        generator.set_word_pos(u128::from(part) << 36);
        Dice(generator)
    }
}

/// One ChaCha8 stream. The draws are made here from its raw words, because the algorithms of
/// `rand` may change between releases.
#[derive(Clone, Debug)]
pub struct Dice(ChaCha8Rng);

impl Dice {
    /// The stream of a seed, for games played outside a tournament.
    pub fn new(seed: u64) -> Self {
        Key::new(seed, "dice").stream(0)
    }

    /// A number from 0 to `bound - 1`, each exactly as likely.
    ///
    /// # Panics
    /// If `bound` is zero.
    #[inline(always)]
    pub fn below(&mut self, bound: u32) -> u32 {
        // Lemire's method: scale a word up, and draw again for the few words that would tilt it.
        loop {
            let scaled = u64::from(self.0.next_u32()) * u64::from(bound);
            let fraction = scaled as u32;
            if fraction > bound || fraction >= bound.wrapping_neg() % bound {
                return (scaled >> 32) as u32;
            }
        }
    }

    /// True with the given probability, in steps of 2^-32.
    pub fn chance(&mut self, probability: f64) -> bool {
        f64::from(self.0.next_u32()) < probability * (1u64 << 32) as f64
    }

    /// One of the items, each as likely.
    ///
    /// # Panics
    /// If there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len() as u32) as usize]
    }

    /// A number strictly between 0 and 1.
    pub(crate) fn uniform(&mut self) -> f64 {
        (f64::from(self.0.next_u32()) + 0.5) / (1u64 << 32) as f64
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u32 + 1) as usize);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values are from a separate implementation of SHA-256 and ChaCha8.
    #[test]
    fn the_draws_are_pinned() {
        let mut dice = Key::new(1, "openings").stream(7);
        assert_eq!([0; 6].map(|_| dice.below(1000)), [112, 812, 789, 693, 522, 984]);
    }

    #[test]
    fn a_bound_that_does_not_divide_the_words_is_still_fair() {
        // Without drawing again, half of these would be multiples of three.
        let mut dice = Dice::new(1);
        let multiples = (0..30_000).filter(|_| dice.below(3 << 30).is_multiple_of(3)).count();
        assert!(multiples.abs_diff(10_000) < 400, "{multiples}");
    }
}
