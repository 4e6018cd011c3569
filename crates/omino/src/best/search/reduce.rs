//! Reduction tests: each deletes cells that no region reaching the cutoff holds, or fixes cells that all of them do.
//!
//! | Test | Applies to | Rests on |
//! |---|---|---|
//! | Light cells | A window or an area | The cardinality bound |
//! | Vertex bounds, components | An unrooted graph | The loads of its ascents |
//! | Reduced costs | A rooted graph | Its latest ascent |
//! | Reachability | A rooted graph | The size |

use super::area::Area;
use super::audit::Rule;
use super::bound::flows::BoundingBox;
use super::bound::{DualAscent, ShortestPaths};
use super::graph::{Graph, Renumbering, marked_vertices};
use super::instance::Window;
use super::params;
use super::shared::Shared;

pub struct Reducer<'a> {
    shared: &'a Shared<'a>,
    renumbering: Renumbering,
}

impl<'a> Reducer<'a> {
    pub fn new(shared: &'a Shared) -> Self {
        Self { shared, renumbering: Renumbering::default() }
    }

    /// See [`Graph::subgraph`].
    pub fn subgraph<const N: usize>(&mut self, graph: &Graph<N>, vertices: &[u32], roots: usize) -> Graph<N> {
        graph.subgraph(vertices, roots, &mut self.renumbering)
    }

    /// The least weight at which a cell reaches the cutoff together with the heaviest others, given heaviest first.
    pub fn least_useful_weight(&self, heaviest: &[u32]) -> i64 {
        let instance = self.shared.instance;
        let others = &heaviest[..heaviest.len().min(instance.size - 1)];
        (self.shared.cutoff() + instance.least_perimeter_cost() - instance.total_weight(others)).max(0)
    }

    /// The graph of a window, without the cells that are too light.
    pub fn graph_of_window<const N: usize>(&self, window: &Window) -> Graph<N> {
        let instance = self.shared.instance;
        let witnesses = self.shared.witnesses(|region| region.is_within(instance, window));
        let heaviest = instance.heaviest(instance.cells_in(window.clone()), instance.size);
        let least = self.least_useful_weight(&heaviest);
        let cells = instance.cells_in(window.clone()).filter(|&cell| instance.weight(cell) >= least);
        let graph = Graph::new(instance, cells.collect());
        witnesses.survive(Rule::LightCells, |region| region.is_in(&graph));
        graph
    }

    /// The graph of an area, without the cells that are too light.
    pub fn graph_of_area<const N: usize>(&self, area: &Area) -> Graph<N> {
        let instance = self.shared.instance;
        let witnesses = self.shared.witnesses(|region| area.holds(instance, region));
        let graph = area.graph(instance, self.least_useful_weight(&self.shared.heaviest));
        witnesses.survive(Rule::LightCells, |region| region.is_in(&graph));
        graph
    }

    /// Which vertices have a bound that reaches the cutoff. In a rooted graph, all count as such.
    pub fn allowed_by_vertex_bounds<const N: usize>(&self, graph: &Graph<N>) -> Vec<bool> {
        if graph.roots > 0 {
            return vec![true; graph.len()];
        }
        let witnesses = self.shared.witnesses(|region| region.is_in(graph));
        let floor = graph.scores.floor(self.shared.cutoff());
        let allowed: Vec<_> = graph.vertex_bounds.iter().map(|&bound| bound >= floor).collect();
        witnesses.survive(Rule::VertexBoundDeletion, |region| region.is_among(graph, &allowed));
        allowed
    }

    /// Deletes the vertices that their bounds rule out, and the components that this leaves too small, unless they
    /// are too few to be worth a new graph. The rest stay in order, which is kind to the cache.
    pub fn delete_by_vertex_bounds<const N: usize>(&mut self, graph: &mut Graph<N>) {
        let allowed = self.allowed_by_vertex_bounds(graph);
        let ruled_out = allowed.iter().filter(|&&is_allowed| !is_allowed).count();
        if ruled_out * params::REBUILD_DIVISOR <= graph.len() {
            return;
        }
        let witnesses = self.shared.witnesses(|region| region.is_among(graph, &allowed));
        let mut kept = vec![false; graph.len()];
        for vertex in graph.components(allowed, self.shared.instance.size).into_iter().flatten() {
            kept[vertex as usize] = true;
        }
        *graph = self.subgraph(graph, &marked_vertices(&kept), 0);
        witnesses.survive(Rule::Components, |region| region.is_in(graph));
    }

