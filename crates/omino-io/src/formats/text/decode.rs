//! Turns bytes into plain UTF-8. `charset-normalizer-rs` guesses an encoding, and `encoding_rs` decodes.

use std::borrow::Cow;

use charset_normalizer_rs::entity::NormalizerSettings;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::typography::{is_plain, plain, unfenced};
use crate::error::quoted;
use crate::{Error, Hint, Note, Result};

/// How many of a file's first bytes are taken as typical of it.
const HEAD: usize = 1024;
/// What the detector chooses among. A grid has too few words to tell more code pages apart: given them all, either
/// this detector or `chardetng` reads many short Korean and Western files as Cyrillic.
const CODE_PAGES: [&str; 4] = ["euc-kr", "shift_jis", "gbk", "windows-1252"];

/// Whether the start of a file needs no decoding.
pub fn starts_plainly(bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(HEAD)];
    !head.contains(&0) && is_plain(head)
}

/// The text in plain typography, and a note if its encoding is a guess. A byte-order mark overrules `label`.
pub fn decode<'a>(bytes: &'a [u8], label: Option<&str>) -> Result<(Cow<'a, [u8]>, Option<Note>)> {
    let (text, note) = characters(bytes, label)?;
    let text = match text {
        Cow::Borrowed(text) if is_plain(text.as_bytes()) => Cow::Borrowed(text.as_bytes()),
        text => Cow::Owned(plain(unfenced(&text)).into_bytes()),
    };
    Ok((text, note))
}

/// The characters of a text that is no grid, such as source code, in whatever encoding it was saved.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _) = characters(bytes, None).map_err(|error| Error { hint: None, ..error })?;
    Ok(text)
}

fn characters<'a>(bytes: &'a [u8], label: Option<&str>) -> Result<(Cow<'a, str>, Option<Note>)> {
    if bytes.starts_with(b"\xff\xfe\0\0") || bytes.starts_with(b"\0\0\xfe\xff") {
        return Err(Error::unsupported("UTF-32 text is not supported; save it as UTF-8"));
    }
    let named = label.map(named).transpose()?;
    let mut body = bytes;
    let mut note = None;
    let encoding = match (Encoding::for_bom(bytes), named) {
        (Some((marked, mark_len)), _) => {
            body = &bytes[mark_len..];
            marked
        }
        // The label `utf-16` leaves the byte order open.
        (None, Some(named)) if named == UTF_16LE => unmarked_utf16(bytes).unwrap_or(named),
        (None, Some(named)) => named,
        (None, None) => {
            let guessed = guess(bytes);
            if guessed != UTF_8 {
                let text = format!("the text is not UTF-8, so read it as {}", guessed.name());
                note = Some(Note::hinted(text, Hint::OtherEncoding));
            }
            guessed
        }
    };

    let text = encoding.decode_without_bom_handling_and_without_replacement(body);
    let text = text.ok_or_else(|| malformed(body, encoding))?;
    if let Some(zero) = text.find('\0') {
        let cause = "a zero byte: this is neither text nor a format that omino reads";
        return Err(Error::within(text.as_bytes(), &text.as_bytes()[zero..], cause));
    }
    Ok((text, note))
}

/// The encoding of text that states none. UTF-8 is the default, so only what is not UTF-8 needs the detector.
fn guess(bytes: &[u8]) -> &'static Encoding {
    if let Some(utf16) = unmarked_utf16(bytes) {
        return utf16;
    }
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    // The page has the detector in a module of its own, which few visitors need.
    #[cfg(target_os = "unknown")]
    use omino_machine::host::detect_code_page;
    let label = detect_code_page(bytes);
    label.and_then(|label| Encoding::for_label(label.as_bytes())).unwrap_or(UTF_8)
}

/// The label of the likeliest code page of text that is not Unicode.
pub fn detect_code_page(bytes: &[u8]) -> Option<String> {
    let settings = NormalizerSettings {
        include_encodings: CODE_PAGES.map(String::from).into(),
        // Beside prose, any grid looks like noise, so that must rule out no code page.
        threshold: f32::MAX.into(),
        ..NormalizerSettings::default()
    };
    let matches = charset_normalizer_rs::from_bytes(bytes, Some(settings)).unwrap_or_default();
    matches.get_best().map(|best| best.encoding().to_owned())
}

/// An encoding by its web label or its Windows name.
fn named(label: &str) -> Result<&'static Encoding> {
    let lower = label.to_ascii_lowercase().replace('_', "-");
    let alias = match &*lower {
        "cp949" | "ms949" | "uhc" => "euc-kr",
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp950" => "big5",
        "cp874" => "windows-874",
        "latin-1" => "latin1",
        "utf-8-sig" => "utf-8",
        "utf16" | "utf-16-le" => "utf-16le",
        "utf-16-be" => "utf-16be",
        "mac-roman" | "macroman" => "macintosh",
        other => other,
    };
    let lookup = |label: &str| Encoding::for_label_no_replacement(label.as_bytes());
    lookup(alias).or_else(|| lookup(label)).ok_or_else(|| {
        let examples = "utf-8, utf-16, cp1252, cp949, shift_jis or gbk";
        Error::invalid_option(format!("unknown encoding {}; try {examples}", quoted(label)))
    })
}

/// UTF-16 without a byte-order mark, in which digits and separators have a zero byte on one side.
///
/// Neither `charset-normalizer-rs` nor `chardetng` detects it.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (units, _) = bytes[..bytes.len().min(HEAD)].as_chunks::<2>();
    let is_mostly_ascii = |read: fn([u8; 2]) -> u16| {
        let ascii = units.iter().filter(|&&unit| (u16::from(b'\t')..=u16::from(b'~')).contains(&read(unit)));
        ascii.count() * 2 > units.len()
    };
    if is_mostly_ascii(u16::from_le_bytes) {
        Some(UTF_16LE)
    } else if is_mostly_ascii(u16::from_be_bytes) {
        Some(UTF_16BE)
    } else {
        None
    }
}

/// The error at the first byte that does not decode.
fn malformed(bytes: &[u8], encoding: &'static Encoding) -> Error {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut good = String::with_capacity(room.unwrap_or_default());
    let _ = decoder.decode_to_string_without_replacement(bytes, &mut good, true);
    let cause = format!("this is not {} text", encoding.name());
    Error::within(good.as_bytes(), &good.as_bytes()[good.len()..], cause).hinted(Hint::NameEncoding)
}
