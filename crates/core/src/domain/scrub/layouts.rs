//! Secrets that are known by their place: in an address, a key file, a manifest or a statement.

use super::{
    Example, named,
    scan::{self, NEAR, Place, Value, head, listed, skip_blanks, strip_any, take, take_last},
    values::{self, Look},
};

pub type Find = for<'a> fn(Place<'a>) -> Vec<&'a str>;

/// An example, the texts at which the rule is tried, and the rule.
pub const RULES: [(Example, &[&str], Find); 10] = [
    ("postgres://app:«p@ss/w0rd»@db:5432/shop", &["://", ":\\/\\/"], |at| {
        Vec::from_iter(url(at))
    }),
    ("app:«swordfish»@tcp(db:3306)/shop", &["@"], |at| Vec::from_iter(dsn(at))),
    ("jdbc:oracle:thin:app/«swordfish»@db", &[":thin:", "sqlplus ", "expdp ", "impdp "], |at| {
        Vec::from_iter(oracle(at))
    }),
    (
        "db:5432:shop:app:«swordfish»",
        &[":543", ":6432:", ":6543:", ":15432:", ":2506", ":26257:", ":*:"],
        |at| Vec::from_iter(pgpass(at)),
    ),
    ("CREATE USER app IDENTIFIED BY '«swordfish»';", &["identified "], |at| {
        Vec::from_iter(identified(at))
    }),
    ("OTLP_HEADERS=x-team=«Zq8x1Lm4Vb7Nc2Kd9Rt5»,x-set=shop", &["_headers="], header_values),
    ("sent Basic «YXBwOnN3b3JkZmlzaA==» twice", &["basic "], |at| Vec::from_iter(basic(at))),
    ("«-----BEGIN EC PRIVATE KEY-----\nMHcCAQEEIB3x» and no more", &["-----BEGIN "], |at| {
        Vec::from_iter(private_key(at))
    }),
    ("it ends\n«Zq8x1Lm4Vb7Nc2Kd9Rt5\nWy3H\n-----END PRIVATE KEY-----»", &["-----END "], |at| {
        Vec::from_iter(end_of_private_key(at))
    }),
    (
        "kind: Secret\ndata:\n  dsn: «cGc6Ly9kYg==»\ntype: Opaque",
        &["data:", "data\"", "data\\"],
        manifest,
    ),
];

fn ends_address(c: char) -> bool {
    c.is_whitespace() || matches!(c, '"' | '\'' | '`')
}

fn url(scheme: Place<'_>) -> Option<&str> {
    const LONGEST: usize = 4096;
    let after = head(scheme.after(), LONGEST);
    let is_next_url = |at: usize| after.get(at..).is_some_and(|rest| rest.starts_with(scheme.text));
    let end =
        after.char_indices().find(|(at, c)| ends_address(*c) || *c == ':' && is_next_url(*at));
    let address = end.map_or(after, |(end, _)| head(after, end));
    let (user, rest) = take(address, |c| !":/?#".contains(c));
    let host_first = take(rest.strip_prefix(':').unwrap_or_default(), |c| c.is_ascii_digit());
    let has_port = !host_first.0.is_empty() && host_first.1.starts_with(['/', '?', ',']);
    let Some(rest) = rest.strip_prefix(':').filter(|rest| rest.contains('@') && !has_port) else {
        // A Sentry DSN or a Git remote has its token in the user's place.
        let token = user.split_once('@')?.0;
        return (values::look(token) == Look::Random).then_some(token);
    };
    // A password may hold `@` and `/`, and so may the path.
    let is_before_host = |at: &usize| {
        let host = take(rest.get(at + 1..).unwrap_or_default(), |c| !"/?,@".contains(c));
        host.0.contains(['.', ':']) && !host.1.starts_with('@')
    };
    let mut marks = rest.match_indices('@').map(|(at, _)| at);
    let end = marks.find(is_before_host).or(rest.rfind('@'))?;
    let (password, host) = rest.split_at(end);
    let is_token_first = values::look(user) == Look::Random && password.len() < user.len();
    let secret = if is_token_first { scheme.at(user).through(password) } else { password };
    (!host.starts_with("@sha256:") && !values::is_stand_in(secret) && !user.starts_with('['))
        .then_some(secret)
}

