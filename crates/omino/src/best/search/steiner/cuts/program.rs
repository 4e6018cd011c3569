//! The linear program of a set of cuts, solved roughly in floats, and the exact bound that its multipliers give.
//!
//! Each *column* is from 0 upwards and has a cost: an arc in the tree, a prize that is given up, or a prize that is the
//! root. Each cut says that some columns add up to at least 1. The multipliers rise and fall one cut at a time
//! (Hildreth, 1957), on a program that also pays for straying from the last solution (the proximal point method).

use crate::best::search::steiner::lineage::Groups;
use crate::best::search::steiner::network::Weighted;
use crate::best::search::steiner::params;

/// Multipliers are cut to this many times the sum of the absolute weights, in all, so that no sum of them wraps.
const MOST_PAID: f64 = 2.0;

pub struct Program<'a> {
    pub graph: &'a Weighted<'a>,
    /// The columns of each cut.
    cuts: Groups,
    /// For each cut: the prize that it leads to, and its multiplier.
    targets: Vec<u32>,
    multipliers: Vec<f32>,
    /// What being the root costs: the multiplier of the rule that there is only one.
    root_price: f32,
    /// The weight that a multiplier of 1 stands for.
    scale: f64,
    /// For each column: its value in the last solution, and that plus what its cuts pay beyond its cost.
    anchors: Vec<f32>,
    levels: Vec<f32>,
    /// Entries visited, ever.
    pub work: u64,
}

impl<'a> Program<'a> {
    /// A column moves by 1 in a sweep if it is overpaid by `scale`.
    pub fn new(graph: &'a Weighted, scale: f64) -> Self {
        let columns = graph.network.tails.len() + 2 * graph.weights.len();
        Self {
            graph,
            cuts: Groups::default(),
            targets: Vec::new(),
            multipliers: Vec::new(),
            root_price: 0.0,
            scale,
            anchors: vec![0.0; columns],
            levels: vec![0.0; columns],
            work: 0,
        }
    }

    pub fn forfeit_column(&self, vertex: usize) -> usize {
        self.graph.network.tails.len() + vertex
    }

    pub fn root_column(&self, vertex: usize) -> usize {
        self.graph.network.tails.len() + self.graph.weights.len() + vertex
    }

    pub fn is_prize(&self, vertex: usize) -> bool {
        (self.graph.weights[vertex] > 0 || self.graph.network.fixed[vertex]) && self.graph.root != Some(vertex)
    }

    /// With no root given, that of a region is its prize of the highest rank.
    pub fn rank(&self, vertex: usize) -> (bool, i64, usize) {
        (self.graph.network.fixed[vertex], self.graph.weights[vertex], vertex)
    }

    /// Whether a region that holds `target` can have this root.
    pub fn may_be_root(&self, vertex: usize, target: usize) -> bool {
        self.graph.root.is_none() && self.graph.weights[vertex] > 0 && self.rank(vertex) >= self.rank(target)
    }

    #[inline(always)]
    pub fn value(&self, column: usize) -> f32 {
        self.anchors[column]
    }

    /// How much of a prize the solution takes.
    pub fn share(&self, vertex: usize) -> f32 {
        (1.0 - self.value(self.forfeit_column(vertex))).max(0.0)
    }

    pub fn entries(&self) -> usize {
        self.cuts.members().len()
    }

    /// A region that holds `target` starts at one of the `prizes` in a set round it, or takes one of the `arcs` into it.
    pub fn add_cut(&mut self, target: usize, arcs: &[u32], prizes: &[u32], multiplier: i64) {
        let roots = prizes.iter().filter(|&&prize| self.may_be_root(prize as usize, target));
        let mut others: Vec<u32> = roots.map(|&prize| self.root_column(prize as usize) as u32).collect();
        others.extend((!self.graph.network.fixed[target]).then_some(self.forfeit_column(target) as u32));
        self.cuts.push(arcs.iter().copied().chain(others));
        self.targets.push(target as u32);
        self.multipliers.push((multiplier as f64 / self.scale) as f32);
    }

    /// Starts from the multipliers that the cuts were given, and from a tree with its root.
    pub fn start(&mut self, root: usize, arcs: impl Iterator<Item = usize>, is_inside: &[bool]) {
        arcs.for_each(|arc| self.anchors[arc] = 1.0);
        for vertex in (0..is_inside.len()).filter(|&vertex| self.graph.weights[vertex] > 0 && !is_inside[vertex]) {
            let column = self.forfeit_column(vertex);
            self.anchors[column] = 1.0;
        }
        if self.graph.root.is_none() {
            let column = self.root_column(root);
            self.anchors[column] = 1.0;
            let paid = self.paid(&self.multipliers);
            let most = paid[self.root_column(0)..].iter().copied().max().unwrap_or(0);
            self.root_price = (most as f64 / self.scale) as f32;
        }
    }

    pub fn drop_idle_cuts(&mut self) {
        let old = std::mem::take(&mut self.cuts);
        let mut kept = 0;
        for (cut, columns) in old.iter().enumerate() {
            if self.multipliers[cut] > params::IDLE_MULTIPLIER {
                self.cuts.push(columns.iter().copied());
                self.targets[kept] = self.targets[cut];
                self.multipliers[kept] = self.multipliers[cut];
                kept += 1;
            }
        }
        self.targets.truncate(kept);
        self.multipliers.truncate(kept);
    }

