//! Hashing that gives the same result everywhere, for features, folds and samples.

/// Combines hashes, in order, the same way on every machine.
#[inline]
pub fn mix(state: u64, value: u64) -> u64 {
    let mixed = (state.rotate_left(27) ^ value).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}
