//! Folds the cost of the perimeter into the weights, so that the rest of the search never sees it.
//!
//! Let weight flow across cell sides, at most `c` across each. A region can lose at most `c` through each side of its
//! perimeter, so its sum of new weights is at least `sum - c * perimeter`: any flow gives a bound. The flow that evens
//! out the weights most (total-variation smoothing) gives the best one, which is that of a minimum cut at every
//! threshold at once. The rest of the edge cost is charged on the least perimeter that the size allows.

use super::cardinality;
use crate::best::search::audit::Rule;
use crate::best::search::graph::Graph;
use crate::best::search::instance::Instance;
use crate::best::search::params::{EDGE_COST_PARTS, OVERRELAXATION_SIXTEENTHS};
use crate::best::search::shared::Shared;

/// The links that [`Graph::flows`] are along.
const RIGHT_AND_DOWN: [usize; 2] = [0, 2];

/// Sets the graph's weights and offset from its flows, after evening the weights out in so many sweeps.
pub fn smooth<const N: usize>(shared: &Shared, graph: &mut Graph<N>, sweeps: usize) {
    let instance = shared.instance;
    if instance.edge_cost == 0 {
        return;
    }
    let capacity = capacity(instance, graph);
    let least_perimeter = BoundingBox::of_fixed(instance, graph).least_perimeter(instance);
    graph.offset = (capacity - instance.edge_cost) * least_perimeter;

    // A side with no vertex beyond it is on the perimeter of every region that has it.
    let missing = graph.len() as u32;
    for ((weight, &cell), links) in graph.weights.iter_mut().zip(&graph.cells).zip(&graph.links) {
        let outer_sides = links[..4].iter().filter(|&&other| other == missing).count();
        *weight = instance.weight(cell) - capacity * outer_sides as i64;
    }
    apply_flows(graph, capacity);
    for _ in 0..sweeps {
        sweep(graph, capacity);
    }

    shared.audit.check_bound(Rule::Flows, |region| {
        let vertices = region.vertices_in(graph)?;
        Some(graph.offset + vertices.iter().map(|&vertex| graph.weights[vertex]).sum::<i64>())
    });
}

/// Lets more of the edge cost flow, or else less, for as long as that lowers the cardinality bound.
pub fn tune_capacity<const N: usize>(shared: &Shared, graph: &mut Graph<N>, sweeps: usize) {
    if shared.instance.edge_cost == 0 {
        return;
    }
    let first_bound = cardinality::of_graph(shared, graph).bound;
    let mut best_bound = first_bound;
    for step in [1, -1] {
        while (0..=EDGE_COST_PARTS).contains(&(graph.flowing_parts + step)) {
            let flows_before = graph.flows.clone();
            let weights_before = graph.weights.clone();
            let offset_before = graph.offset;
            graph.flowing_parts += step;
            smooth(shared, graph, sweeps);
            let bound = cardinality::of_graph(shared, graph).bound;
            if bound >= best_bound {
                graph.flowing_parts -= step;
                graph.flows = flows_before;
                graph.weights = weights_before;
                graph.offset = offset_before;
                break;
            }
            best_bound = bound;
        }
        if best_bound < first_bound {
            return;
        }
    }
}

/// The most that may flow across a side. With every part flowing, that is the edge cost exactly.
fn capacity<const N: usize>(instance: &Instance, graph: &Graph<N>) -> i64 {
    if graph.flowing_parts == EDGE_COST_PARTS {
        instance.edge_cost
    } else {
        instance.edge_cost / EDGE_COST_PARTS * graph.flowing_parts
    }
}

/// Moves weight by the flows that the graph already has, cut to the capacity.
fn apply_flows<const N: usize>(graph: &mut Graph<N>, capacity: i64) {
    let Graph { flows, links, weights, .. } = graph;
    for (vertex, flows) in flows.iter_mut().enumerate() {
        for (flow, side) in flows.iter_mut().zip(RIGHT_AND_DOWN) {
            let other = links[vertex][side] as usize;
            if other < weights.len() {
                *flow = (*flow).clamp(-capacity, capacity);
                weights[vertex] -= *flow;
                weights[other] += *flow;
            }
        }
    }
}

/// One sweep of successive over-relaxation.
fn sweep<const N: usize>(graph: &mut Graph<N>, capacity: i64) {
    let Graph { flows, links, weights, fixed, .. } = graph;
    for (vertex, flows) in flows.iter_mut().enumerate() {
        for (flow, side) in flows.iter_mut().zip(RIGHT_AND_DOWN) {
            let other = links[vertex][side] as usize;
            let Some(&other_weight) = weights.get(other) else { continue };
            // A fixed vertex's weight always counts, so it gives away all that it can.
            let wanted = if fixed[vertex] {
                capacity
            } else if fixed[other] {
                -capacity
            } else {
                *flow + (weights[vertex] - other_weight) * OVERRELAXATION_SIXTEENTHS / 16
            };
            let change = wanted.clamp(-capacity, capacity) - *flow;
            *flow += change;
            weights[vertex] -= change;
            weights[other] += change;
        }
    }
}

/// The least and greatest row and column of some cells.
#[derive(Clone, Copy)]
pub struct BoundingBox {
    first: [usize; 2],
    last: [usize; 2],
}

impl BoundingBox {
    const EMPTY: Self = Self { first: [usize::MAX; 2], last: [0; 2] };

    /// The box of the cells that every region of the graph holds.
    pub fn of_fixed<const N: usize>(instance: &Instance, graph: &Graph<N>) -> Self {
        // Without a root nothing is fixed, and of several roots a region holds only one.
        if graph.roots != 1 {
            return Self::EMPTY;
        }
        let fixed = graph.cells.iter().zip(&graph.fixed).filter(|&(_, &is_fixed)| is_fixed);
        fixed.fold(Self::EMPTY, |bounds, (&cell, _)| bounds.with(instance.place(cell)))
    }

    /// How much lower the graph's offset would be for the regions that hold this box and reach `vertex` too.
    pub fn stretch_cost<const N: usize>(self, instance: &Instance, graph: &Graph<N>, vertex: usize) -> i64 {
        let perimeter = self.with(instance.place(graph.cells[vertex])).least_perimeter(instance);
        let stretched_offset = (capacity(instance, graph) - instance.edge_cost) * perimeter;
        graph.offset - stretched_offset
    }

    fn with(self, place: [usize; 2]) -> Self {
        Self {
            first: [0, 1].map(|axis| self.first[axis].min(place[axis])),
            last: [0, 1].map(|axis| self.last[axis].max(place[axis])),
        }
    }

    fn least_perimeter(self, instance: &Instance) -> i64 {
        instance.least_perimeter([0, 1].map(|axis| (self.last[axis] + 1).saturating_sub(self.first[axis])))
    }
}
