//! Secrets that a tool takes or prints apart from their name.

use super::{
    named::Name,
    scan::{self, Value, skip_blanks, strip_any},
    values::Binding,
};

/// The name is one flag's value, and the secret a later one's.
pub fn later_flag<'a>(name: &Name<'a>) -> Option<&'a str> {
    let mut earlier = name.place.line_before().split(' ').rev().take(2);
    earlier.find(|word| word.starts_with("--name") || word.starts_with("--key"))?;
    let (flags, _) = scan::first_line(name.place.after()).split_once(" --value")?;
    let rest = strip_any(name.place.at(flags).after(), &[" --value ", " --value="])?;
    name.value_in(skip_blanks(rest), Binding::Assigned)
}

/// The new value in a plan or a diff.
pub fn changed_to<'a>(name: &Name<'a>) -> Option<&'a str> {
    let rest = strip_any(skip_blanks(name.after_closing().0), &["=", ":"])?;
    let old = Value::read(skip_blanks(rest));
    let new = Value::read(strip_any(old.rest, &[" -> ", " => ", " → "])?);
    name.secret(new, if new.is_quoted { Binding::Assigned } else { Binding::Loose })
}

/// Redis's `AUTH [user] password`, at its prompt.
pub fn at_a_prompt<'a>(name: &Name<'a>) -> Option<&'a str> {
    let prompt = name.place.line_before().strip_suffix("> ")?;
    if !name.place.text.eq_ignore_ascii_case("auth") || !prompt.contains(':') {
        return None;
    }
    let arguments = scan::first_line(name.place.after().strip_prefix(' ')?);
    let words: Vec<_> = arguments.split_whitespace().collect();
    let password = Value::read(words.last().filter(|_| words.len() <= 2)?).text;
    (!super::values::is_stand_in(password)).then_some(password)
}
