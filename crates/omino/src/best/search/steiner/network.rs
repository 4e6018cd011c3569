//! A graph whose vertices are connected groups of planning units, which a region takes whole or not at all.
//!
//! The *regions of a network* are the connected sets of its vertices that hold all the fixed ones.

use std::ops::Range;
use std::sync::Arc;

use super::lineage::{Groups, Lineage};
use crate::best::model::{Totals, Units};
use crate::best::search::audit::KnownRegion;
use crate::best::search::bound::SteinerGraph;
use crate::control::{Halted, poll, poll_between};

const ABSENT: u32 = u32::MAX;

/// The least and the greatest row and column of some units.
#[derive(Clone, Copy)]
pub struct Extent {
    first: [u32; 2],
    last: [u32; 2],
}

impl Extent {
    pub fn union(self, other: Self) -> Self {
        Self {
            first: [0, 1].map(|axis| self.first[axis].min(other.first[axis])),
            last: [0, 1].map(|axis| self.last[axis].max(other.last[axis])),
        }
    }

    /// How far another reaches past each of its four sides. It is negative for a side that the other falls short of.
    pub fn overhangs(self, other: Self) -> [i64; 4] {
        let before = |axis: usize| i64::from(self.first[axis]) - i64::from(other.first[axis]);
        let after = |axis: usize| i64::from(other.last[axis]) - i64::from(self.last[axis]);
        [before(0), after(0), before(1), after(1)]
    }

    pub fn sides(self) -> [i64; 2] {
        [0, 1].map(|axis| i64::from(self.last[axis] - self.first[axis]) + 1)
    }
}

/// What is kept only where the perimeter counts. Otherwise the lists are empty.
#[derive(Clone, Default)]
pub struct Geometry {
    /// For each vertex.
    pub extents: Vec<Extent>,
    /// For each arc, the sides that its ends share. There are none across a corner.
    pub sides: Vec<u32>,
    /// For each arc, what flows against it through each side: see `relaxation`. Its reverse has the opposite.
    pub flows: Vec<i16>,
}

#[derive(Clone, Default)]
pub struct Network {
    pub totals: Vec<Totals>,
    pub fixed: Vec<bool>,
    /// For each vertex, a bound on the scores of the regions that hold it and are still of interest.
    pub ceilings: Vec<i64>,
    /// The first arc into each vertex, and then the number of arcs.
    starts: Vec<u32>,
    /// For each arc, the vertex that it comes from.
    pub tails: Vec<u32>,
    pub reverses: Vec<u32>,
    pub geometry: Geometry,
    pub lineage: Option<Arc<Lineage>>,
}

/// Scratch for [`Network::contract`]. It is blank between calls, so a small part of a large network costs little.
#[derive(Default)]
pub struct Renumbering {
    numbers: Vec<u32>,
    /// Arcs that have been looked at, ever.
    pub work: u64,
}

impl Network {
    /// A vertex for each open unit.
    pub fn of_units(units: &Units, heeds_perimeter: bool, should_stop: &dyn Fn() -> bool) -> Result<Self, Halted> {
        let open: Vec<u32> = (0..units.len()).filter(|&unit| units.is_open(unit)).map(|unit| unit as u32).collect();
        let mut numbers = vec![ABSENT; units.len()];
        let mut network = Self { starts: vec![0], ..Self::default() };
        for (&unit, number) in open.iter().zip(0..) {
            numbers[unit as usize] = number;
        }
        for unit in open.iter().map(|&unit| unit as usize) {
            poll(network.len(), should_stop)?;
            let totals = units.totals(unit);
            network.totals.push(if heeds_perimeter { totals } else { Totals { perimeter: 0, ..totals } });
            network.fixed.push(units.required[unit]);
            for (other, shares_side) in units.neighbours(unit) {
                network.tails.push(numbers[other]);
                if heeds_perimeter {
                    network.geometry.sides.push(shares_side.into());
                }
            }
            network.starts.push(network.tails.len() as u32);
            if heeds_perimeter {
                let place = units.place(unit).map(|index| index as u32);
                network.geometry.extents.push(Extent { first: place, last: place });
            }
        }
        network.ceilings = vec![i64::MAX; open.len()];
        network.geometry.flows = vec![0; network.geometry.sides.len()];
        network.reverses = Vec::with_capacity(network.tails.len());
        for vertex in 0..open.len() {
            poll(vertex, should_stop)?;
            for arc in network.arcs_into(vertex) {
                let other = network.tails[arc] as usize;
                let reverse = network.arcs_into(other).find(|&back| network.tails[back] as usize == vertex);
                network.reverses.extend(reverse.map(|arc| arc as u32));
            }
        }
        network.lineage = Some(Lineage::new(Groups::singletons(open), None));
        Ok(network)
    }

