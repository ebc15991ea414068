//! One gzip stream, of pieces that are compressed apart from each other.
//!
//! Gzipped files that are merely joined would do for most readers, but some stop after the first.

use std::fs::File;
use std::io::{self, Write};

use flate2::Crc;
use libz_rs_sys as zlib;

/// Deflate, with no name, no date and no known system.
const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
const EMPTY_LAST_BLOCK: [u8; 2] = [3, 0];
/// The library's bound on the size leaves out the empty block that ends a piece.
const ROOM_TO_FLUSH: usize = 16;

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
        let mut sum = Crc::new();
        sum.update(text);
        Ok(Self { deflated: deflate(text)?, sum })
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

/// Level 2, but it takes the first match that it finds. That is 1.5 times as fast, for 7% more bytes,
/// where level 1 would write half as many again. Only the library's C interface has this setting.
#[expect(unsafe_code)]
fn deflate(text: &[u8]) -> io::Result<Vec<u8>> {
    let mut deflated = vec![0; zlib::compressBound_z(text.len()) + ROOM_TO_FLUSH];
    let mut stream = zlib::z_stream {
        next_in: text.as_ptr(),
        avail_in: text.len().try_into().map_err(io::Error::other)?,
        next_out: deflated.as_mut_ptr(),
        avail_out: deflated.len().try_into().map_err(io::Error::other)?,
        ..Default::default()
    };
    let (version, size) = (zlib::zlibVersion(), size_of_val(&stream) as _);
    let (level, bare_window, memory, strategy) = (2, -15, 8, zlib::Z_DEFAULT_STRATEGY);
    let (good_length, longest_indexed, long_enough, tries) = (4, 0, 4, 1);
    // SAFETY: The stream has the true lengths of two buffers that outlive it. If it cannot be
    // set up, it has no state, and the other calls refuse it.
    let (status, room_left) = unsafe {
        let (stream, method) = (&raw mut stream, zlib::Z_DEFLATED);
        zlib::deflateInit2_(stream, level, method, bare_window, memory, strategy, version, size);
        zlib::deflateTune(stream, good_length, longest_indexed, long_enough, tries);
        let outcome = (zlib::deflate(stream, zlib::Z_SYNC_FLUSH), (*stream).avail_out);
        zlib::deflateEnd(stream);
        outcome
    };
    if status != zlib::Z_OK || room_left == 0 {
        return Err(io::Error::other("the rows could not be compressed"));
    }
    deflated.truncate(deflated.len() - room_left as usize);
    Ok(deflated)
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Seek};

    use super::*;
    use crate::base::dice::Dice;

    #[test]
    fn any_pieces_come_back_as_one_stream_even_if_they_do_not_shrink() {
        let mut dice = Dice::new(1);
        let (mut file, mut whole) = (tempfile::tempfile().unwrap(), Vec::new());
        let mut writer = GzipWriter::new(file.try_clone().unwrap()).unwrap();
        for length in [0, 1, 2, 9, 300, 70_000, 600_000] {
            for letters in [1, 7, 256] {
                let text: Vec<_> = (0..length).map(|_| dice.below(letters) as u8).collect();
                writer.write(&GzipPiece::new(&text).unwrap()).unwrap();
                whole.extend(text);
            }
        }
        writer.finish().unwrap();
        file.rewind().unwrap();
        let mut read = Vec::new();
        flate2::read::GzDecoder::new(file).read_to_end(&mut read).unwrap();
        assert!(read == whole);
    }
}
