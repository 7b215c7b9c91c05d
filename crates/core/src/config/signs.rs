//! `[signs.KEY]`, `[services.NAME.signs.KEY]` and `[prometheus]`.

use std::{collections::BTreeMap, time::Duration};

use regex::{Regex, RegexBuilder};
use secrecy::SecretString;

use super::{Variables, file, locate::Source};
use crate::{
    domain::{CommandTemplate, same_service, scrub, words},
    error::{Error, Result},
};

/// Each is a process or a request, and they all start at once.
const MOST_SIGNS: usize = 100;

#[derive(Debug, Clone)]
pub struct Sign {
    pub description: String,
    /// A PromQL query is its second argument.
    pub template: CommandTemplate,
    pub is_query: bool,
    pub test: Option<Test>,
    pub timeout: Duration,
}

/// What makes a measurement yes.
#[derive(Debug, Clone)]
pub enum Test {
    Above(f64),
    Below(f64),
    Matches(Regex),
}

#[derive(Debug, Clone)]
pub struct Prometheus {
    pub url: SecretString,
    pub token: Option<SecretString>,
}

type Table = BTreeMap<String, Sign>;

#[derive(Debug, Clone, Default)]
pub struct SignTables {
    shared: Table,
    by_service: BTreeMap<String, Table>,
    pub prometheus: Option<Prometheus>,
}

impl SignTables {
    pub fn of(&self, service: &str) -> BTreeMap<&str, &Sign> {
        let own = self.by_service.iter().filter(|(name, _)| same_service(name, service));
        let all = self.shared.iter().chain(own.flat_map(|(_, table)| table));
        all.map(|(name, sign)| (name.as_str(), sign)).collect()
    }

    /// Of every service.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_service.values().chain([&self.shared]).flat_map(Table::keys).map(String::as_str)
    }

    /// Refuses a name that no service has a sign by.
    pub fn require(&self, name: &str) -> Result<()> {
        if self.names().any(|known| known == name) {
            return Ok(());
        }
        let name = &words::excerpt(name, 60);
        let hint = match self.names().min_by_key(|known| strsim::osa_distance(known, name)) {
            Some(known) => format!("the nearest is {known}"),
            None => "add it under [signs] in the config".to_owned(),
        };
        Err(Error::new(format!("no sign is named {name:?}")).hint(hint))
    }
}

pub(super) fn read(
    shared: BTreeMap<String, file::Sign>,
    by_service: BTreeMap<String, BTreeMap<String, file::Sign>>,
    prometheus: Option<file::Prometheus>,
    source: &Source,
    variables: &Variables,
) -> Result<SignTables> {
    let prometheus = prometheus
        .map(|written| server(written, variables))
        .transpose()
        .map_err(|error| source.at(&["prometheus", "url"], error))?;
    let table = |written: BTreeMap<String, file::Sign>, above: &[&str]| -> Result<Table> {
        if written.len() > MOST_SIGNS {
            let error = Error::new(format!("there are over {MOST_SIGNS} signs"));
            return Err(source.at(above, error.hint("keep those that tell causes apart")));
        }
        let entry = |(name, written): (String, file::Sign)| {
            let sign = sign(&name, written, prometheus.is_some())
                .map_err(|error| source.at(&[above, &[&name]].concat(), error))?;
            Ok((name, sign))
        };
        written.into_iter().map(entry).collect()
    };
    let service = |(name, signs): (String, _)| {
        let signs = table(signs, &["services", &name, "signs"])?;
        Ok((name, signs))
    };
    Ok(SignTables {
        shared: table(shared, &["signs"])?,
        by_service: by_service.into_iter().map(service).collect::<Result<_>>()?,
        prometheus,
    })
}

fn server(written: file::Prometheus, variables: &Variables) -> Result<Prometheus> {
    if !reqwest::Url::parse(&written.url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
    {
        return Err(Error::new("this is not an http or https URL")
            .hint("write, say, \"http://prometheus:9090\""));
    }
    Ok(Prometheus {
        url: written.url.into(),
        token: written.token_env.and_then(|name| variables.secret(&name)),
    })
}

fn sign(name: &str, written: file::Sign, has_prometheus: bool) -> Result<Sign> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().count() <= 40
        && name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    if !is_plain {
        return Err(Error::new("this cannot be a sign's name")
            .hint("use up to 40 letters, digits, _ and -"));
    }
    let (arguments, is_query) = match (written.run, written.promql) {
        (Some(run), None) => (run.0, false),
        (None, Some(_)) if !has_prometheus => {
            return Err(Error::new("promql needs a server").hint("set url under [prometheus]"));
        }
        (None, Some(query)) => (vec!["promql".to_owned(), query], true),
        _ => return Err(Error::new("a sign needs one source").hint("give run or promql")),
    };
    let is_bool = is_query && arguments.last().is_some_and(|query| compares_with_bool(query));
    let test = match (written.above, written.below, written.matches) {
        (None, None, None) if is_bool => Some(Test::Above(0.0)),
        (None, None, None) => None,
        (Some(line), None, None) if line.is_finite() => Some(Test::Above(line)),
        (None, Some(line), None) if line.is_finite() => Some(Test::Below(line)),
        (None, None, Some(pattern)) if !is_query => Some(Test::Matches(regex(&pattern)?)),
        _ => {
            return Err(Error::new("a sign takes one test at most")
                .hint("give a number for above or below, or with run a pattern for matches"));
        }
    };
    Ok(Sign {
        description: scrub::text(&written.description),
        template: CommandTemplate::parse(&arguments, |_| false)?,
        is_query,
        test,
        timeout: written.timeout.map_or(Duration::from_secs(3), Duration::from),
    })
}

/// `^` and `$` are those of a line.
fn regex(pattern: &str) -> Result<Regex> {
    RegexBuilder::new(pattern).multi_line(true).build().map_err(super::actions::bad_pattern)
}

/// With `bool`, a comparison keeps every series, and makes its value 0 or 1. The outermost counts.
fn compares_with_bool(query: &str) -> bool {
    const TOKEN: &str =
        r#""(\\.|[^"\\])*"|'(\\.|[^'\\])*'|`[^`]*`|#.*|[(){}]|(==|!=|[<>]=?)\s*(?i:bool\b)?"#;
    let has_the_word = query.to_lowercase().contains("bool");
    let Some(Ok(token)) = has_the_word.then(|| Regex::new(TOKEN)) else { return false };
    let (mut depth, mut is_in_labels, mut comparisons) = (0, false, Vec::new());
    for token in token.find_iter(query).map(|found| found.as_str()) {
        match token {
            "(" => depth += 1,
            ")" => depth -= 1,
            "{" | "}" => is_in_labels = token == "{",
            _ if is_in_labels || token.starts_with(['"', '\'', '`', '#']) => {}
            _ => comparisons.push((depth, token.ends_with(['l', 'L']))),
        }
    }
    comparisons.into_iter().min_by_key(|(depth, _)| *depth).is_some_and(|(_, is_bool)| is_bool)
}
