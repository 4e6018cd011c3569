//! Branch and bound on conflicts, for sites of any size (conflict-based search; Sharon and others, 2015).
//!
//! A node gives each site some crowds to keep out of, and its bound is the sum of the best single sites under those
//! rules. If two of them touch one crowd, the node is divided by which of the two keeps out of it. The wider the crowds
//! are against the sites, the sooner this ends.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::merit::Merit;
use super::params;
use super::single::{Searcher, Single};
use super::spacing::{Point, middle_of};
use super::standing::Standing;
use crate::best::model::Region;
use crate::{Result, Value};

/// The rules for one site, and the best that is known under them.
struct Slot {
    /// In ascending order.
    crowds: Vec<Point>,
    best: Single,
    effort: i32,
}

type Node = Vec<Rc<Slot>>;

#[derive(Default)]
pub struct Tree {
    /// By bound, and then by age.
    open: BTreeMap<(Merit, u64), Node>,
    serial: u64,
    /// Many nodes come to the same rules.
    slots: HashMap<Vec<Point>, Rc<Slot>>,
    bytes: u64,
    /// Of the nodes that were closed.
    closed_bound: Option<Merit>,
    /// On the total of all the sites but one.
    pub bound_on_others: Option<Merit>,
}

impl Tree {
    /// Sites are alike, so the one that touches the middle of the best may be called the first. The rest keep out of that
    /// crowd, and so on.
    pub fn plant(&mut self, standing: &mut Standing, searcher: &mut Searcher, best: Single) -> Result<()> {
        let mut root = vec![Rc::new(Slot { crowds: Vec::new(), best, effort: 0 })];
        while root.len() < standing.count {
            let last = &root[root.len() - 1];
            let next = match &last.best.site {
                Some(site) if !standing.is_over() => self.keep_out(standing, searcher, last, middle_of(&site.cells))?,
                _ => last.clone(),
            };
            root.push(next);
        }
        self.bound_on_others = Some(bound_of(&root[..root.len() - 1]));
        self.push(root);
        standing.tighten(self.bound());
        Ok(())
    }

    pub fn bound(&self) -> Merit {
        let open = self.open.last_key_value().map(|(&(bound, _), _)| bound);
        open.max(self.closed_bound).unwrap_or(Merit::NONE)
    }

    pub fn has_work(&self, standing: &Standing) -> bool {
        let has_room = self.bytes < standing.context.control.memory() / params::TREE_MEMORY_DIVISOR;
        !self.open.is_empty() && has_room
    }

    /// Works on the best node. Returns some of its sites that do not conflict.
    pub fn step(&mut self, standing: &mut Standing, searcher: &mut Searcher) -> Result<Vec<Region>> {
        let Some(((bound, _), node)) = self.open.pop_last() else { return Ok(Vec::new()) };
        standing.stats.count_node();
        let mut apart: Vec<(usize, &Region)> = Vec::new();
        let mut conflict = None;
        for (index, site) in node.iter().enumerate().filter_map(|(index, slot)| Some((index, slot.best.site.as_ref()?)))
        {
            let clash = |&(other, theirs): &(usize, &Region)| {
                Some(([other, index], standing.spacing.conflict(&site.cells, &theirs.cells)?))
            };
            match apart.iter().find_map(clash) {
                Some(found) => conflict = conflict.or(Some(found)),
                None => apart.push((index, site)),
            }
        }
        let apart: Vec<Region> = apart.into_iter().map(|(_, site)| site.clone()).collect();
        if apart.len() == standing.count {
            standing.offer(apart.clone());
        }

        let open_slots = (0..node.len()).filter(|&index| !node[index].best.is_final);
        match (conflict, open_slots.min_by_key(|&index| node[index].effort)) {
            (Some((pair, centre)), _) if !standing.settles(bound) => {
                for index in pair {
                    let mut child = node.clone();
                    child[index] = self.keep_out(standing, searcher, &node[index], centre)?;
                    self.push(child);
                }
            }
            (None, Some(index)) if !standing.settles(bound) => {
                let mut child = node.clone();
                child[index] =
                    self.search(standing, searcher, node[index].crowds.clone(), &node[index], node[index].effort + 1)?;
                self.push(child);
            }
            _ => self.closed_bound = self.closed_bound.max(Some(bound)),
        }
        standing.tighten(self.bound());
        Ok(apart)
    }

    fn push(&mut self, node: Node) {
        let bound = bound_of(&node);
        if bound > Merit::NONE {
            self.serial += 1;
            self.bytes += (size_of::<(Merit, u64, Node)>() + size_of_val(&node[..])) as u64;
            self.open.insert((bound, self.serial), node);
        }
    }

    fn keep_out(
        &mut self,
        standing: &Standing,
        searcher: &mut Searcher,
        slot: &Slot,
        centre: Point,
    ) -> Result<Rc<Slot>> {
        let mut crowds = slot.crowds.clone();
        crowds.insert(crowds.partition_point(|&other| other < centre), centre);
        self.search(standing, searcher, crowds, slot, 0)
    }

    /// `parent` has some of these crowds.
    fn search(
        &mut self,
        standing: &Standing,
        searcher: &mut Searcher,
        crowds: Vec<Point>,
        parent: &Slot,
        effort: i32,
    ) -> Result<Rc<Slot>> {
        if let Some(slot) = self.slots.get(&crowds).filter(|slot| slot.effort >= effort) {
            return Ok(slot.clone());
        }
        let best = searcher.outside(standing, &crowds, parent.best.bound, effort)?;
        let cells = best.site.as_ref().map_or(0, Region::size);
        self.bytes += (size_of::<Slot>() + (cells + 2 * crowds.len()) * size_of::<Point>()) as u64;
        let slot = Rc::new(Slot { crowds: crowds.clone(), best, effort });
        self.slots.insert(crowds, slot.clone());
        Ok(slot)
    }
}

fn bound_of(slots: &[Rc<Slot>]) -> Merit {
    let bounds = slots.iter().map(|slot| slot.best.bound);
    if bounds.clone().any(|bound| bound == Merit::NONE) {
        return Merit::NONE;
    }
    bounds.fold(Merit(Value::Int(0)), Merit::plus_at_most)
}
