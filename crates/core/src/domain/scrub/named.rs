//! Secrets that stand next to their name, in each way of writing the two.

use super::{
    Example, consoles,
    names::{self, FOREIGN_PASSWORDS, Says},
    prose,
    scan::{self, NEAR, Place, Value, head, listed, skip_blanks, strip_any, take, take_last},
    tables,
    values::{self, Binding, Look},
};

const LONGEST_NAME: usize = 80;
const SCHEMES: &str = "basic bearer token apikey api-key key negotiate ntlm oauth splunk geniekey \
    ssws bot jwt";

type Find = for<'a> fn(&Name<'a>) -> Vec<&'a str>;

pub const RULES: [(Example, Find); 22] = [
    ("SECRET_KEY_BASE=«f3a9c1» rails s", |name| Vec::from_iter(separated(name))),
    ("passphrase: «purple monkey dishwasher»", |name| Vec::from_iter(phrase(name))),
    ("password: |\n  «swordfish»\nport: 5432", |name| Vec::from_iter(below(name))),
    ("- name: DB_PASSWORD\n  value: «swordfish»", |name| Vec::from_iter(name_then_value(name))),
    ("define('DB_PASSWORD', '«swordfish»');", |name| Vec::from_iter(argument(name))),
    ("<password>«swordfish»</password>", |name| Vec::from_iter(element(name))),
    ("login --password «swordfish» --user app", |name| Vec::from_iter(flag(name))),
    ("ALTER ROLE app PASSWORD '«swordfish»'", |name| Vec::from_iter(beside(name))),
    ("machine db login app password «swordfish»", |name| Vec::from_iter(directive(name))),
    ("the password for staging is «hunter22», sorry", |name| {
        Vec::from_iter(prose::sentence(name))
    }),
    ("Cookie: theme=dark; sid=«a81x»", cookies),
    ("| Password | «swordfish» |", |name| Vec::from_iter(tables::next_cell(name))),
    ("user | password\n-----+-----\napp | «swordfish»", tables::column),
    ("INSERT INTO u (name, password) VALUES ('app', '«swordfish»')", tables::inserted),
    ("Password (prod): «hunter22»", |name| Vec::from_iter(prose::after_remark(name))),
    ("put --name /prod/db_password --type Text --value «swordfish»", |name| {
        Vec::from_iter(consoles::later_flag(name))
    }),
    ("~ password = \"«swordfish»\" -> \"«marlin»\"", |name| {
        Vec::from_iter(consoles::changed_to(name))
    }),
    ("cache:6379> auth default «swordfish»", |name| Vec::from_iter(consoles::at_a_prompt(name))),
    ("get(url, auth=('app', '«swordfish»'))", |name| Vec::from_iter(login_pair(name))),
    ("the creds are admin / «Xk29fj!q»", prose::jumbles_after),
    ("<entry key='db.password'>«swordfish»</entry>", |name| Vec::from_iter(attribute(name))),
    ("{'value': '«swordfish»', 'name': 'DB_PASSWORD'}", |name| {
        Vec::from_iter(value_then_name(name))
    }),
];

/// A name that speaks of a secret, where it stands.
pub struct Name<'a> {
    pub place: Place<'a>,
    pub says: Says,
}

impl<'a> Name<'a> {
    /// The whole name of which `stem` is a part.
    fn around(stem: Place<'a>) -> Option<Self> {
        if FOREIGN_PASSWORDS.iter().any(|word| word.eq_ignore_ascii_case(stem.text)) {
            return Some(Self { place: stem, says: Says::Password });
        }
        let mut start = take_last(scan::tail(stem.all_before(), LONGEST_NAME), scan::is_name_char);
        if stem.at(start).all_before().ends_with('\\') {
            start = start.strip_prefix(['n', 't']).unwrap_or(start);
        }
        // Markdown may escape each underscore.
        let after = head(stem.after(), LONGEST_NAME);
        let is_inside = |(at, c): &(usize, char)| {
            scan::is_name_char(*c) || after.get(*at..).is_some_and(|rest| rest.starts_with("\\_"))
        };
        let end = head(after, after.char_indices().take_while(is_inside).count());
        let mut place = stem.at(stem.at(start).through(end).trim_end_matches(['.', '-', '_']));
        let earlier = place.before().strip_suffix([' ', '\\']).unwrap_or_default();
        let kind = take_last(earlier, |c| scan::is_name_char(c) || c == '=');
        // `API key` is one name.
        if listed("key _key", place.text) && !kind.is_empty() && !kind.contains(['-', '=']) {
            let both = stem.at(stem.at(kind).through(place.text));
            place = if names::says(both.text) == Some(Says::Perhaps) { place } else { both };
        }
        Some(Self { place, says: names::says(place.text)? })
    }

