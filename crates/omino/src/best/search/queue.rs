//! The open nodes with the highest bound first, and the bound on all that is not yet searched.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::audit::{Audit, KnownRegion, Rule};
use super::incumbent::Incumbent;

/// The bound of no region at all.
const NO_BOUND: i64 = i64::MIN;

/// A set of regions that is yet to be searched.
pub trait Subproblem {
    /// What gives cell numbers their places.
    type Layout;

    /// None of its regions scores more.
    fn bound(&self) -> i64;

    /// The memory that it holds.
    fn bytes(&self) -> usize;

    /// For the audit.
    fn holds(&self, layout: &Self::Layout, region: &KnownRegion) -> bool;
}

/// Among equal bounds the newest node comes first, so ties go depth first.
struct Entry<T> {
    node: T,
    serial: u64,
}

impl<T: Subproblem> Ord for Entry<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.node.bound(), self.serial).cmp(&(other.node.bound(), other.serial))
    }
}

impl<T: Subproblem> PartialOrd for Entry<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Subproblem> PartialEq for Entry<T> {
    fn eq(&self, other: &Self) -> bool {
        self.serial == other.serial
    }
}

impl<T: Subproblem> Eq for Entry<T> {}

struct State<T> {
    open: BinaryHeap<Entry<T>>,
    open_bytes: usize,
    last_serial: u64,
    /// For each thread, the bound of the node that it took, which covers all the descendants that it still has.
    active_bounds: Vec<i64>,
    /// The bound of what no thread will search.
    abandoned_bound: i64,
}

impl<T: Subproblem> State<T> {
    /// The highest bound of the nodes that are open or active.
    fn pending_bound(&self) -> i64 {
        let open_bound = self.open.peek().map_or(NO_BOUND, |entry| entry.node.bound());
        self.active_bounds.iter().copied().fold(open_bound, i64::max)
    }

    fn unsearched_bound(&self) -> i64 {
        self.pending_bound().max(self.abandoned_bound)
    }
}

pub struct NodeQueue<'a, T: Subproblem> {
    layout: &'a T::Layout,
    incumbent: &'a Incumbent,
    audit: &'a Audit,
    state: Mutex<State<T>>,
}

impl<'a, T: Subproblem> NodeQueue<'a, T> {
    pub fn new(layout: &'a T::Layout, incumbent: &'a Incumbent, audit: &'a Audit, threads: usize) -> Self {
        let state = State {
            open: BinaryHeap::new(),
            open_bytes: 0,
            last_serial: 0,
            active_bounds: vec![NO_BOUND; threads],
            abandoned_bound: NO_BOUND,
        };
        Self { layout, incumbent, audit, state: Mutex::new(state) }
    }

    fn lock(&self) -> MutexGuard<'_, State<T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The memory that the open nodes hold.
    pub fn bytes(&self) -> usize {
        self.lock().open_bytes
    }

    pub fn push(&self, nodes: impl IntoIterator<Item = T>) {
        let mut state = self.lock();
        for node in nodes {
            self.check_bound(&node);
            state.open_bytes += node.bytes();
            state.last_serial += 1;
            let serial = state.last_serial;
            state.open.push(Entry { node, serial });
        }
    }

    /// Ends the thread's last node, whose children must have been pushed, and gives it the next.
    pub fn take(&self, thread: usize) -> Option<T> {
        let mut state = self.lock();
        state.active_bounds[thread] = NO_BOUND;
        if state.open.peek()?.node.bound() < self.incumbent.cutoff() {
            let is_open = |region: &KnownRegion| self.is_in_any(&state.open, region);
            self.audit.witnesses(self.incumbent, is_open).survive(Rule::Pruning, |_| false);
            state.open = BinaryHeap::new();
            state.open_bytes = 0;
            return None;
        }
        let node = state.open.pop()?.node;
        state.open_bytes -= node.bytes();
        state.active_bounds[thread] = node.bound();
        Some(node)
    }

