//! `faildna --help` lists the commands by when they are used. clap alone has only one list.

use clap::{Command, Parser};

/// Only names: the descriptions are clap's. `tests/manual.rs` fails if a command is left out.
const GROUPS: [(&str, &[&str]); 5] = [
    (
        "In an outage",
        &["decide", "recall", "check", "signs", "shell", "run", "record", "status", "note"],
    ),
    ("Afterwards", &["close", "show", "list", "report", "promote"]),
    (
        "Filling and correcting the memory",
        &["ingest", "confirm", "retract", "merge", "forget", "export"],
    ),
    (
        "Setting up and maintenance",
        &["demo", "init", "doctor", "backtest", "sync", "reindex", "completions"],
    ),
    ("Servers and agents", &["serve", "mcp", "hook"]),
];

/// As [`Parser::try_parse`], with the grouped help.
pub fn try_parse<T: Parser>() -> Result<T, clap::Error> {
    // Laying the help out takes longer than parsing, so it waits until it may be shown.
    T::try_parse().or_else(|_| {
        let command = T::command();
        let template = template(&command);
        T::from_arg_matches_mut(&mut command.help_template(template).try_get_matches()?)
    })
}

fn template(command: &Command) -> String {
    let style = command.get_styles().get_header();
    let heading = |text| format!("{style}{text}:{style:#}");
    let groups = GROUPS
        .map(|(title, names)| format!("{}\n{}\n\n", heading(title), listing(command, names)))
        .concat();
    format!(
        "{{before-help}}{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n\
         {groups}{}\n{{options}}{{after-help}}",
        heading("Options")
    )
}

/// clap lays each group out, so that it wraps and is coloured like the rest of the help.
fn listing(command: &Command, names: &[&str]) -> String {
    // Padded, so that all the groups' descriptions start in one column.
    let width = command.get_subcommands().map(|sub| sub.get_name().len()).max().unwrap_or(0);
    let rows = names.iter().filter_map(|name| {
        let about = command.find_subcommand(name)?.get_about()?;
        Some(Command::new(format!("{name:width$}")).about(about.clone()))
    });
    let mut group = Command::new("group")
        .subcommands(rows)
        .disable_help_subcommand(true)
        .max_term_width(80)
        .help_template("{subcommands}");
    group.render_help().ansi().to_string().trim_end().to_owned()
}
