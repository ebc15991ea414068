//! Counting distinct things in bounded memory, by keeping the smallest of their hashes.

/// Counts are exact up to this many. Beyond it their standard error is 0.1%.
pub const EXACT_UP_TO: usize = 1_000_000;

/// A set of well-mixed 64-bit hashes. The count does not depend on the order they came in.
#[derive(Clone, Debug)]
pub struct Distinct {
    hashes: Vec<u64>,
    /// Larger hashes than this can no longer be among the smallest.
    ceiling: u64,
    tidy_at: usize,
    keep: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DistinctCount {
    pub count: u64,
    pub exact: bool,
}

impl Distinct {
    pub fn keeping(keep: usize) -> Self {
        Self { hashes: Vec::new(), ceiling: u64::MAX, tidy_at: 1024, keep }
    }

    #[inline]
    pub fn insert(&mut self, hash: u64) {
        if hash <= self.ceiling {
            self.hashes.push(hash);
            if self.hashes.len() >= self.tidy_at {
                self.tidy();
            }
        }
    }

    fn tidy(&mut self) {
        self.hashes.sort_unstable();
        self.hashes.dedup();
        if self.hashes.len() > self.keep {
            self.hashes.truncate(self.keep + 1);
            self.ceiling = self.hashes[self.keep];
        }
        self.tidy_at = (4 * self.hashes.len()).min(self.keep + self.keep / 4).max(1024);
    }

    /// The count, which is never more than the number `inserted`.
    pub fn count(mut self, inserted: u64) -> DistinctCount {
        self.tidy();
        if self.hashes.len() <= self.keep {
            return DistinctCount { count: self.hashes.len() as u64, exact: true };
        }
        let estimate = self.keep as f64 * u64::MAX as f64 / self.ceiling as f64;
        let count = (estimate.round() as u64).max(self.keep as u64 + 1).min(inserted);
        DistinctCount { count, exact: false }
    }
}

impl Default for Distinct {
    fn default() -> Self {
        Self::keeping(EXACT_UP_TO)
    }
}

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh3::xxh3_64;

    use super::*;

    fn count(keep: usize, items: impl Iterator<Item = u64>) -> DistinctCount {
        let mut distinct = Distinct::keeping(keep);
        items.for_each(|item| distinct.insert(xxh3_64(&item.to_le_bytes())));
        distinct.count(u64::MAX)
    }

    #[test]
    fn it_is_exact_up_to_its_size() {
        let counted = count(5000, (0..50_000).map(|item| item % 5000));
        assert_eq!(counted, DistinctCount { count: 5000, exact: true });
    }

    #[test]
    fn beyond_that_it_estimates_the_same_in_any_order() {
        let counted = count(10_000, (0..400_000).map(|item| item / 2));
        assert_eq!(counted, count(10_000, (0..200_000).rev()));
        assert!(!counted.exact && counted.count.abs_diff(200_000) < 6000, "{counted:?}");
    }
}
