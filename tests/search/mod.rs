//! What a search must find, and what a slight match must not do.

mod literal;
