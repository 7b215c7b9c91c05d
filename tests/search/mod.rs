//! What a search must find, and what a slight match must not do.

mod alerts;
mod calibration;
mod literal;
