//! Commands as argument lists with placeholders.

use super::{Environment, Params, scrub};
use crate::error::{Error, Result};

/// Programs that read an argument as a shell line.
const SHELLS: [&str; 8] = ["sh", "bash", "dash", "zsh", "ksh", "fish", "su", "pwsh"];

#[derive(Debug, Clone, PartialEq, Eq)]
enum Piece {
    Literal(String),
    Service,
    Env(String),
    Param(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CommandTemplate {
    arguments: Vec<Vec<Piece>>,
}

/// What placeholders stand for.
#[derive(Debug, Clone, Copy)]
pub struct Values<'a> {
    pub service: &'a str,
    pub environment: &'a Environment,
    pub params: &'a Params,
}

impl CommandTemplate {
    /// `is_param` tells which names are declared. Braces around anything but a name are text,
    /// so JSON, `${VAR}` and `%{http_code}` need no escaping; `{{name}}` is a literal `{name}`.
    pub fn parse(arguments: &[String], is_param: impl Fn(&str) -> bool) -> Result<Self> {
        let arguments: Vec<_> = arguments.iter().map(|argument| pieces(argument)).collect();
        if arguments.first().is_none_or(Vec::is_empty) {
            return Err(
                Error::new("the command is empty").hint("write [\"program\", \"argument\"]")
            );
        }
        for (position, argument) in arguments.iter().enumerate() {
            for piece in argument {
                match piece {
                    Piece::Param(name) if !is_param(name) => {
                        return Err(Error::new(format!("unknown placeholder {{{name}}}")).hint(
                            format!(
                                "use {{service}} or {{env.KEY}}, declare it under params, \
                             or write {{{{{name}}}}} for the text itself"
                            ),
                        ));
                    }
                    Piece::Param(_) | Piece::Service if position == 0 => {
                        return Err(Error::new(
                            "a parameter or {service} cannot choose the program",
                        )
                        .hint("write one action for each program"));
                    }
                    _ => {}
                }
            }
        }
        Ok(Self { arguments })
    }

    pub fn render(&self, values: Values) -> Result<Vec<String>> {
        let mut rendered: Vec<String> = Vec::new();
        for argument in &self.arguments {
            let is_shell_line = next_is_a_shell_line(&rendered);
            let mut text = String::new();
            for piece in argument {
                let value = piece.value(values)?;
                if !matches!(piece, Piece::Literal(_)) {
                    let starts_word =
                        text.is_empty() || (is_shell_line && text.ends_with([' ', '\'', '"']));
                    refuse_if_not_text(piece, value, starts_word, is_shell_line)?;
                }
                text.push_str(value);
            }
            rendered.push(text);
        }
        Ok(rendered)
    }

    /// Its last argument, as PromQL. A value that could close a quote or widen a pattern is refused.
    pub fn render_query(&self, values: Values) -> Result<String> {
        let fill = |piece: &Piece| {
            let value = piece.value(values)?;
            let is_plain = value.chars().all(|c| c.is_alphanumeric() || "._-:/@".contains(c));
            if !is_plain && !matches!(piece, Piece::Literal(_)) {
                return Err(Error::new(format!("{} would be read as PromQL", piece.written()))
                    .hint("give a plain value"));
            }
            Ok(value.to_owned())
        };
        self.arguments.last().into_iter().flatten().map(fill).collect()
    }

    /// The command to show and to store, from values that are scrubbed.
    pub fn redacted(&self, values: Values) -> Result<Vec<String>> {
        let fill =
            |argument: &Vec<Piece>| argument.iter().map(|piece| piece.value(values)).collect();
        Ok(scrub::arguments(&self.arguments.iter().map(fill).collect::<Result<Vec<String>>>()?))
    }

    /// The command with its placeholders unfilled.
    pub fn written(&self) -> Vec<String> {
        self.arguments
            .iter()
            .map(|argument| argument.iter().map(Piece::written).collect())
            .collect()
    }

    /// As it is written in a config: like [`Self::written`], with braces that are text doubled.
    pub fn source(&self) -> Vec<String> {
        let source = |piece: &Piece| match piece {
            Piece::Literal(text) => escaped(text),
            placeholder => placeholder.written(),
        };
        self.arguments.iter().map(|argument| argument.iter().map(source).collect()).collect()
    }

    /// How to write `command` so that it has no placeholder. `None` if there is no way.
    pub fn literal(command: &[String]) -> Option<Vec<String>> {
        let source: Vec<_> = command.iter().map(|argument| escaped(argument)).collect();
        let read_back = Self::parse(&source, |_| false).ok()?;
        let is_text =
            read_back.arguments.iter().flatten().all(|one| matches!(one, Piece::Literal(_)));
        (is_text && read_back.written() == command).then_some(source)
    }

