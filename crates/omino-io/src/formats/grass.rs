//! GRASS ASCII grids: `key: value` lines that give the four edges, then the cells, with `*` for nodata.

use super::common::declared;
use super::esri::read_cells;
use super::text::{Notation, lines};
use crate::error::quoted;
use crate::{Error, Form, Georef, Raster, ReadOptions, Result, Scaling};

const REQUIRED: [&str; 6] = ["north", "south", "east", "west", "rows", "cols"];
const OPTIONAL: [&str; 3] = ["null", "type", "multiplier"];
const DEFAULT_NULL: &[u8] = b"*";

/// The key of a line of the header, and its value.
fn entry(line: &[u8]) -> Option<(&'static str, &[u8])> {
    let colon = line.iter().position(|&byte| byte == b':')?;
    let word = line[..colon].trim_ascii();
    let key = REQUIRED.into_iter().chain(OPTIONAL).find(|key| key.as_bytes().eq_ignore_ascii_case(word))?;
    Some((key, line[colon + 1..].trim_ascii()))
}

/// One such line could be a title, so this takes two edges.
pub fn recognises(text: &[u8]) -> bool {
    /// Longer than any header.
    const HEAD: usize = 1024;
    let lines = text[..text.len().min(HEAD)].split(|byte| b"\r\n".contains(byte));
    let keys = lines.filter(|line| !line.trim_ascii().is_empty()).map_while(entry);
    keys.filter(|(key, _)| REQUIRED[..4].contains(key)).count() >= 2
}

struct Header<'a> {
    text: &'a [u8],
    entries: Vec<(&'static str, &'a [u8])>,
}

impl<'a> Header<'a> {
    fn word(&self, key: &str) -> Option<&'a [u8]> {
        self.entries.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    fn parsed<T>(&self, key: &str, wanted: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T> {
        let text = self.text;
        let word = self.word(key).ok_or_else(|| Error::within(text, text, format!("the GRASS header has no {key}")))?;
        let fault = || Error::within(text, word, format!("{key} must be {wanted}, got {}", quoted(word)));
        parse(&String::from_utf8_lossy(word)).ok_or_else(fault)
    }

    fn side(&self, key: &str) -> Result<usize> {
        self.parsed(key, "a positive integer", |word| word.parse().ok().filter(|&side| side > 0))
    }

    fn edge(&self, key: &str) -> Result<f64> {
        self.parsed(key, "a number, or degrees such as 45:30N", coordinate)
    }
}

/// A number, or degrees, minutes and seconds with a hemisphere.
fn coordinate(word: &str) -> Option<f64> {
    let Some(parts) = word.strip_suffix(['N', 'S', 'E', 'W']) else { return finite(word) };
    let parts: Vec<f64> = parts.split(':').map(finite).collect::<Option<_>>()?;
    let degrees = parts.iter().rev().fold(0.0, |smaller, part| part + smaller / 60.0);
    Some(if word.ends_with(['S', 'W']) { -degrees } else { degrees })
}

fn finite(word: &str) -> Option<f64> {
    Some(declared::parse(word)?.to_f64()).filter(|number| number.is_finite())
}

pub fn read(text: &[u8], options: &ReadOptions) -> Result<Raster> {
    let mut lines = lines(text)?;
    lines.retain(|line| !line.trim_ascii().is_empty());
    let header = Header { text, entries: lines.iter().map_while(|line| entry(line)).collect() };
    let height = header.side("rows")?;
    let width = header.side("cols")?;
    let north = header.edge("north")?;
    let west = header.edge("west")?;
    let dx = (header.edge("east")? - west) / width as f64;
    let dy = (north - header.edge("south")?) / height as f64;
    if !(dx > 0.0 && dy > 0.0 && (dx * dy).is_normal()) {
        return Err(Error::within(text, text, "the GRASS header must have north above south, and east above west"));
    }

    let null = header.word("null").unwrap_or(DEFAULT_NULL);
    let nodata = declared::parse(&String::from_utf8_lossy(null));
    let null = if nodata.is_some() { DEFAULT_NULL } else { null };
    let body = &lines[header.entries.len()..];
    let mut raster = read_cells(text, body, [height, width], Notation::given(options), null, options)?;
    if header.word("multiplier").is_some() {
        raster.metadata.scaling = Scaling::new(Some(header.parsed("multiplier", "a number", finite)?), None);
    }
    let georef = Georef { transform: [west, dx, 0.0, north, 0.0, -dy], crs: None };
    Ok(Raster { nodata, georef: Some(georef), form: Form::Grass, ..raster })
}

pub fn print(raster: &Raster) -> String {
    let rows = raster.shape()[0];
    let cols = raster.shape()[raster.shape().len() - 1];
    let corner = |row: usize, col: usize| match &raster.georef {
        Some(georef) => georef.to_map(row as f64, col as f64),
        None => [col as f64, (rows - row) as f64],
    };
    let [west, north] = corner(0, 0);
    let [east, south] = corner(rows, cols);
    let mut text = format!("north: {north}\nsouth: {south}\neast: {east}\nwest: {west}\nrows: {rows}\ncols: {cols}\n");
    let null = raster.nodata.map(|nodata| raster.text_of(nodata));
    text.extend(null.as_ref().map(|null| format!("null: {null}\n")));
    text.extend(raster.metadata.scaling.map(|scaling| format!("multiplier: {}\n", scaling.scale)));
    for (index, word) in raster.words().enumerate() {
        text += word.as_deref().or(null.as_deref()).unwrap_or("*");
        text.push(if (index + 1) % cols == 0 { '\n' } else { ' ' });
    }
    text
}
