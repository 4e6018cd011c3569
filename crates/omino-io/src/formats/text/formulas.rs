//! Keeps a spreadsheet from running text as a formula, by an apostrophe before it that reading takes off again.

use std::borrow::Cow;

use crate::raster::number::number;

/// Whether text needs the apostrophe. So does a formula that already has some, or reading would take one of those.
pub fn needs_guard(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    bare.trim_start().starts_with(['=', '+', '-', '@']) && number(bare.as_bytes()).is_none()
}

pub fn unguarded(text: Cow<'_, str>) -> Cow<'_, str> {
    match text.strip_prefix('\'') {
        Some(rest) if needs_guard(rest) => rest.to_owned().into(),
        _ => text,
    }
}
