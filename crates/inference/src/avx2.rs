//! The product of byte matrices on x86 processors that have AVX2 and no dot-product instruction.
//!
//! There the multiplier is the bottleneck. The usual way uses it twice for 32 products: to sum
//! pairs of them in 16 bits, and to widen the sums. This sums four products in 16 bits, so it
//! widens half as often. To keep that exact, the few weights that could overflow such a sum are
//! cut down, and what was cut off is multiplied separately.

use std::arch::x86_64::{
    __m256i, _MM_HINT_T1, _mm_prefetch, _mm256_add_epi16, _mm256_add_epi32, _mm256_madd_epi16,
    _mm256_maddubs_epi16, _mm256_set1_epi16, _mm256_set1_epi32, _mm256_setzero_si256,
};

use std::{
    iter::{Skip, StepBy},
    slice::IterMut,
};

use fearless_simd::{Avx2, Level, i8x32, i32x8, prelude::*};

/// A tile of the output has as many rows and columns as the registers can hold.
const ROWS: usize = 3;
const COLUMNS: usize = 16;
/// The inputs taken at each step.
const DEPTH: usize = 8;
/// The most that four weights of one sign may add up to, if 255 times that is to fit in 16 bits.
const MOST_WEIGHT: i16 = 128;

/// One step's weights: four inputs for each column, then the other four.
#[repr(align(64))]
struct Block([[[i8; 4]; COLUMNS]; 2]);

/// What was cut off a weight.
struct Excess {
    input: usize,
    column: usize,
    weight: i32,
}

/// The weights of `COLUMNS` outputs.
#[derive(Default)]
struct Panel {
    blocks: Vec<Block>,
    excesses: Vec<Excess>,
    /// The sum of each column.
    totals: [i32; COLUMNS],
}

pub struct Weights {
    avx2: Avx2,
    panels: Vec<Panel>,
    inputs: usize,
}

impl Weights {
    /// `weights` has a row for each input. `None` if the processor or the shape does not suit.
    pub fn new(weights: &[i8], inputs: usize, outputs: usize) -> Option<Self> {
        let avx2 = Level::new().as_avx2()?;
        if !inputs.is_multiple_of(DEPTH) || !outputs.is_multiple_of(COLUMNS) {
            return None;
        }
        let count = outputs / COLUMNS;
        let panel = |number| {
            let rows = weights.as_chunks().0.iter().skip(number).step_by(count);
            Panel::new(&rows.copied().collect::<Vec<_>>())
        };
        Some(Self { avx2, panels: (0..count).map(panel).collect(), inputs })
    }

    /// The product of `rows`, less `zero` each, and the weights.
    pub fn multiply(&self, rows: &[u8], zero: u8) -> Vec<i32> {
        let rows: Vec<_> = rows.chunks_exact(self.inputs).collect();
        let mut sums = vec![[0; COLUMNS]; rows.len() * self.panels.len()];
        for (number, panel) in self.panels.iter().enumerate() {
            let places = sums.iter_mut().skip(number).step_by(self.panels.len());
            let next = self.panels.get(number + 1).map_or(&[][..], |next| &next.blocks);
            multiply_panel(self.avx2, &rows, zero, panel, next, places);
        }
        sums.into_flattened()
    }
}

impl Panel {
    fn new(rows: &[[i8; COLUMNS]]) -> Self {
        let mut panel = Self { blocks: Vec::with_capacity(rows.len() / DEPTH), ..Self::default() };
        for &[a, b, c, d, e, f, g, h] in rows.as_chunks::<DEPTH>().0 {
            // The inputs whose products share a 16-bit sum.
            let ([a, b, e, f], [c, d, g, h]) = (cut_down([a, b, e, f]), cut_down([c, d, g, h]));
            let first = panel.blocks.len() * DEPTH;
            for ((input, whole), kept) in
                rows.iter().enumerate().skip(first).zip([a, b, c, d, e, f, g, h])
            {
                panel
                    .totals
                    .iter_mut()
                    .zip(whole)
                    .for_each(|(sum, &weight)| *sum += i32::from(weight));
                if *whole != kept {
                    let cuts = whole.iter().zip(kept).map(|(&whole, kept)| i32::from(whole - kept));
                    let cuts = cuts.enumerate().filter(|&(_, weight)| weight != 0);
                    panel.excesses.extend(cuts.map(|(column, weight)| Excess {
                        input,
                        column,
                        weight,
                    }));
                }
            }
            panel.blocks.push(Block([by_column([a, b, c, d]), by_column([e, f, g, h])]));
        }
        panel
    }
}

/// Moves weights towards zero until each column is within [`MOST_WEIGHT`].
fn cut_down(mut rows: [[i8; COLUMNS]; 4]) -> [[i8; COLUMNS]; 4] {
    let (mut below, mut above) = ([-MOST_WEIGHT; COLUMNS], [MOST_WEIGHT; COLUMNS]);
    for row in &mut rows {
        for ((weight, below), above) in row.iter_mut().zip(&mut below).zip(&mut above) {
            let kept = i16::from(*weight).max(*below).min(*above);
            (*weight, *below, *above) = (kept as i8, *below - kept.min(0), *above - kept.max(0));
        }
    }
    rows
}