/// An address without a scheme, as Go's MySQL driver takes it.
fn dsn(at: Place<'_>) -> Option<&str> {
    let (host, rest) = take(head(at.after(), NEAR), scan::is_name_char);
    let port = take(rest.strip_prefix(':').unwrap_or_default(), |c| c.is_ascii_alphanumeric()).0;
    let is_server = rest.starts_with('(')
        && (host.is_empty() || listed("tcp tcp6 unix cloudsql", host))
        || host.is_empty() && rest.starts_with('/')
        || port.parse::<u16>().is_ok();
    let login = take_last(is_server.then(|| at.before())?, |c| !ends_address(c));
    let (user, password) = login.split_once(':').filter(|_| !login.contains("://"))?;
    let user = take_last(user, scan::is_name_char);
    let is_login = !user.is_empty() && !listed("mailto sip ssh jdbc host from to", user);
    (is_login && !values::is_stand_in(password)).then_some(password)
}

fn oracle(before: Place<'_>) -> Option<&str> {
    let mut words = scan::first_line(before.after()).split(' ');
    let login = words.find(|word| !word.starts_with('-'))?.trim_start_matches(['"', '\'']);
    let (user, rest) = take(login, |c| c.is_ascii_alphanumeric() || c == '_');
    let rest = take(rest.strip_prefix('/')?, |c| !ends_address(c)).0;
    let password = rest.rsplit_once('@').map_or(rest, |(password, _)| password);
    (!user.is_empty() && !values::is_stand_in(password)).then_some(password)
}

fn pgpass(port: Place<'_>) -> Option<&str> {
    let host = take_last(port.before(), |c| scan::is_name_char(c) || c == '*');
    let line = take(head(port.onwards(), NEAR), |c| !ends_address(c)).0;
    let mut fields = line.splitn(5, ':').skip(1);
    let [number, database, user, password] = [(); 4].map(|()| fields.next().unwrap_or_default());
    let is_name = |field: &str| {
        field == "*"
            || field.starts_with(char::is_alphabetic)
                && field.chars().all(|c| scan::is_name_char(c) || c == '@')
    };
    let is_entry = !host.is_empty()
        && !port.at(host).before().ends_with(':')
        && (number == "*" || number.len() >= 4 && number.parse::<u16>().is_ok())
        && [database, user].into_iter().all(is_name);
    (is_entry && !values::is_stand_in(password)).then_some(password)
}

fn identified(word: Place<'_>) -> Option<&str> {
    let after = word.after();
    let method = strip_any(after, &["with ", "via "]).map(|rest| take(rest, scan::is_name_char).1);
    let rest = strip_any(skip_blanks(method.unwrap_or(after)), &["by ", "as ", "using "])?;
    let value = Value::read(strip_any(rest, &["password "]).unwrap_or(rest));
    // People identify things too.
    let is_sql = word.text.starts_with("ID")
        || value.is_quoted && scan::words(word.before()).any(|word| listed("user grant", word));
    (is_sql && !values::is_stand_in(value.text) && !listed("random values", value.text))
        .then(|| value.whole())
}

fn basic(scheme: Place<'_>) -> Option<&str> {
    let value = take(head(scheme.after(), NEAR), scan::is_base64_char).0;
    values::decoded(value).filter(|login| login.len() > 3 && login.contains(':')).map(|_| value)
}

/// Such a variable is there to carry a key, under whatever name its vendor chose.
fn header_values(variable: Place<'_>) -> Vec<&str> {
    let list = Value::quoted(variable.after()).map(|quoted| quoted.text);
    let list = list.unwrap_or_else(|| take(head(variable.after(), NEAR), |c| !ends_address(c)).0);
    let given = list.split(',').filter_map(|header| Some(header.split_once('=')?.1));
    given.filter(|value| values::look(value) == Look::Random).collect()
}

/// The line of dashes that `start` begins, if it is a private key's.
fn key_marker(start: Place<'_>) -> Option<&str> {
    let (label, rest) = take(head(start.after(), 60), |c| c.is_ascii_alphanumeric() || c == ' ');
    let dashes = rest.get(..5).filter(|dashes| *dashes == "-----")?;
    label.contains("PRIVATE KEY").then(|| start.through(dashes))
}

/// The runs of Base64 in a text whose line breaks may be escaped, quoted or lost.
fn runs(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_break = |c: char| c.is_whitespace() || "\"'>,".contains(c);
    let pieces = text.split(is_break).flat_map(|piece| piece.split_inclusive('\\'));
    pieces
        .map(|piece| piece.trim_end_matches('\\'))
        .filter(|run| !listed("n r +", run) && !run.is_empty())
}

fn is_key_line(run: &str) -> bool {
    const SHORTEST: usize = 20;
    run.len() >= SHORTEST && run.chars().all(scan::is_base64_char)
}

