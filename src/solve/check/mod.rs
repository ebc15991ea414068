//! Proving tables right, by working values out again from those of their successors.

mod sample;
mod whole;
