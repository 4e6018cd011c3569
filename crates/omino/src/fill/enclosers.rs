//! Finds the value that encloses each piece of background, on a grid of several values.
//!
//! Take the graph whose nodes are the objects and the pieces. A value encloses what falls away from the outside when
//! that value's objects are removed. Trying values one by one would cost values x edges. Instead the values are halved,
//! and for each half all the other objects are merged into their neighbours once: edges x log(values).
//! Most pieces lie within one value, and are settled before that.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use omino_machine::Buffer;

use super::adjacency;
use crate::bits::Bits;
use crate::control::Context;
use crate::runs::{Components, Forest};
use crate::{Grid, Result, Value};

/// That a value encloses a node. The least claim wins: that of the innermost value, and of the lower one in a tie.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    /// The cells of the enclosed set that holds the node.
    size: u64,
    /// Its rank among the walls' values.
    value: u32,
}

const UNCLAIMED: Claim = Claim { size: u64::MAX, value: NO_VALUE };
/// The value of a node that is no object, or that is merged from several.
const NO_VALUE: u32 = u32::MAX;
/// For the nodes, forests and claims of every level, on two threads.
const BYTES_PER_NODE: usize = 224;

/// The values of the `walls` in order, and for each piece, from 0, the rank of the one that encloses it.
pub fn enclosers(
    grid: &Grid,
    walls: Bits,
    pieces: &Components,
    sizes: &[u64],
) -> Result<(Vec<Value>, Vec<Option<u32>>)> {
    let control = &pieces.control;
    let objects = Components::new(walls, Some(&grid.cells), &pieces.topology, control)?;
    // The nodes are the outside, then the objects, then the pieces.
    let object_count = objects.count as usize;
    let len = grid.layout.len();
    let bytes = size_of::<u32>() * len + BYTES_PER_NODE * (object_count + sizes.len());
    control.require_memory(bytes, "filling by value")?;

    let (values, mut nodes) = object_nodes(grid, &objects)?;
    nodes.extend(sizes[1..].iter().map(|&size| Node { size, holds_piece: true, ..Node::EMPTY }));
    let mut graph = Graph { nodes, edges: node_edges(objects, pieces)? };
    let mut claims = graph.settle_plain_holes();
    graph.claim(0..values.len() as u32, &mut claims, control.threads_for(len), &control.start(None))?;
    let enclosers = claims[object_count..].iter().map(|claim| (claim.value != NO_VALUE).then_some(claim.value));
    Ok((values, enclosers.collect()))
}

/// The objects' distinct values in order; and the node of the outside, followed by one for each object.
fn object_nodes(grid: &Grid, objects: &Components) -> Result<(Vec<Value>, Vec<Node>)> {
    #[derive(Clone, Copy, Pod, Zeroable)]
    #[repr(C)]
    struct Object {
        size: u64,
        /// The offset of any of its cells.
        cell: u64,
    }

    let width = grid.layout.width();
    let objects = objects.summarise(
        |object: &mut Object, run| {
            object.size += u64::from(run.len);
            object.cell = (run.row * width + run.cols().start) as u64;
        },
        |object, other| object.size += other.size,
    )?;
    let objects = &objects[1..];
    let value_of = |object: &Object| grid.value_at(object.cell as usize);
    let mut keys: Vec<_> = objects.iter().map(|object| sort_key(value_of(object))).collect();
    keys.sort_unstable();
    keys.dedup();

    let mut values = vec![Value::Int(0); keys.len()];
    let mut nodes = vec![Node { is_open: true, ..Node::EMPTY }];
    for object in objects {
        let value = value_of(object);
        let rank = keys.partition_point(|&key| key < sort_key(value));
        values[rank] = value;
        nodes.push(Node { value: rank as u32, size: object.size, ..Node::EMPTY });
    }
    Ok((values, nodes))
}

/// Paints each cell with its node, and lists the nodes that touch. Open background is the outside, as the border is.
fn node_edges(objects: Components, pieces: &Components) -> Result<Vec<[u32; 2]>> {
    let layout = pieces.topology.layout;
    let mut ids = Buffer::zeroed(layout.len())?;
    objects.paint(None, &mut ids, |label| label);
    pieces.for_each_run(&mut |piece, run| ids[run.row * layout.width()..][run.cols()].fill(objects.count + piece));
    adjacency::edges(&ids, &pieces.topology, &pieces.control)
}

/// Orders the values of one grid, none of which is NaN.
fn sort_key(value: Value) -> i128 {
    match value {
        Value::Int(int) => int,
        Value::Float(float) => float.signum() as i128 * i128::from(float.abs().to_bits()),
    }
}

#[derive(Clone, Copy)]
struct Node {
    /// Its rank among the walls' values.
    value: u32,
    size: u64,
    /// Whether it touches the outside.
    is_open: bool,
    /// Whether a piece in it still looks for its encloser.
    holds_piece: bool,
}

