//! Counts the memory of things that many nodes share, for as long as any of them does.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

#[derive(Default)]
pub struct Usage(Arc<AtomicUsize>);

/// Bytes that count until it is dropped.
pub struct Charge {
    total: Arc<AtomicUsize>,
    bytes: usize,
}

impl Usage {
    pub fn bytes(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }

    pub fn charge(&self, bytes: usize) -> Charge {
        self.0.fetch_add(bytes, Ordering::Relaxed);
        Charge { total: self.0.clone(), bytes }
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.total.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}
