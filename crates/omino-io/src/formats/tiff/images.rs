//! Sorts the directories of a file into pages, their masks, and overviews.

use ndarray::{ArrayD, Axis};

use super::decode::decode;
use super::directory::{Directory, File, subfile, tag};
use super::page::{Layout, Page};
use crate::formats::common::channels::equal_to;
use crate::fs::Source;
use crate::{ReadOptions, Result};

pub struct Images<'a> {
    /// The directories that are neither overviews nor masks.
    pub pages: Vec<Directory<'a>>,
    pub has_overviews: bool,
    /// The mask of each page.
    masks: Vec<Option<Directory<'a>>>,
}

impl<'a> Images<'a> {
    pub fn of(file: File<'a>) -> Result<Self> {
        let all = file.directories()?;
        let mut images = Self { pages: Vec::new(), has_overviews: false, masks: Vec::new() };
        for &directory in &all {
            match directory.number(tag::SUBFILE_TYPE, 0)? & usize::from(subfile::OVERVIEW | subfile::MASK) {
                0 => images.add(directory),
                kind if kind == usize::from(subfile::MASK) => images.add_mask(directory),
                _ => images.has_overviews = true,
            }
        }
        if images.pages.is_empty()
            && let Some(&first) = all.first()
        {
            images.add(first);
        }
        Ok(images)
    }

    fn add(&mut self, page: Directory<'a>) {
        self.pages.push(page);
        self.masks.push(None);
    }

    /// A mask belongs to the page before it, if they are of one size.
    fn add_mask(&mut self, mask: Directory<'a>) {
        let size = |directory: Directory<'_>| [tag::HEIGHT, tag::WIDTH].map(|tag| directory.number(tag, 0).ok());
        if let (Some(&page), Some(slot)) = (self.pages.last(), self.masks.last_mut())
            && size(page) == size(mask)
        {
            slot.get_or_insert(mask);
        }
    }

    /// True where the masks of the `picked` pages hide the band with this index, as a volume. `None` if none has one.
    pub fn hidden(
        &self,
        source: Source<'_>,
        picked: &[usize],
        band: usize,
        options: &ReadOptions,
    ) -> Result<Option<ArrayD<bool>>> {
        let mut volume = None;
        for (slice, &index) in picked.iter().enumerate() {
            let Some(&Some(mask)) = self.masks.get(index) else { continue };
            let hidden = zeros_of(source, mask, band, options)?;
            let mut all = match volume {
                Some(all) => all,
                None => omino_machine::zeroed_array(&[&[picked.len()], hidden.shape()].concat())?,
            };
            all.index_axis_mut(Axis(0), slice).assign(&hidden);
            volume = Some(all);
        }
        Ok(volume)
    }
}

/// True where a mask is 0 for the band with this index. One band stands for all.
pub fn zeros_of(source: Source<'_>, mask: Directory<'_>, band: usize, options: &ReadOptions) -> Result<ArrayD<bool>> {
    let page = Page::new(mask, 0)?;
    let Layout { samples, dtype, .. } = page.layout;
    let band = if band < samples { band } else { 0 };
    let levels = decode(source, &[page], &(band..band + 1), dtype, None, options)?;
    Ok(equal_to(&levels, 0.into()))
}
