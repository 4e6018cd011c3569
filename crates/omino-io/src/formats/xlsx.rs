//! Excel workbooks. A sheet is spelled out as tab-separated rows, so that it is trimmed and read just as text is.

use std::io::{self, Cursor, Read};

use calamine::{CellErrorType, DataRef, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::common::panics::catch_panic;
use super::text::quotes::quote;
use super::text::{self, Table};
use crate::error::{counted, quoted};
use crate::{Delimiter, Error, ErrorKind, Form, Hint, Note, Raster, ReadOptions, Result};

/// What each cell of the used range costs at most while it is read, apart from its text.
const BYTES_PER_CELL: u64 = 20;

/// What a cell that holds something costs besides: its place in a list that grows by doubling, and a small allocation.
const BYTES_PER_ENTRY: u64 = 96;

/// Larger numbers are spelled with an exponent, so that they are not taken as integers too wide for 64 bits.
const LARGEST_IN_FULL: f64 = 1e18;

/// A longer column of text is taken as cells.
const MOST_LINES_OF_PROSE: usize = 100;

/// Row and column, from 0.
type Position = (u32, u32);

pub fn recognises(bytes: &[u8]) -> bool {
    // Some Windows programs write the names of the parts with backslashes.
    let has = |folder: &[u8]| memchr::memmem::find(bytes, folder).is_some();
    bytes.starts_with(b"PK\x03\x04") && (has(b"xl/") || has(b"xl\\"))
}

pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Raster> {
    let limit = options.memory_limit.unwrap_or_else(omino_machine::available_memory);
    let load = || {
        let held = check_parts(bytes, limit)?;
        Sheet::load(bytes, options.sheet.as_deref(), limit - held)
    };
    let sheet = catch_panic(load).ok_or_else(|| damaged("its parts do not agree"))??;
    let (text, left) = sheet.spell_out()?;
    let ((top, _), _) = sheet.cells[0];
    let rows = text.as_bytes().split(|&byte| byte == b'\n').skip(top as usize).collect();
    let mut table = Table::new(text.as_bytes(), rows, Delimiter::Byte(b'\t'), options.header);
    let read = table.trim().and_then(|()| {
        table.drop_spacing();
        table.cells(options)
    });
    let (mut raster, _) = read.map_err(|error| {
        let Some(place) = error.place else { return error };
        let line = text.split('\n').nth(place.line - 1).unwrap_or_default();
        let tabs = line.chars().take(place.column - 1).filter(|&character| character == '\t').count();
        let position = (place.line as u32 - 1, left + tabs as u32);
        Error { kind: error.kind, hint: error.hint, ..sheet.fault(position, &error.cause) }
    })?;
    raster.notes.splice(..0, sheet.notes);
    raster.form = Form::Binary("Excel .xlsx");
    Ok(raster)
}

/// Unpacks each part once without keeping it, and returns the memory that calamine will hold on to, within `limit`.
///
/// calamine bounds nothing that it loads, and stops short of the checksums, so it would read some damage as cells.
fn check_parts(bytes: &[u8], limit: u64) -> Result<u64> {
    /// Every workbook has a few small parts, which a small limit is not meant to forbid.
    const SMALL: u64 = 64 << 10;
    // The most memory for a byte of XML. Strings and styles are kept; other parts pass through a buffer.
    const COST_OF_STRINGS: u64 = 5;
    const COST_OF_STYLES: u64 = 32;
    const COST_OF_OTHERS: u64 = 3;

    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut held = 0;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        let size = part.size();
        let (cost, is_kept) = match &name {
            name if name.ends_with("sharedstrings.xml") => (COST_OF_STRINGS, true),
            name if name.ends_with("styles.xml") => (COST_OF_STYLES, true),
            _ => (COST_OF_OTHERS, false),
        };
        let needed = if size > SMALL { size.saturating_mul(cost) } else { 0 };
        if needed > limit - held {
            let part = quoted(&name);
            let cause =
                format!("the workbook's part {part} unpacks to {size} bytes, more than the memory limit allows");
            return Err(Error::too_large(cause).hinted(Hint::MemoryLimit));
        }
        if is_kept {
            held += needed;
        }
        if io::copy(&mut part.take(size + 1), &mut io::sink()).ok() != Some(size) {
            return Err(damaged(format_args!("its part {name} does not unpack")));
        }
    }
    Ok(held)
}

struct Sheet {
    name: String,
    /// The cells that hold something, as text, in row-major order. There is at least one.
    cells: Vec<(Position, String)>,
    notes: Vec<Note>,
    /// What the memory limit leaves, in bytes.
    room: u64,
}

impl Sheet {
    fn load(bytes: &[u8], wanted: Option<&str>, room: u64) -> Result<Self> {
        let mut book = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
        let sheets = book.sheets_metadata().to_vec();
        let list = sheets.iter().map(|sheet| quoted(&sheet.name)).collect::<Vec<_>>().join(", ");
        let candidates: Vec<_> = match wanted {
            Some(wanted) => {
                let by_name = sheets.iter().find(|sheet| sheet.name.to_lowercase() == wanted.to_lowercase());
                let by_number = || sheets.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
                let absent = || Error::missing(format!("there is no sheet {}; the sheets are {list}", quoted(wanted)));
                vec![by_name.or_else(by_number).ok_or_else(absent)?]
            }
            None => {
                sheets.iter().filter(|s| s.typ == SheetType::WorkSheet && s.visible == SheetVisible::Visible).collect()
            }
        };
        let mut read_me = None;
        for candidate in candidates {
            let mut sheet = Self { name: candidate.name.clone(), cells: Vec::new(), notes: Vec::new(), room };
            if wanted.is_none() && sheets.len() > 1 {
                let text = format!("read sheet {} of {list}", quoted(&sheet.name));
                sheet.notes.push(Note::hinted(text, Hint::OtherSheet));
            }
            sheet.load_cells(&mut book)?;
            if sheet.is_prose() {
                read_me.get_or_insert(sheet);
            } else if !sheet.cells.is_empty() {
                return Ok(sheet);
            }
        }
        read_me.ok_or_else(|| match wanted {
            Some(name) => Error::malformed(format!("sheet {} is empty", quoted(name))),
            None => Error::malformed("the workbook is empty"),
        })
    }

