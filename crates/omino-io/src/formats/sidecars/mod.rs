//! The files that GDAL reads beside an image, and that go stale when it is replaced.
//!
//! - `pam`: `NAME.aux.xml`, which overrules the image's own tags
//! - `world`: world files, which place an image that has no place of its own
//! - `read`: finding them, and applying them to a grid
//! - `refresh`: bringing them up to date after a write

mod names;
mod pam;
mod read;
mod refresh;
mod world;

pub use names::{find_replaced, is_sole_owner};
pub use pam::{colour_key, is_kept};
pub use read::{Sidecars, ignore, read_prj, text_of};
pub use refresh::{Beside, refresh, remove};