    /// The components that the vertex bounds leave of an unrooted graph, if they can hold a region. Their cells ascend.
    pub fn split_into_components<const N: usize>(&mut self, graph: &Graph<N>) -> Vec<Graph<N>> {
        let allowed = self.allowed_by_vertex_bounds(graph);
        let witnesses = self.shared.witnesses(|region| region.is_among(graph, &allowed));
        let mut components = Vec::new();
        for mut vertices in graph.components(allowed, self.shared.instance.size) {
            vertices.sort_unstable();
            components.push(self.subgraph(graph, &vertices, 0));
        }
        witnesses.survive(Rule::Components, |region| components.iter().any(|component| region.is_in(component)));
        components
    }

    /// Which vertices of a rooted graph can be reached for at most `gap`, the ascent's bound less the cutoff.
    pub fn allowed_by_reduced_costs<const N: usize>(
        &self,
        graph: &Graph<N>,
        paths: &ShortestPaths,
        gap: i64,
    ) -> Vec<bool> {
        let instance = self.shared.instance;
        let witnesses = self.shared.witnesses(|region| region.is_in(graph));
        let mut allowed: Vec<_> = paths.distances.iter().map(|&distance| distance <= gap).collect();
        if instance.edge_cost > 0 {
            // Reaching a far vertex also lengthens the least perimeter.
            let fixed_box = BoundingBox::of_fixed(instance, graph);
            for (vertex, is_allowed) in allowed.iter_mut().enumerate() {
                if *is_allowed {
                    *is_allowed = paths.distances[vertex] + fixed_box.stretch_cost(instance, graph, vertex) <= gap;
                }
            }
        }
        witnesses.survive(Rule::ReducedCostDeletion, |region| region.is_among(graph, &allowed));
        allowed
    }

    /// Fixes the vertices of a rooted graph whose loss would lower the ascent's bound by more than `gap`.
    pub fn fix_by_reduced_costs<const N: usize>(&self, graph: &mut Graph<N>, ascent: &DualAscent, gap: i64) {
        let witnesses = self.shared.witnesses(|region| region.is_in(graph));
        for (vertex, (is_fixed, weight)) in graph.fixed.iter_mut().zip(&graph.weights).enumerate() {
            let excess = weight - ascent.threshold;
            if !*is_fixed && excess > gap {
                *is_fixed = ascent.loss_without(vertex, excess) > gap;
            }
        }
        witnesses.survive(Rule::ReducedCostFixing, |region| region.is_in(graph));
    }

    /// The allowed vertices that a region can reach from `root`, as a graph with that root in which `newly_fixed` is
    /// fixed too. `None` if they hold no region, or only one, which is then offered to the incumbent.
    pub fn keep_reachable<const N: usize>(
        &mut self,
        graph: &Graph<N>,
        root: u32,
        newly_fixed: Option<u32>,
        allowed: Vec<bool>,
    ) -> Option<Graph<N>> {
        let witnesses = self.shared.witnesses(|region| {
            let holds_newly_fixed = newly_fixed.is_none_or(|vertex| region.holds(graph.cells[vertex as usize]));
            region.is_among(graph, &allowed) && holds_newly_fixed
        });
        let Shared { instance, incumbent, .. } = self.shared;
        let mut undecided = None;
        if let Some(vertices) = graph.within_reach(root, newly_fixed, allowed, instance.size) {
            let mut reachable = self.subgraph(graph, &vertices, 1);
            if let Some(place) = vertices.iter().position(|&vertex| Some(vertex) == newly_fixed) {
                reachable.fixed[place] = true;
            }
            if reachable.len() == instance.size {
                let score = instance.score(&mut reachable.cells);
                incumbent.offer(score, &reachable.cells);
            } else {
                undecided = Some(reachable);
            }
        }
        witnesses.survive(Rule::Reachability, |region| undecided.as_ref().is_some_and(|graph| region.is_in(graph)));
        undecided
    }
}