    /// The `{env.KEY}` keys that it needs.
    pub fn environment_keys(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().flatten().filter_map(|piece| match piece {
            Piece::Env(key) => Some(key.as_str()),
            _ => None,
        })
    }

    /// If `command` is this command, the text that stands in each placeholder, by its written form.
    pub fn recognise(&self, command: &[String]) -> Option<Vec<(String, String)>> {
        if command.len() != self.arguments.len() {
            return None;
        }
        let mut filled = Vec::new();
        for (position, (pieces, argument)) in self.arguments.iter().zip(command).enumerate() {
            if let (0, [Piece::Literal(program)]) = (position, pieces.as_slice()) {
                (program.rsplit('/').next() == argument.rsplit('/').next()).then_some(())?;
            } else {
                filled.extend(unfill(pieces, argument)?);
            }
        }
        Some(filled)
    }
}

/// ssh joins all its arguments into a line. A shell reads the first one after its `-c`.
fn next_is_a_shell_line(so_far: &[String]) -> bool {
    let is_one_of = |argument: &String, names: &[&str]| {
        argument.rsplit('/').next().is_some_and(|name| names.contains(&name))
    };
    let mut flags = so_far.iter().rev().take_while(|argument| argument.starts_with('-'));
    so_far.iter().any(|argument| is_one_of(argument, &["ssh"]))
        || (so_far.iter().any(|argument| is_one_of(argument, &SHELLS))
            && flags.any(|flag| flag.contains(['c', 'C'])))
}

/// Each placeholder takes the text up to the literal after it.
fn unfill(pieces: &[Piece], mut text: &str) -> Option<Vec<(String, String)>> {
    let mut filled = Vec::new();
    let mut pieces = pieces.iter().peekable();
    while let Some(piece) = pieces.next() {
        let end = match (piece, pieces.peek()) {
            (Piece::Literal(literal), _) => {
                text = text.strip_prefix(literal.as_str())?;
                continue;
            }
            (_, Some(Piece::Literal(next))) => match (next.clone(), pieces.len()) {
                (last, 1) => text.rfind(&last)?,
                (next, _) => text.find(&next)?,
            },
            _ => text.len(),
        };
        let (value, rest) = text.split_at_checked(end)?;
        filled.push((piece.written(), value.to_owned()));
        text = rest;
    }
    text.is_empty().then_some(filled)
}

impl Piece {
    fn written(&self) -> String {
        match self {
            Self::Literal(text) => text.clone(),
            Self::Service => "{service}".to_owned(),
            Self::Env(key) => format!("{{env.{key}}}"),
            Self::Param(name) => format!("{{{name}}}"),
        }
    }

    fn value<'a>(&'a self, values: Values<'a>) -> Result<&'a str> {
        let (value, flag) = match self {
            Self::Literal(text) => return Ok(text),
            Self::Service => (Some(values.service), "--service NAME".to_owned()),
            Self::Env(key) => {
                (values.environment.get(key).map(String::as_str), format!("--env {key}=VALUE"))
            }
            Self::Param(name) => {
                (values.params.get(name).map(String::as_str), format!("--param {name}=VALUE"))
            }
        };
        value.filter(|value| !value.is_empty()).ok_or_else(|| {
            Error::new(format!("{} is not set", self.written())).hint(format!("pass {flag}"))
        })
    }
}

fn refuse_if_not_text(
    piece: &Piece,
    value: &str,
    starts_word: bool,
    is_shell_line: bool,
) -> Result<()> {
    let problem = if starts_word && value.starts_with('-') {
        "would be read as a flag"
    } else if value.contains(char::is_control) {
        "holds a control character"
    } else if is_shell_line
        && !value.chars().all(|c| c.is_alphanumeric() || "._-:/@=,+%".contains(c))
    {
        "would be read by a shell"
    } else {
        return Ok(());
    };
    let shown = match piece {
        Piece::Env(name) | Piece::Param(name) => scrub::named_value(name, value),
        _ => scrub::text(value),
    };
    Err(Error::new(format!("{} is {shown:?}, which {problem}", piece.written()))
        .hint("give a plain value"))
}

fn escaped(text: &str) -> String {
    let escape = |piece: Piece| match piece {
        Piece::Literal(text) => text,
        placeholder => format!("{{{}}}", placeholder.written()),
    };
    pieces(text).into_iter().map(escape).collect()
}

fn pieces(argument: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut literal = String::new();
    let mut rest = argument;
    while let Some((before, opened)) = rest.split_once('{') {
        literal.push_str(before);
        let escaped = opened.strip_prefix('{').and_then(|inner| inner.split_once("}}"));
        if let Some((name, after)) = escaped.filter(|(name, _)| placeholder(name).is_some()) {
            literal.push_str(&format!("{{{name}}}"));
            rest = after;
        } else if let Some((name, after)) = opened.split_once('}')
            && let Some(piece) = placeholder(name)
            && !literal.ends_with(['$', '%'])
        {
            pieces.extend([Piece::Literal(std::mem::take(&mut literal)), piece]);
            rest = after;
        } else {
            literal.push('{');
            rest = opened;
        }
    }
    pieces.push(Piece::Literal(literal + rest));
    pieces.retain(|piece| *piece != Piece::Literal(String::new()));
    pieces
}

fn placeholder(name: &str) -> Option<Piece> {
    let is_name = |name: &str, extra: &str| {
        name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || extra.contains(c))
    };
    match name.strip_prefix("env.") {
        Some(key) => is_name(key, "_-.").then(|| Piece::Env(key.to_owned())),
        None if name == "service" => Some(Piece::Service),
        None => {
            let name = name.strip_prefix("params.").unwrap_or(name);
            is_name(name, "_-").then(|| Piece::Param(name.to_owned()))
        }
    }
}

