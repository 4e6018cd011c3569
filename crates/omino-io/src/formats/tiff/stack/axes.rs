//! The pages of one image, along channels, slices and time.

use std::collections::HashMap;

use crate::formats::common::channels::{picked, required};
use crate::formats::tiff::directory::damaged;
use crate::raster::metadata::Stacking;
use crate::{Calibration, Error, Hint, Note, Part, ReadOptions, Result, Scaling};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    Channel,
    Slice,
    Frame,
}

/// The page of each plane.
pub enum Pages {
    /// In the order of the axes, from this page on.
    From(usize),
    /// By the number of the plane in that order. A plane that was never taken has none.
    Listed(HashMap<usize, usize>),
}

pub struct Stack {
    /// The fastest first. Several of one kind count as one long axis.
    pub axes: Vec<(Axis, usize)>,
    pub pages: Pages,
    /// Whether the file says what its axes are.
    pub is_described: bool,
    /// Whether the channels are surely channels. tifffile tells ImageJ so of any third axis, unless told otherwise.
    pub has_true_channels: bool,
    /// The rows of a plane, if each page is one of them and has a column for each channel.
    pub rows_as_pages: Option<usize>,
    pub calibration: Option<Calibration>,
    /// From one time point to the next.
    pub seconds: Option<f64>,
    pub scaling: Option<Scaling>,
    /// What the file says beyond this image's axes and calibration, and writing would not keep.
    pub left_out: Option<&'static str>,
    /// Those of ImageJ's description that writing hands on.
    pub imagej_lines: Vec<String>,
    /// Whether OME's description says more than the axes and the calibration.
    pub has_ome_remarks: bool,
}

/// The pages of a grid.
pub struct Picked {
    pub pages: Vec<usize>,
    /// What they run along, if that is known.
    pub stacking: Option<Stacking>,
    /// The `band` option, unless it has picked among the pages.
    pub band: Option<usize>,
}

impl Stack {
    /// Pages that nothing describes.
    pub fn plain(pages: usize) -> Self {
        Self { is_described: false, ..Self::along(vec![(Axis::Slice, pages)]) }
    }

    pub fn along(axes: Vec<(Axis, usize)>) -> Self {
        Self {
            axes,
            pages: Pages::From(0),
            is_described: true,
            has_true_channels: true,
            rows_as_pages: None,
            calibration: None,
            seconds: None,
            scaling: None,
            left_out: None,
            imagej_lines: Vec::new(),
            has_ome_remarks: false,
        }
    }

    pub fn len(&self) -> usize {
        self.axes.iter().fold(1, |len, &(_, count)| len.saturating_mul(count))
    }

    /// Whether every plane has a page, in order.
    pub fn is_in_order(&self) -> bool {
        matches!(self.pages, Pages::From(_))
    }

    /// The number of planes that have a page.
    pub fn pages_held(&self) -> usize {
        match &self.pages {
            Pages::From(_) => self.len(),
            Pages::Listed(pages) => pages.len(),
        }
    }

    pub fn count(&self, wanted: Axis) -> usize {
        let counts = self.axes.iter().filter(|&&(axis, _)| axis == wanted);
        counts.fold(1, |len, &(_, count)| len.saturating_mul(count))
    }

    /// The number of a plane in the order of the axes, from its channel, slice and frame.
    pub fn plane(&self, mut place: [usize; 3]) -> usize {
        let mut plane = 0;
        let mut stride = 1;
        for &(axis, count) in &self.axes {
            let rest = &mut place[axis as usize];
            plane += *rest % count * stride;
            *rest /= count;
            stride *= count;
        }
        plane
    }

    /// The channel, slice and frame of a plane: the inverse of [`Self::plane`].
    pub fn place(&self, mut plane: usize) -> [usize; 3] {
        let mut place = [0; 3];
        let mut strides = [1; 3];
        for &(axis, count) in &self.axes {
            place[axis as usize] += plane % count * strides[axis as usize];
            strides[axis as usize] *= count;
            plane /= count;
        }
        place
    }

    /// The pages that the options pick.
    pub fn pick(&self, options: &ReadOptions, notes: &mut Vec<Note>) -> Result<Picked> {
        let len = self.len();
        let channels = self.count(Axis::Channel);
        let frames = self.count(Axis::Frame);
        if len == 0 {
            return Err(damaged("it has no image"));
        }
        let band = if channels == 1 { options.band } else { None };
        // Pages along a single axis are a plain stack, whatever that axis is called.
        let is_plain = match channels {
            _ if self.rows_as_pages.is_some() => false,
            1 => frames == 1 || frames == len,
            _ => channels == len && !self.has_true_channels && options.band.is_none(),
        };
        if !is_plain {
            let channel = if channels > 1 { required(Part::Band, options.band, channels)? } else { 0 };
            let frame = required(Part::Frame, options.frame, frames)?;
            let planes = (0..self.count(Axis::Slice)).map(|slice| self.plane([channel, slice, frame]));
            return Ok(Picked { pages: self.pages_of(planes)?, stacking: Some(Stacking::Slices), band });
        }
        if let Some(plane) = picked(Part::Frame, options.frame, len)? {
            return Ok(Picked { pages: self.pages_of(plane..=plane)?, stacking: None, band });
        }
        let as_slices =
            |what, part| Note::hinted(format!("read the {len} {what} as the slices of a volume"), Hint::OneSlice(part));
        let stacking = if channels > 1 {
            notes.push(as_slices("channels", Part::Band));
            Stacking::Channels
        } else if frames > 1 {
            notes.push(as_slices("time points", Part::Frame));
            Stacking::Frames(self.seconds)
        } else {
            Stacking::Slices
        };
        Ok(Picked { pages: self.pages_of(0..len)?, stacking: self.is_described.then_some(stacking), band })
    }

    fn pages_of(&self, planes: impl Iterator<Item = usize>) -> Result<Vec<usize>> {
        let page = |plane| match &self.pages {
            Pages::From(first) => Ok(first + plane),
            Pages::Listed(pages) => pages.get(&plane).copied().ok_or_else(|| {
                let [channel, slice, frame] = self.place(plane).map(|index| index + 1);
                Error::missing(format!(
                    "the file has no page for slice {slice} of channel {channel} at time point {frame}"
                ))
            }),
        };
        planes.map(page).collect()
    }
}
