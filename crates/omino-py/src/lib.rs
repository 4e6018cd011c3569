//! `omino._native`: thin glue, one module for each operation. The documented face is in `python/omino`, which checks
//! types and hands over aligned arrays in native byte order.

mod best;
mod chunked;
mod count;
mod errors;
mod files;
mod fill;
mod fingerprint;
mod hints;
mod input;
mod label;
mod layers;
mod measure;
mod output;
mod place;
mod running;
mod shapes;
mod sieve;
mod split;
mod table;

use pyo3::prelude::*;

/// The package's `omino` script runs the command in this process.
#[global_allocator]
static ALLOCATOR: omino_cli::Allocator = omino_cli::Allocator;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        best::{draw_region, sites, top},
        chunked::{fill_chunk, label_chunk, merge_shares, merge_table, sieve_chunk, summarise_chunk},
        count::{count, count_by_size, inclusion_counts, list_regions, sample_regions},
        files::{draw_raster, read, write},
        fill::{fill, why},
        fingerprint::fingerprint,
        label::label,
        layers::{check_layer, marks_of_file, marks_of_geometries},
        measure::{contacts, measure, outlines},
        place::{Ground, metres_in_unit},
        shapes::{count_shapes, shapes},
        sieve::sieve,
        split::{Quadtree, split},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// For the benchmarks, which must see all the memory that a call takes.
    #[pyfunction]
    fn release_spare_pages() {
        omino_machine::release_spare_pages();
    }

    #[pyfunction]
    fn run_command(py: Python, args: Vec<OsString>) -> u8 {
        py.detach(|| omino_cli::run(args))
    }
}
