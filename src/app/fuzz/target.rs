//! One parser, as a fuzzer drives it.

pub struct FuzzTarget {
    pub name: &'static str,
    /// Good input, to start from.
    pub seeds: &'static [&'static [u8]],
    pub check: fn(&[u8]),
}
