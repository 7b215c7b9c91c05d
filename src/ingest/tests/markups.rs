//! Markups.
