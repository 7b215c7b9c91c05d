//! A Bloom filter of the hosts and ids in one block of text, so that most blocks need not be read.

use crate::matching::literal::{is_numbered, whole_words};

/// For a few thousand words, about one look in a hundred is in vain.
pub(super) const BYTES: usize = 4096;
const BITS_A_WORD: usize = 4;

/// FNV-1a, mixed. Filters are stored, so it must never change.
fn bits(word: &str) -> impl Iterator<Item = (usize, u8)> + use<> {
    let hash = word.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    });
    let hash = (hash ^ hash >> 31).wrapping_mul(0x94d0_49bb_1331_11eb);
    let hash = hash ^ hash >> 29;
    (0..BITS_A_WORD)
        .map(move |at| (hash >> (16 * at)) as usize)
        .map(|bit| (bit / 8 % BYTES, 1 << (bit % 8)))
}

pub(super) fn add(filter: &mut Vec<u8>, text: &str) {
    filter.resize(BYTES, 0);
    for (byte, bit) in whole_words(text).filter(|word| is_numbered(word)).flat_map(bits) {
        filter.get_mut(byte).into_iter().for_each(|own| *own |= bit);
    }
}

pub(super) fn may_hold(filter: &[u8], word: &str) -> bool {
    bits(word).all(|(byte, bit)| filter.get(byte).is_some_and(|own| own & bit != 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_every_word_and_part_that_was_added_and_few_others() {
        let mut filter = Vec::new();
        (0..1000)
            .for_each(|number| add(&mut filter, &format!("(inc-{number}), web-{number}.eu:80")));
        let holds = |number: &usize| may_hold(&filter, &format!("web-{number}"));
        assert!(
            (0..1000).all(|number| holds(&number) && may_hold(&filter, &format!("inc-{number}")))
        );
        assert!((1000..11_000).filter(holds).count() < 400);
    }
}
