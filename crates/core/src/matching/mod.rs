//! Is this the same problem? Pure: no I/O, no clock, and nothing but the two texts.
//!
//! A store keeps the [`Keywords`] and the vectors of the [`passages`] of each [`Wording`], and
//! nominates those that pass a query's [`Cutoff`]. [`Query::compare`] then judges each nominee.

mod calibration;
mod codes;
mod comparison;
mod conflict;
mod difference;
mod keywords;
pub mod labels;
mod lines;
pub mod literal;
mod order;
mod overlap;
pub mod page;
mod passages;
mod query;
mod rarity;
mod signature;
mod subject;
mod template;
mod terms;
#[cfg(test)]
mod tests;
mod text;
mod thresholds;
mod tokens;
mod vector;
mod vocabulary;
mod wording;

pub use calibration::Calibration;
pub use comparison::{Comparison, Relation};
pub use difference::{Differences, Today};
pub use keywords::Keywords;
pub use literal::{Needle, NeedleSet, Needles};
pub use order::{Statistics, order_score};
pub use passages::passages;
pub use query::Query;
pub use thresholds::{Cutoff, Thresholds};
pub use vector::Vector;
pub use wording::Wording;

/// Changes whenever the same text would give another [`Wording`].
pub const INDEX_VERSION: u32 = 4;

/// FNV-1a. Keywords are stored, so the hash must be the same on every machine and in every release.
fn stable_hash<'a>(parts: impl IntoIterator<Item = &'a str>) -> u64 {
    let bytes = parts.into_iter().flat_map(|part| part.bytes().chain([0xff]));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}
