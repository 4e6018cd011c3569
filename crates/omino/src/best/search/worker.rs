//! One thread of the search: it takes tasks, and between their passes it looks for better regions.

use super::agenda::{Agenda, Scope, Task};
use super::ascent::Ascent;
use super::field::Field;
use super::graph::Graph;
use super::improve::Improver;
use super::reach::Reach;
use super::tuner::Tuner;
use crate::best::Problem;
use crate::{Progress, Result};

/// Allowed visits a node in an ascent, before its threshold is taken to be too low.
const VISITS_PER_NODE: u64 = 40;

pub struct Worker<'a, const N: usize> {
    pub problem: &'a Problem<'a>,
    pub field: &'a Field,
    pub agenda: &'a Agenda<N>,
    pub ascent: Ascent<N>,
    pub reach: Reach,
    pub improver: Improver<'a>,
    pub renumber: Vec<u32>,
    pub thread: usize,
    /// Whether the task in hand is the whole of what this thread took from the agenda.
    holds_whole_task: bool,
}

impl<'a, const N: usize> Worker<'a, N> {
    pub fn new(
        problem: &'a Problem,
        field: &'a Field,
        agenda: &'a Agenda<N>,
        seeds: &'a [u32],
        thread: usize,
    ) -> Result<Self> {
        let improver = Improver::new(field, problem.context, seeds, thread as u64)?;
        let (ascent, reach) = Default::default();
        Ok(Self {
            problem,
            field,
            agenda,
            ascent,
            reach,
            improver,
            renumber: Vec::new(),
            thread,
            holds_whole_task: true,
        })
    }

    /// Works until the search ends. Open tasks may take `room` bytes in the agenda, and `own_room` here.
    pub fn run(&mut self, room: usize, own_room: usize) -> Result<()> {
        while !self.problem.context.should_stop() {
            let Some(task) = self.agenda.take(self.thread) else {
                if !self.agenda.has_work() {
                    break;
                }
                self.improver.step(self.agenda);
                continue;
            };
            // Best first while the agenda has room; then depth first, which needs little.
            let (mut stack, mut own_bytes) = (vec![task], 0);
            self.holds_whole_task = true;
            while let Some(task) = stack.pop() {
                own_bytes -= task.bytes().min(own_bytes);
                let children = self.solve(task)?;
                let bytes: usize = children.iter().map(Task::bytes).sum();
                self.holds_whole_task = false;
                if self.problem.context.should_stop()
                    || own_bytes + bytes > own_room.max(room.saturating_sub(self.agenda.bytes()))
                {
                    children.iter().for_each(|child| self.agenda.give_up(child.bound));
                } else if self.agenda.bytes() + bytes <= room {
                    self.agenda.push(children);
                } else {
                    own_bytes += bytes;
                    stack.extend(children);
                }
            }
        }
        Ok(())
    }

    /// Returns tasks that together cover every region of `task` that can reach the target.
    fn solve(&mut self, task: Task<N>) -> Result<Vec<Task<N>>> {
        let (field, bound, threshold) = (self.field, task.bound, task.threshold);
        if bound < self.agenda.target() {
            return Ok(Vec::new());
        } else if self.problem.context.should_stop() {
            return Ok(vec![task]);
        }
        let (graph, added, banned) = match task.scope {
            Scope::Part { graph, added, banned } => (graph, added, banned),
            Scope::Window(window) => {
                return self.narrow(self.promising_graph(|| field.cells_in(window.clone())), bound, None);
            }
        };
        let mut allowed = vec![true; graph.len()];
        banned.iter().for_each(|&node| allowed[node as usize] = false);
        let Some(root) = (graph.roots > 0).then_some(0).or(added) else {
            let nodes: Vec<_> = (0..graph.len() as u32).filter(|&node| allowed[node as usize]).collect();
            let part = graph.subgraph(&nodes, 0, &mut self.renumber);
            drop(graph);
            return self.narrow(part, bound, threshold);
        };
        allowed.iter_mut().zip(&graph.bounds).for_each(|(allowed, &bound)| *allowed &= bound >= self.agenda.target());
        match self.restrict(&graph, root, added, allowed) {
            Some(part) => self.branch(part, bound, threshold.unwrap_or(0)),
            None => Ok(Vec::new()),
        }
    }

    /// The graph of those of `cells` that could reach the target together with the heaviest of them.
    pub fn promising_graph<I: Iterator<Item = u32>>(&self, cells: impl Fn() -> I) -> Graph<N> {
        let least = self.least_promising(&self.field.heaviest(cells(), self.field.size));
        Graph::new(self.field, cells().filter(|&cell| self.field.weight(cell) >= least).collect())
    }

    pub fn least_promising(&self, heaviest: &[u32]) -> i64 {
        let others: i64 = heaviest.iter().take(self.field.size - 1).map(|&cell| self.field.weight(cell)).sum();
        (self.agenda.target() + self.field.edge * self.field.least_perimeter([1, 1]) - others).max(0)
    }

    /// One ascent at the tuner's threshold. If it does not finish, the threshold is raised for the next.
    pub fn ascend(&mut self, graph: &Graph<N>, tuner: &mut Tuner, patience: u64) -> Result<Option<i64>> {
        self.ascent.reserve(graph.len())?;
        let budget = patience * (VISITS_PER_NODE * graph.len() as u64 + 100_000);
        let before = self.ascent.work;
        let bound = self.ascent.run(graph, self.field.size, tuner.threshold, budget, self.problem.context);
        tuner.effort = (self.ascent.work - before) as f64 / (graph.len() + 10_000) as f64;
        if bound.is_none() {
            tuner.raise();
        }
        Ok(bound)
    }

    /// After a pass: publishes the task's bound, and gives the support and some time to the improver.
    pub fn share(&mut self, graph: &Graph<N>, bound: i64, threshold: i64, is_promising: bool) {
        if self.holds_whole_task {
            self.agenda.tighten(self.thread, bound);
        }
        let earned = self.ascent.work;
        if self.improver.is_due(earned, is_promising) {
            let support = self.reach.support.iter().map(|&node| graph.cells[node as usize]);
            self.improver.follow(&support.collect::<Vec<_>>(), threshold, self.agenda);
        }
        let is_needed = !self.agenda.has_idler();
        while is_needed
            && self.improver.is_due(earned, false)
            && bound >= self.agenda.target()
            && !self.problem.context.should_stop()
        {
            self.improver.step(self.agenda);
        }
        let score = |weight: i64| self.problem.weights.to_score(weight / self.field.spread, self.field.size);
        self.problem
            .context
            .report(Progress::Search { score: score(self.agenda.best().0), bound: score(self.agenda.bound()) });
    }
}
