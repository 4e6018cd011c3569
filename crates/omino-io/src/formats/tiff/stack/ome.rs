//! OME-XML: any number of images, whose `TiffData` elements say which file and page holds each plane.

use std::collections::{BTreeSet, HashMap};

use roxmltree::Node;

use super::axes::{Axis, Pages, Stack};
use super::imagej::seconds_in;
use super::resolution::positive;
use crate::formats::common::xml::{self, attribute, children};
use crate::raster::metadata::Stacking;
use crate::{Calibration, Cells, LengthUnit, Note, Raster};

const NAMESPACE: &str = "http://www.openmicroscopy.org/Schemas/OME/2016-06";
/// The elements that say no more than where the planes are.
const LAYOUT: [&str; 7] = ["OME", "Image", "Pixels", "Channel", "LightPath", "TiffData", "UUID"];
const UNTAKEN: &str = "the planes that it states but does not hold";

/// The file that is being read, which may be one of several that share the XML.
struct OwnFile<'a> {
    uuid: Option<&'a str>,
    name: Option<&'a str>,
    /// Whether the XML names no other file, so that this is it under any name.
    is_alone: bool,
    pages: usize,
    /// Those of a pixel on its first page.
    samples: usize,
}

impl OwnFile<'_> {
    fn holds(&self, data: Node<'_, '_>) -> bool {
        let Some(named) = children(data, "UUID").next() else { return true };
        match self.uuid {
            _ if self.is_alone => true,
            Some(uuid) => named.text().map(str::trim) == Some(uuid),
            None => named.attribute("FileName") == self.name,
        }
    }
}

/// The images that have pages in this file, or `None` if the description is damaged.
///
/// There are no images if it is not OME's, or is not of these pages.
pub fn series(
    description: &str,
    pages: usize,
    samples: usize,
    name: Option<&str>,
    notes: &mut Vec<Note>,
) -> Option<Vec<Stack>> {
    if !description.contains("<OME") && !description.contains(":OME ") {
        return Some(Vec::new());
    }
    let document = match xml::parse(description.trim()) {
        Ok(document) => document,
        Err(cause) => {
            notes.push(format!("ignored the OME description, which is damaged: {cause}").into());
            return None;
        }
    };
    let root = document.root_element();
    let named = root.descendants().filter(|node| node.tag_name().name() == "UUID");
    let files: BTreeSet<_> = named.map(|uuid| (uuid.text(), uuid.attribute("FileName"))).collect();
    let file = OwnFile { uuid: root.attribute("UUID"), name, is_alone: files.len() <= 1, pages, samples };

    let mut series = Vec::new();
    let mut next_page = 0;
    for pixels in children(root, "Image").flat_map(|image| children(image, "Pixels")) {
        series.extend(stack(pixels, &file, &mut next_page));
    }
    let is_remark = |node: Node<'_, '_>| node.has_attribute("Name") || !LAYOUT.contains(&node.tag_name().name());
    let has_remarks = root.descendants().filter(Node::is_element).any(is_remark);
    for stack in &mut series {
        stack.has_ome_remarks = has_remarks;
    }
    // Tools that stack images often keep the description of the first.
    let described: usize = series.iter().map(Stack::pages_held).sum();
    if described < pages && described <= 1 {
        if pages > 1 {
            notes.push(format!("the OME description is not of these {pages} pages, so they are read as slices").into());
        }
        return Some(Vec::new());
    }
    if described < pages {
        notes.push(format!("the OME description covers {described} of the {pages} pages; ignored the others").into());
        for stack in &mut series {
            stack.left_out = Some("its other pages");
        }
    }
    if files.len() > 1 {
        notes.push(format!("the OME description covers {} files; read only what this one holds", files.len()).into());
        for stack in &mut series {
            stack.left_out = Some("its links to the other files");
        }
    } else if series.iter().any(|stack| stack.left_out == Some(UNTAKEN)) {
        notes.push("the OME description states more planes than the file holds; read those that it does".into());
    }
    Some(series)
}

/// `next_page` is where an image starts that has no `TiffData`.
fn stack(pixels: Node<'_, '_>, file: &OwnFile<'_>, next_page: &mut usize) -> Option<Stack> {
    let whole = Stack::along(axes(pixels, file.samples)?);
    if !(1..usize::MAX).contains(&whole.len()) {
        return None;
    }
    let mut listed = HashMap::new();
    let mut list = |first_plane: usize, first_page: usize, count: usize| {
        let pages = (first_page..file.pages).take(count);
        listed.extend((first_plane..whole.len()).zip(pages));
    };
    if children(pixels, "TiffData").next().is_none() {
        list(0, *next_page, whole.len());
    }
    // In a sound file each page is listed once, so this bounds the work on any other.
    let mut allowance = file.pages;
    for data in children(pixels, "TiffData").filter(|&data| file.holds(data)) {
        let first = ["FirstC", "FirstZ", "FirstT"].map(|name| attribute(data, name).unwrap_or(0));
        let page: Option<usize> = attribute(data, "IFD");
        let count = attribute(data, "PlaneCount").or(attribute(data, "NumPlanes"));
        let count = count.unwrap_or(if page.is_some() { 1 } else { file.pages }).min(allowance);
        let plane = whole.plane(first);
        if whole.place(plane) == first {
            list(plane, page.unwrap_or(0), count);
            allowance -= count;
        }
    }
    *next_page = listed.values().max()? + 1;
    let mut stack = held_part(&whole, &listed, file.is_alone);
    if stack.len() < whole.len() {
        stack.left_out = Some(UNTAKEN);
    }
    stack.calibration = calibration(pixels);
    let time_unit = seconds_in(pixels.attribute("TimeIncrementUnit").unwrap_or("s"));
    stack.seconds =
        attribute(pixels, "TimeIncrement").zip(time_unit).and_then(|(step, unit): (f64, _)| positive(step * unit));
    Some(stack)
}

