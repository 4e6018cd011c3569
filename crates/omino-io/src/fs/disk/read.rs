//! A large file is mapped if the caller allows that. All else is copied.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use memmap2::MmapOptions;
use omino_machine::Buffer;

use crate::fs::storage::{IsReadInParts, Mapping, Storage};

/// Below this size, copying a file is quicker than mapping it.
const SMALL: usize = 64 << 10;

/// The least that a full buffer grows to. Pages cost nothing until they are touched, so big steps only save copies.
const LEAST_GROWTH: usize = 32 << 20;
/// How many of a file's first bytes tell whether it is read in parts.
const MAGIC_BYTES: usize = 8;

pub fn read(path: &Path, mapping: Mapping, is_read_in_parts: IsReadInParts) -> io::Result<Storage> {
    if path != "-" {
        return from_file(File::open(path)?, mapping, is_read_in_parts);
    }
    match stdin_as_file()? {
        Some(file) => from_file(file, mapping, is_read_in_parts),
        None => from_reader(io::stdin().lock(), SMALL),
    }
}

#[allow(unsafe_code)]
fn from_file(mut file: File, mapping: Mapping, is_read_in_parts: IsReadInParts) -> io::Result<Storage> {
    let metadata = file.metadata()?;
    let len = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    if !metadata.is_file() || len < SMALL {
        return from_reader(file, SMALL);
    }
    if mapping.is_allowed {
        let start = file.stream_position()?;
        let mut magic = [0; MAGIC_BYTES];
        let magic_len = file.read(&mut magic)?;
        file.seek(SeekFrom::Start(start))?;
        let mut options = MmapOptions::new();
        if !is_read_in_parts(&magic[..magic_len]) {
            options.populate();
        }
        // SAFETY: the map is read-only, and the caller of `Mapping::allowed` vouches that the file stays as it is.
        if let Ok(map) = unsafe { options.offset(start).map(&file) } {
            file.seek(SeekFrom::End(0))?;
            return Ok(Storage::Mapped(map));
        }
    }
    // The spare byte lets the last read see the end without growing the buffer.
    from_reader(file, len.saturating_add(1))
}

fn from_reader(mut reader: impl Read, first_room: usize) -> io::Result<Storage> {
    let zeroed =
        |room| Buffer::<u8>::zeroed(room).map_err(|refusal| io::Error::new(io::ErrorKind::OutOfMemory, refusal));
    let mut buffer = zeroed(first_room)?;
    let mut len = 0;
    loop {
        if len == buffer.len() {
            let mut larger = zeroed(len.saturating_mul(2).max(LEAST_GROWTH))?;
            larger[..len].copy_from_slice(&buffer);
            buffer = larger;
        }
        match reader.read(&mut buffer[len..]) {
            Ok(0) => break,
            Ok(more) => len += more,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    buffer.truncate(len);
    Ok(Storage::Copied(buffer))
}

/// Standard input may be a redirected file, which can be mapped like any other.
#[cfg(unix)]
fn stdin_as_file() -> io::Result<Option<File>> {
    use std::os::fd::AsFd;
    Ok(Some(io::stdin().as_fd().try_clone_to_owned()?.into()))
}

#[cfg(not(unix))]
fn stdin_as_file() -> io::Result<Option<File>> {
    Ok(None)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn bytes_of(stored: &Storage) -> &[u8] {
        match stored {
            Storage::Mapped(map) => map,
            Storage::Copied(buffer) => buffer,
        }
    }

    #[test]
    fn files_and_streams_give_the_bytes_that_are_left() {
        for len in [3, SMALL - 1, SMALL + 3, 3 * SMALL] {
            let bytes: Vec<u8> = (0..len).map(|index| (index % 251) as u8).collect();
            let mut file = tempfile::tempfile().unwrap();
            file.write_all(&bytes).unwrap();
            for mapping in [Mapping::NEVER, Mapping { is_allowed: true }] {
                file.seek(SeekFrom::Start(3)).unwrap();
                let stored = from_file(file.try_clone().unwrap(), mapping, |_| false).unwrap();
                assert_eq!(matches!(stored, Storage::Mapped(_)), mapping.is_allowed && len >= SMALL);
                assert_eq!(bytes_of(&stored), &bytes[3..]);
            }
            assert_eq!(bytes_of(&from_reader(&bytes[..], SMALL).unwrap()), bytes);
        }
    }
}
