//! Compressing bytes of which most are zero.

/// The most that are thinned at once.
pub const THINNED_BYTES: usize = 4096;

/// Stores eight bytes as they are. Of more, it stores a bit for each that is not zero, thinned in
/// turn, and then those bytes. On marks this comes close to DEFLATE, at a tenth of the time.
pub fn thin(bytes: &[u8], stored: &mut Vec<u8>) {
    if bytes.len() == 8 {
        return stored.extend(bytes);
    }
    let mut kept = [0; THINNED_BYTES / 8];
    let kept = &mut kept[..bytes.len() / 8];
    for (kept, word) in kept.iter_mut().zip(bytes.as_chunks().0) {
        *kept = bytes_in_use(u64::from_le_bytes(*word));
    }
    thin(kept, stored);
    for (bytes, kept) in bytes.as_chunks::<64>().0.iter().zip(kept.as_chunks().0) {
        let mut kept = u64::from_le_bytes(*kept);
        stored.extend((0..kept.count_ones()).map(|_| bytes[take_lowest(&mut kept)]));
    }
}

/// Undoes [`thin`], into bytes that are zero.
pub fn restore(stored: &mut &[u8], bytes: &mut [u8]) -> Option<()> {
    if bytes.len() == 8 {
        return stored.split_off(..8).map(|whole| bytes.copy_from_slice(whole));
    }
    let mut kept = [0; THINNED_BYTES / 8];
    let kept = &mut kept[..bytes.len() / 8];
    restore(stored, kept)?;
    for (bytes, kept) in bytes.as_chunks_mut::<64>().0.iter_mut().zip(kept.as_chunks().0) {
        let mut kept = u64::from_le_bytes(*kept);
        for &byte in stored.split_off(..kept.count_ones() as usize)? {
            bytes[take_lowest(&mut kept)] = byte;
        }
    }
    Some(())
}

/// One of the [`THINNED_BYTES`] that [`restore`] would give, which takes far less time to find than they all do.
pub fn byte_at(stored: &mut &[u8], mut place: usize) -> Option<u8> {
    // The top level has a bit for each byte of the next, and so has that for the level below it.
    let mut level = stored.split_off(..8)?;
    let mut index = Some(place >> 9);
    for shift in [6, 3, 0] {
        place %= 8 << shift;
        let bit = place >> shift;
        let rank = |index: usize| {
            let byte = *level.get(index)?;
            let before = ones_in(&level[..index]) + (byte & ((1 << bit) - 1)).count_ones() as usize;
            (byte >> bit & 1 == 1).then_some(before)
        };
        index = index.and_then(rank);
        level = stored.split_off(..ones_in(level))?;
    }
    Some(index.map_or(0, |index| level[index]))
}

fn ones_in(bytes: &[u8]) -> usize {
    let (words, rest) = bytes.as_chunks();
    let of_words: u32 = words.iter().map(|&word| u64::from_le_bytes(word).count_ones()).sum();
    (of_words + rest.iter().map(|byte| byte.count_ones()).sum::<u32>()) as usize
}

/// A bit for each byte that is not zero.
#[inline(always)]
fn bytes_in_use(word: u64) -> u8 {
    const LOW: u64 = u64::MAX / 255 * 0x7f;
    let top_bits = (((word & LOW) + LOW) | word) & !LOW;
    // The product gathers them in its highest byte.
    (top_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
}

#[inline(always)]
fn take_lowest(bits: &mut u64) -> usize {
    let lowest = bits.trailing_zeros() as usize % 64;
    *bits &= bits.wrapping_sub(1);
    lowest
}
