//! The work on a node, from its reductions to its children, and whole searches of small networks with no limits.

use std::sync::Arc;

use super::bounding::{Bounding, Observer};
use super::branching::Brancher;
use super::line_search::first_prices;
use super::lineage::Groups;
use super::network::Network;
use super::node::Node;
use super::params;
use super::pass::Tools;
use super::reach::Binding;
use super::reduce::reduce;
use super::relaxation::Row;
use super::search::Search;
use super::subsets::Subsets;
use super::tightening::tighten;
use crate::Result;
use crate::best::model::Limits;
use crate::best::search::audit::{Audit, Rule};
use crate::best::search::incumbent::Incumbent;
use crate::best::stats::Recorder;
use crate::control::Halted;

/// Nodes that hold a best region of `node` between them, unless it was offered or cannot reach the cutoff.
pub fn children(search: &Search, tools: &mut Tools, observer: &mut dyn Observer, node: Node) -> Result<Vec<Node>> {
    let [least_size, most_size] = node.sizes;
    let mut limits = Limits { least_size, most_size, ..search.limits };
    let (network, binding) = match reduce(search, &node.network, node.decision, &mut limits, &mut tools.renumbering) {
        Ok(Some(reduced)) => reduced,
        Ok(None) => return Ok(Vec::new()),
        Err(Halted) => return Ok(vec![node]),
    };
    let prices = node.prices.unwrap_or_else(|| first_prices(&network, &limits, binding));
    let Node { bound, depth, .. } = node;
    drop(node);
    let mut bounding = Bounding {
        search,
        tools,
        observer,
        network,
        limits,
        binding,
        prices,
        bound,
        depth,
        supports: Vec::new(),
        rounds: 0,
    };

    loop {
        if bounding.rounds == 0 && depth == 0 && solve_by_subsets(&mut bounding, params::FEW_PRIZES) {
            return Ok(Vec::new());
        }
        if !solve_parts(&mut bounding)? {
            let before = Before { fixed: bounding.network.fixed_vertices().count(), gap: bounding.gap() };
            bounding.round()?;
            try_rooting(&mut bounding)?;
            if bounding.is_over() {
                return Ok(vec![into_node(bounding)]);
            }
            if !deserves_another_round(&bounding, before) {
                return divide(bounding);
            }
        }
        let Bounding { network, limits, tools, .. } = &mut bounding;
        (bounding.network, bounding.binding) = match reduce(search, network, None, limits, &mut tools.renumbering) {
            Ok(Some(reduced)) => reduced,
            Ok(None) => return Ok(Vec::new()),
            Err(Halted) => return Ok(vec![into_node(bounding)]),
        };
    }
}

/// A node as it stood before a round.
struct Before {
    fixed: usize,
    gap: f64,
}

fn deserves_another_round(bounding: &Bounding, before: Before) -> bool {
    let vertices = bounding.network.len();
    let fixed = bounding.network.fixed_vertices().count();
    let has_new_root = before.fixed == 0 && fixed > 0;
    if has_new_root || fixed == vertices {
        return true;
    }
    let decided = bounding.ruled_out() + (fixed - before.fixed) as f64 / vertices as f64;
    if bounding.depth > 0 {
        return decided > params::PROGRESS;
    }
    let has_fallen = bounding.gap() < (1.0 - params::FIRST_PROGRESS) * before.gap;
    let may_wait = || bounding.rounds < params::ROUNDS_BEFORE_SIZES || dividing_size(bounding).is_none();
    decided > params::FIRST_PROGRESS || (has_fallen && may_wait())
}

fn into_node(bounding: Bounding) -> Node {
    let Bounding { network, limits, prices, bound, depth, .. } = bounding;
    let sizes = [limits.least_size, limits.most_size];
    Node { network: Arc::new(network), decision: None, sizes, prices: Some(prices), bound, depth }
}

