//! Embeddings as signed bytes, so that every store holds the same numbers.

/// The products of this many pairs of bytes cannot overflow an `i32`.
const BLOCK: usize = 1 << 15;

#[derive(Debug, Clone, PartialEq)]
pub struct Vector {
    /// Two's complement.
    bytes: Vec<u8>,
    /// The same numbers, laid out for `block_products`.
    even: Vec<i16>,
    odd: Vec<i16>,
    squares: i64,
}

impl Vector {
    /// Scales the largest magnitude to 127. `None` when the values have no direction.
    pub fn quantize(values: &[f32]) -> Option<Self> {
        let largest = values.iter().fold(0.0_f32, |largest, value| largest.max(value.abs()));
        if largest == 0.0 || !values.iter().all(|value| value.is_finite()) {
            return None;
        }
        let byte = |value: &f32| ((value / largest * 127.0).round() as i8).cast_unsigned();
        Some(Self::from_bytes(&values.iter().map(byte).collect::<Vec<_>>()))
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let number = |byte: &u8| i16::from(byte.cast_signed().max(-127));
        Self {
            bytes: bytes.to_vec(),
            even: bytes.iter().step_by(2).map(number).collect(),
            odd: bytes.iter().skip(1).step_by(2).map(number).collect(),
            squares: bytes.iter().map(|byte| i64::from(number(byte).pow(2))).sum(),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.bytes.clone()
    }

    /// Whole numbers from -127 to 127, which half-precision floats also hold exactly.
    pub fn to_f32(&self) -> Vec<f32> {
        self.bytes.iter().map(|byte| f32::from(byte.cast_signed())).collect()
    }

    pub fn dimensions(&self) -> usize {
        self.bytes.len()
    }

    /// The cosine with another vector's bytes; 0 when that is all zeros or of another length.
    pub fn cosine(&self, other: &[u8]) -> f32 {
        let (dot, squares) = self.products(other);
        if other.len() != self.bytes.len() || dot == 0 {
            return 0.0;
        }
        (dot as f64 / (self.squares as f64 * squares as f64).sqrt()) as f32
    }

    /// `self · other` and `other · other`.
    fn products(&self, other: &[u8]) -> (i64, i64) {
        let (pairs, last) = other.as_chunks();
        let blocks = self.even.chunks(BLOCK).zip(self.odd.chunks(BLOCK)).zip(pairs.chunks(BLOCK));
        let tail = self.even.last().zip(last.first());
        let tail = tail.map_or((0, 0), |(&own, &byte)| block_products(&[own], &[0], &[[byte, 0]]));
        blocks
            .map(|((even, odd), pairs)| block_products(even, odd, pairs))
            .fold(tail, |sums, block| (sums.0 + block.0, sums.1 + block.1))
    }
}

/// Two bytes a step, because two products still fit the 16-bit lanes that every processor has.
fn block_products(even: &[i16], odd: &[i16], pairs: &[[u8; 2]]) -> (i64, i64) {
    let (mut dot, mut squares) = (0_i32, 0_i32);
    for ((even, odd), pair) in even.iter().zip(odd).zip(pairs) {
        let both = i16::from_le_bytes(*pair);
        let (low, high) = (both << 8 >> 8, both >> 8);
        dot += i32::from(even * low + odd * high);
        squares += i32::from((low * low).cast_unsigned() + (high * high).cast_unsigned());
    }
    (dot.into(), squares.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scale_does_not_matter_and_round_trips_are_exact() {
        let vector = Vector::quantize(&[0.5, -0.125, 0.0]).unwrap();
        assert_eq!(vector.to_f32(), [127.0, -32.0, 0.0]);
        assert_eq!(Vector::quantize(&[4.0, -1.0, 0.0]).unwrap(), vector);
        assert_eq!(Vector::quantize(&vector.to_f32()).unwrap(), vector);
        assert_eq!(Vector::from_bytes(&vector.to_bytes()), vector);
    }

    #[test]
    fn values_without_a_direction_are_refused() {
        for values in [&[][..], &[0.0, 0.0], &[1.0, f32::NAN], &[f32::INFINITY]] {
            assert_eq!(Vector::quantize(values), None);
        }
    }

    #[test]
    fn cosine_is_close_to_that_of_the_floats() {
        let a = Vector::quantize(&[3.0, 4.0]).unwrap();
        let b = Vector::quantize(&[-4.0, -3.0]).unwrap();
        assert!((a.cosine(&b.to_bytes()) + 0.96).abs() < 0.005);
        assert_eq!(a.cosine(&a.to_bytes()), 1.0);
        assert_eq!(a.cosine(&[0, 0]), 0.0);
        assert_eq!(Vector::from_bytes(&[0, 0, 5]).cosine(&[0, 3, 4]), 0.8);
        assert_eq!(a.cosine(&[1, 2, 3]), 0.0);
    }

    #[test]
    fn huge_vectors_do_not_overflow() {
        let bytes = vec![0x80; 300_000];
        assert_eq!(Vector::from_bytes(&bytes).cosine(&bytes), 1.0);
    }
}