    /// Changes the half of some open nodes that has the lowest bounds. Their bounds and bytes must stay as they are.
    pub fn change_lowest_half(&self, is_candidate: impl Fn(&T) -> bool, change: impl Fn(&mut T)) {
        let mut state = self.lock();
        let mut entries = std::mem::take(&mut state.open).into_vec();
        let mut candidates: Vec<_> = entries.iter_mut().filter(|entry| is_candidate(&entry.node)).collect();
        candidates.sort_unstable();
        let half = candidates.len().div_ceil(2);
        candidates.into_iter().take(half).for_each(|entry| change(&mut entry.node));
        state.open = entries.into();
    }

    /// Lowers the bound on all that the thread has taken.
    pub fn tighten(&self, thread: usize, bound: i64) {
        let active = &mut self.lock().active_bounds[thread];
        *active = bound.min(*active);
    }

    /// Ends the thread's last node, whose children must have been pushed.
    pub fn release(&self, thread: usize) {
        self.lock().active_bounds[thread] = NO_BOUND;
    }

    /// A guard for as long as the thread takes nodes.
    pub fn enter(&self, thread: usize) -> Presence<'_, 'a, T> {
        Presence { queue: self, thread }
    }

    /// Leaves regions unsearched, and keeps their bound.
    pub fn abandon(&self, bound: i64) {
        let abandoned = &mut self.lock().abandoned_bound;
        *abandoned = bound.max(*abandoned);
    }

    pub fn threads(&self) -> usize {
        self.lock().active_bounds.len()
    }

    /// Whether some thread has no node, and so spends all its time on the heuristics.
    pub fn has_idle_thread(&self) -> bool {
        self.lock().active_bounds.contains(&NO_BOUND)
    }

    /// Whether an open or active node may still hold a better region.
    pub fn has_work(&self) -> bool {
        let pending = self.lock().pending_bound();
        pending >= self.incumbent.cutoff()
    }

    /// Whether no region can reach the cutoff.
    pub fn is_proven(&self) -> bool {
        let unsearched = self.lock().unsearched_bound();
        unsearched < self.incumbent.cutoff()
    }

    /// A score that no region beats.
    pub fn global_bound(&self) -> i64 {
        // The cutoff is read last, so that it is at least the one that nodes were pruned by.
        let unsearched = self.lock().unsearched_bound();
        let bound = unsearched.max(self.incumbent.cutoff() - 1);
        let granularity = self.incumbent.granularity;
        let bound = bound.div_euclid(granularity) * granularity;
        self.audit.check_bound(Rule::GlobalBound, |_| Some(bound));
        bound
    }

    /// For the audit: the bound of a node holds for its regions.
    pub fn check_bound(&self, node: &T) {
        self.audit.check_bound(Rule::NodeBound, |region| node.holds(self.layout, region).then_some(node.bound()));
    }

    /// For the audit: whether a region is in an open node, or within the bound of what was abandoned.
    pub fn accounts_for(&self, region: &KnownRegion) -> bool {
        self.has_abandoned(region) || self.is_in_any(&self.lock().open, region)
    }

    /// For the audit: whether a region is within the bound of what was abandoned.
    pub fn has_abandoned(&self, region: &KnownRegion) -> bool {
        self.lock().abandoned_bound >= region.score
    }

    fn is_in_any(&self, entries: &BinaryHeap<Entry<T>>, region: &KnownRegion) -> bool {
        entries.iter().any(|entry| entry.node.holds(self.layout, region))
    }
}

/// Ends the thread's last node when dropped, so that the others do not wait for a thread that has failed.
pub struct Presence<'q, 'a, T: Subproblem> {
    queue: &'q NodeQueue<'a, T>,
    thread: usize,
}

impl<T: Subproblem> Drop for Presence<'_, '_, T> {
    fn drop(&mut self) {
        self.queue.release(self.thread);
    }
}
