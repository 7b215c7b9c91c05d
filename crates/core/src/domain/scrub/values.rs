//! What a value looks like, and whether that and its name make it a secret.

use base64::{Engine, engine::general_purpose::STANDARD};

use super::{
    REDACTED,
    names::{self, Says},
    scan::{self, NEAR, listed, strip_any, take},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    /// It stands for a secret or tells of one: `$TOKEN`, `<password>`, `expired`, an error's name.
    Harmless,
    /// `3600`, `15m`, `10.0.0.1:80`.
    Number,
    /// `db-credentials`, `orders.created`.
    Name,
    /// `swordfish`.
    Word,
    /// `default-token-x7k2p`, `winter-2024`.
    NumberedName,
    /// `hunter22`, `p@ss`.
    Mixed,
    Random,
}

/// How firmly the text ties a value to its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    /// `name=value`, JSON, XML, a flag.
    Assigned,
    /// `name: value` with nothing else around it.
    Field,
    /// Side by side in a sentence or an error message.
    Loose,
}

const TROUBLE: &str = "error err exception exceeded expired invalid failed failure fail timeout \
    denied refused missing required revoked unauthorized unauthenticated forbidden mismatch \
    incorrect malformed unavailable canceled cancelled rejected unknown unset empty found eof \
    unreachable unsupported undefined";
const STATES: &str = "null nil none true false yes no on off n/a na tbd todo ok set valid present \
    absent wrong bad blank hidden masked redacted filtered removed omitted sensitive rotated \
    changed unchanged updated reset stale correct enabled disabled optional ignored locked leaked \
    compromised encrypted string str bytes int bool text varchar include omit same-origin read \
    write bearer basic flag option argument parameter header field value token prompt";
const FILLERS: &str = "a an the is was are were be been has had have not and or but if in of to \
    for from with by at as it its this that we they see ask use uses same will can cannot must \
    should does did do when which via too still";
/// Words with digits in them.
const TERMS: &str = "base64 md5 sha1 sha256 sha384 sha512 sha2 utf8 oauth2 k8s x509 ec2 s3 argon2 \
    argon2id pbkdf2 ed25519 rs256 hs256 es256 aes128 aes256 pkcs8 pkcs12 ipv4 ipv6 http2 2fa \
    auth0 1password route53 log4j i18n e2e";
const OWNERS: &str = "var local data module self this os env process config cfg conf settings \
    secrets request req args opts options params context ctx";

pub fn is_filler(word: &str) -> bool {
    listed(FILLERS, word)
}

pub fn is_trouble(word: &str) -> bool {
    listed(TROUBLE, word)
}

/// The one place where a name and a value are weighed against each other.
pub fn is_secret(name: &str, says: Says, binding: Binding, value: &str) -> bool {
    const SHORTEST_LOOSE: usize = 6;
    let is_firm = binding != Binding::Loose;
    let is_password = says == Says::Password;
    // A bare `secret` or `token` is often followed by the name of one.
    let is_specific = || names::parts(name).len() > 1 || name.ends_with("key");
    match (look(value), says) {
        (Look::Harmless, _) => false,
        // `key` alone is mostly a row's or a cache's, and those are hex.
        (Look::Random, Says::Perhaps) => {
            !name.eq_ignore_ascii_case("key") || value.contains(char::is_uppercase)
        }
        (Look::Random, _) => true,
        (_, Says::Perhaps) => false,
        (Look::Mixed, _) if is_firm => true,
        (Look::Mixed, _) => {
            // Brackets alone, as in `rotation(s)`, are a sentence's.
            let is_strange = |c: char| c.is_ascii_digit() || "!@#$%^&*+=".contains(c);
            let is_jumble = value.chars().all(char::is_alphabetic);
            value.len() >= SHORTEST_LOOSE && (is_jumble || value.contains(is_strange))
        }
        (_, Says::Likely) => false,
        (Look::Number, _) => {
            let fewest = match binding {
                Binding::Assigned if is_password => 2,
                Binding::Field if is_password => 4,
                _ if is_password || is_firm && is_specific() => SHORTEST_LOOSE,
                _ => return false,
            };
            value.len() >= fewest && value.bytes().all(|byte| byte.is_ascii_digit())
        }
        (Look::NumberedName, _) if is_password => true,
        (Look::Word, _) if binding == Binding::Assigned => true,
        _ => is_firm && (is_password || is_specific()),
    }
}

