//! Numbering the sets of one size, in the order of their values as binary numbers.

use std::sync::LazyLock;

const HALF: u32 = 12;

/// Gives each set of up to 24 bits its number, from one look at each half.
#[derive(Clone, Copy)]
pub struct Subsets {
    /// How many sets of the size have a smaller upper half.
    before_upper: &'static [u32; 1 << HALF],
    /// The number of a lower half among those with as many bits.
    of_lower: &'static [u16; 1 << HALF],
}

pub fn binomial(n: u32, k: u32) -> usize {
    (0..k).fold(1, |ways, taken| ways * n.saturating_sub(taken) as usize / (taken as usize + 1))
}

impl Subsets {
    pub fn of_size(size: u32) -> Self {
        static LOWER: LazyLock<[u16; 1 << HALF]> = LazyLock::new(|| {
            let mut seen = [0; HALF as usize + 1];
            std::array::from_fn(|half| take(&mut seen[half.count_ones() as usize], 1) as u16)
        });
        static UPPER: LazyLock<Vec<[u32; 1 << HALF]>> = LazyLock::new(|| {
            let table = |size: u32| {
                let lowers = |half: usize| size.checked_sub(half.count_ones());
                let mut seen = 0;
                std::array::from_fn(|half| {
                    take(&mut seen, lowers(half).map_or(0, |bits| binomial(HALF, bits))) as u32
                })
            };
            (0..=2 * HALF).map(table).collect()
        });
        Self { before_upper: &UPPER[size as usize], of_lower: &LOWER }
    }

    #[inline(always)]
    pub fn number(self, set: u32) -> usize {
        let half = |bits: u32| bits as usize % (1 << HALF);
        self.before_upper[half(set >> HALF)] as usize + usize::from(self.of_lower[half(set)])
    }

    /// The sets of `size` among the lowest `bits`, in the order of their numbers.
    pub fn list(bits: u32, size: u32) -> impl Iterator<Item = u32> {
        // Gosper's step to the next greater number with as many bits.
        let next = |&set: &u32| {
            let carried = set + (set & set.wrapping_neg());
            Some(carried | (set ^ carried).checked_shr(set.trailing_zeros() + 2)?)
        };
        std::iter::successors(Some((1 << size) - 1), next).take(binomial(bits, size))
    }
}

/// Advances a counter, and gives its value before.
fn take(counter: &mut usize, count: usize) -> usize {
    std::mem::replace(counter, *counter + count)
}
