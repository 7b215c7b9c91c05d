//! The two networks that faildna runs: all-MiniLM-L6-v2, and the reader on top of it.
//!
//! This is a crate of its own so that every profile can optimise it fully. Unoptimised, it is a
//! hundred times slower.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod encoder;
mod float;
mod onnx;
mod quantized;
mod reader;
mod threads;
mod wordpiece;

pub use encoder::{Encoder, MOST_TOKENS, States, WIDTH};
pub use reader::{LineScores, Reader, Sentence};
pub use threads::OneThread;
pub use wordpiece::{Encoding, Vocabulary};

pub type Error = Box<dyn std::error::Error + Send + Sync>;
pub type Result<T> = std::result::Result<T, Error>;
