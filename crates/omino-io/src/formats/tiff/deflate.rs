//! Deflate with a zlib header, a whole strip at a time. libdeflate is the quickest, but is C, so a browser goes without.

pub use self::library::{Inflater, deflate};

/// Higher levels take twice the time for a few percent.
const LEVEL: u8 = 3;

#[cfg(not(target_family = "wasm"))]
mod library {
    use std::io;

    use libdeflater::{CompressionLvl, Compressor, Decompressor};

    pub fn deflate(bytes: &[u8]) -> io::Result<Vec<u8>> {
        let mut compressor = Compressor::new(CompressionLvl::new(super::LEVEL.into()).unwrap_or_default());
        let mut packed = vec![0; compressor.zlib_compress_bound(bytes.len())];
        let len = compressor.zlib_compress(bytes, &mut packed).map_err(io::Error::other)?;
        Ok(packed[..len].to_vec())
    }

    #[derive(Default)]
    pub struct Inflater(Decompressor);

    impl Inflater {
        /// How many bytes it wrote. `None` if the stream is damaged, or longer than `out`.
        pub fn inflate(&mut self, stored: &[u8], out: &mut [u8]) -> Option<usize> {
            self.0.zlib_decompress(stored, out).ok()
        }
    }
}

#[cfg(target_family = "wasm")]
mod library {
    use std::io::{self, Write};

    use flate2::write::ZlibEncoder;
    use flate2::{Compression, Decompress, FlushDecompress, Status};

    pub fn deflate(bytes: &[u8]) -> io::Result<Vec<u8>> {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(super::LEVEL.into()));
        encoder.write_all(bytes)?;
        encoder.finish()
    }

    pub struct Inflater(Decompress);

    impl Default for Inflater {
        fn default() -> Self {
            Self(Decompress::new(true))
        }
    }

    impl Inflater {
        pub fn inflate(&mut self, stored: &[u8], out: &mut [u8]) -> Option<usize> {
            self.0.reset(true);
            let status = self.0.decompress(stored, out, FlushDecompress::Finish).ok()?;
            (status == Status::StreamEnd).then(|| self.0.total_out() as usize)
        }
    }
}