    /// With no geometry and no lineage. Each pair of neighbours is one of the `edges`, once.
    pub fn of_edges(gains: &[i64], fixed: Vec<bool>, edges: &[[u32; 2]]) -> Self {
        let mut starts = vec![0; gains.len() + 1];
        for &vertex in edges.as_flattened() {
            starts[vertex as usize + 1] += 1;
        }
        for vertex in 0..gains.len() {
            starts[vertex + 1] += starts[vertex];
        }
        let mut next_arcs = starts.clone();
        let mut tails = vec![0; 2 * edges.len()];
        for [head, tail] in edges.iter().flat_map(|&[one, other]| [[one, other], [other, one]]) {
            tails[next_arcs[head as usize] as usize] = tail;
            next_arcs[head as usize] += 1;
        }
        let totals = gains.iter().map(|&gain| Totals { gain, size: 1, ..Totals::default() }).collect();
        let mut network =
            Self { totals, fixed, ceilings: vec![i64::MAX; gains.len()], starts, tails, ..Self::default() };
        network.pair_arcs();
        network
    }

    pub fn len(&self) -> usize {
        self.totals.len()
    }

    pub fn has_geometry(&self) -> bool {
        !self.geometry.extents.is_empty()
    }

    #[inline(always)]
    pub fn arcs_into(&self, vertex: usize) -> Range<usize> {
        self.starts[vertex] as usize..self.starts[vertex + 1] as usize
    }

    #[inline(always)]
    pub fn neighbours(&self, vertex: usize) -> &[u32] {
        &self.tails[self.arcs_into(vertex)]
    }

