//! Secrets in sentences, some words away from their name.

use super::{
    named::{Name, after_emphasis},
    names::{self, Says},
    scan::{self, Value, head, listed, skip_blanks, strip_any},
    values::{self, Binding, Look},
};

/// `the password is x`, `changed the token for ci to x`.
pub fn sentence<'a>(name: &Name<'a>) -> Option<&'a str> {
    const CHANGES: &str = "changed change reset set rotated rotate updated update setting";
    let after = name.after_closing().0;
    if let Some(rest) = strip_any(after, &["是", "为", "為", "は"]) {
        return name.value_in(skip_blanks(rest), Binding::Loose);
    }
    let words: Vec<_> = scan::first_line(after.strip_prefix(' ')?).split(' ').take(9).collect();
    let has_subject = words.first().is_some_and(|word| listed("for of on from", word));
    let is_change = || {
        let around = scan::words(name.place.line_before()).rev().take(5);
        around.chain(words.iter().copied().take(3)).any(|word| listed(CHANGES, word))
    };
    let mut is_announced = false;
    for word in &words {
        let plain = word.trim_end_matches(':');
        if listed("is was ist lautet es est é", plain) || listed("to from", plain) && is_change() {
            is_announced = true;
        } else if listed("now still just actually currently has been", plain)
            || listed(CHANGES, plain)
        {
            continue;
        } else if std::mem::take(&mut is_announced) {
            let value = Value::read(name.place.at(word).onwards());
            let is_literal = value.is_quoted && name.says == Says::Password;
            let secret =
                name.secret(value, if is_literal { Binding::Field } else { Binding::Loose });
            // `changed the password from x to y` has two.
            let next =
                value.rest.strip_prefix(" to ").and_then(|to| name.value_in(to, Binding::Loose));
            return secret
                .map(|first| name.place.at(first).through(next.unwrap_or(first)))
                .or(next);
        } else if !has_subject || word.ends_with(['.', ',', ';']) {
            break;
        }
    }
    None
}

/// `Password (prod): x`, `password for admin: x`.
pub fn after_remark<'a>(name: &Name<'a>) -> Option<&'a str> {
    let after = name.place.after();
    strip_any(after, &[" (", " for ", " of "]).filter(|_| name.says >= Says::Secret)?;
    let (remark, _) = head(scan::first_line(after), 50).split_once(':')?;
    let rest =
        after_emphasis(name.place.at(remark).after().strip_prefix(':')?).strip_prefix(' ')?;
    let is_message = scan::words(remark).any(values::is_trouble);
    name.value_in(skip_blanks(rest), Binding::Loose).filter(|_| !is_message)
}

/// Whatever the syntax, a jumble shortly after such a name is its value: `creds are admin / x`.
pub fn jumbles_after<'a>(name: &Name<'a>) -> Vec<&'a str> {
    const MOST_WORDS: usize = 7;
    // A link's id may spell `pw` by chance.
    if name.says < Says::Likely || values::look(name.place.text) == Look::Random {
        return Vec::new();
    }
    let line = scan::first_line(name.place.after());
    let clause = line.split_inclusive(". ").next().unwrap_or_default();
    let pieces = clause.split(|c: char| c.is_whitespace() || "\"'`()[]{}<>|,;:\\".contains(c));
    let words = pieces.filter(|piece| piece.contains(char::is_alphanumeric)).take(MOST_WORDS);
    // Past `request id` or `user=`, a jumble is something else's.
    let is_same_subject = |word: &&str| {
        !names::is_fact(word)
            && !values::is_trouble(word)
            && (!word.contains('=') || values::is_jumble(word))
            && !is_key(name.place.at(word).after())
    };
    let words = words.take_while(is_same_subject);
    let jumbles = words.filter(|word| values::is_jumble(word.trim_end_matches('.')));
    // A bracket or a colon may be a part of it.
    jumbles.map(|word| Value::bare(name.place.at(word).onwards()).whole()).collect()
}

/// Whether the word before `after` is a quoted key.
fn is_key(after: &str) -> bool {
    let closed = scan::opening_quote(after).map(|(_, rest)| rest);
    closed.is_some_and(|rest| rest.starts_with([':', '=']))
}
