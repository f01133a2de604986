//! A fast hash, for where chosen collisions can do no harm.

/// `hash` with one more word.
#[inline(always)]
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
pub(crate) fn of_bytes(bytes: &[u8]) -> u64 {
    let length = (bytes.len() as u64).rotate_right(8);
    if let (Some((_, before)), Some(&last)) = (bytes.split_last(), bytes.last_chunk()) {
        let words = before.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
        mix(words.fold(length, mix), u64::from_le_bytes(last))
    } else if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        mix(length, u64::from(u32::from_le_bytes(first)) << 32 | u64::from(u32::from_le_bytes(last)))
    } else {
        mix(length, bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)))
    }
}