pub fn look(value: &str) -> Look {
    let value = scan::head(value.trim(), NEAR);
    if is_stand_in(value) || is_verdict(value) {
        return Look::Harmless;
    }
    // The end of a bold label, as in `**Token rotation:**`.
    let value = value.strip_suffix("**").map_or(value, |label| label.trim_end_matches(':'));
    if listed(STATES, value) || is_filler(value) || is_location(value) {
        return Look::Harmless;
    }
    let pieces: Vec<_> = scan::words(value).collect();
    let is_phrase = value.contains(' ');
    let is_symbol = |c: char| c.is_ascii_punctuation() && !"-_./:".contains(c);
    let has_symbol = !is_phrase && value.trim_end_matches(['?', ',']).contains(is_symbol);
    if !has_symbol && pieces.iter().all(|piece| is_quantity(piece)) && !is_uuid(value) {
        return Look::Number;
    }
    if !has_symbol && pieces.iter().all(|piece| is_wordy(piece)) {
        let parts = names::parts(value);
        return match parts.len() {
            _ if is_said_of_a_secret(value, &parts) => Look::Harmless,
            1 if !is_phrase => Look::Word,
            _ => Look::Name,
        };
    }
    // Generated suffixes are short and lower-case.
    let is_suffix = |piece: &&str| piece.len() <= 10 && !piece.contains(char::is_uppercase);
    let is_numbered = pieces.len() > 1
        && pieces.first().is_some_and(|first| is_wordy(first))
        && pieces.iter().all(|piece| is_wordy(piece) || is_suffix(piece));
    if is_numbered && !has_symbol && !is_uuid(value) {
        let is_complaint = pieces.iter().any(|piece| is_trouble(piece));
        if is_complaint { Look::Harmless } else { Look::NumberedName }
    } else if is_error_code(value) {
        Look::Harmless
    } else if !is_phrase && is_random(value) {
        Look::Random
    } else {
        Look::Mixed
    }
}

/// What a validator says of a field: `is too short (minimum is 12)`.
fn is_verdict(value: &str) -> bool {
    let starts_with_a_verb = |first| listed("is was has must cannot can't does should", first);
    value.split(' ').nth(2).is_some() && value.split(' ').next().is_some_and(starts_with_a_verb)
}

/// A variable, a template's gap, or a value that someone has hidden already.
pub fn is_stand_in(value: &str) -> bool {
    let value = value.trim_start_matches('\\');
    let is_mask = |c: char| "*xX.•…#?-_".contains(c);
    let is_between = |open: char, close: char| {
        value.strip_prefix(open).is_some_and(|rest| {
            let (inner, rest) = take(rest, |c| c.is_alphabetic() || " _-.:/".contains(c));
            !inner.is_empty() && (rest.is_empty() && open != '%' || rest.starts_with(close))
        })
    };
    let is_variable = value.strip_prefix('$').is_some_and(|rest| {
        let (name, rest) = take(rest, |c| c.is_ascii_alphanumeric() || c == '_');
        let is_leet = name.contains(char::is_lowercase) && name.contains(char::is_numeric);
        !name.is_empty() && !is_leet && !rest.trim_end_matches('$').contains(['$', '!', '@', '#'])
    });
    let openings = [REDACTED, "${", "$(", "{{", "{%", "<%", "#{", "%(", "%{", "((", "!Ref", "!Sub"];
    !value.replace(REDACTED, "").contains(char::is_alphanumeric)
        || value.chars().all(is_mask)
        || value.contains("***")
        || is_variable
        || strip_any(value, &openings).is_some()
        || [('<', '>'), ('{', '}'), ('[', ']'), ('(', ')'), ('%', '%')]
            .into_iter()
            .any(|(open, close)| is_between(open, close))
        || listed("%s %v %q !vault !secret", value)
}

/// Where a secret is kept, or the code that fetches it.
pub fn is_location(value: &str) -> bool {
    let is_path = strip_any(value, &["/", "./", "../", "~/"]).is_some_and(|path| {
        let folder = take(path.trim_start_matches('.'), |c| !"/.-_".contains(c)).0;
        is_wordy(folder) && !path.contains(['+', '='])
    });
    let (callee, arguments) = take(value, |c| scan::is_name_char(c) || c == ':');
    let is_call = !callee.is_empty()
        && scan::words(callee).all(is_wordy)
        && arguments.strip_prefix(['(', '[']).is_some_and(|inner| {
            scan::words(inner).all(|word| is_wordy(word) || word.len() == 1)
                && !inner.contains(['!', '@', '#'])
        });
    let stores = ["arn:", "vault:", "ssm:", "file:", "env:", "ref+", "projects/", "C:\\"];
    let is_url = callee.ends_with(':') && arguments.starts_with("//");
    let folders = value.rsplit_once('/').map_or("", |(folders, _)| folders);
    let is_filed = folders.contains('/')
        && !value.contains(|c: char| c.is_ascii_punctuation() && !"/-_.:".contains(c))
        && folders
            .split('/')
            .take(2)
            .all(|name| name.len() > 1 && !name.contains(char::is_uppercase));
    is_path || is_filed || is_call || is_url || strip_any(value, &stores).is_some()
}

