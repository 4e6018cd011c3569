//! ImageJ's description: a line of `key=value` for each fact.

use super::axes::{Axis, Stack};
use super::resolution::{Sides, positive};
use crate::raster::metadata::Stacking;
use crate::{Calibration, LengthUnit, Raster, Scaling};

/// The version whose keys are written.
const HEAD: &str = "ImageJ=1.11a";
/// The code of the calibration function `c0 + c1 * value`.
const STRAIGHT_LINE: &str = "0";
const VALUE_UNIT: &str = "vunit";
/// The keys that are handed on as they are.
const KEPT: [&str; 4] = ["xorigin", "yorigin", "zorigin", VALUE_UNIT];

struct Keys<'a>(&'a str);

impl<'a> Keys<'a> {
    fn text(&self, key: &str) -> Option<&'a str> {
        self.0.lines().find_map(|line| Some(line.strip_prefix(key)?.strip_prefix('=')?.trim()))
    }

    fn count(&self, key: &str) -> usize {
        self.text(key).and_then(|count| count.parse().ok()).unwrap_or(1)
    }

    fn number(&self, key: &str) -> Option<f64> {
        self.text(key)?.parse().ok()
    }

    fn unit(&self, key: &str) -> Option<LengthUnit> {
        LengthUnit::named(self.text(key)?)
    }
}

/// It may have more planes than the `pages` that have a directory.
pub fn stack(description: &str, sides: Sides, pages: usize) -> Option<Stack> {
    let keys = Keys(description.strip_prefix("ImageJ=")?);
    let counts = [(Axis::Channel, "channels"), (Axis::Slice, "slices"), (Axis::Frame, "frames")];
    let mut stack = Stack::along(counts.map(|(axis, key)| (axis, keys.count(key))).into());
    stack.has_true_channels = matches!(keys.text("mode"), Some("composite" | "color"));
    if stack.len() != keys.count("images") {
        stack = Stack::plain(keys.count("images"));
    }
    if stack.len() < pages {
        stack = Stack::plain(pages);
    }
    stack.calibration = calibration(&keys, sides);
    stack.seconds = seconds(&keys);
    stack.imagej_lines = KEPT.iter().filter_map(|key| Some(format!("{key}={}", keys.text(key)?))).collect();
    match keys.text("cf") {
        Some(STRAIGHT_LINE) => stack.scaling = Scaling::new(keys.number("c1"), keys.number("c0")),
        Some(_) => stack.left_out = Some("its calibration curve"),
        None => {}
    }
    Some(stack)
}

fn calibration(keys: &Keys<'_>, sides: Sides) -> Option<Calibration> {
    let unit = keys.unit("unit");
    // ImageJ leaves out a spacing of 1.
    let spacing = positive(keys.number("spacing").map_or(1.0, f64::abs));
    let [height, width] = sides.unwrap_or([1.0; 2]);
    if unit.is_none() && spacing.is_none_or(|spacing| spacing == 1.0) && [height, width] == [1.0; 2] {
        return None;
    }
    let in_unit = |length: f64, key| match (keys.unit(key), unit) {
        (Some(own), Some(unit)) => positive(length * own.metres / unit.metres),
        _ => Some(length),
    };
    Some(Calibration {
        depth: spacing.and_then(|spacing| in_unit(spacing, "zunit")),
        height: in_unit(height, "yunit")?,
        width,
        unit,
    })
}

fn seconds(keys: &Keys<'_>) -> Option<f64> {
    positive(keys.number("finterval")? * seconds_in(keys.text("tunit").unwrap_or("s"))?)
}

/// The length of a unit of time, as ImageJ or OME spells it.
pub fn seconds_in(unit: &str) -> Option<f64> {
    match unit {
        "ms" | "msec" => Some(1e-3),
        "s" | "sec" | "second" | "seconds" => Some(1.0),
        "min" | "minute" | "minutes" => Some(60.0),
        "h" | "hr" | "hour" | "hours" => Some(3600.0),
        _ => None,
    }
}

pub fn describe(raster: &Raster) -> String {
    let mut lines = vec![HEAD.to_owned()];
    if let &[pages, _, _] = raster.shape() {
        lines.push(format!("images={pages}"));
        match raster.metadata.stacking {
            None | Some(Stacking::Slices) => lines.push(format!("slices={pages}")),
            Some(Stacking::Channels) => lines.push(format!("channels={pages}\nmode=grayscale")),
            Some(Stacking::Frames(seconds)) => {
                lines.push(format!("frames={pages}"));
                lines.extend(seconds.map(|seconds| format!("finterval={seconds}")));
            }
        }
    }
    if let Some(Calibration { depth, unit, .. }) = raster.calibration {
        lines.extend(unit.map(|unit| format!("unit={}", unit.symbol)));
        let has_slices = raster.shape().len() == 3 && matches!(raster.metadata.stacking, None | Some(Stacking::Slices));
        // With no spacing the slices would be one unit apart, so 0 says that it is unknown.
        lines.extend(depth.or(has_slices.then_some(0.0)).map(|depth| format!("spacing={depth}")));
    }
    let kept = &raster.metadata.annotations.imagej_lines;
    if let Some(Scaling { scale, offset }) = raster.metadata.scaling {
        lines.push(format!("cf={STRAIGHT_LINE}\nc0={offset}\nc1={scale}"));
        if !kept.iter().any(|line| line.starts_with(VALUE_UNIT)) {
            lines.push(format!("{VALUE_UNIT}=Gray Value"));
        }
    }
    lines.extend(kept.iter().cloned());
    lines.join("\n") + "\n"
}
