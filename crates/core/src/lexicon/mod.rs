//! The English that `reading`, `linking` and `matching` share: stems, and the words for remedies
//! and outcomes. Pure.

mod negation;
mod outcomes;
pub mod remedies;
mod stems;
pub mod text;
mod things;

pub use negation::affirmed;
pub use outcomes::{parse_outcome, parse_sign};
pub use stems::{overlap, stem, stems};
pub use things::is_one_of_many;
