//! A node of the tree: a set of regions that is yet to be searched.

use std::sync::Arc;

use super::layered_pass::{LayeredPass, Plan};
use crate::best::search::area::Area;
use crate::best::search::audit::KnownRegion;
use crate::best::search::graph::Graph;
use crate::best::search::instance::{Instance, Window};
use crate::best::search::queue::Subproblem;

pub struct Node<const N: usize> {
    /// None of its regions scores more.
    pub bound: i64,
    /// The best threshold of its parent, if it has one.
    pub threshold: Option<i64>,
    pub domain: Domain<N>,
}

pub enum Domain<const N: usize> {
    /// The regions within these rows and columns.
    Window(Window),
    /// The regions of an area.
    Area { area: Box<Area>, plan: Plan },
    /// One layer of a pass over an area. Until the last is done, each stands for all the area's regions.
    Layer { pass: Arc<LayeredPass>, index: usize },
    /// The regions of a graph, which siblings share, that hold the vertex `included` and none that is `excluded`.
    Graph { graph: Arc<Graph<N>>, included: Option<u32>, excluded: Vec<u32> },
}

impl<const N: usize> Node<N> {
    /// Whether it may hold a region that reaches the cutoff.
    pub fn is_promising(&self, cutoff: i64) -> bool {
        let least = match &self.domain {
            Domain::Window(_) | Domain::Layer { .. } => i64::MIN,
            Domain::Area { area, .. } => area.scores.least,
            Domain::Graph { graph, .. } => graph.scores.least,
        };
        self.bound >= cutoff.max(least)
    }
}

impl<const N: usize> Subproblem for Node<N> {
    type Layout = Instance;

    fn bound(&self) -> i64 {
        self.bound
    }

    /// Counts a graph that siblings share once for each.
    fn bytes(&self) -> usize {
        match &self.domain {
            Domain::Window(_) => size_of::<Self>(),
            Domain::Area { area, .. } => size_of::<Self>() + area.bytes(),
            Domain::Layer { pass, .. } => size_of::<Self>() + 2 * pass.area.bytes() / pass.layers.len(),
            Domain::Graph { graph, .. } => graph.bytes(),
        }
    }

    fn holds(&self, instance: &Instance, region: &KnownRegion) -> bool {
        match &self.domain {
            Domain::Window(window) => region.is_within(instance, window),
            Domain::Area { area, .. } => area.holds(instance, region),
            Domain::Layer { pass, .. } => pass.area.holds(instance, region),
            Domain::Graph { graph, included, excluded } => {
                let holds = |vertex: u32| region.holds(graph.cells[vertex as usize]);
                region.is_in(graph) && included.is_none_or(holds) && !excluded.iter().copied().any(holds)
            }
        }
    }
}
