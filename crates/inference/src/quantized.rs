//! Layers with one-byte weights, whose input is quantised as it arrives.

use std::fs::File;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams};
use rten_simd::{
    Isa, SimdOp,
    ops::{BitOps, FloatOps, NarrowSaturate, NumOps},
};
use rten_tensor::Matrix;
use rten_vecmath::MinMax;

use crate::{
    Result,
    onnx::{Onnx, misshapen},
};

type Gemm = GemmExecutor<u8, i8, i32>;

/// Floats as bytes: ONNX's `DynamicQuantizeLinear`.
pub struct Input {
    bytes: Vec<u8>,
    scale: f32,
    zero: u8,
}

impl Input {
    /// There must be a multiple of 64 values.
    pub fn new(values: &[f32]) -> Self {
        let (least, most) = MinMax::new(values).dispatch();
        let (least, most) = (least.min(0.0), most.max(0.0));
        let scale = (most - least) / 255.0;
        let zero = (-least / scale).round_ties_even() as u8;
        let bytes = Round { values, factor: 1.0 / scale, zero }.dispatch();
        Self { bytes, scale, zero }
    }
}

/// rten-vecmath has this too, but in a form that the compiler may not inline, which then takes a
/// fifth of the model's time.
struct Round<'a> {
    values: &'a [f32],
    factor: f32,
    zero: u8,
}

impl SimdOp for Round<'_> {
    type Output = Vec<u8>;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> Vec<u8> {
        let (floats, integers) = (isa.f32(), isa.i32());
        let (factor, zero) = (floats.splat(self.factor), integers.splat(self.zero.into()));
        let mut bytes = vec![0; self.values.len()];
        let lanes = isa.u8().len();
        for (values, bytes) in self.values.chunks_exact(lanes).zip(bytes.chunks_exact_mut(lanes)) {
            let mut rounded = [zero; 4];
            for (rounded, values) in rounded.iter_mut().zip(values.chunks_exact(floats.len())) {
                let scaled = floats.mul(floats.load(values), factor);
                *rounded = integers.add(floats.to_int_round(scaled), zero);
            }
            let [a, b, c, d] = rounded;
            let (low, high) = (integers.narrow_saturate(a, b), integers.narrow_saturate(c, d));
            isa.u8().store(isa.i16().narrow_saturate(low, high), bytes);
        }
        bytes
    }
}

pub struct Linear {
    weights: Weights,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Linear {
    /// `name` is PyTorch's, such as `encoder.layer.0.output.dense`.
    pub fn load(
        onnx: &mut Onnx<File>,
        name: &str,
        inputs: usize,
        outputs: usize,
        bulk: bool,
    ) -> Result<Self> {
        let node = format!("/{}/MatMul_quant", name.replace('.', "/").replace("layer/", "layer."));
        let tensor = onnx.input(&node, 1)?;
        let weights: Vec<_> = onnx.bytes(&tensor)?.into_iter().map(u8::cast_signed).collect();
        if weights.len() != inputs * outputs {
            return Err(misshapen(&tensor));
        }
        Ok(Self {
            weights: Weights::new(&weights, inputs, outputs, bulk),
            scales: onnx.floats_exactly(&tensor.replace("_quantized", "_scale"), outputs)?,
            bias: onnx.floats_exactly(&format!("{name}.bias"), outputs)?,
        })
    }

    pub fn apply(&self, input: &Input) -> Result<Vec<f32>> {
        let sums = self.weights.multiply(input)?;
        // Collected in place.
        let mut out: Vec<_> = sums.into_iter().map(|sum| sum as f32).collect();
        for row in out.chunks_exact_mut(self.bias.len()) {
            for ((value, scale), bias) in row.iter_mut().zip(&self.scales).zip(&self.bias) {
                *value = *value * (input.scale * scale) + bias;
            }
        }
        Ok(out)
    }
}

/// Both give the same sums.
enum Weights {
    AnyProcessor(PackedBMatrix<i8>),
    #[cfg(target_arch = "x86_64")]
    Avx2(crate::avx2::Weights),
}

impl Weights {
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    fn new(weights: &[i8], inputs: usize, outputs: usize, bulk: bool) -> Self {
        let gemm = Gemm::new();
        // The library's kernel "may saturate" only where it has no dot-product instruction.
        #[cfg(target_arch = "x86_64")]
        if bulk
            && gemm.may_saturate()
            && let Some(weights) = crate::avx2::Weights::new(weights, inputs, outputs)
        {
            return Self::Avx2(weights);
        }
        Self::AnyProcessor(gemm.prepack_b(Matrix::from_data([inputs, outputs], weights)))
    }

    fn multiply(&self, Input { bytes, zero, .. }: &Input) -> Result<Vec<i32>> {
        match self {
            Self::AnyProcessor(weights) => {
                let count = bytes.len() / weights.rows();
                let rows = Matrix::try_from_data([count, weights.rows()], bytes.as_slice())?;
                let (zeros, mut sums) = (vec![*zero; count], vec![0; count * weights.cols()]);
                let a_quant = Some(QuantParams { zero_point: &zeros });
                let (rows, weights) = (GemmInputA::Unpacked(rows), GemmInputB::Packed(weights));
                Gemm::new().gemm(
                    &mut sums,
                    rows,
                    weights,
                    GemmOptions { a_quant, ..Default::default() },
                )?;
                Ok(sums)
            }
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(weights) => Ok(weights.multiply(bytes, *zero)),
        }
    }
}