/// Fixes the best root, if no region can do without it.
fn try_rooting(bounding: &mut Bounding) -> Result<()> {
    if bounding.network.root().is_some() || bounding.is_over() {
        return Ok(());
    }
    let relaxation = bounding.relax(bounding.prices, 0);
    let gap = relaxation.weight_of(bounding.gap());
    let Bounding { search, limits, network, tools, .. } = bounding;
    let Some(top) = (0..network.len()).max_by_key(|&vertex| (network.ceilings[vertex], relaxation.weights[vertex]))
    else {
        return Ok(());
    };
    // Without it, the bound is unlikely to fall by much more than its weight.
    if relaxation.weights[top] as f64 >= gap / 2.0 {
        let bound = Brancher { search, limits, network, relaxation: &relaxation, tools }.bound_without(top)?;
        network.fixed[top] = bound < search.cutoff();
    }
    Ok(())
}

/// Ends a node whose rounds have stalled: by subsets, or by its components, its sizes or one of its vertices.
fn divide(mut bounding: Bounding) -> Result<Vec<Node>> {
    let search = bounding.search;
    let root = bounding.network.root();
    if solve_by_subsets(&mut bounding, params::MOST_SUBSET_PRIZES) {
        return Ok(Vec::new());
    }
    if root.is_none() {
        let cutoff = search.cutoff();
        let is_kept = bounding.network.ceilings.iter().map(|&ceiling| ceiling >= cutoff);
        let components = bounding.network.components(is_kept.collect());
        if components.len() != 1 {
            return Ok(by_components(bounding, &components));
        }
    }
    let is_large = bounding.network.len() >= search.least_cut_vertices;
    if bounding.depth == 0 && is_large && !search.limits.has_shape_limit() {
        tighten(&mut bounding)?;
        if bounding.is_over() {
            return Ok(vec![into_node(bounding)]);
        }
    }
    if let Some(middle) = dividing_size(&bounding) {
        let node = Node { depth: bounding.depth + 1, ..into_node(bounding) };
        let [least, most] = node.sizes;
        return Ok(vec![Node { sizes: [least, middle], ..node.clone() }, Node { sizes: [middle + 1, most], ..node }]);
    }

    let relaxation = bounding.relax(bounding.prices, 0);
    let Bounding { limits, network, tools, supports, bound, .. } = &mut bounding;
    let branch = Brancher { search, limits, network, relaxation: &relaxation, tools }.choose(supports, *bound)?;
    let ceiling = network.ceilings[branch.vertex];
    let node = Node { depth: bounding.depth + 1, ..into_node(bounding) };
    Ok(vec![
        Node { decision: Some((branch.vertex, false)), bound: branch.bounds[0], ..node.clone() },
        Node { decision: Some((branch.vertex, true)), bound: branch.bounds[1].min(ceiling), ..node },
    ])
}

/// Says whether it solved the node. Branching does little on a large network, where a path can step round any one
/// vertex, so the larger a network is, the longer this may try.
fn solve_by_subsets(bounding: &mut Bounding, most_prizes: usize) -> bool {
    let Bounding { search, network, tools, limits, binding: Binding::Nothing, .. } = bounding else { return false };
    let Some(mut subsets) = network.root().and_then(|root| Subsets::new(network, root, most_prizes)) else {
        return false;
    };
    let witnesses = search.witnesses(network, limits);
    let fair_work = (network.len() as u64).pow(2) / params::SUBSET_WORK_DIVISOR;
    let most_work = fair_work.clamp(params::LEAST_SUBSET_WORK, params::MOST_SUBSET_WORK);
    let region = subsets.solve(most_work, search.table_bytes, search.should_stop);
    tools.other_work += subsets.work;
    let Some(region) = region else { return false };
    search.offer(network, &region);
    witnesses.one_survives(Rule::Subsets, |_| false);
    true
}

fn by_components(mut bounding: Bounding, components: &Groups) -> Vec<Node> {
    let Bounding { search, ref network, limits, ref mut tools, prices, bound, depth, .. } = bounding;
    let node_of = |component: &[u32]| {
        let mut vertices = component.to_vec();
        vertices.sort_unstable();
        let network =
            Arc::new(network.contract(Groups::singletons(vertices), &mut tools.renumbering, search.should_stop)?);
        let bound = network.ceilings.iter().copied().max().map_or(bound, |ceiling| ceiling.min(bound));
        let sizes = [limits.least_size, limits.most_size];
        Ok(Node { network, decision: None, sizes, prices: Some(prices), bound, depth })
    };
    let nodes: Result<Vec<Node>, Halted> = components.iter().map(node_of).collect();
    nodes.unwrap_or_else(|Halted| vec![into_node(bounding)])
}

