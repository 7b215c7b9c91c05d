//! How much a word says about a problem. The weights are fixed, so that a match never depends on
//! what else is stored.
//!
//! `english.txt` holds the 6,000 commonest English stems, sorted, each with a band from 0 (the
//! commonest) to 9. `docs/matching.md` gives its method and credit.

use std::cmp::Ordering;

use super::vocabulary;

const ENGLISH: &str = include_str!("english.txt");

/// The weight of a word that no list holds: a product, an error name, another language.
pub const RARE: f32 = 1.0;
/// A word such as `disk` gets the rest of its weight as a fault.
const BLAMING: f32 = 0.3;
const GENERIC: f32 = 0.2;
const EVERYDAY: f32 = 0.4;
const COMMONEST_ENGLISH: f32 = 0.2;
const PER_BAND: f32 = 0.07;

/// The weight of a stem, if any list holds it.
pub fn listed(stem: &str) -> Option<f32> {
    if vocabulary::is_generic(stem) {
        return Some(GENERIC);
    }
    if vocabulary::is_everyday(stem) {
        return Some(EVERYDAY);
    }
    if vocabulary::fault("", stem).is_some() {
        return Some(BLAMING);
    }
    english_band(stem).map(|band| COMMONEST_ENGLISH + PER_BAND * f32::from(band))
}

/// Binary search over the lines of the file itself: there is nothing to parse at start-up.
fn english_band(stem: &str) -> Option<u8> {
    let mut lines = ENGLISH.as_bytes();
    while !lines.is_empty() {
        let half = lines.get(..lines.len() / 2)?;
        let start = half.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let (before, rest) = lines.split_at_checked(start)?;
        let (line, after) =
            rest.split_at_checked(rest.iter().position(|&byte| byte == b'\n')? + 1)?;
        let [word @ .., b' ', band] = line.trim_ascii_end() else { return None };
        match stem.as_bytes().cmp(word) {
            Ordering::Equal => return band.checked_sub(b'0'),
            Ordering::Less => lines = before,
            Ordering::Greater => lines = after,
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_the_table_can_be_found() {
        for line in ENGLISH.lines() {
            let (stem, band) = line.split_once(' ').unwrap();
            assert_eq!(english_band(stem), band.parse().ok(), "{line}");
        }
        for absent in ["", "aaaa", "pgbouncer", "zzzz"] {
            assert_eq!(english_band(absent), None);
        }
    }

    #[test]
    fn what_every_incident_says_weighs_least() {
        assert!(listed("error").unwrap() < listed("invoic").unwrap_or(RARE));
        assert!(listed("year").unwrap() < listed("bucket").unwrap_or(RARE));
    }
}