fn axes(pixels: Node<'_, '_>, samples: usize) -> Option<Vec<(Axis, usize)>> {
    // The samples of a colour count as channels, but share a page.
    let samples =
        children(pixels, "Channel").find_map(|channel| attribute(channel, "SamplesPerPixel")).unwrap_or(samples);
    let axis = |letter| match letter {
        'C' => Some((Axis::Channel, attribute::<usize>(pixels, "SizeC")?.checked_div(samples)?)),
        'Z' => Some((Axis::Slice, attribute(pixels, "SizeZ")?)),
        'T' => Some((Axis::Frame, attribute(pixels, "SizeT")?)),
        _ => None,
    };
    let order = pixels.attribute("DimensionOrder")?.strip_prefix("XY")?;
    let is_order = order.len() == 3 && ['C', 'Z', 'T'].into_iter().all(|letter| order.contains(letter));
    order.chars().map(axis).collect::<Option<_>>().filter(|_| is_order)
}

/// The stack of those channels, slices and time points that have a page in `listed`.
///
/// One file of a set is a stack of its own. In a file that `is_alone`, a gap stays one, since objects would join across it.
fn held_part(whole: &Stack, listed: &HashMap<usize, usize>, is_alone: bool) -> Stack {
    let held = [0, 1, 2].map(|axis| {
        let indices: BTreeSet<usize> = listed.keys().map(|&plane| whole.place(plane)[axis]).collect();
        Vec::from_iter(indices)
    });
    let number = |axis: usize, index: usize| match &held[axis][..] {
        [_, _, ..] if is_alone => index,
        indices => indices.partition_point(|&other| other < index),
    };
    let count = |axis: usize| held[axis].last().map_or(0, |&last| number(axis, last) + 1);
    let mut part = Stack::along(whole.axes.iter().map(|&(axis, _)| (axis, count(axis as usize))).collect());
    let renumbered = |(&plane, &page): (&usize, &usize)| {
        let place = whole.place(plane);
        (part.plane([0, 1, 2].map(|axis| number(axis, place[axis]))), page)
    };
    part.pages = Pages::Listed(listed.iter().map(renumbered).collect());
    part
}

fn calibration(pixels: Node<'_, '_>) -> Option<Calibration> {
    let side = |axis: char| {
        let unit = pixels.attribute(&*format!("PhysicalSize{axis}Unit")).unwrap_or("um");
        Some((attribute::<f64>(pixels, &format!("PhysicalSize{axis}"))?, LengthUnit::named(unit)))
    };
    let (width, unit) = side('X')?;
    let in_unit = |(length, own): (f64, Option<LengthUnit>)| match (own, unit) {
        _ if own == unit => positive(length),
        (Some(own), Some(unit)) => positive(length * own.metres / unit.metres),
        _ => None,
    };
    let height = in_unit(side('Y').unwrap_or((width, unit)))?;
    Some(Calibration { depth: side('Z').and_then(in_unit), height, width: positive(width)?, unit })
}

/// `None` if OME has no type for the cells.
pub fn describe(raster: &Raster, cells: &Cells) -> Option<String> {
    let cell_type = match cells.type_name() {
        "bool" => "bit",
        "float32" => "float",
        "float64" => "double",
        "int64" | "uint64" => return None,
        name => name,
    };
    let (pages, height, width) = match *cells.shape() {
        [pages, height, width] => (pages, height, width),
        [height, width] => (1, height, width),
        _ => return None,
    };
    let mut facts = match raster.metadata.stacking {
        None | Some(Stacking::Slices) => format!(r#"SizeC="1" SizeZ="{pages}" SizeT="1""#),
        Some(Stacking::Channels) => format!(r#"SizeC="{pages}" SizeZ="1" SizeT="1""#),
        Some(Stacking::Frames(_)) => format!(r#"SizeC="1" SizeZ="1" SizeT="{pages}""#),
    };
    if let Some(Stacking::Frames(Some(seconds))) = raster.metadata.stacking {
        facts += &format!(r#" TimeIncrement="{seconds}""#);
    }
    if let Some(Calibration { depth, height, width, unit }) = raster.calibration {
        let unit = spelled(unit);
        for (axis, side) in [('X', Some(width)), ('Y', Some(height)), ('Z', depth)] {
            facts.extend(side.map(|side| format!(r#" PhysicalSize{axis}="{side}" PhysicalSize{axis}Unit="{unit}""#)));
        }
    }
    let channels = if raster.metadata.stacking == Some(Stacking::Channels) { pages } else { 1 };
    let channels: String =
        (0..channels).map(|id| format!(r#"<Channel ID="Channel:0:{id}" SamplesPerPixel="1"/>"#)).collect();
    let layout = format!(r#"DimensionOrder="XYCZT" Type="{cell_type}" SizeX="{width}" SizeY="{height}""#);
    let pixels = format!(
        r#"<Pixels ID="Pixels:0" {layout} {facts}>{channels}<TiffData IFD="0" PlaneCount="{pages}"/></Pixels>"#
    );
    Some(format!(
        r#"<?xml version="1.0" encoding="UTF-8"?><OME xmlns="{NAMESPACE}"><Image ID="Image:0">{pixels}</Image></OME>"#
    ))
}

/// As OME's schema has it, in ASCII.
fn spelled(unit: Option<LengthUnit>) -> &'static str {
    match unit.map(|unit| unit.symbol) {
        Some("um") => "&#181;m",
        Some("angstrom") => "&#197;",
        Some("inch") => "in",
        Some(symbol) => symbol,
        None => "reference frame",
    }
}
