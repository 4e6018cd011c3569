//! `omino split`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use omino::Outline;
use omino::{Block, Blocks, SplitOptions, Value};
use omino_io::{Marking, Picture, Raster, Side, parse_number};
use serde_json::Value as Json;

use crate::draw::Drawing;
use crate::format::{counted, json_cell, json_number, printable, write_json_list};
use crate::output::print;
use crate::reading::{GRID_HELP, Reading};
use crate::running::Running;
use crate::writing::RegionWriting;

const COLUMNS: [&str; 7] = ["row", "col", "height", "width", "min", "max", "mean"];

/// The single-valued blocks of each value, and of nodata.
type Counts = [(Option<Value>, u64)];

const AFTER_HELP: &str = "\
The first block is the smallest square that covers the grid and whose side is a power of the base.

Examples:
  omino split walls.txt
  omino split field.txt --base 3 --json
  omino split island.asc --tolerance 40 --min-block 2 --table blocks.csv -o blocks.geojson";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Split {
    #[arg(help = GRID_HELP)]
    grid: PathBuf,

    /// Cut a block into B by B smaller ones
    #[arg(long, value_name = "B", default_value = "2", allow_negative_numbers = true)]
    base: usize,

    /// Keep a block whole if its greatest and least cells differ by no more than T
    #[arg(long, value_name = "T", default_value = "0", value_parser = parse_number, allow_hyphen_values = true)]
    tolerance: Value,

    /// Never make blocks with a side below N cells, or below a length such as 90m
    #[arg(long, value_name = "N", default_value = "1", allow_negative_numbers = true)]
    min_block: Side,

    /// Always cut blocks with a side above N cells, or above such a length
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    max_block: Option<Side>,

    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    writing: RegionWriting,
    #[command(flatten)]
    running: Running,
}

impl Split {
    pub fn run(self) -> Result<()> {
        self.writing.prepare(&self.grid)?;
        let raster = self.reading.read(&self.grid, &self.running)?;
        let tolerance = self.tolerance;
        ensure!(raster.symbols.is_none() || tolerance == 0.into(), "symbols need --tolerance 0, got {tolerance}");
        let grid = raster.grid()?;
        let ground = self.reading.ground(&raster)?;
        if self.min_block.has_unit() || self.max_block.is_some_and(Side::has_unit) {
            self.running.notes().relay(ground.cell_size_note());
        }
        let options = SplitOptions::new()
            .base(self.base)
            .tolerance(tolerance)
            .min_block(ground.side_at_least(self.min_block)?)
            .max_block(self.max_block.map(|side| ground.side_at_most(side)).transpose()?)
            .control(self.running.control());
        let blocks = omino::split(&grid, &options)?;
        let counts = blocks.try_counts()?;
        self.save(&raster, &blocks)?;
        if self.writing.common.json {
            return print(|out| write_json(out, &raster, &blocks, &counts));
        }
        print(|out| {
            if let Some(drawing) = Drawing::of(&raster).filter(Drawing::has_room_for_lines) {
                drawing.outline(out, &blocks.numbers().map_err(io::Error::other)?)?;
            }
            describe(out, &raster, &blocks, &counts)
        })
    }

    fn save(&self, raster: &Raster, blocks: &Blocks) -> Result<()> {
        let writing = &self.writing.common;
        let notes = self.running.notes();
        self.writing.save_table(&COLUMNS, blocks.iter().map(|block| fields(raster, &block)))?;
        let feature = |block: Block| {
            let outline =
                Outline::of_rectangle(block.row..block.row + block.height, block.col..block.col + block.width);
            (outline, fields(raster, &block))
        };
        writing.save_outlines(&COLUMNS, || blocks.iter().map(feature), raster, notes)?;
        if !writing.wants_files() {
            return Ok(());
        }
        let ids = blocks.numbers()?.into_dyn();
        let title = counted(blocks.len(), "block");
        let amounts = self.tolerance > 0.into();
        writing.draw(&Picture::new(raster, title).amounts(amounts).result(ids.view(), Marking::Mesh))?;
        writing.save_ids(ids, raster, notes)
    }
}

/// A block's row. The core's table of blocks would hold them all at once, and there may be one for each cell.
fn fields(raster: &Raster, block: &Block) -> Vec<Json> {
    let places = [block.row, block.col, block.height, block.width].map(Json::from);
    let extremes = [block.min, block.max].map(|value| value.map(|value| json_cell(raster, value)).into());
    let mean = block.mean.filter(|_| raster.symbols.is_none()).map(|mean| json_number(mean.into()));
    places.into_iter().chain(extremes).chain([mean.into()]).collect()
}

fn write_json(out: &mut dyn Write, raster: &Raster, blocks: &Blocks, counts: &Counts) -> io::Result<()> {
    write!(out, r#"{{"blocks":{},"counts":"#, blocks.len())?;
    write_json_list(out, counts, |out, &(value, blocks)| {
        let value = value.map_or(Json::Null, |value| json_cell(raster, value));
        write!(out, r#"{{"value":{value},"blocks":{blocks}}}"#)
    })?;
    writeln!(out, "}}")
}

fn describe(out: &mut dyn Write, raster: &Raster, blocks: &Blocks, counts: &Counts) -> io::Result<()> {
    const VALUES_SHOWN: usize = 20;
    /// A longer name sticks out, rather than push all the others off the screen.
    const WIDEST_PADDED: usize = 40;
    let uniform: u64 = counts.iter().map(|(_, blocks)| blocks).sum();
    writeln!(out, "{}, {uniform} of them single-valued", counted(blocks.len(), "block"))?;
    if counts.len() > VALUES_SHOWN {
        return writeln!(out, "{} different values, whose blocks --json counts", counts.len());
    }
    let name = |value: Option<Value>| value.map_or("nodata".into(), |value| printable(&raster.text_of(value)));
    let lengths = counts.iter().map(|&(value, _)| name(value).chars().count());
    let width = lengths.filter(|&length| length <= WIDEST_PADDED).max().unwrap_or(0);
    for &(value, blocks) in counts {
        writeln!(out, "  {:>width$}: {blocks}", name(value))?;
    }
    Ok(())
}
