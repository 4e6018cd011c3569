//! The loop that each thread runs: best bound first while the queue has room, and then depth first, which needs little.

use std::sync::Arc;

use super::node::{Domain, Node};
use super::worker::Worker;
use super::{rooted, screening, unrooted};
use crate::Result;
use crate::best::search::audit::{KnownRegion, Rule};
use crate::best::search::graph::{Graph, marked_vertices};
use crate::best::search::queue::Subproblem;
use crate::best::stats::Phase;

/// What the tree may use.
#[derive(Clone, Copy)]
pub struct Memory {
    /// Of one graph.
    pub most_vertices: usize,
    pub queue_bytes: usize,
    /// Of each thread's depth-first stack.
    pub stack_bytes: usize,
}

/// Works until the search ends. While other threads hold all the nodes, it runs the heuristics.
pub fn explore<const N: usize>(worker: &mut Worker<N>, memory: Memory) -> Result<()> {
    let _presence = worker.queue.enter(worker.thread);
    while !worker.shared.should_stop() {
        match worker.queue.take(worker.thread) {
            Some(node) => dive(worker, node, memory)?,
            None if worker.queue.has_work() => {
                let _timer = worker.shared.model.stats.time(Phase::Heuristics);
                worker.local_search.step();
            }
            None => break,
        }
    }
    Ok(())
}

/// Processes a node, and those of its descendants that the queue has no room for.
fn dive<const N: usize>(worker: &mut Worker<N>, taken: Node<N>, memory: Memory) -> Result<()> {
    let queue = worker.queue;
    let mut stack_bytes = taken.bytes();
    let mut stack = vec![taken];
    worker.is_diving = false;
    while let Some(node) = stack.pop() {
        stack_bytes -= node.bytes();
        let children = children_of(worker, node)?;
        worker.is_diving = true;

        let bytes: usize = children.iter().map(Node::bytes).sum();
        let queue_room = memory.queue_bytes.saturating_sub(queue.bytes());
        let has_no_room = stack_bytes + bytes > memory.stack_bytes.max(queue_room);
        if has_no_room || worker.shared.should_stop() {
            children.iter().for_each(|child| queue.abandon(child.bound));
        } else if bytes <= queue_room {
            queue.push(children);
        } else {
            stack_bytes += bytes;
            stack.extend(children);
        }
    }
    Ok(())
}

/// Nodes that together hold every region of `node` that reaches the cutoff, unless it was abandoned.
fn children_of<const N: usize>(worker: &mut Worker<N>, node: Node<N>) -> Result<Vec<Node<N>>> {
    let shared = worker.shared;
    // A layer leaves its regions to the rest of its pass, whose end is checked where patches are deleted.
    let is_layer = matches!(node.domain, Domain::Layer { .. });
    let witnesses = shared.witnesses(|region| !is_layer && node.holds(shared.instance, region));
    let is_settled = node.bound < shared.cutoff() || shared.should_stop();
    let mut children = if is_settled { vec![node] } else { process(worker, node)? };
    let is_in = |nodes: &[Node<N>], region: &KnownRegion| nodes.iter().any(|node| node.holds(shared.instance, region));
    witnesses.survive(Rule::Branching, |region| is_in(&children, region) || worker.queue.has_abandoned(region));
    children.iter().for_each(|child| worker.queue.check_bound(child));

    let witnesses = shared.witnesses(|region| is_in(&children, region));
    children.retain(|child| child.is_promising(shared.cutoff()));
    witnesses.survive(Rule::Pruning, |region| is_in(&children, region));
    Ok(children)
}

/// Builds the node's own graph, and hands it to the module for its kind.
fn process<const N: usize>(worker: &mut Worker<N>, node: Node<N>) -> Result<Vec<Node<N>>> {
    let stats = worker.shared.model.stats;
    stats.count_node();
    let _timer = stats.time(Phase::Branching);
    let Node { bound, threshold, domain } = node;
    let graph = match domain {
        Domain::Window(window) => Some(worker.reducer.graph_of_window(&window)),
        Domain::Area { area, plan } => return screening::process(worker, *area, plan, bound),
        Domain::Layer { pass, index } => return screening::process_layer(worker, &pass, index, bound),
        Domain::Graph { graph, included, excluded } => own_graph(worker, graph, included, &excluded),
    };
    match graph {
        None => Ok(Vec::new()),
        Some(graph) if graph.roots == 0 => unrooted::process(worker, graph, bound, threshold),
        Some(graph) => rooted::process(worker, graph, bound, threshold.unwrap_or(0)),
    }
}

/// The part of its parent's graph that a node keeps, if that leaves a choice of regions. The first vertex to be
/// included becomes the root. The parent's graph is freed here, unless a sibling still needs it.
fn own_graph<const N: usize>(
    worker: &mut Worker<N>,
    parent: Arc<Graph<N>>,
    included: Option<u32>,
    excluded: &[u32],
) -> Option<Graph<N>> {
    let root = if parent.roots > 0 { Some(0) } else { included };
    let mut allowed = match root {
        Some(_) => worker.reducer.allowed_by_vertex_bounds(&parent),
        None => vec![true; parent.len()],
    };
    for &vertex in excluded {
        allowed[vertex as usize] = false;
    }
    match root {
        Some(root) => worker.reducer.keep_reachable(&parent, root, included, allowed),
        None => Some(worker.reducer.subgraph(&parent, &marked_vertices(&allowed), 0)),
    }
}
