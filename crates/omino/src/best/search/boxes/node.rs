//! A node of the tree: a domain that is yet to be searched.

use std::sync::Arc;

use super::domain::Domain;
use super::patch::Numbering;
use super::relaxation::WarmStart;
use crate::best::search::audit::KnownRegion;
use crate::best::search::queue::Subproblem;

pub struct Node {
    /// None of its regions scores more.
    pub bound: i64,
    pub domain: Domain,
    /// From its parent. If memory is short, it is from an earlier ancestor or there is none.
    pub start: Option<Arc<WarmStart>>,
}

impl Subproblem for Node {
    type Layout = Numbering;

    fn bound(&self) -> i64 {
        self.bound
    }

    /// Warm starts have their own budget.
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.domain.bytes()
    }

    fn holds(&self, numbering: &Numbering, region: &KnownRegion) -> bool {
        self.domain.holds(*numbering, region)
    }
}