impl Node {
    const EMPTY: Self = Self { value: NO_VALUE, size: 0, is_open: false, holds_piece: false };
}

/// Node 0 is the outside.
struct Graph {
    nodes: Vec<Node>,
    edges: Vec<[u32; 2]>,
}

impl Graph {
    /// The claims on pieces whose neighbours all have one value. No set is smaller, so they need no further search.
    fn settle_plain_holes(&mut self) -> Vec<Claim> {
        // The least and the greatest value among each node's neighbours.
        let mut ranges = vec![[NO_VALUE, 0]; self.nodes.len()];
        for &[one, other] in &self.edges {
            for [node, neighbour] in [[one, other], [other, one]] {
                let value = self.nodes[neighbour as usize].value;
                let [least, greatest] = &mut ranges[node as usize];
                *least = value.min(*least);
                *greatest = value.max(*greatest);
            }
        }
        let mut claims = vec![UNCLAIMED; self.nodes.len()];
        for ((node, claim), [least, greatest]) in self.nodes.iter_mut().zip(&mut claims).zip(ranges) {
            if node.holds_piece && least == greatest && least != NO_VALUE {
                node.holds_piece = false;
                *claim = Claim { size: node.size, value: least };
            }
        }
        claims
    }

    /// Lowers the claim on each node to the least that one of `values` has.
    fn claim(&self, values: Range<u32>, claims: &mut [Claim], threads: usize, context: &Context) -> Result<()> {
        if !self.nodes.iter().any(|node| node.holds_piece) {
            return Ok(());
        }
        let middle = values.start.midpoint(values.end);
        let halves = [values.start..middle, middle..values.end].into_iter().filter(|half| !half.is_empty());
        let found = context.parallel(threads, halves, |half| -> Result<_> {
            context.check()?;
            let (graph, places) = self.contracted(&half);
            let mut inner = vec![UNCLAIMED; graph.nodes.len()];
            if half.len() == 1 {
                for (claim, node) in inner.iter_mut().zip(&graph.nodes) {
                    if node.holds_piece {
                        *claim = Claim { size: node.size, value: half.start };
                    }
                }
            } else {
                graph.claim(half, &mut inner, 1, context)?;
            }
            Ok((places, inner))
        });
        for half in found {
            let (places, inner) = half?;
            for (claim, place) in claims.iter_mut().zip(places) {
                *claim = inner[place as usize].min(*claim);
            }
        }
        Ok(())
    }

    /// Contracts all that lies between the objects of these values. Also gives each node's new place: 0 if it is
    /// outside or has no neighbour left.
    fn contracted(&self, values: &Range<u32>) -> (Self, Vec<u32>) {
        let (mut sets, mut merged) = self.merge_between(values);
        let mut places = vec![0; merged.len()];
        let mut placed_sets = vec![0];
        let mut place_of = |set: usize| {
            if places[set] == 0 {
                places[set] = placed_sets.len() as u32;
                placed_sets.push(set);
            }
            places[set]
        };
        let mut edges = Vec::new();
        for &[one, other] in &self.edges {
            match [sets[one as usize] as usize, sets[other as usize] as usize] {
                [0, set] | [set, 0] => merged[set].is_open = true,
                [one, other] if one == other => {}
                [one, other] => edges.push([place_of(one), place_of(other)]),
            }
        }
        merged[0] = Node::EMPTY;
        for set in &mut sets {
            *set = places[*set as usize];
        }
        let nodes = placed_sets.into_iter().map(|set| merged[set]).collect();
        (Self { nodes, edges }, sets)
    }

    /// Each node's set, and a node for each set. An object of one of `values` is a set alone; set 0 is the outside.
    fn merge_between(&self, values: &Range<u32>) -> (Vec<u32>, Vec<Node>) {
        let is_kept: Vec<bool> = self.nodes.iter().map(|node| values.contains(&node.value)).collect();
        let alone_or_outside = |(id, node): (usize, &Node)| if node.is_open && !is_kept[id] { 0 } else { id as u32 };
        let mut sets: Vec<u32> = self.nodes.iter().enumerate().map(alone_or_outside).collect();
        let mut forest = Forest(&mut sets);
        for &[one, other] in &self.edges {
            if !(is_kept[one as usize] | is_kept[other as usize]) {
                forest.union(one, other);
            }
        }
        let mut merged = vec![Node::EMPTY; forest.number() as usize + 1];
        for ((node, &set), &is_kept) in self.nodes.iter().zip(&sets).zip(&is_kept) {
            let sum = &mut merged[set as usize];
            if is_kept {
                *sum = *node;
            } else {
                sum.size += node.size;
                sum.holds_piece |= node.holds_piece;
            }
        }
        (sets, merged)
    }
}
