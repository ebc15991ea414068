//! Between a layer's cubes and the order in which a sector's table holds its positions.
//!
//! A sector's columns are the colourings with so many ones, in rising order. So packing picks
//! those bits out of each word, after the cube of colour 0 has been turned to the mover's view.

use std::ops::Range;

use fearless_simd::Simd;
use rayon::prelude::*;

use super::cube::{Line, bit};
use super::layer::{Layer, LayerShape};
use super::ways::Ways;
use crate::base::cpu::{Cpu, deposit_word, dispatch, extract_word};
use crate::game::PointSet;
use crate::solve::index::layout::axis_of;
use crate::solve::index::sector::Sector;
use crate::solve::index::subsets::binomial;
use crate::solve::tablebase::block::Word;
use crate::solve::tablebase::census::Census;
use crate::solve::tablebase::packed_file::WordStretch;
use crate::solve::tablebase::way_block::{WAY_BITS, WayBits};
use crate::solve::tablebase::wdl_block::ResultBits;

/// About so many lines are packed at a time, which leaves few blocks to span two such bands.
const BAND_LINES: usize = 1 << 15;

/// Bits of one word of a cube that belong to a sector, and to one word of its row.
struct Pick {
    mask: u64,
    from: u32,
    to: u16,
    count: u8,
    /// Where they start in the word that they go to.
    shift: u8,
}

fn picks(sector: Sector) -> Vec<Pick> {
    let (points, mut masks) = (sector.on_board(), [0_u64; 25]);
    (0..1_u32 << points.min(6)).for_each(|x| masks[x.count_ones() as usize] |= 1 << x);
    let (mut picks, mut place) = (Vec::new(), 0);
    for from in 0..1_u32 << points.saturating_sub(6) {
        let ones = sector.pieces[0].checked_sub(from.count_ones());
        let mut left = ones.map_or(0, |ones| masks[ones as usize]);
        while left != 0 {
            let count = left.count_ones().min(64 - place % 64);
            let rest = (0..count).fold(left, |rest, _| rest & (rest - 1));
            let (to, shift) = ((place / 64) as u16, (place % 64) as u8);
            picks.push(Pick { mask: left ^ rest, from, to, count: count as u8, shift });
            (left, place) = (rest, place + count);
        }
    }
    picks
}

/// One sector of a layer, in the order of its table.
pub struct Packed<W> {
    pub stretches: Vec<WordStretch<W>>,
    pub census: Census,
}

pub fn pack_values(cpu: Cpu, layer: &Layer, sectors: &[Sector]) -> Vec<Packed<ResultBits>> {
    Packer::new(layer, sectors, [1, 0], true).pack(cpu)
}

/// Their censuses are empty.
pub fn pack_ways(cpu: Cpu, ways: &Ways, sectors: &[Sector]) -> Vec<Packed<WayBits>> {
    Packer::<WAY_BITS>::new(&ways.0, sectors, std::array::from_fn(|bit| bit), false).pack(cpu)
}

/// For tables whose words have `N` parts.
struct Packer<'a, const N: usize> {
    layer: &'a Layer,
    sectors: &'a [Sector],
    picks: Vec<Vec<Pick>>,
    /// The cube of a row that each part comes from.
    sources: [usize; N],
    /// Otherwise colour 0 is to move in every cube.
    has_values: bool,
}