    pub fn hides(&self, binding: Binding, value: &str) -> bool {
        values::is_secret(self.place.text, self.says, binding, value)
    }

    /// The secret with which `text` starts, if it is one.
    pub fn value_in(&self, text: &'a str, binding: Binding) -> Option<&'a str> {
        self.secret(Value::read(text), binding)
    }

    pub fn secret(&self, value: Value<'a>, binding: Binding) -> Option<&'a str> {
        // `Bearer realm="shop"` asks for one.
        if value.text.ends_with('=')
            && value.rest.starts_with('"')
            && values::look(value.text.trim_end_matches('=')) <= Look::Word
        {
            return None;
        }
        let (first, rest) = take(value.text, |c| c.is_ascii_alphabetic() || c == '-');
        let is_header = self.has_part("authorization auth bearer token");
        let after_first = skip_blanks(self.place.at(rest).onwards());
        if is_header && listed(SCHEMES, first) && self.place.at(rest).onwards().starts_with(' ') {
            let credential = Value::bare(after_first);
            let firmness = if credential.is_last() { binding } else { Binding::Loose };
            let is_secret = values::is_secret("token", Says::Secret, firmness, credential.text);
            return is_secret.then(|| credential.whole());
        }
        // In `get token: oauth2: refused` and `password: user=app`, the value is the next name.
        let (word, rest) = take(value.text, scan::is_name_char);
        let is_next_name = !value.is_quoted
            && binding != Binding::Assigned
            && (rest == ":" || rest.starts_with('=') && !rest.ends_with('='))
            && values::look(word) < Look::Random;
        (!is_next_name && self.hides(binding, value.text)).then(|| value.whole())
    }

    fn has_part(&self, list: &str) -> bool {
        names::parts(self.place.text).iter().any(|part| listed(list, part))
    }

    fn previous_word(&self) -> &'a str {
        scan::words(self.place.line_before()).next_back().unwrap_or_default()
    }

    /// It labels a value, and is not the last word of a message such as `cannot read password:`.
    fn is_label(&self) -> bool {
        let line = self.place.line_before();
        let clause = line.rsplit(['{', ',', '|', '(']).next().unwrap_or_default();
        let is_message = |word| {
            values::is_trouble(word)
                || values::is_filler(word)
                || word.ends_with("ing") && word != "staging"
                || listed("bad wrong get read enter", word)
        };
        let is_variable = self.place.text.contains(['_', '.']);
        let is_login = scan::words(clause).any(|word| listed("user username login", word))
            && clause.contains(':');
        !line.ends_with('/')
            && (is_variable
                || !scan::words(clause).any(is_message)
                    && (is_login || scan::words(clause).count() <= 2))
    }

    /// What follows the quotes or emphasis that close it, and whether it was in quotes.
    pub fn after_closing(&self) -> (&'a str, bool) {
        let after = self.place.after();
        let closed = scan::opening_quote(after).filter(|(quote, _)| !quote.ends_with(['*', '`']));
        let rest = closed.map_or(after, |(_, rest)| rest);
        (rest.trim_start_matches(['*', '_', '`', ']']), closed.is_some())
    }
}

pub fn find<'a>(stem: Place<'a>) -> Vec<&'a str> {
    let Some(name) = Name::around(stem) else { return Vec::new() };
    RULES.iter().flat_map(|(_, find)| find(&name)).collect()
}

/// Whether `text` starts with an assignment or a colon, and what follows that.
fn separator(text: &str) -> Option<(bool, &str)> {
    let text = skip_blanks(text);
    if strip_any(text, &["::", "://"]).is_some() {
        return None;
    }
    let colon = || strip_any(text, &["===", "==", "->", ":", "：", "%3A"]);
    match strip_any(text, &["=>", ":=", "?=", "=", "%3D", "\\u003d"]) {
        Some(rest) if !rest.starts_with('=') => Some((true, rest)),
        _ => Some((false, after_emphasis(colon()?))),
    }
}

/// `**Password:** x` closes its emphasis after the colon.
pub fn after_emphasis(text: &str) -> &str {
    let closed = strip_any(text, &["**", "__", "*", "_", "</b>", "</strong>"]);
    closed.filter(|rest| rest.starts_with([' ', '\n'])).unwrap_or(text)
}

