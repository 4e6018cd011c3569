//! Disjoint sets of vertices, by union and find.

use super::lineage::Groups;

pub struct Partition {
    parents: Vec<u32>,
    /// How many times two sets have become one.
    pub merges: usize,
}

impl Partition {
    pub fn new(vertices: usize) -> Self {
        Self { parents: (0..vertices as u32).collect(), merges: 0 }
    }

    fn leader(&mut self, mut vertex: usize) -> usize {
        while self.parents[vertex] as usize != vertex {
            self.parents[vertex] = self.parents[self.parents[vertex] as usize];
            vertex = self.parents[vertex] as usize;
        }
        vertex
    }

    pub fn merge(&mut self, one: usize, other: usize) {
        let one = self.leader(one);
        let other = self.leader(other);
        if one != other {
            self.parents[one.max(other)] = one.min(other) as u32;
            self.merges += 1;
        }
    }

    /// The sets of the kept vertices.
    pub fn into_groups(mut self, is_kept: &[bool]) -> Groups {
        Groups::by_leader(is_kept.len(), |vertex| is_kept[vertex].then(|| self.leader(vertex)))
    }
}
