//! all-MiniLM-L6-v2: a BERT encoder of six layers, with one-byte weights.
//!
//! Each step rounds its input to a byte, which magnifies the last bit of a float into the third
//! digit of a vector. So keep the order of the arithmetic: stored vectors were made with it.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    path::Path,
    sync::{Mutex, PoisonError},
};

use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use crate::{
    Result,
    float::{add, multiply, view},
    onnx::{Onnx, Span, misshapen},
    quantized::{Input, Linear},
};

/// The length that the model was trained on.
pub const MOST_TOKENS: usize = 128;
pub const WIDTH: usize = 384;
const INNER_WIDTH: usize = 4 * WIDTH;
const HEAD_WIDTH: usize = 32;
const LAYERS: usize = 6;
const MIDDLE_LAYER: usize = 2;
const NORM_EPSILON: f32 = 1e-12;

pub struct Encoder {
    /// Half of the file is the table of words, of which a text needs a few rows. It stays on disk.
    file: Mutex<File>,
    words: Table,
    /// The one token type in use.
    token_type: Vec<f32>,
    positions: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

/// A row of [`WIDTH`] for each token.
pub struct States {
    /// After the third layer.
    pub middle: Vec<f32>,
    pub last: Vec<f32>,
}

impl Encoder {
    /// With `bulk`, loading may be slower and each text faster. The results are the same.
    pub fn load(path: &Path, bulk: bool) -> Result<Self> {
        let mut onnx = Onnx::open(File::open(path)?)?;
        let mut first_rows = |name, count| {
            let table = Table::load(&mut onnx, name)?;
            Ok::<_, crate::Error>(table.floats(&onnx.read(table.rows(0, count)?)?).collect())
        };
        Ok(Self {
            token_type: first_rows("token_type_embeddings", 1)?,
            positions: first_rows("position_embeddings", MOST_TOKENS)?,
            words: Table::load(&mut onnx, "word_embeddings")?,
            norm: Norm::load(&mut onnx, "embeddings")?,
            layers: (0..LAYERS).map(|n| Layer::load(&mut onnx, n, bulk)).collect::<Result<_>>()?,
            file: Mutex::new(onnx.into_file()),
        })
    }

    /// Tokens beyond [`MOST_TOKENS`] are left out.
    pub fn run(&self, ids: &[u32]) -> Result<States> {
        let mut states = States { middle: Vec::new(), last: self.embeddings(ids)? };
        for (number, layer) in self.layers.iter().enumerate() {
            layer.apply(&mut states.last)?;
            if number == MIDDLE_LAYER {
                states.middle.clone_from(&states.last);
            }
        }
        Ok(states)
    }

    /// The mean of the tokens' last states, at unit length.
    pub fn vector(&self, ids: &[u32]) -> Result<Vec<f32>> {
        let mut sum = vec![0.0; WIDTH];
        self.run(ids)?.last.chunks_exact(WIDTH).for_each(|state| add(&mut sum, state));
        let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
        if !length.is_normal() {
            return Err("it gave no usable vector".into());
        }
        Ok(sum.into_iter().map(|value| value / length).collect())
    }

    fn embeddings(&self, ids: &[u32]) -> Result<Vec<f32>> {
        let mut states = Vec::with_capacity(ids.len() * WIDTH);
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        for (&id, position) in ids.iter().zip(self.positions.chunks_exact(WIDTH)) {
            let mut word = [0; WIDTH];
            file.seek(SeekFrom::Start(self.words.rows(id as usize, 1)?.start))?;
            file.read_exact(&mut word)?;
            let parts = self.words.floats(&word).zip(&self.token_type).zip(position);
            states.extend(parts.map(|((word, token_type), position)| word + token_type + position));
        }
        drop(file);
        self.norm.apply(&mut states);
        Ok(states)
    }
}

/// Embeddings in the file, a byte to a number.
struct Table {
    span: Span,
    scale: f32,
    zero: f32,
}

impl Table {
    fn load(onnx: &mut Onnx<File>, name: &str) -> Result<Self> {
        let tensor = |part| format!("embeddings.{name}.weight_{part}");
        Ok(Self {
            span: onnx.span(&tensor("quantized"))?,
            scale: *onnx.floats(&tensor("scale"))?.first().ok_or_else(|| misshapen(name))?,
            zero: u8::try_from(onnx.integer(&tensor("zero_point"))?)?.into(),
        })
    }