/// Past what wraps a value in a list, an option or a byte string.
fn unwrapped(text: &str) -> &str {
    let calls = ["Some(", "crypt(", "md5(", "password(", "SecretStr("];
    let inner = strip_any(text, &calls)
        .or(strip_any(text, &["[]string{", "[", "<<", "b", "u", "N", "E", "@"]));
    let is_wrapped = |inner: &&str| {
        scan::opening_quote(skip_blanks(inner)).is_some()
            || text.starts_with('[') && listed(SCHEMES, take(inner, char::is_alphabetic).0)
            || text.starts_with('[') && values::look(Value::bare(inner).text) == Look::Random
    };
    inner.filter(is_wrapped).map_or(text, skip_blanks)
}

fn separated<'a>(name: &Name<'a>) -> Option<&'a str> {
    let (after, is_name_quoted) = name.after_closing();
    let (is_assignment, rest) = separator(after)?;
    let is_spaced = rest.starts_with([' ', '\t']);
    // `${PASSWORD:-default}`
    let default = rest.strip_prefix('-').filter(|_| name.place.before().ends_with("${"));
    let value = Value::read(unwrapped(default.unwrap_or(skip_blanks(rest))));
    let binding = match is_assignment || default.is_some() {
        _ if name.previous_word().eq_ignore_ascii_case("unexpected") => Binding::Loose,
        // `password= host=db` has none.
        true if is_spaced && !after.starts_with([' ', '\t']) && !value.is_quoted => Binding::Loose,
        true => Binding::Assigned,
        false if is_name_quoted && (value.is_quoted || value.is_last()) => Binding::Assigned,
        false if value.is_quoted && name.says == Says::Password => Binding::Assigned,
        false if name.has_part("authorization") => Binding::Assigned,
        false if (value.is_quoted || is_spaced && value.is_last()) && name.is_label() => {
            Binding::Field
        }
        false => Binding::Loose,
    };
    let is_bracket = !value.is_quoted && value.text.starts_with(['{', '[']);
    name.secret(value, binding).filter(|_| !is_bracket || value.text.len() > 8 && value.is_last())
}

/// A config file's password runs to the end of its line.
fn phrase<'a>(name: &Name<'a>) -> Option<&'a str> {
    let starts_line = name.place.line_before().trim().is_empty();
    let is_key = !name.place.text.starts_with(char::is_uppercase);
    if name.says != Says::Password || !starts_line || !is_key {
        return None;
    }
    let (_, rest) = separator(name.place.after()).filter(|(_, rest)| rest.starts_with(' '))?;
    let line = scan::first_line(rest).trim();
    let is_plain = |word: &str| {
        word.chars().all(char::is_alphanumeric) && values::look(word) != Look::Harmless
    };
    let is_phrase = (3..=8).contains(&line.split(' ').count()) && line.split(' ').all(is_plain);
    is_phrase.then_some(line)
}

/// A YAML block, or a value alone on the next line.
fn below<'a>(name: &Name<'a>) -> Option<&'a str> {
    let (_, rest) = separator(name.after_closing().0)?;
    if let Some(block) = yaml_block(name.place, skip_blanks(rest)) {
        let is_secret = name.hides(Binding::Assigned, scan::first_line(block));
        return is_secret.then_some(block);
    }
    let next = skip_blanks(rest).strip_prefix('\n')?.trim_start();
    let value = Value::read(next.strip_prefix("```").map_or(next, str::trim_start));
    name.secret(value, Binding::Loose).filter(|_| value.is_last())
}

/// The lines under `key: |`, where `rest` starts at the bar.
pub fn yaml_block<'a>(key: Place<'a>, rest: &'a str) -> Option<&'a str> {
    const MOST_LINES: usize = 100;
    let rest = skip_blanks(rest.strip_prefix(['|', '>'])?.trim_start_matches(['-', '+']));
    let depth = key.line_before().len();
    let is_inside = |line: &&str| line.len() - skip_blanks(line).len() > depth;
    let mut lines = rest.strip_prefix('\n')?.split('\n').take(MOST_LINES).take_while(is_inside);
    let first = skip_blanks(lines.next()?);
    Some(key.at(first).through(lines.last().unwrap_or(first)))
}

