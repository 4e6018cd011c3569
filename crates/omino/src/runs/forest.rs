//! Union-find in which a parent never has a greater id than its child, so each set's root is its first member.

use std::hint::select_unpredictable;
use std::ops::Range;

/// The parent of each id. The set of id 0 stands for nothing, and keeps the number 0.
pub struct Forest<'a>(pub &'a mut [u32]);

impl Forest<'_> {
    /// Makes each of these ids a set of its own.
    #[inline(always)]
    pub fn make_sets(&mut self, ids: Range<u32>) {
        for (parent, id) in self.0[ids.start as usize..ids.end as usize].iter_mut().zip(ids) {
            *parent = id;
        }
    }

    #[inline(always)]
    fn parent(&self, id: u32) -> u32 {
        self.0[id as usize]
    }

    /// Joins `alone`, which must be a set of its own, to the set of an earlier id.
    #[inline(always)]
    pub fn adopt(&mut self, alone: u32, earlier: u32) {
        self.0[alone as usize] = self.parent(self.parent(earlier));
    }

    /// As `adopt`, for `count` consecutive ids and as many consecutive earlier ones.
    #[inline(always)]
    pub fn adopt_in_step(&mut self, alone: u32, earlier: u32, count: u32) {
        self.0.copy_within(earlier as usize..(earlier + count) as usize, alone as usize);
    }

    /// Climbs both paths in step, halving them: one hard-to-predict loop instead of two.
    #[inline(always)]
    pub fn union(&mut self, a: u32, b: u32) {
        let first_a = self.parent(a);
        let first_b = self.parent(b);
        if first_a == first_b {
            return;
        }
        let mut a = self.parent(first_a);
        let mut b = self.parent(first_b);
        loop {
            let parent_a = self.parent(a);
            let parent_b = self.parent(b);
            if both_equal([parent_a, parent_b], [a, b]) {
                break;
            }
            let grandparent_a = self.parent(parent_a);
            let grandparent_b = self.parent(parent_b);
            self.0[a as usize] = grandparent_a;
            self.0[b as usize] = grandparent_b;
            a = grandparent_a;
            b = grandparent_b;
        }
        let root = a.min(b);
        for id in [a.max(b), first_a, first_b] {
            self.0[id as usize] = root;
        }
    }

    /// Replaces each parent by the number of its set, from 1 in order of first members, and returns the last number.
    #[inline(always)]
    pub fn number(self) -> u32 {
        let mut count = 0;
        for id in 1..self.0.len() {
            let parent = self.0[id] as usize;
            count += u32::from(parent == id);
            self.0[id] = select_unpredictable(parent == id, count, self.0[parent]);
        }
        count
    }
}

/// `left == right`, with one branch in place of two.
#[inline(always)]
fn both_equal(left: [u32; 2], right: [u32; 2]) -> bool {
    (left[0] ^ right[0]) | (left[1] ^ right[1]) == 0
}
