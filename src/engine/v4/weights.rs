//! A file of v4's weights.
//!
//! ```text
//! millstat v4 1 VARIANT    the format's version, and the game that they were learnt for
//! the weights              stage by stage, as little-endian 16-bit integers in one zlib stream
//! ```

use std::array::from_fn;
use std::io::Read;

use flate2::read::ZlibDecoder;
use itertools::Itertools;

use super::inputs::STAGES;
use super::network::StageNetwork;
use crate::base::dice::short_hash;
use crate::base::error::{Result, bad_input};
use crate::base::input::Sources;
use crate::game::Variant;
use crate::solve::are_alike_but_for_draws;

const KIND: &str = "millstat v4 ";
const FORMAT_VERSION: u32 = 1;
const BYTES: usize = 2 * STAGES * StageNetwork::WEIGHTS;

pub struct V4Weights {
    pub networks: [StageNetwork; STAGES],
    variant: Variant,
    /// What messages call the file.
    file: String,
    numbers: Vec<i16>,
}

impl V4Weights {
    pub fn read(name: &str, sources: &Sources) -> Result<Self> {
        let (file, bytes) = sources.read_bytes(name, 2 * BYTES as u64)?;
        Self::parse(&bytes, &file)
    }

    pub fn parse(bytes: &[u8], file: &str) -> Result<Self> {
        let damaged = |why: &str| bad_input!("{file} is damaged: {why}");
        let rest = bytes.strip_prefix(KIND.as_bytes());
        let rest = rest.ok_or_else(|| bad_input!("{file} holds no weights for v4"))?;
        let (header, packed) = rest.split_at(memchr::memchr(b'\n', rest).map_or(0, |end| end + 1));
        let header = str::from_utf8(header).ok().and_then(|it| it.trim().split_once(' '));
        let header = header.map(|(version, variant)| (version.parse::<u32>(), variant.parse()));
        let variant = match header {
            Some((Ok(FORMAT_VERSION), Ok(variant))) => variant,
            Some((Ok(newer), _)) if newer > FORMAT_VERSION => {
                return Err(bad_input!("{file} has format {newer}, which needs a newer millstat"));
            }
            _ => return Err(damaged("its first line names no format and game")),
        };
        let mut inflater = ZlibDecoder::new(packed).take(BYTES as u64 + 1);
        let mut unpacked = Vec::new();
        let is_whole = inflater.read_to_end(&mut unpacked).is_ok()
            && inflater.get_ref().total_in() == packed.len() as u64;
        if !is_whole || unpacked.len() != BYTES {
            return Err(damaged("its length or its checksum is wrong"));
        }
        let numbers = unpacked.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect_vec();
        let networks =
            from_fn(|stage| StageNetwork::new(&numbers[stage * StageNetwork::WEIGHTS..]));
        Ok(Self { networks, variant, file: file.into(), numbers })
    }

    /// A name for the weights, wherever their file lies.
    pub fn name(&self) -> String {
        format!("file-{}", short_hash(&self.numbers.iter().join(" ")))
    }

    pub fn check_serve(&self, variant: &Variant) -> Result<()> {
        let Self { file, variant: learnt, .. } = self;
        if are_alike_but_for_draws(&learnt.rules, &variant.rules) {
            return Ok(());
        }
        Err(bad_input!("the weights in {file} were learnt for {learnt}, and not for {variant}"))
    }
}