/// The name is itself a value, as in a container's variables, `<add key= value=>` or a HAR file.
fn name_then_value<'a>(name: &Name<'a>) -> Option<&'a str> {
    let mut following = scan::words(head(name.place.after(), 100));
    let word = following.find(|word| !listed("name key n quot", word))?;
    let rest = name.place.at(word).after();
    let is_element = rest.starts_with('>') && listed("value string", word);
    if !is_element && !listed("value nvalue parametervalue", word) {
        return None;
    }
    if is_element {
        let inner = take(head(rest.get(1..)?, NEAR), |c| c != '<').0;
        return name.hides(Binding::Assigned, inner).then_some(inner);
    }
    let is_flag = name.place.at(word).before().ends_with("--");
    let rest = scan::opening_quote(rest).map_or(rest, |(_, rest)| rest);
    let rest = skip_blanks(separator(rest).map(|(_, rest)| rest).or(is_flag.then_some(rest))?);
    let value = Value::read(rest);
    match yaml_block(name.place.at(word), rest) {
        Some(block) => (name.says >= Says::Secret).then_some(block),
        None => name.secret(value, Binding::Assigned),
    }
}

/// The same pair in the other order, within one object.
fn value_then_name<'a>(name: &Name<'a>) -> Option<&'a str> {
    let before = name.place.before();
    let object = before.rsplit(['{', '<']).next()?.rsplit("- ").next()?;
    let mut earlier = scan::words(object);
    let first = earlier.next().filter(|word| listed("value", word))?;
    earlier.next_back().filter(|word| listed("name key", word))?;
    let rest = name.place.at(first).after();
    let (_, rest) = separator(scan::opening_quote(rest).map_or(rest, |(_, rest)| rest))?;
    name.value_in(skip_blanks(rest), Binding::Assigned)
}

/// The name is in an attribute, and the value is the element's text.
fn attribute<'a>(name: &Name<'a>) -> Option<&'a str> {
    let (after, _) = Some(name.after_closing()).filter(|(_, is_quoted)| *is_quoted)?;
    let (value, rest) = take(head(after.strip_prefix('>')?, NEAR), |c| c != '<');
    // A form's label or heading repeats the name.
    let is_value = rest.starts_with("</") && !value.contains(' ') && !listed("password", value);
    (is_value && name.hides(Binding::Assigned, value)).then_some(value)
}

/// `setPassword("x")`, or the second of a pair such as `["Authorization", "Basic x"]`.
fn argument<'a>(name: &Name<'a>) -> Option<&'a str> {
    let (after, is_quoted) = name.after_closing();
    let is_erlang = name.place.before().ends_with('{');
    let rest = after.strip_prefix(if is_quoted || is_erlang { ',' } else { '(' })?;
    let value = Value::quoted(unwrapped(rest.trim_start()))?;
    let opening = name.place.before().trim_end_matches(['"', '\'', '\\']);
    // Any two names may follow each other in a list of fields.
    let is_setting = match is_quoted {
        true => opening.ends_with('(') && name.place.text.contains(['_', '.']),
        false => name.says == Says::Password && !name.has_part("get read getpass"),
    };
    let binding = if is_setting { Binding::Assigned } else { Binding::Loose };
    name.secret(value, binding).filter(|_| is_quoted || name.says > Says::Perhaps)
}

/// A user and a password, in a tuple or a call.
fn login_pair<'a>(name: &Name<'a>) -> Option<&'a str> {
    let after = name.place.after();
    let inside = separator(after).map_or(after, |(_, rest)| skip_blanks(rest)).strip_prefix('(')?;
    let user = Value::quoted(inside).filter(|_| name.has_part("auth credentials credential"))?;
    let password = Value::quoted(skip_blanks(user.rest.strip_prefix(',')?))?;
    let is_secret = values::is_secret("password", Says::Password, Binding::Assigned, password.text);
    (is_secret && password.rest.starts_with(')')).then_some(password.text)
}

fn element<'a>(name: &Name<'a>) -> Option<&'a str> {
    let before = name.place.before();
    let before =
        before.strip_suffix(':').map_or(before, |ns| ns.trim_end_matches(scan::is_name_char));
    let marks = [("<", ">"), ("&lt;", "&gt;"), ("\\u003c", "\\u003e")];
    let (open, close) = marks.into_iter().find(|(open, _)| before.ends_with(open))?;
    let (attributes, _) = head(name.place.after(), NEAR).split_once(close)?;
    let inner = name.place.at(attributes).after().strip_prefix(close)?.trim_start();
    let value = match inner.strip_prefix("<![CDATA[") {
        Some(inner) => head(inner, NEAR).split_once("]]>")?.0,
        None => inner.split_once(open).filter(|(_, rest)| rest.starts_with('/'))?.0,
    };
    name.hides(Binding::Assigned, value).then(|| value.trim_end())
}