    fn rows(&self, first: usize, count: usize) -> Result<Span> {
        let start_of = |row| self.span.start + row as u64 * WIDTH as u64;
        if start_of(first + count) > self.span.end {
            return Err(misshapen("table of embeddings"));
        }
        Ok(start_of(first)..start_of(first + count))
    }

    fn floats(&self, bytes: &[u8]) -> impl Iterator<Item = f32> {
        bytes.iter().map(|&byte| (f32::from(byte) - self.zero) * self.scale)
    }
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    attended: Linear,
    attended_norm: Norm,
    widen: Linear,
    narrow: Linear,
    narrow_norm: Norm,
}

impl Layer {
    fn load(onnx: &mut Onnx<File>, number: usize, bulk: bool) -> Result<Self> {
        let name = |part| format!("encoder.layer.{number}.{part}");
        Ok(Self {
            query: Linear::load(onnx, &name("attention.self.query"), WIDTH, WIDTH, bulk)?,
            key: Linear::load(onnx, &name("attention.self.key"), WIDTH, WIDTH, bulk)?,
            value: Linear::load(onnx, &name("attention.self.value"), WIDTH, WIDTH, bulk)?,
            attended: Linear::load(onnx, &name("attention.output.dense"), WIDTH, WIDTH, bulk)?,
            attended_norm: Norm::load(onnx, &name("attention.output"))?,
            widen: Linear::load(onnx, &name("intermediate.dense"), WIDTH, INNER_WIDTH, bulk)?,
            narrow: Linear::load(onnx, &name("output.dense"), INNER_WIDTH, WIDTH, bulk)?,
            narrow_norm: Norm::load(onnx, &name("output"))?,
        })
    }

    fn apply(&self, states: &mut [f32]) -> Result<()> {
        let attended = self.attend(&Input::new(states))?;
        add(states, &self.attended.apply(&Input::new(&attended))?);
        self.attended_norm.apply(states);

        let mut inner = self.widen.apply(&Input::new(states))?;
        Gelu {}.map_mut(&mut inner);
        add(states, &self.narrow.apply(&Input::new(&inner))?);
        self.narrow_norm.apply(states);
        Ok(())
    }

    fn attend(&self, input: &Input) -> Result<Vec<f32>> {
        let queries = self.query.apply(input)?;
        let (keys, values) = (self.key.apply(input)?, self.value.apply(input)?);
        let tokens = queries.len() / WIDTH;
        let mut attended = vec![0.0; queries.len()];
        let (mut weights, mut mixed) = (vec![0.0; tokens * tokens], vec![0.0; tokens * HEAD_WIDTH]);
        for head in 0..WIDTH / HEAD_WIDTH {
            let [queries, keys, values] = [&queries, &keys, &values].map(|all| {
                view(all.get(head * HEAD_WIDTH..).unwrap_or_default(), tokens, HEAD_WIDTH, WIDTH)
            });
            multiply(queries?, keys?.transposed(), 1.0 / (HEAD_WIDTH as f32).sqrt(), &mut weights)?;
            for row in weights.chunks_exact_mut(tokens.max(1)) {
                Softmax::new_mut(row).dispatch();
            }
            multiply(view(&weights, tokens, tokens, tokens)?, values?, 1.0, &mut mixed)?;
            let places = attended.as_chunks_mut::<HEAD_WIDTH>().0.iter_mut();
            let places = places.skip(head).step_by(WIDTH / HEAD_WIDTH);
            places.zip(mixed.as_chunks().0).for_each(|(place, mixed)| *place = *mixed);
        }
        Ok(attended)
    }
}

/// Layer normalisation.
struct Norm {
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Norm {
    fn load(onnx: &mut Onnx<File>, name: &str) -> Result<Self> {
        Ok(Self {
            scales: onnx.floats_exactly(&format!("{name}.LayerNorm.weight"), WIDTH)?,
            bias: onnx.floats_exactly(&format!("{name}.LayerNorm.bias"), WIDTH)?,
        })
    }

    fn apply(&self, states: &mut [f32]) {
        for state in states.chunks_exact_mut(WIDTH) {
            let mean = Sum::new(state).dispatch() / WIDTH as f32;
            let variance = SumSquareSub::new(state, mean).dispatch() / WIDTH as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: 1.0 / (variance + NORM_EPSILON).sqrt(),
                element_scale: Some(&self.scales),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(state, options).dispatch();
        }
    }
}
