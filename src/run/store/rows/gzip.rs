//! One gzip stream, of pieces that are compressed apart from each other.
//!
//! Gzipped files that are merely joined would do for most readers, but some stop after the first.

use std::fs::File;
use std::io::{self, Write};

use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};

/// Deflate, with no name, no date and no known system.
const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
const EMPTY_LAST_BLOCK: [u8; 2] = [3, 0];

pub struct GzipPiece {
    deflated: Vec<u8>,
    sum: Crc,
}

pub struct GzipWriter {
    file: File,
    sum: Crc,
}

impl GzipPiece {
    pub fn new(text: &[u8]) -> io::Result<Self> {
        // Level 1 would make the files half as large again.
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(2));
        encoder.write_all(text)?;
        let mut sum = Crc::new();
        sum.update(text);
        Ok(Self { deflated: encoder.flush_finish()?, sum })
    }
}

impl GzipWriter {
    pub fn new(mut file: File) -> io::Result<Self> {
        file.write_all(&HEADER).map(|()| Self { file, sum: Crc::new() })
    }

    pub fn write(&mut self, piece: &GzipPiece) -> io::Result<()> {
        self.sum.combine(&piece.sum);
        self.file.write_all(&piece.deflated)
    }

    pub fn finish(mut self) -> io::Result<()> {
        let [sum, length] = [self.sum.sum(), self.sum.amount()].map(u32::to_le_bytes);
        self.file.write_all(&[&EMPTY_LAST_BLOCK[..], &sum, &length].concat())
    }
}
