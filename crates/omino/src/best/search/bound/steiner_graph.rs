//! What dual ascent needs to know of a graph, so that it serves a lattice and a contracted network alike.

use std::ops::Range;

use crate::best::search::graph::Graph;

/// Vertices with weights. Each link is a pair of arcs, and the arcs into a vertex have consecutive numbers.
pub trait SteinerGraph {
    fn weights(&self) -> &[i64];

    /// Which vertices every region holds.
    fn fixed(&self) -> &[bool];

    /// Whether regions grow from this vertex. A root with a prize must be the first vertex of its cluster.
    fn is_root(&self, vertex: usize) -> bool;

    /// Its neighbours. The number of vertices stands for a missing one.
    fn links(&self, vertex: usize) -> &[u32];

    /// The number of arcs.
    fn arcs(&self) -> usize;

    /// In the order of its links.
    fn arcs_into(&self, vertex: usize) -> Range<usize>;

    /// The arc from a vertex along one of its links.
    fn arc_out(&self, vertex: usize, link: usize) -> usize;
}

impl<const N: usize> SteinerGraph for Graph<N> {
    #[inline(always)]
    fn weights(&self) -> &[i64] {
        &self.weights
    }

    #[inline(always)]
    fn fixed(&self) -> &[bool] {
        &self.fixed
    }

    #[inline(always)]
    fn is_root(&self, vertex: usize) -> bool {
        vertex < self.roots && self.fixed[vertex]
    }

    #[inline(always)]
    fn links(&self, vertex: usize) -> &[u32] {
        &self.links[vertex]
    }

    #[inline(always)]
    fn arcs(&self) -> usize {
        N * self.len()
    }

    #[inline(always)]
    fn arcs_into(&self, vertex: usize) -> Range<usize> {
        N * vertex..N * vertex + N
    }

    #[inline(always)]
    fn arc_out(&self, vertex: usize, link: usize) -> usize {
        let link_back = link ^ 1;
        N * self.links[vertex][link] as usize + link_back
    }
}
