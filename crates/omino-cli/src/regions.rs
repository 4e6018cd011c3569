//! Prints the core's tables of regions as text, JSON and rows. There may be millions, so each is formatted when it is
//! written.
//!
//! A column is printed by its type, so a new one needs nothing here.

use std::cmp::Reverse;
use std::io::{self, Write};

use anyhow::Result;
use omino::ndarray::{Array1, ArrayView1, Axis};
use omino::unstable::{Column, Entry};
use omino::{Labels, MeasureOptions, Property, Table};
use omino_io::{Ground, Raster};
use serde_json::Value as Json;
use unicode_width::UnicodeWidthStr;

use crate::format::{counted, json_cell, json_number, printable, rounded, tuple, write_json_list};

const MOST_LISTED: usize = 20;

pub struct Regions<'a> {
    table: Table,
    /// The grid that gives each region its value.
    pub raster: &'a Raster,
}

impl<'a> Regions<'a> {
    /// Measures the regions. As far as the ground is known, `area`, `x` and `y` come before what is `asked`.
    pub fn new(labels: &Labels, raster: &'a Raster, ground: &Ground, asked: MeasureOptions) -> Result<Self> {
        let spacing = match ground.spacing() {
            Err(error) if asked.needs_spacing() => return Err(error.into()),
            spacing => spacing.unwrap_or_default(),
        };
        let last_unasked = if spacing.is_some() { "area" } else { "touches_border" };
        let options = match spacing {
            Some(spacing) => asked.first(Property::Area).spacing(spacing),
            None => asked,
        };
        let mut table = labels.table(&raster.grid()?, &options)?;
        if ground.is_on_map() {
            let centroids = table.floats("centroid").expect("every table of regions has centroids");
            let row_axis = centroids.ncols() - 2;
            let mut xs = Vec::with_capacity(table.len());
            let mut ys = Vec::with_capacity(table.len());
            for centroid in centroids.rows() {
                let [x, y] = ground.centre([centroid[row_axis], centroid[row_axis + 1]]).expect("it is on a map");
                xs.push(x);
                ys.push(y);
            }
            let place = table.columns().iter().take_while(|column| column.name != last_unasked).count() + 1;
            table.insert(place, Column::scalar("x", Array1::from(xs)));
            table.insert(place + 1, Column::scalar("y", Array1::from(ys)));
        }
        Ok(Self { table, raster })
    }

    /// For its [`columns`](Self::columns) and [`rows`](Self::rows) only: a row for each two regions that touch.
    #[cfg(not(target_os = "unknown"))]
    pub fn contacts(labels: &Labels, raster: &'a Raster, ground: &Ground) -> Result<Self> {
        let spacing = ground.spacing().unwrap_or_default();
        Ok(Self { table: labels.contacts(&raster.grid()?, spacing.as_ref())?, raster })
    }

    pub fn columns(&self) -> Vec<String> {
        self.table.flat_names()
    }