impl<'a, const N: usize> Packer<'a, N>
where
    [u64; N]: Word,
{
    fn new(layer: &'a Layer, sectors: &'a [Sector], sources: [usize; N], has_values: bool) -> Self {
        let picks = sectors.iter().map(|&sector| picks(sector)).collect();
        Self { layer, sectors, picks, sources, has_values }
    }

    fn pack(&self, cpu: Cpu) -> Vec<Packed<[u64; N]>> {
        let shape = &self.layer.shape;
        // Any 64 rows fill a whole number of words.
        let (rows, step) = (shape.rows.occupied.len(), (BAND_LINES / shape.row_lines()).max(64));
        let pack_band = |words: &mut Vec<[u64; N]>, first: usize| {
            let rows = first..rows.min(first + step);
            dispatch!(cpu, simd => self.pack_band(simd, rows, words))
        };
        let bands = (0..rows).into_par_iter().step_by(step).map_init(Vec::new, pack_band);
        let empty = |_| Packed { stretches: Vec::new(), census: Census::default() };
        let mut packed: Vec<_> = self.sectors.iter().map(empty).collect();
        for band in bands.collect::<Vec<_>>() {
            for (packed, (stretch, census)) in packed.iter_mut().zip(band) {
                packed.stretches.push(stretch);
                packed.census = packed.census.merge(census);
            }
        }
        packed
    }

    #[inline(always)]
    fn pack_band<S: Simd>(
        &self,
        simd: S,
        rows: Range<usize>,
        words: &mut Vec<[u64; N]>,
    ) -> Vec<(WordStretch<[u64; N]>, Census)> {
        let (Self { layer, sectors, .. }, shape) = (self, &self.layer.shape);
        let widths: Vec<_> =
            sectors.iter().map(|it| binomial(shape.points, it.pieces[0])).collect();
        let length = |width: usize| (rows.len() * width).div_ceil(64);
        words.resize(widths.iter().map(|&width| length(width) + 2).sum(), [0; N]);
        let mut words = &mut words[..];
        let mut room = |&width| words.split_off_mut(..length(width) + 2).expect("there is room");
        let mut band: Vec<_> =
            widths.iter().map(|width| (room(width), Census::default())).collect();
        let cube_words = shape.row_lines() * 8 / N;
        let (mut colourings, mut picked) = (vec![[0; N]; cube_words], vec![[0; N]; cube_words]);
        for (nth, number) in rows.clone().enumerate() {
            let row = layer.row(number);
            self.view_as_mover(row, &mut colourings);
            let unmoved =
                self.has_values.then(|| count_unmoved(shape, shape.rows.occupied[number], row));
            for (index, (words, census)) in band.iter_mut().enumerate() {
                let width = widths[index];
                let picked = &mut picked[..width.div_ceil(64)];
                gather(simd, &self.picks[index], &colourings, picked);
                let counts = append(picked, words, nth * width);
                if let Some((symmetries, unmoved)) = &unmoved {
                    let unmoved = unmoved[sectors[index].pieces[0] as usize];
                    let counts = [width as u64, counts[0], counts[1]];
                    *census = census.merge(census_of_row(counts, unmoved, *symmetries));
                }
            }
        }
        let stretch = |((words, census), width): ((&mut [[u64; N]], _), usize)| {
            (WordStretch::new(rows.start * width / 64, &words[..length(width)]), census)
        };
        band.into_iter().zip(widths).map(stretch).collect()
    }

    /// Copies a row so that the mover has colour 1. To swap the colours is to read a cube backward.
    #[inline(always)]
    fn view_as_mover(&self, row: &[Line], colourings: &mut [[u64; N]]) {
        let points = self.layer.shape.points;
        let (words, unused) = (1 << points.saturating_sub(6), 64 - (1 << points.min(6)));
        for (part, source) in self.sources.into_iter().enumerate() {
            let cube = &row.as_flattened()[source * colourings.len()..][..words];
            if self.has_values && source == 1 {
                colourings.iter_mut().zip(cube).for_each(|(to, from)| to[part] = *from);
            } else {
                for (to, from) in colourings.iter_mut().zip(cube.iter().rev()) {
                    to[part] = from.reverse_bits() >> unused;
                }
            }
        }
    }
}

/// Going backward, the bits of a word push those of the word after it out.
#[inline(always)]
fn gather<S: Simd, const N: usize>(
    simd: S,
    picks: &[Pick],
    colourings: &[[u64; N]],
    row: &mut [[u64; N]],
) {
    let mut open = [0; N];
    for &Pick { mask, from, to, count, .. } in picks.iter().rev() {
        for (open, &word) in open.iter_mut().zip(&colourings[from as usize]) {
            *open = *open << count | extract_word(simd, word, mask);
        }
        row[usize::from(to)] = open;
    }
}