    pub fn fixed_vertices(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&vertex| self.fixed[vertex])
    }

    /// The fixed vertex with the most neighbours.
    pub fn root(&self) -> Option<usize> {
        self.fixed_vertices().max_by_key(|&vertex| self.arcs_into(vertex).len())
    }

    /// The sides that a vertex shares with those that are marked.
    #[inline(always)]
    pub fn sides_shared(&self, vertex: usize, is_marked: impl Fn(usize) -> bool) -> i64 {
        if !self.has_geometry() {
            return 0;
        }
        let marked = self.arcs_into(vertex).filter(|&arc| is_marked(self.tails[arc] as usize));
        marked.map(|arc| i64::from(self.geometry.sides[arc])).sum()
    }

    pub fn marks(&self, vertices: &[u32]) -> Vec<bool> {
        let mut marks = vec![false; self.len()];
        vertices.iter().for_each(|&vertex| marks[vertex as usize] = true);
        marks
    }

    pub fn totals_of(&self, vertices: &[u32]) -> Totals {
        let mut totals: Totals = vertices.iter().map(|&vertex| self.totals[vertex as usize]).sum();
        if self.has_geometry() {
            let is_inside = self.marks(vertices);
            let shared = vertices.iter().map(|&vertex| self.sides_shared(vertex as usize, |other| is_inside[other]));
            totals.perimeter -= shared.sum::<i64>();
        }
        totals
    }

    /// The connected sets of the marked vertices.
    pub fn components(&self, mut unvisited: Vec<bool>) -> Groups {
        let mut components = Groups::default();
        let mut component = Vec::new();
        for first in 0..self.len() {
            if unvisited[first] {
                self.flood(first, &mut unvisited, &mut component);
                components.push(component.iter().copied());
            }
        }
        components
    }

    /// Lists and unmarks `first` and the marked vertices that it is connected to, nearest first.
    pub fn flood(&self, first: usize, unvisited: &mut [bool], reached: &mut Vec<u32>) {
        reached.clear();
        reached.push(first as u32);
        unvisited[first] = false;
        let mut next = 0;
        while let Some(&vertex) = reached.get(next) {
            let neighbours = self.neighbours(vertex as usize).iter();
            reached.extend(neighbours.filter(|&&other| std::mem::take(&mut unvisited[other as usize])));
            next += 1;
        }
    }

    /// The network whose vertices are these groups, each of which must be connected.
    pub fn contract(
        &self,
        groups: Groups,
        renumbering: &mut Renumbering,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Self, Halted> {
        let mut network = self.contract_to_origin(&groups, renumbering, should_stop)?;
        network.lineage = Some(Lineage::new(groups, self.lineage.as_ref()));
        Ok(network)
    }

    /// The same with no lineage, for a search of its own.
    pub fn contract_to_origin(
        &self,
        groups: &Groups,
        renumbering: &mut Renumbering,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Self, Halted> {
        let numbers = &mut renumbering.numbers;
        numbers.resize(numbers.len().max(self.len()), ABSENT);
        let mut most_arcs = 0;
        for (group, number) in groups.iter().zip(0..) {
            for &member in group {
                numbers[member as usize] = number;
                most_arcs += self.arcs_into(member as usize).len();
            }
        }
        renumbering.work += most_arcs as u64;
        let network = self.of_groups(groups, numbers, most_arcs, should_stop);
        groups.members().iter().for_each(|&member| numbers[member as usize] = ABSENT);
        network
    }

    /// `numbers` has the group of each vertex.
    fn of_groups(
        &self,
        groups: &Groups,
        numbers: &[u32],
        most_arcs: usize,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Self, Halted> {
        let mut network = Self::default();
        network.totals.reserve(groups.len());
        network.fixed.reserve(groups.len());
        network.ceilings.reserve(groups.len());
        network.starts.reserve(groups.len() + 1);
        network.tails.reserve(most_arcs);
        network.starts.push(0);
        let mut latest_arcs = vec![ABSENT; groups.len()];
        let mut flows = Vec::new();
        for group in groups.iter() {
            poll(network.len(), should_stop)?;
            self.add_group(group, numbers, &mut latest_arcs, &mut flows, &mut network);
        }
        let sides = network.geometry.sides.iter().map(|&sides| i64::from(sides.max(1)));
        network.geometry.flows = flows.iter().zip(sides).map(|(flow, sides)| (flow / sides) as i16).collect();
        network.pair_arcs();
        poll_between(network.len(), should_stop)?;
        Ok(network)
    }

    /// `latest_arcs` has the latest arc from each new vertex, and `flows` the whole flow of each new arc.
    #[inline(always)]
    fn add_group(&self, group: &[u32], numbers: &[u32], latest_arcs: &mut [u32], flows: &mut Vec<i64>, to: &mut Self) {
        let has_geometry = self.has_geometry();
        let number = to.len() as u32;
        let first_arc = to.tails.len() as u32;
        let mut totals = Totals::default();
        let mut is_fixed = false;
        let mut ceiling = i64::MAX;
        for member in group.iter().map(|&member| member as usize) {
            totals += self.totals[member];
            is_fixed |= self.fixed[member];
            ceiling = ceiling.min(self.ceilings[member]);
            for arc in self.arcs_into(member) {
                let other = numbers[self.tails[arc] as usize];
                let sides = if has_geometry { self.geometry.sides[arc] } else { 0 };
                if other == number {
                    totals.perimeter -= i64::from(sides);
                }
                if other == number || other == ABSENT {
                    continue;
                }
                let latest = &mut latest_arcs[other as usize];
                if *latest == ABSENT || *latest < first_arc {
                    *latest = to.tails.len() as u32;
                    to.tails.push(other);
                    if has_geometry {
                        to.geometry.sides.push(0);
                        flows.push(0);
                    }
                }
                if has_geometry {
                    to.geometry.sides[*latest as usize] += sides;
                    flows[*latest as usize] += i64::from(sides) * i64::from(self.geometry.flows[arc]);
                }
            }
        }
        to.totals.push(totals);
        to.fixed.push(is_fixed);
        to.ceilings.push(ceiling);
        to.starts.push(to.tails.len() as u32);
        if has_geometry {
            let extents = group.iter().map(|&member| self.geometry.extents[member as usize]);
            to.geometry.extents.extend(extents.reduce(Extent::union));
        }
    }

    /// Sorts the arcs into each vertex by their tails, which is what lets each find its reverse in one pass.
    fn pair_arcs(&mut self) {
        let mut next_arcs = self.starts.clone();
        let mut tails = vec![0; self.tails.len()];
        let mut geometry = self.geometry.clone();
        for vertex in 0..self.len() {
            for arc in self.arcs_into(vertex) {
                let next = &mut next_arcs[self.tails[arc] as usize];
                tails[*next as usize] = vertex as u32;
                if self.has_geometry() {
                    geometry.sides[*next as usize] = self.geometry.sides[arc];
                    geometry.flows[*next as usize] = -self.geometry.flows[arc];
                }
                *next += 1;
            }
        }
        self.tails = tails;
        self.geometry = geometry;

        next_arcs.copy_from_slice(&self.starts);
        let take_next = |&tail: &u32| {
            next_arcs[tail as usize] += 1;
            next_arcs[tail as usize] - 1
        };
        self.reverses = self.tails.iter().map(take_next).collect();
    }

    /// The same graph as a problem of its own, in which only these gains count.
    pub fn with_gains(&self, gains: &[i64]) -> Self {
        let totals = self.totals.iter().zip(gains).map(|(totals, &gain)| Totals { gain, perimeter: 0, ..*totals });
        Self {
            totals: totals.collect(),
            fixed: self.fixed.clone(),
            ceilings: vec![i64::MAX; self.len()],
            starts: self.starts.clone(),
            tails: self.tails.clone(),
            reverses: self.reverses.clone(),
            geometry: Geometry::default(),
            lineage: None,
        }
    }

    /// The vertices of the origin that these stand for.
    pub fn expand(&self, vertices: &[u32]) -> Vec<u32> {
        Lineage::expand(self.lineage.as_ref(), vertices)
    }

    /// Marks the vertices whose representatives are among these vertices of the origin.
    pub fn marks_of_origin(&self, origin: &[u32]) -> Vec<bool> {
        let mut is_held = vec![false; origin.iter().max().map_or(0, |&last| last as usize + 1)];
        origin.iter().for_each(|&vertex| is_held[vertex as usize] = true);
        let representatives =
            (0..self.len() as u32).map(|vertex| Lineage::representative(self.lineage.as_ref(), vertex));
        representatives.map(|vertex| is_held.get(vertex as usize) == Some(&true)).collect()
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        const OVERHEAD: usize = 512;
        let Geometry { extents, sides, flows } = &self.geometry;
        let per_vertex = size_of::<Totals>() + size_of::<bool>() + size_of::<i64>() + size_of::<u32>();
        let geometry = size_of_val(&extents[..]) + size_of_val(&sides[..]) + size_of_val(&flows[..]);
        let lineage = self.lineage.as_ref().map_or(0, |lineage| lineage.bytes());
        self.len() * per_vertex + 2 * size_of_val(&self.tails[..]) + geometry + lineage + OVERHEAD
    }

    /// For the audit: the vertices of a region, if it is one of the network's.
    pub fn vertices_of(&self, region: &KnownRegion) -> Option<Vec<u32>> {
        let is_inside = |&vertex: &u32| region.holds(Lineage::representative(self.lineage.as_ref(), vertex));
        let vertices: Vec<u32> = (0..self.len() as u32).filter(is_inside).collect();
        let mut units = self.expand(&vertices);
        units.sort_unstable();
        let holds_fixed = self.fixed_vertices().all(|vertex| vertices.contains(&(vertex as u32)));
        (units == region.cells && holds_fixed).then_some(vertices)
    }
}

/// A network with a weight on each vertex, as dual ascent sees it. A fixed vertex has none.
pub struct Weighted<'a> {
    pub network: &'a Network,
    pub weights: &'a [i64],
    pub root: Option<usize>,
}

impl SteinerGraph for Weighted<'_> {
    #[inline(always)]
    fn weights(&self) -> &[i64] {
        self.weights
    }

    #[inline(always)]
    fn fixed(&self) -> &[bool] {
        &self.network.fixed
    }

    #[inline(always)]
    fn is_root(&self, vertex: usize) -> bool {
        self.root == Some(vertex)
    }

    #[inline(always)]
    fn links(&self, vertex: usize) -> &[u32] {
        self.network.neighbours(vertex)
    }

    #[inline(always)]
    fn arcs(&self) -> usize {
        self.network.tails.len()
    }

    #[inline(always)]
    fn arcs_into(&self, vertex: usize) -> Range<usize> {
        self.network.arcs_into(vertex)
    }

    #[inline(always)]
    fn arc_out(&self, vertex: usize, link: usize) -> usize {
        self.network.reverses[self.network.starts[vertex] as usize + link] as usize
    }
}