/// A command as it would be typed, without its secrets.
pub fn command_line(arguments: &[String]) -> String {
    let quote = |argument: &String| {
        let is_plain = argument.chars().all(|c| c.is_alphanumeric() || "._-:/@=,+%".contains(c));
        if is_plain && !argument.is_empty() {
            argument.clone()
        } else {
            shell_words::quote(argument).into_owned()
        }
    };
    scrub::arguments(arguments).iter().map(quote).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn template(arguments: &[&str]) -> Result<CommandTemplate> {
        let arguments: Vec<_> = arguments.iter().map(ToString::to_string).collect();
        CommandTemplate::parse(&arguments, |name| name == "n")
    }

    fn render(arguments: &[&str], service: &str) -> Result<Vec<String>> {
        let environment = Environment::from([("cluster".into(), "eu".into())]);
        let params = Params::from([("n".into(), "3".into())]);
        template(arguments)?.render(Values { service, environment: &environment, params: &params })
    }

    #[test]
    fn only_names_in_braces_are_placeholders() {
        let written = [
            "x",
            r#"{"spec":{"replicas":{n}}}"#,
            "%{http_code}",
            "${HOME}",
            "{.items}",
            "{{print}}",
            "{{.State}}",
            "{env.cluster}/{service}",
            "",
        ];
        let rendered = [
            "x",
            r#"{"spec":{"replicas":3}}"#,
            "%{http_code}",
            "${HOME}",
            "{.items}",
            "{print}",
            "{{.State}}",
            "eu/web",
            "",
        ];
        assert_eq!(render(&written, "web").unwrap(), rendered);
    }

    #[test]
    fn mistakes_are_named() {
        for (written, service, complaint) in [
            (&["x", "{servce}"][..], "web", "unknown placeholder {servce}"),
            (&["{n}"], "web", "cannot choose the program"),
            (&["x", "{env.zone}"], "web", "{env.zone} is not set"),
            (&["x", "{service}"], "", "{service} is not set"),
            (&["x", "{service}"], "--all", "read as a flag"),
            (&["sh", "-c", "stop {service}"], "-f", "read as a flag"),
            (&["sudo", "/bin/sh", "-c", "stop {service}"], "a;b", "read by a shell"),
            (&["bash", "-ce", "--", "{service}"], "a;b", "read by a shell"),
            (&["ssh", "host", "stop", "{service}"], "$(b)", "read by a shell"),
        ] {
            let message = render(written, service).unwrap_err().message;
            assert!(message.contains(complaint), "{message}");
        }
    }

    #[test]
    fn shell_characters_stay_text_where_no_shell_reads_them() {
        let rendered = render(&["sh", "-c", "echo \"$1\"", "_", "{service}"], "a; b").unwrap();
        assert_eq!(rendered.last().unwrap(), "a; b");
        assert_eq!(render(&["x", "deploy/{service}"], "-v").unwrap(), ["x", "deploy/-v"]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]
        #[test]
        fn any_template_is_refused_or_recognises_itself(argument in "(\\{|\\}|service|env\\.cluster|n|[$é/-]){0,8}") {
            if let Ok(command) = render(&["x", &argument], "web") {
                prop_assert!(template(&["x", &argument]).unwrap().recognise(&command).is_some());
            }
        }
    }
}
