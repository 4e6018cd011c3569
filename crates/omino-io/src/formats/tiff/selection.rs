//! The pages and the bands of a TIFF file that the options pick.

use std::ops::Range;

use super::directory::{Directory, damaged, photometric, tag};
use super::page::{Layout, Page};
use super::stack::{self, Picked, Stack};
use crate::formats::common::channels::required;
use crate::{Error, Hint, Note, Part, ReadOptions, Result};

/// The kinds of extra sample that are alpha: multiplied into the colour, and not.
const ALPHA: [u64; 2] = [1, 2];

pub struct Selection<'a> {
    pub stack: Stack,
    pub picked: Picked,
    pub pages: Vec<Page<'a>>,
    /// That of all the pages.
    pub layout: Layout,
    /// That of the first picked page.
    pub directory: Directory<'a>,
    /// One band, or all those of a picture.
    pub bands: Range<usize>,
    /// The index of the band that is marked as alpha.
    pub alpha: Option<usize>,
    /// The file's first directory, if its page is like those that are picked.
    first: Option<Directory<'a>>,
    has_other_series: bool,
}

impl<'a> Selection<'a> {
    /// Among the `directories` of the pages of a file with this `name`.
    pub fn new(
        directories: &[Directory<'a>],
        name: Option<&str>,
        options: &ReadOptions,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let first = *directories.first().ok_or_else(|| damaged("it has no image"))?;
        let mut series = stack::series(directories, name, notes)?;
        let has_other_series = series.len() > 1;
        let stack = series.swap_remove(required(Part::Series, options.series, series.len())?);
        let (picked, pages) = pick_pages(directories, &stack, options, notes)?;
        let layout = pages[0].layout;
        let directory = directories.get(picked.pages[0]).copied().unwrap_or(first);
        let alpha = alpha_band(directory, layout)?;
        let bands = match stack.rows_as_pages {
            Some(_) => 0..1,
            None => pick_bands(directory, layout, alpha, picked.band)?,
        };
        let first = Layout::of(first).is_ok_and(|other| other == layout).then_some(first);
        Ok(Self { stack, picked, pages, layout, directory, bands, alpha, first, has_other_series })
    }

    /// The directory to read these tags from. Often only the first page of a stack has those that hold for them all.
    pub fn holder_of(&self, tags: &[u16]) -> Directory<'a> {
        let has_own = tags.iter().any(|&tag| self.directory.bytes(tag).is_ok_and(|bytes| !bytes.is_empty()));
        self.first.filter(|_| !has_own).unwrap_or(self.directory)
    }

    /// A part of the file that a grid of this selection does not hold.
    pub fn left_out(&self) -> Option<&'static str> {
        if self.has_other_series {
            Some("its other series")
        } else if self.picked.pages.len() < self.stack.len() {
            Some("its other pages")
        } else if self.layout.samples > 1 || self.stack.rows_as_pages.is_some() {
            Some("its separate bands")
        } else {
            self.stack.left_out
        }
    }
}

fn pick_pages<'a>(
    directories: &[Directory<'a>],
    stack: &Stack,
    options: &ReadOptions,
    notes: &mut Vec<Note>,
) -> Result<(Picked, Vec<Page<'a>>)> {
    let first = directories[0];
    // A stack under one directory has its other pages right after the first.
    let step = Page::new(first, 0)?.plain_len().filter(|_| directories.len() == 1).unwrap_or(u64::MAX);
    let overstates = stack.len() > directories.len() && step.saturating_mul(stack.len() as u64) > first.file.len();
    if overstates && stack.is_in_order() {
        return Err(damaged(format!("it states {} images, more than it holds", stack.len())));
    }
    let picked = stack.pick(options, notes)?;
    let page = |&index: &usize| match directories.get(index) {
        Some(&directory) => Page::new(directory, 0),
        None => Page::new(first, index as u64 * step),
    };
    let pages = picked.pages.iter().map(page).collect::<Result<Vec<_>>>()?;
    if pages.iter().any(|page| page.layout != pages[0].layout) {
        let cause = format!("the {} pages differ in size or type", stack.len());
        return Err(Error::ambiguous(cause).hinted(Hint::Pick(Part::Frame)));
    }
    Ok((picked, pages))
}

/// The index of the first band that is marked as alpha. The extra samples are the last.
fn alpha_band(directory: Directory<'_>, layout: Layout) -> Result<Option<usize>> {
    let extras = directory.numbers(tag::EXTRA_SAMPLES)?;
    let Some(first_extra @ 1..) = layout.samples.checked_sub(extras.len()) else { return Ok(None) };
    Ok(extras.iter().position(|kind| ALPHA.contains(kind)).map(|index| first_extra + index))
}

/// All the bands of a picture, unless one is picked.
fn pick_bands(
    directory: Directory<'_>,
    layout: Layout,
    alpha: Option<usize>,
    band: Option<usize>,
) -> Result<Range<usize>> {
    let colours = if matches!(directory.photometric()?, photometric::RGB | photometric::YCBCR) { 3 } else { 1 };
    let is_picture = layout.samples == colours + usize::from(alpha == Some(colours));
    if band.is_none() && is_picture {
        return Ok(0..layout.samples);
    }
    let band = required(Part::Band, band, layout.samples)?;
    Ok(band..band + 1)
}
