//! Finds the value that encloses each piece of background, on a grid of several values.
//!
//! Take the graph whose nodes are the objects and the pieces. A value encloses what falls away from the outside when
//! that value's objects are removed. Trying values one by one would cost values x edges. Instead the values are halved,
//! and for each half all the other objects are merged into their neighbours once: edges x log(values).
//! Most pieces lie within one value, and are settled before that.

use std::ops::Range;

use omino_machine::Buffer;

use super::adjacency;
use crate::bits::Bits;
use crate::control::Context;
use crate::runs::{Components, Forest};
use crate::{Grid, Result, Value};

/// The size of the enclosed set, then the rank of the value: the least claim wins.
type Claim = (u64, u32);
const UNCLAIMED: Claim = (u64::MAX, FREE);
/// The value of a node that no value in question can remove.
const FREE: u32 = u32::MAX;
/// For the nodes, forests and claims of every level, on two threads.
const BYTES_PER_NODE: usize = 224;

/// The values of the `walls` in order, and for each piece, from 0, the rank of the one that encloses it.
pub fn enclosers(
    grid: &Grid,
    walls: Bits,
    pieces: &Components,
    sizes: &[u64],
) -> Result<(Vec<Value>, Vec<Option<u32>>)> {
    let (topology, control, width) = (&pieces.topology, &pieces.control, grid.layout.width());
    let objects = Components::new(walls, Some(&grid.cells), topology, control)?;
    let (first_piece, len) = (objects.count as usize, grid.layout.len());
    control.require_memory(4 * len + BYTES_PER_NODE * (first_piece + sizes.len()), "filling by value")?;
    let found = objects.summarise(
        |[size, offset]: &mut [u64; 2], run| {
            (*size, *offset) = (*size + u64::from(run.len), (run.row * width + run.cols().start) as u64);
        },
        |[size, _], [other, _]| *size += other,
    )?;
    let values = found[1..].iter().map(|&[_, offset]| grid.value_at(offset as usize));
    let mut keys: Vec<_> = values.clone().map(sort_key).collect();
    keys.sort_unstable();
    keys.dedup();
    let (mut palette, mut nodes) = (vec![Value::Int(0); keys.len()], vec![Node { is_open: true, ..Node::EMPTY }]);
    for (value, &[size, _]) in values.zip(&found[1..]) {
        let rank = keys.partition_point(|&key| key < sort_key(value));
        palette[rank] = value;
        nodes.push(Node { value: rank as u32, size, ..Node::EMPTY });
    }
    nodes.extend(sizes[1..].iter().map(|&size| Node { size, holds_piece: true, ..Node::EMPTY }));

    let mut ids = Buffer::zeroed(len)?;
    objects.paint(None, &mut ids, |label| label);
    pieces.for_each_run(&mut |piece, run| ids[run.row * width..][run.cols()].fill(objects.count + piece));
    let mut graph = Graph { nodes, edges: adjacency::edges(&ids, topology, control)? };
    drop((ids, objects));
    let mut claims = graph.settle_plain_holes();
    graph.claim(0..keys.len() as u32, &mut claims, control.threads_for(len), &control.start(None))?;
    Ok((palette, claims[first_piece..].iter().map(|&(_, value)| (value != FREE).then_some(value)).collect()))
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
    value: u32,
    size: u64,
    /// Whether it touches the outside.
    is_open: bool,
    holds_piece: bool,
}

impl Node {
    const EMPTY: Self = Self { value: FREE, size: 0, is_open: false, holds_piece: false };
}

/// Node 0 is the outside.
struct Graph {
    nodes: Vec<Node>,
    edges: Vec<[u32; 2]>,
}

impl Graph {
    /// The claims on pieces whose neighbours all have one value. No set is smaller, so they need no further search.
    fn settle_plain_holes(&mut self) -> Vec<Claim> {
        let mut values_round = vec![[FREE, 0]; self.nodes.len()];
        for [node, neighbour] in self.edges.iter().flat_map(|&[one, other]| [[one, other], [other, one]]) {
            let ([least, greatest], value) = (&mut values_round[node as usize], self.nodes[neighbour as usize].value);
            (*least, *greatest) = (value.min(*least), value.max(*greatest));
        }
        let settle = |(node, [least, greatest]): (&mut Node, [u32; 2])| {
            let is_plain = node.holds_piece && least == greatest && least != FREE;
            node.holds_piece &= !is_plain;
            if is_plain { (node.size, least) } else { UNCLAIMED }
        };
        self.nodes.iter_mut().zip(values_round).map(settle).collect()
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
            let (graph, places) = self.keeping(&half);
            let mut inner = vec![UNCLAIMED; graph.nodes.len()];
            if half.len() == 1 {
                let enclosed = inner.iter_mut().zip(&graph.nodes).filter(|(_, node)| node.holds_piece);
                enclosed.for_each(|(claim, node)| *claim = (node.size, half.start));
            } else {
                graph.claim(half, &mut inner, 1, context)?;
            }
            Ok((places, inner))
        });
        for half in found {
            let (places, inner) = half?;
            claims.iter_mut().zip(places).for_each(|(claim, place)| *claim = inner[place as usize].min(*claim));
        }
        Ok(())
    }

    /// Merges all that lies between the objects of these values. Also gives each node's new place: 0 if it is outside
    /// or has no neighbour left.
    fn keeping(&self, values: &Range<u32>) -> (Self, Vec<u32>) {
        let is_kept: Vec<bool> = self.nodes.iter().map(|node| values.contains(&node.value)).collect();
        let alone_or_outside = |(id, node): (usize, &Node)| if node.is_open && !is_kept[id] { 0 } else { id as u32 };
        let mut sets: Vec<u32> = self.nodes.iter().enumerate().map(alone_or_outside).collect();
        let mut forest = Forest(&mut sets);
        for &[one, other] in self.edges.iter().filter(|edge| !(is_kept[edge[0] as usize] | is_kept[edge[1] as usize])) {
            forest.union(one, other);
        }
        let mut merged = vec![Node::EMPTY; forest.number() as usize + 1];
        for ((node, &set), &is_kept) in self.nodes.iter().zip(&sets).zip(&is_kept) {
            let sum = &mut merged[set as usize];
            let (size, holds_piece) = (sum.size + node.size, sum.holds_piece | node.holds_piece);
            *sum = if is_kept { *node } else { Node { size, holds_piece, ..Node::EMPTY } };
        }
        let (mut places, mut kept_sets, mut edges) = (vec![0; merged.len()], vec![0], Vec::new());
        let mut place_of = |set: usize| {
            if places[set] == 0 {
                places[set] = kept_sets.len() as u32;
                kept_sets.push(set);
            }
            places[set]
        };
        for &[one, other] in &self.edges {
            match [sets[one as usize] as usize, sets[other as usize] as usize] {
                [0, set] | [set, 0] => merged[set].is_open = true,
                [one, other] if one == other => {}
                [one, other] => edges.push([place_of(one), place_of(other)]),
            }
        }
        merged[0] = Node::EMPTY;
        sets.iter_mut().for_each(|set| *set = places[*set as usize]);
        (Self { nodes: kept_sets.into_iter().map(|set| merged[set]).collect(), edges }, sets)
    }
}
