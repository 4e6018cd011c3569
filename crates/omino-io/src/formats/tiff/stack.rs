//! Which pages make the grid. ImageJ, OME and tifffile each describe the axes that their pages run along.

use super::directory::damaged;
use super::page::Layout;
use crate::formats::common::channels::{picked, required};
use crate::{Hint, Note, Part, ReadOptions, Result};

/// The pages of a file, along channels (`C`), slices (`Z`) and time (`T`), the fastest axis first.
pub struct Stack {
    axes: [(char, usize); 3],
    /// Whether the channels are surely channels. tifffile calls any third axis so, unless told otherwise.
    has_true_channels: bool,
}

impl Stack {
    /// From the first page's description. That may state more than the `pages` that have a directory.
    pub fn new(description: &str, layout: Layout, pages: usize) -> Self {
        let described = Self::imagej(description).or_else(|| Self::ome(description, layout));
        let described = described.or_else(|| Self::tifffile(description, layout));
        // Tools that cut a page out of a stack often keep its description: only these two omit directories.
        let may_omit = description.starts_with("ImageJ=") || description.contains("\"truncated\": true");
        let fits = |stack: &Self| stack.len() == pages || (may_omit && stack.len() > pages);
        described.filter(fits).unwrap_or(Self::of(1, pages, 1))
    }

    fn of(channels: usize, slices: usize, frames: usize) -> Self {
        Self { axes: [('C', channels), ('Z', slices), ('T', frames)], has_true_channels: true }
    }

    fn imagej(description: &str) -> Option<Self> {
        let lines = description.strip_prefix("ImageJ=")?.lines();
        let value = |key: &str| lines.clone().find_map(|line| line.strip_prefix(key)?.strip_prefix('='));
        let count = |key| value(key).and_then(|count| count.trim().parse().ok()).unwrap_or(1);
        let has_true_channels = matches!(value("mode"), Some("composite" | "color"));
        let stack = Self { has_true_channels, ..Self::of(count("channels"), count("slices"), count("frames")) };
        Some(if stack.len() == count("images") { stack } else { Self::of(1, count("images"), 1) })
    }

    fn ome(description: &str, layout: Layout) -> Option<Self> {
        let pixels = description.split_once("<OME")?.1.split_once("Pixels")?.1;
        let value = |key: &str| pixels.split_once(&format!(" {key}=\""))?.1.split('"').next();
        let axis = |name: char| {
            let count: usize = value(&format!("Size{name}"))?.parse().ok()?;
            Some((name, if name == 'C' { count / layout.samples } else { count }))
        };
        let axes: Vec<_> = value("DimensionOrder")?.strip_prefix("XY")?.chars().map(axis).collect::<Option<_>>()?;
        Some(Self { axes: axes.try_into().ok()?, has_true_channels: true })
    }

    fn tifffile(description: &str, layout: Layout) -> Option<Self> {
        let described: serde_json::Value = serde_json::from_str(description).ok()?;
        let sides = described.get("shape")?.as_array()?.iter().map(|side| usize::try_from(side.as_u64()?).ok());
        let mut sides: Vec<_> = sides.filter(|&side| side != Some(1)).collect::<Option<_>>()?;
        let in_page = [layout.height, layout.width, layout.samples].into_iter().filter(|&side| side > 1).count();
        sides.truncate(sides.len().checked_sub(in_page)?);
        let slices = sides.pop()?;
        Some(Self::of(1, slices, sides.into_iter().fold(1, usize::saturating_mul)))
    }

    pub fn len(&self) -> usize {
        self.axes.iter().fold(1, |len, axis| len.saturating_mul(axis.1))
    }

    pub fn count(&self, name: char) -> usize {
        self.axes.iter().find(|axis| axis.0 == name).map_or(1, |axis| axis.1)
    }

    /// The pages that the options pick. The `band` option counts here only if there are channels.
    pub fn pick(&self, options: &ReadOptions, notes: &mut Vec<Note>) -> Result<Vec<usize>> {
        let len = self.len();
        let channels = self.count('C');
        let frames = self.count('T');
        if len == 0 {
            return Err(damaged("it has no image"));
        }
        // Pages along a single axis are a plain stack, whatever that axis is called.
        let is_plain =
            if channels == 1 { frames == 1 || frames == len } else { channels == len && !self.has_true_channels };
        if is_plain && (channels == 1 || options.band.is_none()) {
            if let Some(page) = picked(Part::Frame, options.frame, len)? {
                return Ok(vec![page]);
            }
            if channels > 1 || frames > 1 {
                let (what, part) = if channels > 1 { ("channels", Part::Band) } else { ("time points", Part::Frame) };
                let text = format!("read the {len} {what} as the slices of a volume");
                notes.push(Note::hinted(text, Hint::OneSlice(part)));
            }
            return Ok((0..len).collect());
        }
        let channel = if channels > 1 { required(Part::Band, options.band, channels)? } else { 0 };
        let frame = required(Part::Frame, options.frame, frames)?;
        let page = |slice| {
            let index = |name| match name {
                'C' => channel,
                'T' => frame,
                _ => slice,
            };
            self.axes.iter().rev().fold(0, |page, &(name, count)| page * count + index(name))
        };
        Ok((0..self.count('Z')).map(page).collect())
    }
}
