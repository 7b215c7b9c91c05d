//! The reader's network, which `training/network.py` defines and whose names it keeps.

use std::io::Cursor;

use rten_simd::SimdOp;
use rten_vecmath::Softmax;

use crate::{
    Result,
    float::{Linear, add},
    onnx::{Onnx, misshapen},
};

const TOKEN_WIDTH: usize = 96;
const CONTEXT_WIDTH: usize = 48;

type Weights<'a> = Onnx<Cursor<&'a [u8]>>;

/// The mean of several networks.
pub struct Reader {
    members: Vec<Member>,
}

pub struct Sentence {
    /// Each member's summary of it.
    pooled: Vec<Vec<f32>>,
    /// How likely each token is to name a remedy.
    pub words: Vec<f32>,
}

/// Probabilities, in the order of `ANSWERS` and `KINDS` in `training/data.py`.
pub struct LineScores {
    pub answers: Vec<f32>,
    pub kinds: Vec<f32>,
}

impl Reader {
    pub fn load(weights: &[u8]) -> Result<Self> {
        let mut onnx = Onnx::open(Cursor::new(weights))?;
        let mut members = vec![Member::load(&mut onnx, 0)?];
        while onnx.has(&format!("registered.{}.project.weight", members.len())) {
            members.push(Member::load(&mut onnx, members.len())?);
        }
        Ok(Self { members })
    }

    /// `states` has, for each token, the encoder's middle state and then its last.
    pub fn sentence(&self, states: &[f32]) -> Result<Sentence> {
        let each = self.members.iter().map(|member| member.pool(states));
        let (pooled, words) = each.collect::<Result<(_, Vec<_>)>>()?;
        Ok(Sentence { pooled, words: mean(&words) })
    }

    /// Scores a report's lines, each in the light of the others.
    pub fn lines(&self, sentences: &[Sentence], features: &[Vec<f32>]) -> Result<Vec<LineScores>> {
        if sentences.is_empty() {
            return Ok(Vec::new());
        }
        let each = self.members.iter().enumerate().map(|(number, member)| {
            let mut given = Vec::new();
            for (sentence, features) in sentences.iter().zip(features) {
                given.extend(sentence.pooled.get(number).into_iter().flatten().chain(features));
            }
            member.lines(&given)
        });
        let (answers, kinds) = each.collect::<Result<(Vec<_>, Vec<_>)>>()?;
        let [answers, kinds] = [mean(&answers), mean(&kinds)].map(|all| {
            let rows = all.chunks_exact((all.len() / sentences.len()).max(1));
            rows.map(<[f32]>::to_vec).collect::<Vec<_>>()
        });
        let lines = answers.into_iter().zip(kinds);
        Ok(lines.map(|(answers, kinds)| LineScores { answers, kinds }).collect())
    }
}

struct Member {
    project: Linear,
    neighbours: [Linear; 2],
    word: Linear,
    sentence: Linear,
    kind: Linear,
    /// Forwards, then backwards.
    context: [Lstm; 2],
    alone: Linear,
    in_context: Linear,
}

impl Member {
    fn load(onnx: &mut Weights, number: usize) -> Result<Self> {
        let node = match number {
            0 => "/context/LSTM".to_owned(),
            _ => format!("/context_{number}/LSTM"),
        };
        let context = [Lstm::load(onnx, &node, 0)?, Lstm::load(onnx, &node, 1)?];
        let mut linear = |name| {
            let mut part = |part| onnx.floats(&format!("registered.{number}.{name}.{part}"));
            Linear::new(&part("weight")?, part("bias")?)
        };
        Ok(Self {
            project: linear("project")?,
            neighbours: [linear("neighbours.0")?, linear("neighbours.1")?],
            word: linear("word")?,
            sentence: linear("sentence")?,
            kind: linear("kind")?,
            context,
            alone: linear("alone")?,
            in_context: linear("in_context")?,
        })
    }