/// Under a shape index, the bound can mix a small region with a large one, and spend the sides of both on either.
fn dividing_size(bounding: &Bounding) -> Option<i64> {
    let Bounding { limits, network, supports, prices, .. } = bounding;
    let [short, long] = [limits.least_size, limits.most_size].map(|size| limits.most_perimeter(size));
    let is_ragged = |support: &Vec<u32>| {
        let totals = network.totals_of(support);
        totals.perimeter > limits.most_perimeter(totals.size)
    };
    let is_wide = long as f64 > params::WIDE_CAP_RATIO * short as f64;
    (is_wide && (prices.of(Row::Perimeter) > 0.0 || supports.iter().any(is_ragged)))
        .then(|| limits.perimeter_caps.partition_point(|&cap| i64::from(cap) <= short.midpoint(long)) as i64 - 1)
}

/// With no limits, the parts that meet only at the root are problems of their own. Solves the small ones, and says so.
fn solve_parts(bounding: &mut Bounding) -> Result<bool> {
    let Bounding { search, network, tools, limits, binding: Binding::Nothing, .. } = bounding else { return Ok(false) };
    let Some(root) = network.root() else { return Ok(false) };
    let components = network.components((0..network.len()).map(|vertex| vertex != root).collect());
    let mut parts: Vec<&[u32]> = components.iter().collect();
    parts.sort_by_key(|part| part.len());
    parts.pop();
    parts.retain(|part| part.len() <= params::MOST_PART_VERTICES);
    if parts.is_empty() {
        return Ok(false);
    }

    let witnesses = search.witnesses(network, limits);
    // Each search copies the root's links, so many parts go in a few batches, which divide again.
    for batch in parts.chunks(parts.len().div_ceil(params::MOST_PART_BATCHES)) {
        let vertices: Vec<u32> = batch.concat().into_iter().chain([root as u32]).collect();
        let groups = Groups::singletons(vertices.iter().copied());
        let Ok(mut part) = network.contract_to_origin(&groups, &mut tools.renumbering, search.should_stop) else {
            return Ok(false);
        };
        part.ceilings.fill(i64::MAX);
        let small = SmallSearch {
            least_score: i64::MIN / 2,
            granularity: search.incumbent.granularity,
            most_nodes: usize::MAX,
        };
        let region = small.run(search, tools, part)?;
        if search.should_stop() {
            return Ok(false);
        }
        region.iter().for_each(|&vertex| network.fixed[vertices[vertex as usize] as usize] = true);
        for vertex in vertices.into_iter().filter(|&vertex| !network.fixed[vertex as usize]) {
            network.ceilings[vertex as usize] = i64::MIN;
        }
    }
    witnesses.one_survives(Rule::Parts, |region| {
        let is_left = |held: Vec<u32>| held.iter().all(|&vertex| network.ceilings[vertex as usize] > i64::MIN);
        network.vertices_of(region).is_some_and(is_left)
    });
    Ok(true)
}

/// A search with no limits, depth first, on the calling thread.
pub struct SmallSearch {
    pub least_score: i64,
    /// A better region scores at least this much more.
    pub granularity: i64,
    pub most_nodes: usize,
}

impl SmallSearch {
    /// The best region that it finds of a network with no lineage. It is empty if there is none.
    pub fn run(&self, outer: &Search, tools: &mut Tools, network: Network) -> Result<Vec<u32>> {
        let incumbent = Incumbent::new(self.granularity, None);
        incumbent.raise_cutoff(self.least_score);
        let audit = Audit::default();
        let stats = Recorder::default();
        let search = Search { limits: Limits::NONE, incumbent: &incumbent, audit: &audit, stats: &stats, ..*outer };
        let network = Arc::new(network);
        let mut stack =
            vec![Node { network, decision: None, sizes: [1, i64::MAX], prices: None, bound: i64::MAX, depth: 1 }];
        let mut nodes = 0;
        while let Some(node) = stack.pop().filter(|_| nodes < self.most_nodes && !search.should_stop()) {
            if node.bound >= search.cutoff() {
                nodes += 1;
                let mut children = children(&search, tools, &mut (), node)?;
                children.sort_by_key(|child| child.bound);
                stack.extend(children);
            }
        }
        Ok(incumbent.get().cells.to_vec())
    }
}
