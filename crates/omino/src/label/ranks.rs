//! The ranks of distinct numbers, from a bit vector with a running count beside each word.

use bytemuck::{Pod, Zeroable};
use omino_machine::Buffer;

use crate::Result;

const WORD: u64 = u32::BITS as u64;

pub struct Ranks {
    words: Buffer<Word>,
    count: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Word {
    /// A bit for each number that is a member.
    members: u32,
    /// The members in earlier words.
    before: u32,
}

impl Ranks {
    /// Every member must be below `end`.
    #[inline(always)]
    pub fn new(end: usize, members: impl Iterator<Item = u64>) -> Result<Self> {
        let mut buffer = Buffer::<Word>::zeroed(end.div_ceil(WORD as usize))?;
        let words = &mut buffer[..];
        for member in members {
            words[(member / WORD) as usize].members |= 1 << (member % WORD);
        }
        let mut count = 0;
        for word in words {
            word.before = count;
            count += word.members.count_ones();
        }
        Ok(Self { words: buffer, count })
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    /// A function from a member to its place in ascending order, from 1.
    #[inline(always)]
    pub fn lookup(&self) -> impl Fn(u64) -> u32 {
        let words = &self.words[..];
        move |member| {
            let word = words[(member / WORD) as usize];
            let up_to_member = word.members << (WORD - 1 - member % WORD);
            word.before + up_to_member.count_ones()
        }
    }
}
