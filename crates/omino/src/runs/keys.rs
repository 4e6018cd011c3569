//! Compares cells with each other, for grids in which only equal neighbours join.

use bytemuck::cast_slice;
use omino_machine::{Level, dispatch};

use super::words::WORD;
use crate::bits::{ones, pack_row, pack_word};
use crate::cell::{Number, Numbers, with_numbers};

#[derive(Clone, Copy)]
pub struct Keys<'a> {
    pub cells: &'a Numbers<'a>,
    pub level: Level,
}

impl Keys<'_> {
    /// Sets bit `i` of `words` to whether the cells at `offsets[0] + i` and `offsets[1] + i` are equal, up to `len`.
    pub fn compare(self, offsets: [usize; 2], len: usize, words: &mut [u64]) {
        self.compare_rows(offsets, len, words.len() * WORD, words);
    }

    /// The same for each row of `words`, where the rows of the grid have this `width`.
    pub fn compare_rows(self, offsets: [usize; 2], len: usize, width: usize, words: &mut [u64]) {
        fn by_width<T: Number>(level: Level, [left, right]: [&[T]; 2], len: usize, width: usize, words: &mut [u64]) {
            if T::IS_FLOAT {
                equal(level, [left, right], len, width, words);
            } else {
                equal::<T::Bits>(level, [cast_slice(left), cast_slice(right)], len, width, words);
            }
        }
        #[inline(never)]
        fn equal<T: Number>(level: Level, [left, right]: [&[T]; 2], len: usize, width: usize, words: &mut [u64]) {
            dispatch!(level, simd => {
                for (row, words) in words.chunks_exact_mut(width.div_ceil(WORD)).enumerate() {
                    let cells = row * width..row * width + len;
                    // It stays so if the cells end before this word.
                    words[words.len() - 1] = 0;
                    pack_row(simd, &left[cells.clone()], &right[cells], words, |left, right| left == right);
                }
            });
        }
        if !words.is_empty() {
            with_numbers!(self.cells, cells => by_width(self.level, offsets.map(|at| &cells[at..]), len, width, words));
        }
    }

    /// Keeps the `marks` of the cells that equal the cell `back` places before them. `offset_of` a word's index is
    /// that of the cell of its first bit.
    pub fn keep_equal(self, marks: &mut [u64], offset_of: &dyn Fn(usize) -> isize, back: usize) {
        fn by_width<T: Number>(keys: Keys, cells: &[T], marks: &mut [u64], at: &dyn Fn(usize) -> isize, back: usize) {
            if T::IS_FLOAT {
                keep(keys.level, cells, marks, at, back);
            } else {
                keep::<T::Bits>(keys.level, cast_slice(cells), marks, at, back);
            }
        }
        #[inline(never)]
        fn keep<T: Number>(level: Level, cells: &[T], marks: &mut [u64], at: &dyn Fn(usize) -> isize, back: usize) {
            /// With more marks in a word, it is quicker to compare all its cells.
            const FEW_MARKS: u32 = 3;
            let word_at = |offset: isize| cells.get(usize::try_from(offset).ok()?..)?.first_chunk::<WORD>();
            dispatch!(level, simd => {
                for (word, marks) in marks.iter_mut().enumerate().filter(|(_, marks)| **marks != 0) {
                    let offset = at(word);
                    if marks.count_ones() > FEW_MARKS
                        && let (Some(here), Some(there)) = (word_at(offset), word_at(offset - back as isize))
                    {
                        *marks &= pack_word(simd, here, there, &|here, there| here == there);
                        continue;
                    }
                    for bit in ones(*marks) {
                        let cell = bit.wrapping_add_signed(offset);
                        *marks ^= u64::from(cells[cell] != cells[cell - back]) << bit;
                    }
                }
            });
        }
        with_numbers!(self.cells, cells => by_width(self, cells, marks, offset_of, back));
    }

    /// Appends the [`Number::key`] of each cell that `marks` has, in the row that begins at an offset.
    pub fn of_marked(self, offset: usize, marks: &[u64], keys: &mut Vec<u64>) {
        with_numbers!(self.cells, cells => {
            for (cells, &marks) in cells[offset..].chunks(WORD).zip(marks) {
                for bit in ones(marks) {
                    keys.push(cells[bit].key());
                }
            }
        });
    }

    pub fn are_equal(self, [left, right]: [usize; 2]) -> bool {
        with_numbers!(self.cells, cells => cells[left] == cells[right])
    }
}
