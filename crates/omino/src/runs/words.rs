//! Bit tricks on one word of a row. Bit 0 is the leftmost cell, so a carry moves to the right.

/// The cells in a word.
pub const WORD: usize = u64::BITS as usize;
/// The words that are worked on at a time. Their indices fit in a byte.
pub const BLOCK: usize = 256;

/// Lists those of a block of words that are not zero, with no branch to mispredict.
#[inline(always)]
pub fn nonzero_words<'a>(words: &[u64], indices: &'a mut [u8; BLOCK]) -> &'a [u8] {
    let mut count = 0;
    for (index, &word) in words.iter().enumerate() {
        indices[count % BLOCK] = index as u8;
        count += usize::from(word != 0);
    }
    &indices[..count]
}

/// Whether any bit is set. It has no branch, so it vectorises.
#[inline(always)]
pub fn any_set(words: &[u64]) -> bool {
    words.iter().fold(0, |any, word| any | word) != 0
}

/// A row's bit at a column, as 0 or 1.
#[inline(always)]
pub fn bit_at(words: &[u64], col: usize) -> u64 {
    words[col / WORD] >> (col % WORD) & 1
}

/// The rightmost cell of a word, moved to the place of the leftmost.
#[inline(always)]
pub fn last_bit(word: u64) -> u64 {
    word >> (WORD - 1)
}

/// Each cell's left neighbour, given the word before.
#[inline(always)]
pub fn left_neighbours(word: u64, previous: u64) -> u64 {
    word << 1 | last_bit(previous)
}

/// Each cell's right neighbour, given the word after.
#[inline(always)]
pub fn right_neighbours(word: u64, next: u64) -> u64 {
    word >> 1 | next << (WORD - 1)
}

/// The first bit of each run of ones.
#[inline(always)]
pub fn run_starts(word: u64) -> u64 {
    word & !(word << 1)
}

/// The number of ones up to and including a bit.
#[inline(always)]
pub const fn ones_through(word: u64, bit: usize) -> usize {
    (word << (WORD - 1 - bit)).count_ones() as usize
}

#[inline(always)]
pub fn without_first_one(word: u64) -> u64 {
    word & word.wrapping_sub(1)
}

/// The runs of a word that hold a seed. A carry fills each to the right of its seed, and doubling steps to the left.
#[inline(always)]
pub fn runs_holding(seeds: u64, runs: u64) -> u64 {
    let carried = runs.wrapping_add(seeds) ^ runs;
    let mut held = carried & runs | seeds;
    let mut unbroken = runs;
    for step in [1, 2, 4, 8, 16, 32] {
        held |= unbroken & held >> step;
        unbroken &= unbroken >> step;
    }
    held
}

/// The first mark of each segment. A segment lasts until the next start.
///
/// A one added at a segment's start carries through unmarked bits, and stops at a mark or at the segment's last bit.
#[inline(always)]
pub fn first_of_each_segment(marks: u64, starts: u64) -> u64 {
    let segment_ends = starts >> 1;
    (!marks & !segment_ends).wrapping_add(starts) & marks
}

/// All bits of the segments whose start is `chosen`. `continued` is 1 to choose the bits before the first start, or 0.
///
/// A one added just after a chosen start carries up to the next start.
#[inline(always)]
pub fn whole_segments(starts: u64, chosen: u64, continued: u64) -> u64 {
    let between = !starts;
    let carried = between.wrapping_add(chosen << 1 | continued) ^ between;
    carried & between | chosen
}

/// Moves the lowest of `bits` to the set bits of `places`, in order, as x86's `pdep` does.
#[inline(always)]
pub fn deposit(bits: u64, mut places: u64) -> u64 {
    // Each change of bit flips all later places, so the loop ends early in a word whose runs agree.
    let used = !u64::MAX.unbounded_shl(places.count_ones());
    let mut changes = (bits ^ bits << 1) & used;
    let mut deposited = 0;
    while changes != 0 {
        let all_if_changed = (changes & 1).wrapping_neg();
        deposited ^= places & all_if_changed;
        changes >>= 1;
        places = without_first_one(places);
    }
    deposited
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_found_by_their_starts_and_seeds() {
        let runs = 0b0111_0110_0011 | 0b11 << 62;
        assert_eq!(run_starts(runs), 0b0001_0010_0001 | 1 << 62);
        assert_eq!(runs_holding(0b0010_0000_0010, runs), 0b0111_0000_0011);
    }

    #[test]
    fn segments_last_until_the_next_start() {
        let starts = 0b1_0001_0010;
        assert_eq!(first_of_each_segment(0b0110_1100, starts), 0b0010_0100);
        assert_eq!(deposit(0b010, starts), 0b1_0000);
        assert_eq!(whole_segments(starts, 0b1_0000, 1), 0b1111_0001);
    }
}
