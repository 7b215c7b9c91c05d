//! What lasts in the name of a host, pod or path: `web` of `web-3`, and not its number.

use super::english;
use crate::{
    domain::words::fold,
    lexicon::stem,
    matching::{rarity, vocabulary},
};

/// From here up, the kernel picks them.
const EPHEMERAL_PORTS: u16 = 32_768;

/// The words of a name that its siblings share.
pub fn family(name: &str) -> Vec<String> {
    let name = fold(name);
    let name = name.split_once("://").map_or(&*name, |(_, rest)| rest);
    let is_domain =
        |part: &str| name.contains(&format!(".{part}")) && vocabulary::is_top_level_domain(part);
    let parts = name.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
    parts
        .filter(|part| !is_domain(part))
        .flat_map(lasting_words)
        .filter(|word| !english::is_place(word))
        .collect()
}

/// All that follows a number was generated with it.
fn lasting_words(part: &str) -> Vec<String> {
    let pieces: Vec<_> = part.split(['-', '_']).filter(|piece| !piece.is_empty()).collect();
    let mut words = Vec::new();
    for (at, piece) in pieces.iter().enumerate() {
        let letters = piece.trim_end_matches(char::is_numeric);
        if vocabulary::is_technical_name(piece) && *piece != "ec2" {
            words.push(*piece);
        } else if piece.contains(char::is_numeric) {
            let is_numbered_word = letters.chars().all(char::is_alphabetic)
                && if at == 0 { !is_id(piece, letters) } else { is_known(letters) };
            words.extend(is_numbered_word.then_some(letters));
            // `redis-1-replica` is not `redis-1-master`.
            words.extend(
                pieces.iter().skip(at + 1).filter(|later| later.len() > 3 && is_known(later)),
            );
            break;
        } else if !(at > 0 && at + 1 == pieces.len() && looks_generated(piece)
            || is_hexadecimal(piece))
        {
            words.push(piece);
        }
    }
    words.into_iter().filter(|word| word.chars().count() > 1).map(str::to_owned).collect()
}

pub fn is_known(word: &str) -> bool {
    let word = vocabulary::usual_spelling(word);
    word.len() > 2
        && (rarity::listed(&stem(word)).is_some()
            || vocabulary::backend(word).is_some()
            || english::side(word).is_some())
}

/// `ab123456` is no more a name than `de9f1c07` is.
fn is_id(piece: &str, letters: &str) -> bool {
    is_hexadecimal(letters) || piece.len() >= 7 && is_hexadecimal(piece)
}

fn is_hexadecimal(word: &str) -> bool {
    word.len() > 2 && word.chars().all(|c| c.is_ascii_hexdigit()) && !is_known(word)
}

/// Kubernetes ends a pod's name with five letters and digits, none of them a vowel.
fn looks_generated(word: &str) -> bool {
    word.len() == 5 && !word.contains(['a', 'e', 'i', 'o', 'u']) && !is_known(word)
        || is_hexadecimal(word)
}

/// The listening port in `host:port`. A clock and `main.go:57` have none.
pub fn port(address: &str) -> Option<u16> {
    let address = address.split_once("://").map_or(address, |(_, rest)| rest);
    let (host, port) = address.split('/').next()?.rsplit_once(':')?;
    let is_file = host.rsplit_once('.').is_some_and(|(_, ending)| english::is_source_file(ending));
    let is_address = host.split('.').count() == 4
        || host.starts_with(char::is_alphabetic) && !host.contains(':');
    listening(port)
        .filter(|number| *number >= 20 && is_address && !is_file && !port.starts_with('0'))
}

pub(super) fn listening(port: &str) -> Option<u16> {
    port.parse().ok().filter(|port| *port < EPHEMERAL_PORTS)
}

/// Clients and schedulers take theirs from the upper range, where few servers listen.
pub fn ports_agree(one: &str, other: &str) -> bool {
    let is_assigned = |port: &str| {
        port.parse::<u16>()
            .is_ok_and(|port| port >= 16_384 && !matches!(port, 26_257 | 26_379 | 27_017))
    };
    one == other || is_assigned(one) && is_assigned(other)
}

/// Absolute paths and globs, without the parts that are ids or dates. `data2`, `sdb1` and `v2` are neither.
pub fn paths(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| c.is_whitespace() || "\"'`=(),;".contains(c));
    let is_path =
        |word: &&str| word.starts_with('/') && !word.starts_with("//") || word.starts_with("*.");
    words.filter(is_path).map(|path| {
        let path = path.split('?').next().unwrap_or(path);
        let lasting = |part: &str| {
            let part = part.trim_matches([':', '.', '*']);
            let is_numbered = part.starts_with(char::is_alphabetic)
                && part.chars().all(char::is_alphanumeric)
                && (1..=3).contains(&part.matches(char::is_numeric).count())
                && part.ends_with(char::is_numeric);
            if is_numbered { fold(part) } else { family(part).join("-") }
        };
        let parts = path.split('/').map(lasting).filter(|part| !part.is_empty());
        format!("/{}", parts.collect::<Vec<_>>().join("/"))
    })
}
