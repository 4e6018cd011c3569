//! ESRI ASCII grids: keys and values in any order and case, then the cells, which may wrap over lines.

use ndarray::ArrayD;
use omino::{Cell, Value};

use super::common::{Target, declared, nodata};
use super::sidecars;
use super::text::words::is_missing;
use super::text::{self, Notation, Rows, cells, fields, lines};
use crate::error::quoted;
use crate::{
    Cells, Crs, Delimiter, Error, Form, Georef, Hint, Nodata, Note, Raster, ReadOptions, Result, TextForm, with_cells,
    write_atomically,
};

const KEYS: [&str; 10] =
    ["ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"];

/// What ESRI takes as nodata if the header names none. GDAL takes nothing, and omino follows it with a note.
const DEFAULT_NODATA: i32 = -9999;

fn key(word: &[u8]) -> Option<&'static str> {
    KEYS.into_iter().find(|key| key.as_bytes().eq_ignore_ascii_case(word))
}

pub fn recognises(text: &[u8]) -> bool {
    /// Longer than any key.
    const HEAD: usize = 16;
    let start = text.trim_ascii_start();
    start[..start.len().min(HEAD)].split(u8::is_ascii_whitespace).next().and_then(key).is_some()
}

struct Header<'a> {
    text: &'a [u8],
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    name: &'static str,
    value: Value,
    /// The value as it was spelled.
    word: &'a [u8],
}

impl<'a> Header<'a> {
    /// Takes the header's lines off the front of `lines`.
    fn read(text: &'a [u8], lines: &mut &[&'a [u8]]) -> Result<Self> {
        let mut header = Self { text, entries: Vec::new() };
        while let Some(line) = lines.first() {
            let mut words = fields(line, Delimiter::Space);
            let Some(name) = words.next().and_then(key) else { break };
            let word = words.next().unwrap_or(&line[line.len()..]);
            // ArcGIS writes the decimal mark of its locale, and GRASS writes `null`.
            let null = || (name == "nodata_value" && word == b"null").then_some(Value::Float(f64::NAN));
            let value = declared::parse(&String::from_utf8_lossy(word));
            let value = value.or_else(|| Notation::Comma.parse(word)).or_else(null);
            let is_alone = words.next().is_none();
            let Some(value) = value.filter(|_| is_alone) else {
                return Err(Error::within(text, word, format!("{name} takes one number")));
            };
            if header.get(name).is_some() {
                return Err(Error::within(text, line, format!("{name} is given twice")));
            }
            header.entries.push(Entry { name, value, word });
            *lines = &lines[1..];
        }
        Ok(header)
    }

    fn get(&self, name: &str) -> Option<Value> {
        self.entries.iter().find(|entry| entry.name == name).map(|entry| entry.value)
    }

    /// The value of a key, if it is there and `convert` takes it.
    fn checked<T>(&self, name: &str, wanted: &str, convert: impl Fn(Value) -> Option<T>) -> Result<Option<T>> {
        let Some(&Entry { value, word, .. }) = self.entries.iter().find(|entry| entry.name == name) else {
            return Ok(None);
        };
        let fault = || Error::within(self.text, word, format!("{name} must be {wanted}, got {}", quoted(word)));
        convert(value).map(Some).ok_or_else(fault)
    }

    fn lacks(&self, name: &str) -> Error {
        Error::within(self.text, self.text, format!("the ESRI header has no {name}"))
    }

    fn side(&self, name: &str) -> Result<usize> {
        let positive = |value: Value| usize::try_from(value.to_int()?).ok().filter(|&side| side > 0);
        self.checked(name, "a positive integer", positive)?.ok_or_else(|| self.lacks(name))
    }

    /// The cell size and the lower edge along the axis `x` or `y`. As in GDAL, an edge that is not given is 0.
    fn axis(&self, axis: char) -> Result<(f64, f64)> {
        let finite = |value: Value| Some(value.to_f64()).filter(|number| number.is_finite());
        let size = |name: &str| self.checked(name, "positive", |value| finite(value).filter(|&size| size > 0.0));
        let size = size("cellsize")?.or(size(&format!("d{axis}"))?).ok_or_else(|| self.lacks("cellsize"))?;
        let corner = self.checked(&format!("{axis}llcorner"), "finite", finite)?;
        let centre = self.checked(&format!("{axis}llcenter"), "finite", finite)?;
        Ok((size, corner.or(centre.map(|centre| centre - size / 2.0)).unwrap_or(0.0)))
    }
}

pub fn read(text: &[u8], options: &ReadOptions) -> Result<Raster> {
    let lines = lines(text)?;
    let mut body = &lines[..];
    let header = Header::read(text, &mut body)?;
    let height = header.side("nrows")?;
    let width = header.side("ncols")?;
    let (dx, west) = header.axis('x')?;
    let (dy, south) = header.axis('y')?;

    let georef = Georef { transform: [west, dx, 0.0, south + height as f64 * dy, 0.0, -dy], crs: None };
    if !georef.to_map(height as f64, width as f64).iter().all(|corner| corner.is_finite()) {
        return Err(Error::within(text, text, "the header puts an edge of the grid beyond the range of float64"));
    }

    let mut raster = read_cells(text, body, [height, width], notation(&header, body, options), b"", options)?;
    let nodata = header.get("nodata_value");
    if nodata.is_none() && options.nodata == Nodata::FromFile && holds(&raster.cells, DEFAULT_NODATA.into()) {
        let text = format!("the header has no NODATA_value, so {DEFAULT_NODATA} is a value");
        raster.notes.push(Note::hinted(text, Hint::MaybeNodata(DEFAULT_NODATA.to_string())));
    }
    Ok(Raster { nodata, georef: Some(georef), form: Form::Esri, ..raster })
}