fn flag<'a>(name: &Name<'a>) -> Option<&'a str> {
    let (after, is_quoted) = name.after_closing();
    // In a list of arguments, in JSON or YAML.
    let listed_next =
        after.strip_prefix('\n').and_then(|next| skip_blanks(next).strip_prefix("- "));
    let spaced =
        || if is_quoted { after.strip_prefix(',') } else { name.place.after().strip_prefix(' ') };
    let rest = listed_next.or_else(spaced)?;
    let value = Value::read(skip_blanks(rest));
    let is_pair = value.text.trim_end_matches('=').contains('=') && name.says < Says::Password;
    let is_flag = name.place.text.starts_with('-') && !value.text.starts_with('-') && !is_pair;
    name.secret(value, Binding::Assigned).filter(|_| is_flag)
}

/// With only a space between them.
fn beside<'a>(name: &Name<'a>) -> Option<&'a str> {
    let rest = skip_blanks(after_emphasis(name.place.after()).strip_prefix([' ', '\t'])?);
    let value = Value::read(unwrapped(rest));
    let is_literal =
        value.is_quoted && name.says == Says::Password && !rest.starts_with(['`', '*']);
    // `auth svc-7`, `key a3f9…` and `secret db01` go on to name a thing.
    let least = match name.says {
        _ if is_literal => return name.secret(value, Binding::Assigned),
        Says::Password => Look::Mixed,
        Says::Secret if name.place.text.contains('_') || value.text.len() >= 10 => Look::Mixed,
        _ if name.has_part("bearer") => Look::Mixed,
        Says::Secret | Says::Likely => Look::Random,
        Says::Perhaps => return None,
    };
    let is_aside = rest.starts_with(['(', '[', '{', '-', '#', '@', '<', '=', ':', '|']);
    name.secret(value, Binding::Loose).filter(|_| !is_aside && values::look(value.text) >= least)
}

/// A line of netrc, of a Dockerfile, or of a server's config or console.
fn directive<'a>(name: &Name<'a>) -> Option<&'a str> {
    let value = Value::read(skip_blanks(name.place.after().strip_prefix([' ', '\t'])?));
    let mut earlier = name.place.before().split_whitespace().rev();
    let is_netrc = name.place.text == "password"
        && earlier.nth(1) == Some("login")
        && earlier.any(|word| word.ends_with("machine") || word == "default");
    let is_setting =
        name.place.text.contains('_') || listed("requirepass masterauth", name.place.text);
    let is_stated = listed("set env", name.previous_word())
        || name.place.line_before().trim().is_empty()
            && !name.place.text.contains(char::is_uppercase);
    let is_value = !value.text.starts_with(['=', ':', '|', '-']);
    let is_directive = is_netrc || is_setting && is_stated && value.is_last();
    name.secret(value, Binding::Assigned).filter(|_| is_directive && is_value)
}

fn cookies<'a>(name: &Name<'a>) -> Vec<&'a str> {
    const MOST: usize = 50;
    let is_header = listed("cookie set-cookie --cookie http_cookie", name.place.text);
    let after = name.after_closing().0;
    let rest = separator(after).map_or(after.trim_start_matches(','), |(_, rest)| rest);
    let rest = skip_blanks(rest).trim_start_matches('[');
    let mut rest = scan::opening_quote(rest).map_or(rest, |(_, inner)| inner);
    let mut found = Vec::new();
    for _ in (0..MOST).filter(|_| is_header) {
        let (cookie, after) = take(head(rest, LONGEST_NAME), scan::is_name_char);
        let Some(after) = name.place.at(after).onwards().strip_prefix('=') else { break };
        let value = Value::read(after);
        let is_session = names::says(cookie).is_some() || cookie.ends_with("sid");
        let least = if is_session { Look::Number } else { Look::NumberedName };
        let is_attribute = listed("path domain expires max-age samesite", cookie);
        let is_secret = values::look(value.text) >= least && !is_attribute;
        let text = if is_secret { value.whole() } else { value.text };
        found.extend(is_secret.then_some(text));
        let Some(next) = name.place.at(text).after().strip_prefix(';') else { break };
        rest = skip_blanks(next);
    }
    found
}
