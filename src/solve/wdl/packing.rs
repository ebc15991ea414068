//! Between a layer's cubes and the order in which a sector's table holds its positions.
//!
//! A sector's columns are the colourings with so many ones, in rising order. So packing picks
//! those bits out of each word, after the cube of colour 0 has been turned to the mover's view.

use fearless_simd::Simd;
use rayon::prelude::*;

use super::cube::{Line, bit};
use super::layer::{Layer, LayerShape, axis_of};
use crate::base::cpu::{Cpu, deposit_word, dispatch, extract_word};
use crate::game::PointSet;
use crate::solve::index::sector::Sector;
use crate::solve::index::subsets::binomial;
use crate::solve::tablebase::census::Census;
use crate::solve::tablebase::wdl_file::ResultBits;

/// So many rows fill a whole number of words, whatever their width.
const BAND: usize = 64;

/// The bits of one word of a cube that belong to a sector.
struct Pick {
    word: u32,
    count: u32,
    mask: u64,
}

fn picks(sector: Sector) -> Vec<Pick> {
    let points = sector.on_board();
    let mut masks = [0_u64; 25];
    (0..1_u32 << points.min(6)).for_each(|x| masks[x.count_ones() as usize] |= 1 << x);
    let pick = |word: u32| {
        let mask = masks[sector.pieces[0].checked_sub(word.count_ones())? as usize];
        (mask != 0).then_some(Pick { word, count: mask.count_ones(), mask })
    };
    (0..1 << points.saturating_sub(6)).filter_map(pick).collect()
}

/// Copies a cube with the colours swapped, which is to read it backward.
#[inline(always)]
fn swap_colours(points: u32, from: &[u64], to: &mut [u64]) {
    let (words, unused) = (1 << points.saturating_sub(6), 64 - (1 << points.min(6)));
    for (to, from) in to.iter_mut().zip(from[..words].iter().rev()) {
        *to = from.reverse_bits() >> unused;
    }
}

/// One sector of a layer, in the order of its table.
#[derive(Default)]
pub struct Packed {
    bands: Vec<Vec<ResultBits>>,
    pub census: Census,
}

impl Packed {
    pub fn words(&self, first: usize) -> impl Iterator<Item = ResultBits> {
        let width = self.bands[0].len();
        let bands = self.bands[first / width..].iter().flatten();
        bands.skip(first % width).copied()
    }
}

pub fn pack(cpu: Cpu, layer: &Layer, sectors: &[Sector]) -> Vec<Packed> {
    let picks: Vec<_> = sectors.iter().map(|&sector| picks(sector)).collect();
    let bands = (0..layer.shape.rows.occupied.len()).into_par_iter().step_by(BAND);
    let pack_band = |first| dispatch!(cpu, simd => pack_band(simd, layer, first, sectors, &picks));
    let mut packed: Vec<Packed> = sectors.iter().map(|_| Packed::default()).collect();
    for band in bands.map(pack_band).collect::<Vec<_>>() {
        for (packed, (words, census)) in packed.iter_mut().zip(band) {
            packed.bands.push(words);
            packed.census = packed.census.merge(census);
        }
    }
    packed
}

#[inline(always)]
fn pack_band<S: Simd>(
    simd: S,
    layer: &Layer,
    first: usize,
    sectors: &[Sector],
    picks: &[Vec<Pick>],
) -> Vec<(Vec<ResultBits>, Census)> {
    let shape = &layer.shape;
    let widths: Vec<_> = sectors.iter().map(|it| binomial(shape.points, it.pieces[0])).collect();
    let mut band: Vec<_> =
        widths.iter().map(|w| (vec![[0; 2]; w + 1], Census::default())).collect();
    let mut holds = vec![0; shape.row_lines() * 4];
    for (nth, &occupied) in shape.rows.occupied[first..].iter().take(BAND).enumerate() {
        let row = layer.row(first + nth);
        let (zeros, wins) = row.as_flattened().split_at(holds.len());
        swap_colours(shape.points, zeros, &mut holds);
        let (symmetries, unmoved) = count_unmoved(shape, occupied, row);
        for (index, (words, census)) in band.iter_mut().enumerate() {
            let (mut place, mut counts) = (nth * widths[index], [widths[index] as u64, 0, 0]);
            let mut open = words[place / 64];
            for &Pick { word, count, mask } in &picks[index] {
                let won = extract_word(simd, wins[word as usize], mask);
                let held = extract_word(simd, holds[word as usize], mask);
                counts[1] += u64::from(won.count_ones());
                counts[2] += u64::from(held.count_ones());
                let (at, shift) = (place / 64, place % 64);
                open = [open[0] | won << shift, open[1] | held << shift];
                words[at] = open;
                place += count as usize;
                let rest = [won >> 1 >> (63 - shift), held >> 1 >> (63 - shift)];
                open = std::hint::select_unpredictable(place / 64 > at, rest, open);
            }
            words[place / 64] = open;
            let unmoved = unmoved[sectors[index].pieces[0] as usize];
            *census = census.merge(census_of_row(counts, unmoved, symmetries));
        }
    }
    for ((words, _), width) in band.iter_mut().zip(widths) {
        words.truncate(width);
    }
    band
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
    layer.lines.par_chunks_mut(lines).enumerate().for_each(|(row, lines)| {
        let (zeros, ones) = lines.split_at_mut(lines.len() / 2);
        let (zeros, ones, mut place) = (zeros.as_flattened_mut(), ones.as_flattened_mut(), row * width);
        dispatch!(cpu, simd => for &Pick { word, count, mask } in &picks {
            let (low, high) = (words[place / 64], words.get(place / 64 + 1).unwrap_or(&[0; 2]));
            let bits = |side: usize| low[side] >> (place % 64) | high[side] << 1 << (63 - place % 64);
            ones[word as usize] |= deposit_word(simd, bits(0), mask);
            zeros[last - word as usize] |= deposit_word(simd, bits(1), mask).reverse_bits() >> unused;
            place += count as usize;
        });
    });
}
