//! Every markup language, rewritten as Markdown.

mod writer;

pub use writer::{Writer, escape};