    /// One sentence as a vector, and how likely each token is to name a remedy.
    fn pool(&self, states: &[f32]) -> Result<(Vec<f32>, Vec<f32>)> {
        let mut hidden = relu(self.project.apply(states)?);
        for layer in &self.neighbours {
            let padded = [&[0.0; TOKEN_WIDTH], hidden.as_slice(), &[0.0; TOKEN_WIDTH]].concat();
            let triples: Vec<_> = padded.windows(3 * TOKEN_WIDTH).step_by(TOKEN_WIDTH).collect();
            add(&mut hidden, &relu(layer.apply(&triples.concat())?));
        }
        let weights: Vec<_> = self.word.apply(&hidden)?.into_iter().map(sigmoid).collect();

        // No hidden value is negative, so the largest can start at zero too.
        let [mut largest, mut total, mut named] = [[0.0_f32; TOKEN_WIDTH]; 3];
        for (token, weight) in hidden.chunks_exact(TOKEN_WIDTH).zip(&weights) {
            largest
                .iter_mut()
                .zip(token)
                .for_each(|(largest, value)| *largest = largest.max(*value));
            add(&mut total, token);
            named.iter_mut().zip(token).for_each(|(named, value)| *named += value * weight);
        }
        let (count, weight) = (weights.len() as f32, weights.iter().sum::<f32>() + 0.1);
        let pooled = [largest, total.map(|total| total / count), named.map(|named| named / weight)];
        Ok((pooled.concat(), weights))
    }

    /// The probabilities of each line's answers, and of its kinds.
    fn lines(&self, given: &[f32]) -> Result<(Vec<f32>, Vec<f32>)> {
        let sentences = relu(self.sentence.apply(given)?);
        let [forwards, backwards] = &self.context;
        let (forwards, backwards) =
            (forwards.run(&sentences, false)?, backwards.run(&sentences, true)?);
        let context: Vec<_> =
            forwards.into_iter().zip(backwards).flat_map(<[_; 2]>::from).collect();
        let mut answers = self.alone.apply(&sentences)?;
        add(&mut answers, &self.in_context.apply(context.as_flattened())?);
        let mut kinds = self.kind.apply(given)?;
        for line in kinds.chunks_exact_mut(self.kind.outputs()) {
            Softmax::new_mut(line).dispatch();
        }
        Ok((answers.into_iter().map(sigmoid).collect(), kinds))
    }
}

/// One direction of an LSTM.
struct Lstm {
    input: Linear,
    /// A row for each gate.
    recurrent: Vec<f32>,
}

impl Lstm {
    const GATES: usize = 4 * CONTEXT_WIDTH;

    fn load(onnx: &mut Weights, node: &str, direction: usize) -> Result<Self> {
        let mut half = |input| {
            let both = onnx.floats(&onnx.input(node, input)?)?;
            let (forwards, backwards) = both.split_at(both.len() / 2);
            Ok::<_, crate::Error>(if direction == 0 { forwards } else { backwards }.to_vec())
        };
        let (weights, recurrent, mut bias) = (half(1)?, half(2)?, half(3)?);
        if recurrent.len() != Self::GATES * CONTEXT_WIDTH || bias.len() != 2 * Self::GATES {
            return Err(misshapen(node));
        }
        let recurrent_bias = bias.split_off(Self::GATES);
        add(&mut bias, &recurrent_bias);
        Ok(Self { input: Linear::new(&weights, bias)?, recurrent })
    }

    /// The state at each row, in the rows' order.
    fn run(&self, rows: &[f32], is_backwards: bool) -> Result<Vec<[f32; CONTEXT_WIDTH]>> {
        let mut all_gates = self.input.apply(rows)?;
        let steps = all_gates.as_chunks_mut::<CONTEXT_WIDTH>().0.as_chunks_mut::<4>().0;
        if is_backwards {
            steps.reverse();
        }
        let [mut state, mut cells] = [[0.0; CONTEXT_WIDTH]; 2];
        let mut states = Vec::with_capacity(steps.len());
        for gates in steps {
            let rows = self.recurrent.chunks_exact(CONTEXT_WIDTH);
            for (gate, row) in gates.as_flattened_mut().iter_mut().zip(rows) {
                *gate += row.iter().zip(&state).map(|(weight, value)| weight * value).sum::<f32>();
            }
            // ONNX's order, which is not PyTorch's.
            let [input, output, forget, candidate] = *gates;
            for (((cell, input), forget), candidate) in
                cells.iter_mut().zip(input).zip(forget).zip(candidate)
            {
                *cell = sigmoid(forget) * *cell + sigmoid(input) * candidate.tanh();
            }
            for ((state, cell), output) in state.iter_mut().zip(cells).zip(output) {
                *state = sigmoid(output) * cell.tanh();
            }
            states.push(state);
        }
        if is_backwards {
            states.reverse();
        }
        Ok(states)
    }
}

fn relu(values: Vec<f32>) -> Vec<f32> {
    values.into_iter().map(|value| value.max(0.0)).collect()
}

fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-value).exp())
}

fn mean(lists: &[Vec<f32>]) -> Vec<f32> {
    let mut sums = vec![0.0; lists.first().map_or(0, Vec::len)];
    lists.iter().for_each(|list| add(&mut sums, list));
    sums.into_iter().map(|sum| sum / lists.len() as f32).collect()
}