    /// Returns a weight that no region exceeds. It comes from the mean of the multipliers, which swing about the best.
    pub fn improve(&mut self, sweeps: usize, should_stop: &dyn Fn() -> bool) -> i64 {
        self.set_levels();
        let mut means = self.multipliers.clone();
        let mut total_weight = 0.0;
        for sweep in (0..sweeps).take_while(|_| !should_stop()) {
            self.sweep();
            if self.graph.root.is_none() {
                self.price_roots();
            }
            for (level, anchor) in self.levels.iter_mut().zip(&mut self.anchors) {
                let step = level.max(0.0) - *anchor;
                *level += step;
                *anchor += step;
            }

            // Weights that fade in and out cancel the swings, whatever their period.
            let weight = ((sweep + 1) * (sweeps - sweep)) as f32;
            total_weight += weight;
            let rate = weight / total_weight;
            for (mean, multiplier) in means.iter_mut().zip(&self.multipliers) {
                *mean += rate * (multiplier - *mean);
            }
            self.work += (self.entries() + self.levels.len() / params::COLUMNS_PER_ENTRY) as u64;
        }
        self.bound(&means)
    }

    /// Afresh, so that rounding does not pile up.
    fn set_levels(&mut self) {
        let Weighted { network, weights, .. } = *self.graph;
        let paid = self.paid(&self.multipliers);
        let level =
            |column: usize, cost: i64| self.anchors[column] + ((paid[column] - cost) as f64 / self.scale) as f32;
        let mut levels = std::mem::take(&mut self.levels);
        for (vertex, &weight) in weights.iter().enumerate() {
            network.arcs_into(vertex).for_each(|arc| levels[arc] = level(arc, (-weight).max(0)));
            levels[self.forfeit_column(vertex)] = level(self.forfeit_column(vertex), weight.max(0));
            levels[self.root_column(vertex)] = level(self.root_column(vertex), 0) - self.root_price;
        }
        self.levels = levels;
    }

    fn sweep(&mut self) {
        let levels = &mut self.levels[..];
        for (columns, multiplier) in self.cuts.iter().zip(&mut self.multipliers) {
            let mut sum = 0.0;
            let mut moving = 0u32;
            for &column in columns {
                let level = levels[column as usize];
                sum += if level > 0.0 { level } else { 0.0 };
                moving += u32::from(level > -params::LONGEST_RISE);
            }
            // Columns further below 0 stay there, so the step does not overshoot.
            let wanted = params::CUT_OVERRELAXATION * (1.0 - sum) / moving.max(1) as f32;
            let step = wanted.min(params::LONGEST_RISE).max(-*multiplier);
            if step != 0.0 {
                *multiplier += step;
                columns.iter().for_each(|&column| levels[column as usize] += step);
            }
        }
    }

    /// Newton's method on the sum of the roots.
    fn price_roots(&mut self) {
        let first = self.root_column(0);
        let levels = &mut self.levels[first..];
        let sum: f32 = levels.iter().map(|level| level.max(0.0)).sum();
        let moving = levels.iter().filter(|&&level| level > 0.0).count();
        let step = ((sum - 1.0) / moving.max(1) as f32).max(-self.root_price);
        self.root_price += step;
        levels.iter_mut().for_each(|level| *level -= step);
    }

    /// The multipliers as weights.
    fn payments(&self, multipliers: &[f32]) -> impl Iterator<Item = i64> {
        let total: f64 = multipliers.iter().map(|&multiplier| f64::from(multiplier)).sum();
        let most = MOST_PAID * self.graph.weights.iter().map(|&weight| weight.abs() as f64).sum::<f64>();
        let scale = self.scale.min(most / total);
        multipliers.iter().map(move |&multiplier| (f64::from(multiplier.max(0.0)) * scale) as i64)
    }

    /// For each column, what its cuts pay.
    fn paid(&self, multipliers: &[f32]) -> Vec<i64> {
        let mut paid = vec![0; self.anchors.len()];
        for (columns, payment) in self.cuts.iter().zip(self.payments(multipliers)).filter(|&(_, payment)| payment > 0) {
            columns.iter().for_each(|&column| paid[column as usize] += payment);
        }
        paid
    }

    /// No region weighs more, whatever the multipliers are.
    ///
    /// Adding each cut's slack times its multiplier to a region's weight can only raise it. The sum then falls apart by
    /// vertices: each has its weight, less its own cuts' multipliers, plus what is paid for the way that it is entered.
    fn bound(&self, multipliers: &[f32]) -> i64 {
        let Weighted { network, weights, root } = *self.graph;
        let paid = self.paid(multipliers);
        let mut charges = vec![0; weights.len()];
        for (&target, payment) in self.targets.iter().zip(self.payments(multipliers)) {
            charges[target as usize] += payment;
        }

        let mut total = 0i128;
        let mut root_bonus = 0;
        for vertex in (0..weights.len()).filter(|&vertex| root != Some(vertex)) {
            let own = weights[vertex] - charges[vertex];
            let entered = own + paid[network.arcs_into(vertex)].iter().copied().max().unwrap_or(0);
            let counted = if network.fixed[vertex] { entered } else { entered.max(0) };
            total += i128::from(counted);
            if root.is_none() {
                root_bonus = root_bonus.max(own + paid[self.root_column(vertex)] - counted);
            }
        }
        (total + i128::from(root_bonus)).clamp((i64::MIN / 2).into(), (i64::MAX / 2).into()) as i64
    }
}
