//! The simple commands of a shell script. Nothing is run, and what cannot be known stays `$NAME`.

mod lexer;

pub use lexer::{Found, Variables};
use lexer::{Lexer, assignment};

const SHELLS: [&str; 4] = ["sh", "bash", "zsh", "dash"];
/// Programs that run another, each with its options that take a value.
const WRAPPERS: [(&str, &[&str]); 9] = [
    ("sudo", &["-u", "-g", "-p", "--user", "--group"]),
    ("doas", &["-u"]),
    ("env", &["-u"]),
    ("nice", &["-n"]),
    ("timeout", &["-k", "-s"]),
    ("time", &[]),
    ("nohup", &[]),
    ("exec", &[]),
    ("command", &[]),
];

/// Each simple command of a script that starts on `first_line`.
pub fn script(script: &str, first_line: usize, variables: &mut Variables) -> Vec<Found> {
    Lexer::read(script, first_line, variables).found
}

/// Each simple command of a line, as it is written.
pub fn commands(line: &str) -> Vec<Vec<String>> {
    script(line, 1, &mut Variables::new()).into_iter().map(|found| found.words).collect()
}

/// Each command that a line would run, in order, through `sh -c`, `su -c`, `ssh HOST` and `eval`.
pub fn simple_commands(line: &str) -> Vec<Vec<String>> {
    expand(line, 0).0
}

/// Whether no command of a line is an alternative to another, or runs beside it.
pub fn runs_in_order(line: &str) -> bool {
    !line.contains("||")
        && !["&&", ">&", "&>"]
            .iter()
            .fold(line.to_owned(), |line, joint| line.replace(joint, ""))
            .contains('&')
}

/// For showing: a line break is a `;`, unless the command plainly goes on.
pub fn on_one_line(script: &str) -> String {
    let goes_on = |line: &str| {
        ["|", "&", "{", ";", " do", " then", "else"]
            .iter()
            .any(|end| format!(" {line}").ends_with(end))
    };
    let lines = script.lines().map(str::trim).filter(|line| !line.is_empty());
    let joined: String =
        lines.flat_map(|line| [line, if goes_on(line) { " " } else { "; " }]).collect();
    joined.trim_end_matches([';', ' ']).to_owned()
}

/// Whether a line redirects output into a file.
pub fn writes_a_file(line: &str) -> bool {
    expand(line, 0).1
}

/// The simple commands, and whether any of them writes a file.
fn expand(line: &str, depth: usize) -> (Vec<Vec<String>>, bool) {
    const DEEPEST_SHELL: usize = 4;
    const LONGEST_UNROLLED: usize = 4 << 10;
    let variables = &mut Variables::new();
    let Lexer { found, mut has_written, .. } = Lexer::read(line, 1, variables);
    let mut all = Vec::new();
    let written: Vec<_> = found.into_iter().map(|found| found.words).collect();
    let is_short = depth == 0 && line.len() <= LONGEST_UNROLLED;
    for command in is_short.then(|| unrolled(&written)).flatten().unwrap_or(written) {
        match inner_line(&command).filter(|inner| depth < DEEPEST_SHELL && !inner.is_empty()) {
            Some(inner) => {
                let (commands, writes) = expand(&inner, depth + 1);
                all.extend(commands);
                has_written |= writes;
            }
            None => all.push(command),
        }
    }
    (all, has_written)
}

/// A command that uses the variable of the latest `for` comes once for each of its values.
/// `None` if they would be too many.
fn unrolled(commands: &[Vec<String>]) -> Option<Vec<Vec<String>>> {
    const MOST_VALUES: usize = 20;
    const MOST_COMMANDS: usize = 50;
    let (mut all, mut variable, mut values) = (Vec::new(), String::new(), Vec::new());
    for command in commands {
        if let [keyword, name, _, listed @ ..] = command.as_slice()
            && keyword == "for"
        {
            let is_known = listed.len() <= MOST_VALUES && !listed.concat().contains(['*', '{']);
            (variable, values) =
                (format!("${name}"), if is_known { listed.into() } else { Vec::new() });
        }
        let with = |value: &String| -> Vec<String> {
            command.iter().map(|word| lexer::replaced(word, &variable, value)).collect()
        };
        match values.first() {
            Some(first) if with(first) != *command => all.extend(values.iter().map(with)),
            _ => all.push(command.clone()),
        }
        (all.len() <= MOST_COMMANDS).then_some(())?;
    }
    Some(all)
}

