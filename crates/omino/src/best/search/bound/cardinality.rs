//! The bound that keeps the size and ignores connection: no region outweighs the heaviest cells.

use crate::best::search::audit::Rule;
use crate::best::search::graph::Graph;
use crate::best::search::instance::Instance;
use crate::best::search::shared::Shared;

#[derive(Clone, Copy)]
pub struct CardinalityBound {
    pub bound: i64,
    /// The lightest of the free vertices that the bound takes, or 0 if it takes none. At this threshold dual ascent
    /// does at least as well, and no higher one is of use.
    pub threshold: i64,
}

/// The fixed vertices and the heaviest others. The graph must have enough for a region.
pub fn of_graph<const N: usize>(shared: &Shared, graph: &Graph<N>) -> CardinalityBound {
    let mut bound = graph.offset;
    let mut free = Vec::with_capacity(graph.len());
    for (&weight, &is_fixed) in graph.weights.iter().zip(&graph.fixed) {
        if is_fixed {
            bound += weight;
        } else {
            free.push(weight);
        }
    }
    let unused = graph.len() - shared.instance.size;
    let mut threshold = 0;
    if unused < free.len() {
        let (_, &mut lightest, heavier) = free.select_nth_unstable(unused);
        bound += lightest + heavier.iter().sum::<i64>();
        threshold = lightest;
    }
    shared.audit.check_graph_bound(Rule::Cardinality, graph, bound);
    CardinalityBound { bound, threshold }
}

/// For the regions of an area whose heaviest cells are these, heaviest first. They must be enough for a region.
pub fn of_heaviest(instance: &Instance, heaviest: &[u32]) -> i64 {
    instance.total_weight(&heaviest[..instance.size]) - instance.least_perimeter_cost()
}
