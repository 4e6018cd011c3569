//! Visits every connected set of cells exactly once, by Redelmeier's method (1981).
//!
//! A set is grown from its first cell, the anchor. Cells that touch the set wait in a list; each is tried in turn, and
//! once tried it stays out of every later set on that branch. So the sets form a tree in which a child is its parent
//! plus one cell. Each step costs O(1), and memory beyond the board is O(size).

use crate::Connectivity;

/// A cursor on the tree of connected sets, in preorder.
pub struct Growth {
    /// Cells that may join and are not yet waiting. The board's rim must be false.
    free: Vec<bool>,
    steps: Vec<usize>,
    waiting: Vec<usize>,
    /// For each cell of the set: its place in `waiting`, and the list's length when it joined.
    path: Vec<(usize, usize)>,
}

impl Growth {
    pub fn new(free: Vec<bool>, steps: Vec<usize>) -> Self {
        Self { free, steps, waiting: Vec::new(), path: Vec::new() }
    }

    /// Moves to the set that holds only `anchor`.
    pub fn start(&mut self, anchor: usize) {
        self.truncate(1);
        self.waiting.clear();
        self.waiting.push(anchor);
        self.path.clear();
        self.path.push((0, 1));
    }

    pub fn len(&self) -> usize {
        self.path.len()
    }

    /// The current set, in the order of joining.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.path.iter().map(|&(place, _)| self.waiting[place])
    }

    /// The cell that joined last, and how many cells were tried and left out on the way to it.
    #[inline(always)]
    pub fn newest(&self) -> (usize, usize) {
        let (place, _) = self.path[self.path.len() - 1];
        (self.waiting[place], place + 1 - self.path.len())
    }

    /// The cells that make the current set's children, in the order of their visits.
    #[inline(always)]
    pub fn extensions(&self) -> impl Iterator<Item = usize> {
        let (place, _) = self.path[self.path.len() - 1];
        let anchor = self.waiting[0];
        let newest = self.waiting[place];
        let neighbours = self.steps.iter().map(move |&step| newest.wrapping_add(step));
        self.waiting[place + 1..]
            .iter()
            .copied()
            .chain(neighbours.filter(move |&cell| cell > anchor && self.free[cell]))
    }

    /// Moves to the next set, skipping those that extend the current one unless `extend`. False at the end.
    #[inline]
    pub fn advance(&mut self, extend: bool) -> bool {
        if extend && let Some(&(place, _)) = self.path.last() {
            let anchor = self.waiting[0];
            let newest = self.waiting[place];
            for neighbour in self.steps.iter().map(|&step| newest.wrapping_add(step)) {
                if neighbour > anchor && std::mem::take(&mut self.free[neighbour]) {
                    self.waiting.push(neighbour);
                }
            }
            self.path.push((place, self.waiting.len()));
        }
        while let Some((place, end)) = self.path.pop() {
            self.truncate(end);
            if place + 1 < end {
                self.path.push((place + 1, end));
                return true;
            }
        }
        false
    }

    fn truncate(&mut self, len: usize) {
        for cell in self.waiting.drain(len.min(self.waiting.len())..) {
            self.free[cell] = true;
        }
    }
}

/// An empty board just large enough for every polyomino of `size` cells to grow from one anchor.
#[derive(Clone, Copy)]
pub struct Lattice {
    pub size: usize,
}

impl Lattice {
    pub fn stride(self) -> usize {
        2 * self.size + 1
    }

    pub fn len(self) -> usize {
        self.stride() * (self.size + 2)
    }

    pub fn anchor(self) -> usize {
        self.stride() + self.size
    }

    /// Rows down and columns across from the anchor.
    pub fn offset(self, cell: usize) -> [isize; 2] {
        [(cell / self.stride()) as isize - 1, (cell % self.stride()) as isize - self.size as isize]
    }

    /// A cursor at the anchor. It must not be extended past `size` cells.
    pub fn growth(self, connectivity: Connectivity) -> Growth {
        let mut growth = Growth::new(vec![true; self.len()], connectivity.steps(self.stride()));
        growth.start(self.anchor());
        growth
    }

    /// Every fixed polyomino of `size` cells, as offsets. Consecutive ones share long prefixes.
    pub fn polyominoes(self, connectivity: Connectivity) -> impl Iterator<Item = Vec<[isize; 2]>> {
        let mut growth = self.growth(connectivity);
        let mut more = true;
        std::iter::from_fn(move || {
            while more && growth.len() < self.size {
                more = growth.advance(true);
            }
            let cells = more.then(|| growth.cells().map(|cell| self.offset(cell)).collect());
            more = more && growth.advance(false);
            cells
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn polyominoes_come_in_the_published_numbers() {
        let count = |connectivity| [1, 2, 3, 4, 5, 6].map(|size| Lattice { size }.polyominoes(connectivity).count());
        assert_eq!(count(Connectivity::Face), [1, 2, 6, 19, 63, 216]);
        assert_eq!(count(Connectivity::Full), [1, 4, 20, 110, 638, 3832]);
    }
}
