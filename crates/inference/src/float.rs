//! Arithmetic on tables of floats, which are stored row after row.

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::{Matrix, MatrixLayout};

use crate::Result;

/// The first `columns` of each row, where rows start `stride` apart.
pub fn view(values: &[f32], rows: usize, columns: usize, stride: usize) -> Result<Matrix<'_>> {
    Ok(Matrix::from_slice_with_strides([rows, columns], values, [stride, 1])?)
}

/// Sets `out` to `scale` times the product.
pub fn multiply(left: Matrix, right: Matrix, scale: f32, out: &mut [f32]) -> Result<()> {
    let options = GemmOptions { alpha: scale, ..GemmOptions::default() };
    Ok(GemmExecutor::<f32>::new().gemm(
        out,
        GemmInputA::Unpacked(left),
        GemmInputB::Unpacked(right),
        options,
    )?)
}

pub fn add(sums: &mut [f32], values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}

/// PyTorch's `nn.Linear`.
pub struct Linear {
    weights: PackedBMatrix<f32>,
    bias: Vec<f32>,
}

impl Linear {
    /// `weights` has a row for each output.
    pub fn new(weights: &[f32], bias: Vec<f32>) -> Result<Self> {
        let inputs = weights.len().checked_div(bias.len()).filter(|&inputs| inputs > 0);
        let weights =
            Matrix::try_from_data([bias.len(), inputs.ok_or("an empty layer")?], weights)?;
        Ok(Self { weights: GemmExecutor::<f32>::new().prepack_b(weights.transposed()), bias })
    }

    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    pub fn apply(&self, rows: &[f32]) -> Result<Vec<f32>> {
        let inputs = self.weights.rows();
        let rows = Matrix::try_from_data([rows.len() / inputs, inputs], rows)?;
        let mut out = vec![0.0; rows.rows() * self.outputs()];
        let options =
            GemmOptions { bias: Some(BiasVector::Row(&self.bias)), ..GemmOptions::default() };
        GemmExecutor::<f32>::new().gemm(
            &mut out,
            GemmInputA::Unpacked(rows),
            GemmInputB::Packed(&self.weights),
            options,
        )?;
        Ok(out)
    }
}