/// A header with no key after it is only being quoted, as in `expected -----BEGIN PRIVATE KEY-----`.
fn private_key(begin: Place<'_>) -> Option<&str> {
    let header = begin.at(key_marker(begin)?);
    let (body, rest) =
        header.after().split_at(header.after().find("-----").unwrap_or(header.after().len()));
    let footer = rest.get(.."-----END ".len()).filter(|start| *start == "-----END ");
    // Each line may have a log's prefix, or an encrypted key its own headers.
    let key_bytes: usize = runs(body).filter(|run| is_key_line(run)).map(str::len).sum();
    if let Some(footer) = footer.and_then(|start| key_marker(begin.at(start)))
        && (key_bytes * 4 > body.len() || !body.trim().contains(' '))
    {
        return Some(header.through(footer));
    }
    let is_body = |run: &&str| {
        is_key_line(run)
            || run.chars().all(scan::is_base64_char) && values::look(run) >= Look::Mixed
            || run.starts_with("MII")
            || listed("Proc-Type: 4 ENCRYPTED DEK-Info: AES-128-CBC AES-256-CBC DES-EDE3-CBC", run)
    };
    let lines = runs(body).map(|run| run.trim_end_matches(['.', '…']));
    Some(header.through(lines.take_while(is_body).last()?))
}

/// A paste that lost its beginning.
fn end_of_private_key(end: Place<'_>) -> Option<&str> {
    let footer = key_marker(end)?;
    let before = end.all_before();
    let mut lines = runs(before.rfind("-----").map_or(before, |at| before.split_at(at).1)).rev();
    let last = lines.next().filter(|last| last.chars().all(scan::is_base64_char))?;
    let first = lines.take_while(|run| is_key_line(run)).last();
    Some(end.at(first.or(is_key_line(last).then_some(last))?).through(footer))
}

/// The entries of a Kubernetes Secret, whatever their names, in YAML or JSON.
fn manifest<'a>(at: Place<'a>) -> Vec<&'a str> {
    const MOST_ENTRIES: usize = 200;
    let start = take_last(at.line_before(), scan::is_name_char);
    let section = at.at(at.at(start).through(head(at.text, "data".len())));
    let is_plain = section.text == "stringData";
    let after_key = |key: Place<'a>| {
        let rest = scan::opening_quote(key.after()).map_or(key.after(), |(_, rest)| rest);
        rest.strip_prefix(':').map(skip_blanks)
    };
    let Some(mut rest) = after_key(section).filter(|_| is_plain || section.text == "data") else {
        return Vec::new();
    };
    let (mut entries, mut depth) = (Vec::new(), None);
    while entries.len() < MOST_ENTRIES {
        let (gap, next) = take(rest, |c| c.is_whitespace() || "{,\"\\".contains(c));
        let next =
            next.strip_prefix("n ").filter(|_| gap.ends_with('\\')).map_or(next, skip_blanks);
        let key = at.at(take(head(next, NEAR), scan::is_name_char).0);
        let indent = gap.rsplit_once('\n').map(|(_, indent)| indent.len());
        let has_ended = gap.contains("\n\n")
            || indent.is_some_and(|indent| indent < *depth.get_or_insert(indent))
            || listed("kind metadata type apiVersion immutable data stringData", key.text);
        let Some(after) = after_key(key).filter(|_| !has_ended && !key.text.is_empty()) else {
            break;
        };
        let value = Value::read(after);
        let block = named::yaml_block(key, after);
        let encoded = take(after, scan::is_base64_char).0;
        let text = match block {
            Some(block) => block,
            None if is_plain => value.whole(),
            None if encoded.len() > value.text.len() => encoded,
            None => value.text,
        };
        entries.push(text);
        rest = if block.is_none() && value.is_quoted { value.rest } else { at.at(text).after() };
    }
    let is_encoded =
        |value: &str| value.len().is_multiple_of(4) && value.chars().all(scan::is_base64_char);
    entries.retain(|value| !values::is_stand_in(value) && (is_plain || is_encoded(value)));
    if !is_plain && !entries.is_empty() && kind_of(section, rest) != Some("Secret") {
        entries.retain(|value| value.len() >= 8 && values::decoded(value).is_some());
    }
    entries
}

/// People write a manifest's kind before its data, and kubectl prints it after.
fn kind_of<'a>(data: Place<'a>, after_data: &'a str) -> Option<&'a str> {
    let above = scan::tail(data.all_before(), 4 * NEAR);
    let own = above.rsplit("apiVersion").next().and_then(|own| own.rsplit("---").next());
    let kind_in = |text| scan::words(text).skip_while(|word| !listed("kind nkind", word)).nth(1);
    own.and_then(kind_in).or_else(|| kind_in(head(after_data, NEAR)))
}
