//! Finds the weights in an ONNX file, and reads only those that are asked for.
//!
//! The file is a protocol buffer. Every length in it is checked against the message around it, so
//! a damaged one cannot make this allocate more than the file's size.

use std::{
    collections::HashMap,
    io::{BufReader, Read, Seek, SeekFrom},
    ops::Range,
};

use crate::Result;

const DAMAGED: &str = "not a whole ONNX file";

// Field numbers, from onnx.proto.
const MODEL_GRAPH: u64 = 7;
const GRAPH_NODE: u64 = 1;
const GRAPH_INITIALIZER: u64 = 5;
const NODE_INPUT: u64 = 1;
const NODE_NAME: u64 = 3;
const TENSOR_FLOAT_DATA: u64 = 4;
const TENSOR_INT32_DATA: u64 = 5;
const TENSOR_NAME: u64 = 8;
const TENSOR_RAW_DATA: u64 = 9;

/// Where some bytes are in the file.
pub type Span = Range<u64>;

pub struct Onnx<R> {
    file: BufReader<R>,
    position: u64,
    /// Each tensor's data, by name.
    tensors: HashMap<String, Span>,
    /// The names of each node's inputs, by the node's name.
    inputs: HashMap<String, Vec<String>>,
}

impl<R: Read + Seek> Onnx<R> {
    pub fn open(mut file: R) -> Result<Self> {
        let length = file.seek(SeekFrom::End(0))?;
        let mut onnx = Self {
            file: BufReader::new(file),
            position: length,
            tensors: HashMap::new(),
            inputs: HashMap::new(),
        };
        onnx.each_field(0..length, |onnx, number, graph| match number {
            MODEL_GRAPH => onnx.each_field(graph, |onnx, number, span| match number {
                GRAPH_NODE => onnx.note_node(span),
                GRAPH_INITIALIZER => onnx.note_tensor(span),
                _ => Ok(()),
            }),
            _ => Ok(()),
        })?;
        Ok(onnx)
    }

    pub fn has(&self, tensor: &str) -> bool {
        self.tensors.contains_key(tensor)
    }

    /// The name of a node's input. The exporter numbers some weights instead of naming them.
    pub fn input(&self, node: &str, place: usize) -> Result<String> {
        let input = self.inputs.get(node).and_then(|inputs| inputs.get(place));
        Ok(input.ok_or_else(|| format!("the model has no {node}"))?.clone())
    }

    pub fn span(&self, tensor: &str) -> Result<Span> {
        Ok(self.tensors.get(tensor).ok_or_else(|| format!("the model has no {tensor}"))?.clone())
    }

    pub fn bytes(&mut self, tensor: &str) -> Result<Vec<u8>> {
        self.read(self.span(tensor)?)
    }

    pub fn floats(&mut self, tensor: &str) -> Result<Vec<f32>> {
        Ok(self.bytes(tensor)?.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
    }

    pub fn floats_exactly(&mut self, tensor: &str, count: usize) -> Result<Vec<f32>> {
        let floats = self.floats(tensor)?;
        if floats.len() != count {
            return Err(misshapen(tensor));
        }
        Ok(floats)
    }

    /// A tensor that is one integer.
    pub fn integer(&mut self, tensor: &str) -> Result<u64> {
        self.go_to(self.span(tensor)?.start)?;
        self.varint()
    }

    pub fn read(&mut self, span: Span) -> Result<Vec<u8>> {
        self.go_to(span.start)?;
        let mut bytes = vec![0; usize::try_from(span.end - span.start)?];
        self.file.read_exact(&mut bytes)?;
        self.position = span.end;
        Ok(bytes)
    }

    pub fn into_file(self) -> R {
        self.file.into_inner()
    }

    fn note_node(&mut self, node: Span) -> Result<()> {
        let (mut name, mut inputs) = (String::new(), Vec::new());
        self.each_field(node, |onnx, number, span| {
            match number {
                NODE_NAME => name = String::from_utf8(onnx.read(span)?)?,
                NODE_INPUT => inputs.push(String::from_utf8(onnx.read(span)?)?),
                _ => {}
            }
            Ok(())
        })?;
        self.inputs.insert(name, inputs);
        Ok(())
    }

    fn note_tensor(&mut self, tensor: Span) -> Result<()> {
        let (mut name, mut data) = (String::new(), 0..0);
        self.each_field(tensor, |onnx, number, span| {
            match number {
                TENSOR_NAME => name = String::from_utf8(onnx.read(span)?)?,
                TENSOR_RAW_DATA | TENSOR_FLOAT_DATA | TENSOR_INT32_DATA => data = span,
                _ => {}
            }
            Ok(())
        })?;
        self.tensors.insert(name, data);
        Ok(())
    }

    /// Visits a message's strings, lists and inner messages, and passes over its numbers.
    fn each_field(
        &mut self,
        mut message: Span,
        mut visit: impl FnMut(&mut Self, u64, Span) -> Result<()>,
    ) -> Result<()> {
        while !message.is_empty() {
            self.go_to(message.start)?;
            let key = self.varint()?;
            let (number, wire_type) = (key >> 3, key & 7);
            let length = match wire_type {
                0 => self.varint().map(|_| 0)?,
                1 => 8,
                2 => self.varint()?,
                5 => 4,
                _ => return Err(DAMAGED.into()),
            };
            let end = self.position.checked_add(length).filter(|&end| end <= message.end);
            message.start = end.ok_or(DAMAGED)?;
            if wire_type == 2 {
                visit(self, number, self.position..message.start)?;
            }
        }
        Ok(())
    }

    fn varint(&mut self) -> Result<u64> {
        let mut value = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let mut byte = [0];
            self.file.read_exact(&mut byte)?;
            self.position += 1;
            let [byte] = byte;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(DAMAGED.into())
    }

    /// A relative seek keeps what is buffered.
    fn go_to(&mut self, position: u64) -> Result<()> {
        self.file.seek_relative(position.cast_signed() - self.position.cast_signed())?;
        self.position = position;
        Ok(())
    }
}

pub fn misshapen(tensor: &str) -> crate::Error {
    format!("the model's {tensor} has the wrong size").into()
}
