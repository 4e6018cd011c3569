//! Measured regions, as text, JSON and a table. There may be millions, so each is formatted when it is written.

use std::cmp::Reverse;
use std::io::{self, Write};

use omino::{Measures, Value};
use omino_io::{Ground, Raster};
use serde_json::Value as Json;
use unicode_width::UnicodeWidthStr;

use crate::format::{json_cell, plural, printable, rounded, tuple, write_json_list};

const MOST_LISTED: usize = 20;

pub struct Regions<'a> {
    pub measures: &'a Measures,
    /// The grid that gives each region its value and its place on the map.
    pub raster: &'a Raster,
    pub ground: Ground<'a>,
}

impl Regions<'_> {
    pub fn columns(&self) -> Vec<String> {
        let mut columns = Vec::from(["label", "value", "size"].map(String::from));
        for (name, width) in [("bbox", self.measures.bbox.ncols()), ("centroid", self.measures.centroid.ncols())] {
            columns.extend((0..width).map(|index| format!("{name}-{index}")));
        }
        columns.push("touches_border".into());
        columns.extend(self.ground_columns().map(String::from));
        columns
    }

    pub fn rows(&self) -> impl Iterator<Item = Vec<Json>> {
        let Measures { size, bbox, centroid, touches_border, .. } = self.measures;
        (0..size.len()).map(move |region| {
            let mut fields = vec![(region + 1).into(), json_cell(self.raster, self.value(region)), size[region].into()];
            fields.extend(bbox.row(region).iter().map(|&index| Json::from(index)));
            fields.extend(centroid.row(region).iter().map(|&mean| Json::from(mean)));
            fields.push(touches_border[region].into());
            fields.extend(self.ground(region).map(Json::from));
            fields
        })
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let Measures { size, bbox, centroid, touches_border, .. } = self.measures;
        write!(out, r#"{{"count":{},"regions":"#, size.len())?;
        write_json_list(out, 0..size.len(), |out, region| {
            let value = json_cell(self.raster, self.value(region));
            write!(out, r#"{{"label":{},"value":{value},"size":{},"bbox":"#, region + 1, size[region])?;
            serde_json::to_writer(&mut *out, &bbox.row(region).to_vec())?;
            write!(out, r#","centroid":"#)?;
            serde_json::to_writer(&mut *out, &centroid.row(region).to_vec())?;
            write!(out, r#","touches_border":{}"#, touches_border[region])?;
            for (name, amount) in self.ground_columns().zip(self.ground(region)) {
                write!(out, r#","{name}":{}"#, Json::from(amount))?;
            }
            write!(out, "}}")
        })?;
        writeln!(out, "}}")
    }

    pub fn title(&self) -> String {
        format!("{} over {}", plural(self.measures.len(), "region"), plural(self.measures.size.sum(), "cell"))
    }

    /// The title and a table: of every region if they are few, else of the largest.
    pub fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", self.title())?;
        let mut listed = Vec::from_iter(0..self.measures.len());
        if listed.is_empty() {
            return Ok(());
        }
        if listed.len() > MOST_LISTED {
            let rank = |&region: &usize| (Reverse(self.measures.size[region]), region);
            listed.select_nth_unstable_by_key(MOST_LISTED, rank);
            listed.truncate(MOST_LISTED);
            listed.sort_unstable_by_key(rank);
            writeln!(out, "the {MOST_LISTED} largest follow; --table and --json give them all")?;
        }
        let header = ["label", "value", "size", "box", "centroid", "border"].into_iter().chain(self.ground_columns());
        let mut lines = vec![header.map(String::from).collect()];
        lines.extend(listed.into_iter().map(|region| self.line(region)));
        write_aligned(out, &lines)
    }

    fn line(&self, region: usize) -> Vec<String> {
        let Measures { size, bbox, centroid, touches_border, .. } = self.measures;
        let ndim = centroid.ncols();
        let mut fields = vec![
            (region + 1).to_string(),
            printable(&self.raster.text_of(self.value(region))),
            size[region].to_string(),
            tuple((0..ndim).map(|axis| format!("{}:{}", bbox[[region, axis]], bbox[[region, ndim + axis]]))),
            tuple(centroid.row(region).iter().map(|mean| format!("{mean:.1}"))),
            if touches_border[region] { "yes" } else { "no" }.into(),
        ];
        fields.extend(self.ground(region).map(|amount| rounded(amount.into()).to_string()));
        fields
    }

    fn value(&self, region: usize) -> Value {
        let shape = self.raster.shape();
        let mut rest = self.measures.first_cell[region] as usize;
        let mut index = [0; 3];
        for (index, side) in index.iter_mut().zip(shape).rev() {
            *index = rest % side;
            rest /= side;
        }
        self.raster.cells.get(&index[..shape.len()]).expect("a region's first cell is in the grid")
    }

    fn ground_columns(&self) -> impl Iterator<Item = &'static str> {
        let point = self.ground.is_on_map().then_some(["x", "y"]);
        self.ground.cell_area().map(|_| "area").into_iter().chain(point.into_iter().flatten())
    }

    /// The amounts that [`Self::ground_columns`] names.
    fn ground(&self, region: usize) -> impl Iterator<Item = f64> {
        let Measures { size, centroid, .. } = self.measures;
        let [row, col] = [2, 1].map(|from_end| centroid[[region, centroid.ncols() - from_end]]);
        let point = self.ground.centre([row, col]);
        self.ground.cell_area().map(|area| area * size[region] as f64).into_iter().chain(point.into_iter().flatten())
    }
}

fn write_aligned(out: &mut dyn Write, lines: &[Vec<String>]) -> io::Result<()> {
    let width = |column: usize| lines.iter().map(|line| line[column].width()).max().unwrap_or(0);
    let padded = |(column, field): (usize, &String)| " ".repeat(width(column) - field.width()) + field;
    lines
        .iter()
        .try_for_each(|line| writeln!(out, "{}", Vec::from_iter(line.iter().enumerate().map(padded)).join("  ")))
}
