//! Huge pages from the system, a few of which are kept for the next buffer.
//!
//! The system clears each page that it hands out. For the bit planes of a 4096 x 4096 mask, that takes a tenth of the
//! time of `label` and a fifth of that of `fill`.

use std::sync::Mutex;

use memmap2::MmapMut;

use crate::meter;

pub const HUGE_PAGE: usize = 2 << 20;
/// The most that is kept. glibc's allocator keeps up to twice as much.
const MOST_SPARE_BYTES: usize = 32 << 20;

/// Oldest first. No one waits for the lock, since after a `fork` its holder may be gone.
static SPARES: Mutex<Vec<Mapping>> = Mutex::new(Vec::new());

struct Mapping {
    map: MmapMut,
    /// Where its first huge page begins.
    start: usize,
}

impl Mapping {
    fn capacity(&self) -> usize {
        self.map.len() - HUGE_PAGE
    }
}

/// Whole huge pages. It is `None` only while it is dropped.
pub struct Pages(Option<Mapping>);

impl Pages {
    /// Room for `bytes`, of which so many are zeros.
    pub fn zeroed(bytes: usize) -> Option<Self> {
        let Some(mut pages) = Self::spare(bytes) else { return Self::fresh(bytes) };
        pages.bytes_mut()[..bytes].fill(0);
        Some(pages)
    }

    /// Room for `bytes`, with any contents.
    pub fn any(bytes: usize) -> Option<Self> {
        Self::spare(bytes).or_else(|| Self::fresh(bytes))
    }

    fn fresh(bytes: usize) -> Option<Self> {
        let map = || MmapMut::map_anon(with_slack(bytes)).ok();
        let mut map = map().or_else(|| {
            release_spare_pages();
            map()
        })?;
        let start = advise_huge_pages(&mut map);
        Some(Self::metered(Mapping { map, start }))
    }

    fn spare(bytes: usize) -> Option<Self> {
        let mut spares = SPARES.try_lock().ok()?;
        let latest = spares.iter().rposition(|spare| spare.map.len() == with_slack(bytes))?;
        Some(Self::metered(spares.remove(latest)))
    }

    fn metered(mapping: Mapping) -> Self {
        meter::take(mapping.capacity());
        Self(Some(mapping))
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.0.as_ref().map_or(&[], |mapping| &mapping.map[mapping.start..])
    }

    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.0.as_mut().map_or(&mut [], |mapping| &mut mapping.map[mapping.start..])
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        let Some(mapping) = self.0.take() else { return };
        meter::give_back(mapping.capacity());
        if mapping.capacity() > MOST_SPARE_BYTES / 2 || meter::is_capped() {
            return;
        }
        let Ok(mut spares) = SPARES.try_lock() else { return };
        spares.push(mapping);
        while spares.iter().map(Mapping::capacity).sum::<usize>() > MOST_SPARE_BYTES {
            spares.remove(0);
        }
    }
}

/// Gives the pages that are kept for later buffers back to the system.
pub fn release_spare_pages() {
    if let Ok(mut spares) = SPARES.try_lock() {
        spares.clear();
    }
}

/// Room for `bytes` on whole huge pages, wherever the allocation starts.
pub fn with_slack(bytes: usize) -> usize {
    bytes.div_ceil(HUGE_PAGE).saturating_add(1).saturating_mul(HUGE_PAGE)
}

/// Asks for huge pages, and returns the index of the first item on one.
#[allow(unsafe_code)]
pub fn advise_huge_pages<T>(items: &mut [T]) -> usize {
    let address = items.as_ptr().addr();
    let start = (address.next_multiple_of(HUGE_PAGE) - address) / size_of::<T>();
    #[cfg(target_os = "linux")]
    {
        let pages = &mut items[start..];
        // SAFETY: the range is memory that we hold exclusively, and this advice changes neither contents nor access.
        unsafe { libc::madvise(pages.as_mut_ptr().cast(), size_of_val(pages), libc::MADV_HUGEPAGE) };
    }
    start
}
