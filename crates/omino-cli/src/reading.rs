//! The flags that say how a grid is read.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use omino::Value;
use omino_io::{Delimiter, Ground, Nodata, Raster, ReadOptions, Spacing, parse_number};

use crate::process::MAPPING;
use crate::running::Running;

pub const GRID_HELP: &str =
    "Text, CSV, JSON, .xlsx, .npy, PNG, TIFF, NIfTI, or an ESRI or GRASS ASCII grid; - is standard input";

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// Cells of this value belong to no region; `none` ignores the file's own nodata value and mask
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    nodata: Option<Nodata>,

    /// Work on a mask: 1 where a cell is strictly above T, else 0
    #[arg(long, value_name = "T", value_parser = parse_number, allow_hyphen_values = true)]
    above: Option<Value>,

    /// Work on a mask: 1 where a cell is strictly below T, else 0
    #[arg(long, value_name = "T", value_parser = parse_number, allow_hyphen_values = true)]
    below: Option<Value>,

    /// The band or channel to read, from 1
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    band: Option<usize>,

    /// The time point to read from a hyperstack or a NIfTI file, from 1
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    frame: Option<usize>,

    /// The image to read from an OME-TIFF that holds several, from 1
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    series: Option<usize>,

    /// Apply the scale and the offset that the file declares
    #[arg(long)]
    unscale: bool,

    /// The worksheet to read, by name or by number from 1 [default: the first]
    #[arg(long)]
    sheet: Option<String>,

    /// The side of a cell, such as 30m, or one for each axis, such as 2um,0.5um,0.5um; not written to files [default: from the file]
    #[arg(long, value_name = "LENGTH")]
    cell_size: Option<Spacing>,

    /// The encoding of text, such as utf-16le, windows-1252 or cp949 [default: detected]
    #[arg(long)]
    encoding: Option<String>,

    /// What separates cells: space, tab, a punctuation mark, or none for one character a cell [default: detected]
    #[arg(long, value_name = "D")]
    delimiter: Option<Delimiter>,

    /// The decimal mark of text; the other mark then separates thousands [default: detected]
    #[arg(long, value_name = "MARK", value_parser = ["point", "comma"])]
    decimal: Option<String>,

    /// Whether the first line is a header: the shape, or names of columns [default: detected]
    #[arg(long, value_parser = ["yes", "no"])]
    header: Option<String>,
}

impl Reading {
    /// Whether the grid is only a part of its file, or has other values.
    pub fn loses_cells(&self) -> bool {
        self.above.or(self.below).is_some() || self.band.or(self.frame).or(self.series).is_some() || self.unscale
    }

    pub fn ground(&self, raster: &Raster) -> Result<Ground> {
        raster.ground(self.cell_size.as_ref()).context("--cell-size")
    }

    /// Reads a grid, and tells the user of each guess that was made.
    pub fn read(&self, path: &Path, running: &Running) -> Result<Raster> {
        let options = ReadOptions {
            nodata: self.nodata.clone().unwrap_or_default(),
            delimiter: self.delimiter,
            header: self.header.as_ref().map(|answer| answer == "yes"),
            decimal_comma: self.decimal.as_ref().map(|mark| mark == "comma"),
            band: self.band,
            frame: self.frame,
            series: self.series,
            unscale: self.unscale,
            sheet: self.sheet.clone(),
            encoding: self.encoding.clone(),
            threads: running.threads(),
            memory_limit: running.memory_limit,
            mapping: MAPPING,
        };
        let raster = omino_io::read(path, &options)?;
        running.notes().relay(raster.notes.iter().cloned());
        if let Nodata::Word(word) = &options.nodata {
            running.notes().warn_if_absent(&raster, word);
        }
        if self.above.is_none() && self.below.is_none() {
            return Ok(raster);
        }
        if let Some(symbols) = &raster.symbols {
            bail!("--above and --below need numbers, but the grid has symbols: {symbols}");
        }
        let has_nan = self.above.is_some_and(Value::is_nan) || self.below.is_some_and(Value::is_nan);
        ensure!(!has_nan, "--above and --below need a number, got NaN");
        Ok(raster.threshold(self.above, self.below)?)
    }
}