/// `parts` are all words.
fn is_said_of_a_secret(value: &str, parts: &[&str]) -> bool {
    let first = parts.first().copied().unwrap_or_default();
    let is_constant = !value.contains(char::is_lowercase);
    let is_field = value.contains('.') && (listed(OWNERS, first) || names::says(value).is_some());
    parts.iter().any(|part| is_trouble(part))
        || is_field
        || listed("your insert replace not no", first)
        || is_constant && (value.contains('_') && names::says(value).is_some() || is_errno(value))
        || listed(TERMS, first)
}

fn is_errno(value: &str) -> bool {
    listed("EACCES EPERM ENOENT ETIMEDOUT EINVAL ENOTFOUND", value) || value.starts_with("ECONN")
}

/// `ORA-01017`, `AADSTS7000215`, `HTTP401`, `0x80070005`.
fn is_error_code(value: &str) -> bool {
    let (family, number) = take(value, |c| c.is_ascii_uppercase());
    let is_number = !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
    is_number && listed("E ERR HTTP AADSTS SQLSTATE", family)
        || value.len() <= 18 && value.starts_with("0x")
}

/// A number, perhaps with a unit, or a part of a time.
fn is_quantity(piece: &str) -> bool {
    let (digits, unit) = take(piece, |c| c.is_ascii_digit());
    let is_time = unit.strip_prefix('T').is_some_and(|hour| hour.len() == 2);
    (1..20).contains(&digits.len())
        && (unit.is_empty() || is_time || listed("s ms m h d k b kb mb gb z x xx min days", unit))
}

/// One word or several run together, as against letters that a machine chose.
fn is_wordy(piece: &str) -> bool {
    const LONGEST_WORD: usize = 19;
    let is_version = piece.strip_prefix('v').is_some_and(|number| number.parse::<u8>().is_ok());
    if is_version || !piece.contains(|c: char| c.is_ascii()) {
        return true;
    }
    if !piece.chars().all(char::is_alphabetic) {
        return listed(TERMS, piece);
    }
    let humps = names::parts(piece);
    let is_sayable = |hump: &&str| {
        hump.len() <= 5
            || hump.len() <= LONGEST_WORD && hump.contains(|c| "aeiouyAEIOUY".contains(c))
    };
    (humps.len() <= 2 || piece.len() * 2 >= humps.len() * 7) && humps.iter().all(is_sayable)
}

fn is_uuid(value: &str) -> bool {
    value.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

fn is_random(value: &str) -> bool {
    const SHORTEST: usize = 16;
    const LONG: usize = 20;
    let class = |c: char| (c.is_ascii_digit(), c.is_ascii_uppercase());
    let longest = scan::words(value).map(str::len).max().unwrap_or(0);
    let changes = scan::words(value)
        .flat_map(|word| word.chars().zip(word.chars().skip(1)))
        // A capital starts a word.
        .filter(|(one, next)| {
            class(*one) != class(*next) && !(class(*one).1 && next.is_lowercase())
        })
        .count();
    is_uuid(value) || longest >= LONG || value.len() >= SHORTEST && changes * 4 >= value.len()
}

/// Letters and digits that make no word, name, id or time, so that little else needs to be known.
pub fn is_jumble(value: &str) -> bool {
    let has = |test: fn(char) -> bool| value.contains(test);
    let has_symbol = value.contains(['!', '@', '#', '$', '%', '^', '&', '*']) && !is_address(value);
    // `OAuth2Client` and `Route53Resolver` are words around a number.
    let runs = || value.split(|c: char| !c.is_alphabetic()).flat_map(names::parts);
    let is_made_of_words = runs().map(str::len).sum::<usize>() >= runs().count() * 3;
    let is_leet = value.as_bytes().windows(4).any(|four| {
        matches!(four, [a, b'0'..=b'9', b'a'..=b'z', b'a'..=b'z'] if a.is_ascii_alphabetic())
    });
    let is_cased = has(char::is_uppercase) && has(char::is_lowercase);
    value.len() >= 8
        && has(char::is_numeric)
        && (has_symbol || is_cased && (is_leet || !is_made_of_words))
        && !value.trim_end_matches('=').contains('=')
        && look(value) >= Look::Mixed
}

/// `app@db1.example.com`, `shop#412`.
fn is_address(value: &str) -> bool {
    let (_, after) = value.split_once(['@', '#']).unwrap_or_default();
    !value.contains(char::is_uppercase)
        && !after.is_empty()
        && after.chars().all(scan::is_name_char)
}

/// The text that `value` is the Base64 of.
pub fn decoded(value: &str) -> Option<String> {
    let text = String::from_utf8(STANDARD.decode(value).ok()?).ok()?;
    text.chars().all(|c| c.is_ascii_graphic() || c.is_ascii_whitespace()).then_some(text)
}