/// The name of a command's program, without its folder.
pub fn program(command: &[String]) -> &str {
    command.first().and_then(|path| path.rsplit('/').next()).unwrap_or_default()
}

/// A command without the `sudo`, `timeout` or `NAME=value` in front of it.
pub fn unwrapped(mut command: &[String]) -> &[String] {
    let mut valued: Option<&[&str]> = None;
    while let Some(word) = command.first() {
        let skipped = match (WRAPPERS.iter().find(|(name, _)| *name == program(command)), valued) {
            (Some((_, options)), _) => {
                valued = Some(options);
                1
            }
            (_, Some(options)) if options.contains(&word.as_str()) => 2,
            (_, Some(_)) if word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => 1,
            _ if assignment(word).is_some() => 1,
            _ => break,
        };
        command = command.get(skipped..).unwrap_or_default();
    }
    command
}

/// The commands in the line that `sh -c` or `ssh HOST` is given, or in a line given as one word.
pub fn inner_commands(command: &[String]) -> Vec<Vec<String>> {
    let line = if let [line] = command { Some(line.clone()) } else { inner_line(command) };
    commands(&line.unwrap_or_default())
}

fn inner_line(command: &[String]) -> Option<String> {
    match (program(unwrapped(command)), unwrapped(command)) {
        (program, arguments) if SHELLS.contains(&program) => {
            let is_c = |word: &&String| {
                word.starts_with('-') && !word.starts_with("--") && word.contains('c')
            };
            arguments
                .iter()
                .skip_while(|word| !is_c(word))
                .find(|word| !word.starts_with('-'))
                .cloned()
        }
        ("ssh", [_, arguments @ ..]) => Some(after_ssh_host(arguments).join(" ")),
        ("su" | "runuser", arguments) => arguments
            .iter()
            .skip_while(|word| !["-c", "-lc", "--command"].contains(&word.as_str()))
            .nth(1)
            .cloned(),
        ("eval", [_, line @ ..]) => Some(line.join(" ")),
        _ => None,
    }
}

/// Options may stand on either side of the host.
fn after_ssh_host(arguments: &[String]) -> &[String] {
    fn after_options(mut arguments: &[String]) -> &[String] {
        const WITH_A_VALUE: &str = "BbcDEeFIiJLlmOoPpQRSWw";
        while let Some(letters) = arguments.first().and_then(|word| word.strip_prefix('-')) {
            let valued = letters.find(|letter| WITH_A_VALUE.contains(letter));
            let has_next_word = valued.is_some_and(|at| at + 1 == letters.len());
            arguments = arguments.get(1 + usize::from(has_next_word)..).unwrap_or_default();
        }
        arguments
    }
    after_options(after_options(arguments).get(1..).unwrap_or_default())
}

/// Whether it is a shell, here or behind `ssh`, that takes its commands from standard input.
fn reads_a_script(command: &[String]) -> bool {
    let is_a_shell = |command: &[String]| match unwrapped(command) {
        whole @ [_, arguments @ ..] if SHELLS.contains(&program(whole)) => {
            let is_an_option = |word: &String| word.starts_with('-') || word == "pipefail";
            arguments.iter().all(is_an_option) || arguments.iter().any(|word| word == "-s")
        }
        _ => false,
    };
    match unwrapped(command) {
        whole @ [_, arguments @ ..] if program(whole) == "ssh" => {
            let remote = after_ssh_host(arguments).join(" ");
            let remote: Vec<_> = remote.split_whitespace().map(str::to_owned).collect();
            remote.is_empty() || is_a_shell(&remote)
        }
        whole => is_a_shell(whole),
    }
}