/// How the cells spell numbers, if the options or the header's own decimal commas say so.
fn notation(header: &Header<'_>, body: &[&[u8]], options: &ReadOptions) -> Option<Notation> {
    if let Some(given) = Notation::given(options) {
        return Some(given);
    }
    let has_commas = header.entries.iter().any(|entry| entry.word.contains(&b','));
    (has_commas && !body.iter().any(|line| line.contains(&b'.'))).then_some(Notation::Comma)
}

fn holds(cells: &Cells, value: Value) -> bool {
    fn holds<T: Cell>(cells: &ArrayD<T>, value: Value) -> bool {
        T::from_value(value).is_some_and(|wanted| cells.as_slice().unwrap_or_default().contains(&wanted))
    }
    with_cells!(cells, array => holds(array, value))
}

/// The numbers in the lines of `body`, however they wrap. The word `null` is a missing cell.
pub fn read_cells<'a>(
    text: &[u8],
    body: &[&'a [u8]],
    [height, width]: [usize; 2],
    notation: Option<Notation>,
    null: &[u8],
    options: &ReadOptions,
) -> Result<Raster> {
    let rows = Rows { lines: body, width, delimiter: Delimiter::Space };
    if body.len() == height
        && let Some(cells) = rows.read(options.threads)
    {
        return Ok(Raster::new(cells));
    }
    let blanked = |word: &'a [u8]| if word == null { &word[..0] } else { word };
    let words = body.iter().flat_map(|line| fields(line, Delimiter::Space)).map(blanked);
    let count = words.clone().count();
    let stated = height.saturating_mul(width);
    if count == stated {
        return Ok(cells::read_numbers(text, &[height, width], words, Delimiter::Space, notation)?.0);
    }
    if let Some(stray) = words.clone().find(|word| !Notation::any_reads(word) && !is_missing(word)) {
        return Err(Error::within(text, stray, format!("{} is not a number", quoted(stray))));
    }
    let end = text.trim_ascii_end();
    let place = words.clone().nth(stated).unwrap_or(&end[end.len()..]);
    let exactly = height as u128 * width as u128;
    let cause = format!("the header states {height} by {width} cells, which is {exactly}, but there are {count}");
    Err(Error::within(text, place, cause))
}

pub fn write(raster: &Raster, target: &mut Target<'_>) -> Result<()> {
    let (cells, nodata) = nodata::filled(raster, &mut target.notes)?;
    let georef = raster.georef.clone().filter(Georef::is_north_up);
    if georef != raster.georef {
        target.lose("the format cannot place a turned or flipped grid on the map (.tif can)")?;
    }
    let crs = georef.as_ref().and_then(|georef| georef.crs.clone());
    if let Some(crs) = crs.as_ref().filter(|crs| crs.to_wkt().is_none()) {
        target.lose(format!("the format does not keep the CRS, {crs} (.tif does)"))?;
    }
    let replaces_grid = target.output.path.exists();
    target.save_text(&print(&Raster { nodata, georef, ..Raster::new(cells.into_owned()) }))?;
    write_prj(crs.as_ref(), replaces_grid, target)
}

pub fn print(raster: &Raster) -> String {
    let height = raster.shape()[0];
    let width = raster.shape()[raster.shape().len() - 1];
    let [west, dx, _, north, _, dy] =
        raster.georef.as_ref().map_or([0.0, 1.0, 0.0, height as f64, 0.0, -1.0], |georef| georef.transform);
    let south = north + height as f64 * dy;
    let mut text = format!("ncols {width}\nnrows {height}\nxllcorner {west}\nyllcorner {south}\n");
    text += &if dx == -dy { format!("cellsize {dx}\n") } else { format!("dx {dx}\ndy {}\n", -dy) };
    if let Some(nodata) = raster.nodata {
        text += &format!("NODATA_value {}\n", raster.text_of(raster.cells.stored(nodata).unwrap_or(nodata)));
    }
    text + &text::print(raster, &TextForm::default())
}

/// Puts the reference system in a `.prj` file beside the grid, if its well-known text is at hand.
fn write_prj(crs: Option<&Crs>, replaces_grid: bool, target: &mut Target<'_>) -> Result<()> {
    let sidecar = target.sidecar("prj");
    let exists = sidecar.path.exists();
    let is_of_shapefile = exists && target.sidecar("shp").path.exists();
    if let Some(wkt) = crs.and_then(Crs::to_wkt).filter(|_| !is_of_shapefile) {
        return write_atomically(sidecar, |out| out.write_all(wkt.as_bytes()));
    }
    if !exists {
        return Ok(());
    }
    if replaces_grid && !target.is_input && sidecars::is_sole_owner(&target.output.path, &sidecar.path) {
        let stale = sidecar.path;
        return sidecars::remove(&stale, target);
    }
    // The input's CRS came from this very file.
    if !(target.is_input && crs.is_some()) {
        let whose = if is_of_shapefile { "a shapefile's" } else { "older" };
        target.notes.push(format!("the .prj file beside it is {whose}, and may name another CRS").into());
    }
    Ok(())
}