    pub fn rows(&self) -> impl Iterator<Item = Vec<Json>> {
        let width = self.columns().len();
        (0..self.table.len()).map(move |region| {
            let mut fields = Vec::with_capacity(width);
            for column in self.table.columns() {
                fields.extend(column.entries(region).map(|entry| self.json(entry)));
            }
            fields
        })
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let columns = self.table.columns();
        let keys: Vec<String> = columns.iter().map(|column| format!("{}:", Json::from(&*column.name))).collect();
        write!(out, r#"{{"count":{},"regions":"#, self.table.len())?;
        write_json_list(out, 0..self.table.len(), |out, region| {
            for (index, (column, key)) in columns.iter().zip(&keys).enumerate() {
                out.write_all(if index == 0 { b"{" } else { b"," })?;
                out.write_all(key.as_bytes())?;
                if column.is_vector {
                    write_json_list(out, column.entries(region), |out, entry| self.write_entry(out, entry))?;
                } else {
                    self.write_entry(out, column.entry(region, 0))?;
                }
            }
            out.write_all(b"}")
        })?;
        writeln!(out, "}}")
    }

    pub fn title(&self) -> String {
        format!("{} over {}", counted(self.table.len(), "region"), counted(sizes(&self.table).sum(), "cell"))
    }

    /// The title and a table: of every region if they are few, else of the largest.
    pub fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", self.title())?;
        let mut listed = Vec::from_iter(0..self.table.len());
        if listed.is_empty() {
            return Ok(());
        }
        if listed.len() > MOST_LISTED {
            let sizes = sizes(&self.table);
            let rank = |&region: &usize| (Reverse(sizes[region]), region);
            listed.select_nth_unstable_by_key(MOST_LISTED, rank);
            listed.truncate(MOST_LISTED);
            listed.sort_unstable_by_key(rank);
            writeln!(out, "the {MOST_LISTED} largest follow; --table and --json give them all")?;
        }
        let columns = self.table.columns();
        let mut lines = vec![columns.iter().map(|column| heading(column).to_owned()).collect()];
        for region in listed {
            lines.push(columns.iter().map(|column| self.field(column, region)).collect());
        }
        write_aligned(out, &lines)
    }

    fn json(&self, entry: Entry) -> Json {
        match entry {
            Entry::Integer(integer) => integer.into(),
            Entry::Whole(whole) => json_number(whole.into()),
            Entry::Float(float) if float.is_infinite() => json_number(float.into()),
            Entry::Float(float) => float.into(),
            Entry::Flag(flag) => flag.into(),
            Entry::Cell(value) => json_cell(self.raster, value),
            Entry::Missing => Json::Null,
        }
    }

    /// Writes what [`Self::json`] gives. Building a JSON value for each number would take most of the time.
    fn write_entry(&self, out: &mut dyn Write, entry: Entry) -> io::Result<()> {
        match entry {
            Entry::Integer(integer) => serde_json::to_writer(out, &integer)?,
            Entry::Float(float) if float.is_finite() => serde_json::to_writer(out, &float)?,
            _ => serde_json::to_writer(out, &self.json(entry))?,
        }
        Ok(())
    }

    /// A column's entries for one region, as people read them.
    fn field(&self, column: &Column, region: usize) -> String {
        let mut texts: Vec<String> =
            column.entries(region).map(|entry| self.text(entry, column.name == "centroid")).collect();
        if column.name == "bbox" {
            let (starts, ends) = texts.split_at(texts.len() / 2);
            texts = starts.iter().zip(ends).map(|(start, end)| format!("{start}:{end}")).collect();
        }
        if column.is_vector { tuple(texts) } else { texts.concat() }
    }

    fn text(&self, entry: Entry, is_centroid: bool) -> String {
        match entry {
            Entry::Integer(integer) => integer.to_string(),
            Entry::Whole(whole) => whole.to_string(),
            Entry::Float(float) if is_centroid => format!("{float:.1}"),
            Entry::Float(float) => rounded(float.into()).to_string(),
            Entry::Flag(true) => "yes".into(),
            Entry::Flag(false) => "no".into(),
            Entry::Cell(value) => printable(&self.raster.text_of(value)),
            Entry::Missing => "nodata".into(),
        }
    }
}

fn sizes(table: &Table) -> ArrayView1<'_, u64> {
    table.integers("size").expect("every table of regions has sizes").index_axis_move(Axis(1), 0)
}

/// A column's name, or a plainer one for people.
fn heading(column: &Column) -> &str {
    match &*column.name {
        "bbox" => "box",
        "touches_border" => "border",
        name => name,
    }
}

fn write_aligned(out: &mut dyn Write, lines: &[Vec<String>]) -> io::Result<()> {
    let width = |column: usize| lines.iter().map(|line| line[column].width()).max().unwrap_or(0);
    let padded = |(column, field): (usize, &String)| " ".repeat(width(column) - field.width()) + field;
    for line in lines {
        let fields: Vec<String> = line.iter().enumerate().map(padded).collect();
        writeln!(out, "{}", fields.join("  "))?;
    }
    Ok(())
}
