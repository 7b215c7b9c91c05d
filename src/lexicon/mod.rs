//! The English that `reading`, `linking` and `matching` share: stems, and the words for remedies
//! and outcomes. Pure.

mod outcomes;
pub mod remedies;
mod stems;
pub mod text;

pub use outcomes::parse_outcome;
pub use stems::{find_phrase, overlap, stem, stems};