/// Puts a row after the `place` bits that came before it, and counts its own.
#[inline(always)]
fn append<const N: usize>(row: &[[u64; N]], words: &mut [[u64; N]], place: usize) -> [u64; N] {
    let (words, shift) = (&mut words[place / 64..][..=row.len()], place % 64);
    let mut open = if place == 0 { [0; N] } else { words[0] };
    let mut counts = [0; N];
    for (word, bits) in words.iter_mut().zip(row) {
        for part in 0..N {
            word[part] = open[part] | bits[part] << shift;
            open[part] = bits[part] >> 1 >> (63 - shift);
            counts[part] += u64::from(bits[part].count_ones());
        }
    }
    words[row.len()] = open;
    counts
}

/// Counts are of all positions, those won, and those not lost. By Burnside's lemma, the classes
/// are the mean over the row's symmetries of the positions that each leaves as they are.
fn census_of_row(counts: [u64; 3], unmoved: [u64; 3], symmetries: u64) -> Census {
    let results = |[all, won, held]: [u64; 3]| [won, held - won, all - held];
    let (counts, unmoved, mut census) = (results(counts), results(unmoved), Census::default());
    for result in 0..3 {
        census.positions[result] = counts[result] * 16 / symmetries;
        census.classes[result] = (counts[result] + unmoved[result]) / symmetries;
    }
    census
}

/// How many symmetries a row has. And by the mover's pieces, the counts of the positions that each
/// of them but the identity leaves as they are.
fn count_unmoved(shape: &LayerShape, occupied: PointSet, row: &[Line]) -> (u64, [[u64; 3]; 25]) {
    let (mut symmetries, mut counts, all) = (1, [[0; 3]; 25], (1 << shape.points) - 1);
    for image in shape.rows.symmetries_of(occupied).skip(1) {
        symmetries += 1;
        let (mut cycles, mut left) = (Vec::new(), occupied);
        while !left.is_empty() {
            let (mut cycle, mut point) = (0_u32, PointSet::of(left.first()));
            while left.intersects(point) {
                cycle |= 1 << axis_of(occupied, point);
                (left, point) = (left ^ point, image.of(point));
            }
            cycles.push((cycle, cycle.count_ones() as usize));
        }
        // A Gray code goes through the colourings that give each cycle one colour.
        let (mut share, mut movers) = (0, 0);
        for step in 1_u32.. {
            counts[movers][0] += 1;
            counts[movers][1] += u64::from(bit(row, shape.place(true, share)));
            counts[movers][2] += u64::from(bit(row, shape.place(false, share ^ all)));
            let Some(&(cycle, size)) = cycles.get(step.trailing_zeros() as usize) else { break };
            share ^= cycle;
            movers = if share & cycle == 0 { movers - size } else { movers + size };
        }
    }
    (symmetries, counts)
}

/// Sets the bits of a sector, which must be clear, from the words of its table.
pub fn unpack(cpu: Cpu, layer: &mut Layer, sector: Sector, words: &[ResultBits]) {
    let (picks, lines) = (picks(sector), layer.shape.row_lines());
    let (points, width) = (sector.on_board(), binomial(sector.on_board(), sector.pieces[0]));
    let (last, unused) = ((1 << points.saturating_sub(6)) - 1, 64 - (1 << points.min(6)));
    layer.lines_mut().par_chunks_mut(lines).enumerate().for_each(|(row, lines)| {
        let (zeros, ones) = lines.split_at_mut(lines.len() / 2);
        let (zeros, ones) = (zeros.as_flattened_mut(), ones.as_flattened_mut());
        dispatch!(cpu, simd => for &Pick { mask, from: word, to, shift, .. } in &picks {
            let place = row * width + 64 * usize::from(to) + usize::from(shift);
            let (low, high) = (words[place / 64], words.get(place / 64 + 1).unwrap_or(&[0; 2]));
            let bits = |side: usize| low[side] >> (place % 64) | high[side] << 1 << (63 - place % 64);
            ones[word as usize] |= deposit_word(simd, bits(0), mask);
            zeros[last - word as usize] |= deposit_word(simd, bits(1), mask).reverse_bits() >> unused;
        });
    });
}