fn by_column([a, b, c, d]: [[i8; COLUMNS]; 4]) -> [[i8; 4]; COLUMNS] {
    let mut columns = [[0; 4]; COLUMNS];
    for ((((column, &a), &b), &c), &d) in columns.iter_mut().zip(&a).zip(&b).zip(&c).zip(&d) {
        *column = [a, b, c, d];
    }
    columns
}

/// Where a panel's columns are in each row of the output.
type Places<'a> = StepBy<Skip<IterMut<'a, [i32; COLUMNS]>>>;

fearless_simd::kernel!(
    fn multiply_panel(
        avx2: Avx2,
        rows: &[&[u8]],
        zero: u8,
        panel: &Panel,
        next: &[Block],
        places: Places<'_>,
    ) {
        let mut places = places;
        let mut next = next.chunks(next.len().div_ceil(rows.len().div_ceil(ROWS).max(1)).max(1));
        for rows in rows.chunks(ROWS) {
            // The weights do not fit the cache, so each tile sends for a share of the next panel.
            for half in next.next().unwrap_or_default().iter().flat_map(|block| &block.0) {
                _mm_prefetch::<_MM_HINT_T1>(half.as_ptr().cast());
            }
            // A last tile that is short of rows does one twice.
            let row = |n| rows.get(n).or(rows.last()).copied().unwrap_or_default().as_chunks().0;
            let found = tile(avx2, [row(0), row(1), row(2)], &panel.blocks);
            for ((row, found), sums) in rows.iter().zip(&found).zip(&mut places) {
                let parts = found.as_flattened().iter().zip(&panel.totals);
                for (sum, (found, total)) in sums.iter_mut().zip(parts) {
                    *sum = found - total * i32::from(zero);
                }
                for &Excess { input, column, weight } in &panel.excesses {
                    if let (Some(&value), Some(sum)) = (row.get(input), sums.get_mut(column)) {
                        *sum += i32::from(value) * weight;
                    }
                }
            }
        }
    }
);

fearless_simd::kernel!(
    fn tile(avx2: Avx2, rows: [&[[u8; DEPTH]]; ROWS], blocks: &[Block]) -> [[[i32; 8]; 2]; ROWS] {
        let ones = _mm256_set1_epi16(1);
        let mut sums = [[_mm256_setzero_si256(); 2]; ROWS];
        let [a, b, c] = rows;
        for (((Block([early, late]), a), b), c) in blocks.iter().zip(a).zip(b).zip(c) {
            let load = |bytes| __m256i::from(i8x32::from_slice(avx2, bytes));
            let early = early.as_flattened().split_at(32);
            let late = late.as_flattened().split_at(32);
            let weights = [(load(early.0), load(late.0)), (load(early.1), load(late.1))];
            for (sums, &[i0, i1, i2, i3, i4, i5, i6, i7]) in sums.iter_mut().zip([a, b, c]) {
                let first = _mm256_set1_epi32(i32::from_le_bytes([i0, i1, i2, i3]));
                let second = _mm256_set1_epi32(i32::from_le_bytes([i4, i5, i6, i7]));
                for (sum, (early, late)) in sums.iter_mut().zip(weights) {
                    let fours = _mm256_add_epi16(
                        _mm256_maddubs_epi16(first, early),
                        _mm256_maddubs_epi16(second, late),
                    );
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(fours, ones));
                }
            }
        }
        let mut found = [[[0; 8]; 2]; ROWS];
        for (found, &sum) in found.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
            i32x8::simd_from(avx2, sum).store_slice(found);
        }
        found
    }
);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_product_is_exact_even_where_sixteen_bits_would_overflow() {
        let (inputs, outputs, zero) = (3 * DEPTH, 2 * COLUMNS, 77);
        let scattered = |n: usize| (n.wrapping_mul(2_654_435_761) >> 9) as u8;
        let fills: [&dyn Fn(usize) -> u8; 4] = [&scattered, &|_| 127, &|_| 128, &|_| 255];
        for (weight, value) in fills.into_iter().flat_map(|a| fills.map(|b| (a, b))) {
            let plain: Vec<_> = (0..inputs * outputs).map(|n| weight(n).cast_signed()).collect();
            // Without AVX2, nothing here is used.
            let Some(weights) = Weights::new(&plain, inputs, outputs) else { return };
            for count in 0..=2 * ROWS + 1 {
                let rows: Vec<_> = (0..count * inputs).map(value).collect();
                let sum = |n: usize| -> i32 {
                    let row = rows[n / outputs * inputs..][..inputs].iter();
                    let column = plain[n % outputs..].iter().step_by(outputs);
                    row.zip(column).map(|(&a, &b)| (i32::from(a) - zero) * i32::from(b)).sum()
                };
                let expected: Vec<_> = (0..count * outputs).map(sum).collect();
                assert_eq!(weights.multiply(&rows, zero as u8), expected);
            }
        }
    }
}