    /// Whether it is a few lines of text, one in a row and most of several words, as on a sheet that explains the others.
    fn is_prose(&self) -> bool {
        let is_one_in_a_row = self.cells.is_sorted_by(|((above, _), _), ((below, _), _)| above < below);
        let is_phrase = |text: &str| text.contains(' ') && text.contains(char::is_alphabetic);
        let phrases = self.cells.iter().filter(|(_, text)| is_phrase(text)).count();
        self.cells.len() <= MOST_LINES_OF_PROSE && is_one_in_a_row && phrases * 2 > self.cells.len()
    }

    /// Goes cell by cell, so the range that the file claims is never allocated.
    fn load_cells(&mut self, book: &mut Xlsx<Cursor<&[u8]>>) -> Result<()> {
        let mut reader = book.worksheet_cells_reader(&self.name).map_err(damaged)?;
        let mut unavailable = Vec::new();
        while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
            let word = match cell.value {
                DataRef::Empty if cell.formula.is_some() => {
                    let cause = "this formula has no stored value; open the file in a spreadsheet program and save it";
                    return Err(self.fault(cell.pos, cause));
                }
                DataRef::Empty => continue,
                DataRef::Error(CellErrorType::NA) => {
                    unavailable.push(cell.pos);
                    "NA".into()
                }
                DataRef::Error(error) => return Err(self.fault(cell.pos, &format!("the cell holds the error {error}"))),
                DataRef::Int(int) => int.to_string(),
                DataRef::Float(float) if float.abs() < LARGEST_IN_FULL => float.to_string(),
                DataRef::Float(float) => format!("{float:e}"),
                DataRef::Bool(truth) => truth.to_string(),
                DataRef::String(text) => field(&text),
                DataRef::SharedString(text) => field(text),
                DataRef::DateTime(date) => format!("{} (a date or time)", date.as_f64()),
                DataRef::DateTimeIso(date) | DataRef::DurationIso(date) => field(&format!("{date} (a date or time)")),
            };
            let Some(room) = self.room.checked_sub(BYTES_PER_ENTRY + 2 * word.len() as u64) else {
                let fault = self.fault(cell.pos, "the sheet needs more memory than the limit allows");
                return Err(Error { kind: ErrorKind::TooLarge, ..fault }.hinted(Hint::MemoryLimit));
            };
            self.room = room;
            if !word.is_empty() {
                self.cells.push((cell.pos, word));
            }
        }
        if let Some(&first) = unavailable.first() {
            let cells = counted(unavailable.len(), "#N/A cell");
            self.notes.push(format!("read {cells} as nodata, from {}", address(first)).into());
        }
        self.cells.sort_unstable_by_key(|cell| cell.0);
        match self.cells.windows(2).find(|two| two[0].0 == two[1].0) {
            Some(two) => Err(self.fault(two[0].0, "the file gives this cell twice")),
            None => Ok(()),
        }
    }

    /// A line for each row of the sheet from its first, and the column at which the lines start.
    fn spell_out(&self) -> Result<(String, u32)> {
        let ((top, _), _) = self.cells[0];
        let ((bottom, _), _) = self.cells[self.cells.len() - 1];
        let columns = self.cells.iter().map(|((_, column), _)| *column);
        let left = columns.clone().min().unwrap_or(0);
        let right = columns.max().unwrap_or(0);
        let cells = (u64::from(bottom - top) + 1).saturating_mul(u64::from(right - left) + 1);
        if cells.saturating_mul(BYTES_PER_CELL).saturating_add(top.into()) > self.room {
            let range = format!("{}:{}", address((top, left)), address((bottom, right)));
            let cause = format!("the used range {range} has {cells} cells, more than the memory limit allows");
            return Err(Error::too_large(format!("sheet {}: {cause}", quoted(&self.name))).hinted(Hint::MemoryLimit));
        }
        let mut text = "\n".repeat(top as usize);
        let mut unwritten = self.cells.iter().peekable();
        for row in top..=bottom {
            for column in left..=right {
                if let Some((_, word)) = unwritten.next_if(|(position, _)| *position == (row, column)) {
                    text += word;
                }
                text.push(if column == right { '\n' } else { '\t' });
            }
        }
        text.pop();
        Ok((text, left))
    }

    fn fault(&self, position: Position, cause: &str) -> Error {
        Error::malformed(format!("sheet {}, cell {}: {cause}", quoted(&self.name), address(position)))
    }
}

fn damaged(cause: impl ToString) -> Error {
    Error::malformed(format!("the .xlsx file is damaged or cut short: {}", cause.to_string().escape_debug()))
}

/// A cell's text as one field of one line.
fn field(text: &str) -> String {
    let text = text::plain(text).replace(char::is_control, " ");
    let text = text.trim();
    if text.contains('"') { quote(text) } else { text.to_owned() }
}

/// `B3` for row 2, column 1.
fn address((row, column): Position) -> String {
    let places = std::iter::successors(Some(column), |&rest| (rest / 26).checked_sub(1));
    let letters: Vec<char> = places.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
    format!("{}{}", String::from_iter(letters.iter().rev()), u64::from(row) + 1)
}
