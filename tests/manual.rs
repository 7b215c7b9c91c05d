//! The manual, the help, the man pages and the completions say what the binary does.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use crate::support::{BINARY, Run, Sandbox, tools};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn files(dir: &Path) -> BTreeMap<PathBuf, String> {
    let paths = std::fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    paths
        .map(|path| (path.file_name().unwrap().into(), std::fs::read_to_string(path).unwrap()))
        .collect()
}

fn pages() -> BTreeMap<PathBuf, String> {
    let mut pages: BTreeMap<_, _> = files(&Path::new(ROOT).join("docs"))
        .into_iter()
        .map(|(name, text)| (Path::new("docs").join(name), text))
        .collect();
    pages.insert(
        "README.md".into(),
        std::fs::read_to_string(Path::new(ROOT).join("README.md")).unwrap(),
    );
    pages
}

/// The fenced blocks of one language, with continued lines joined.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| block.strip_prefix(&format!("{language}\n")))
        .map(|block| block.replace("\\\n", " "))
        .collect()
}

/// The commands under the groups' headings in `faildna --help`.
fn subcommands(sandbox: &Sandbox) -> Vec<String> {
    let help = sandbox.run(&["--help"]).stdout;
    let groups = help.split_once("Usage:").unwrap().1.split_once("\nOptions:").unwrap().0;
    groups
        .lines()
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Each `$ ` command of a page, with the lines of output that are shown under it.
fn examples(page: &str) -> Vec<(String, Vec<String>)> {
    let mut examples: Vec<(String, Vec<String>)> = Vec::new();
    for line in blocks(page, "console").iter().flat_map(|block| block.lines()) {
        match line.strip_prefix("$ ") {
            Some(command) => examples.push((command.to_owned(), Vec::new())),
            None => examples.last_mut().unwrap().1.push(line.to_owned()),
        }
    }
    examples
}

/// What a command's comment promises: `# AVOID restart; exit 3`, or either half. No exit means 0.
fn documented(command: &str) -> (i32, &str) {
    let comment = command.split_once(" # ").unwrap_or_default().1;
    comment
        .rsplit_once("exit ")
        .map_or((0, comment), |(words, code)| (code.parse().unwrap(), words.trim_end_matches("; ")))
}

/// Whether a line of the manual is this line of output. Spacing is free, and `...` is any text.
fn is_shown_as(printed: &str, shown: &str) -> bool {
    let squeezed = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let pattern = regex::escape(&squeezed(shown)).replace(r"\.\.\.", ".*");
    regex::Regex::new(&format!("^{pattern}$")).unwrap().is_match(&squeezed(printed))
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let prose = page.split("```").step_by(2).flat_map(str::lines);
    prose
        .filter_map(|line| line.strip_prefix('#'))
        .map(|heading| heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-"))
        .map(|anchor| anchor.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), ""))
        .collect()
}

#[test]
fn each_pages_console_commands_give_what_it_says_in_order() {
    let (mut ran, mut claims) = (0, 0);
    for (name, page) in pages() {
        let mut sandbox = Sandbox::new("");
        sandbox.variables.remove("FAILDNA_CONFIG");
        let path = format!(
            "{}:{}",
            Path::new(BINARY).parent().unwrap().display(),
            sandbox.variables["PATH"]
        );
        sandbox.set("PATH", path);
        tools::run(sandbox.program("cp").args(["-R", &format!("{ROOT}/examples"), "."])).unwrap();
        // A config that opens with a comment such as `# shop.toml` is there for the commands.
        for config in blocks(&page, "toml") {
            let file = config.lines().next().and_then(|line| line.strip_prefix("# "));
            if let Some(file) = file.filter(|file| file.ends_with(".toml")) {
                sandbox.write(file, &config);
            }
        }
        for (command, output) in &examples(&page) {
            let run = Run::from(sandbox.program("sh").args(["-c", command]).output().unwrap());
            let (code, words) = documented(command);
            assert_eq!(run.code, code, "{name:?}: {command}\n{run:?}");
            for claim in words.split(", ").filter(|claim| !claim.is_empty()) {
                let is_on_line = |line: &str| {
                    let mut shown = line.split_whitespace();
                    claim.split(' ').all(|word| shown.any(|shown| shown == word))
                };
                assert!(run.stdout.lines().any(is_on_line), "{name:?}: {command}\n{run:?}");
                claims += 1;
            }
            let mut printed = run.stdout.lines();
            for shown in output.iter().filter(|line| !["", "..."].contains(&line.trim())) {
                let is_printed = printed.any(|line| is_shown_as(line, shown));
                assert!(is_printed, "{name:?}: {command}\ndoes not print: {shown}\n{run:?}");
                claims += 1;
            }
            let judges = ["check ", "decide "].iter().any(|name| command.contains(name));
            let is_told = !words.is_empty() || !output.is_empty();
            assert!(!judges || is_told, "{name:?} does not say what {command} gives");
            ran += 1;
        }
    }
    assert!(ran >= 15 && claims >= 8, "only {ran} commands and {claims} verdicts were found");
}

#[test]
fn each_config_in_the_manual_is_valid() {
    for (name, page) in pages() {
        for config in blocks(&page, "toml") {
            let loaded = faildna::config::Config::parse(
                &config,
                &name,
                &[("FAILDNA_DATA_DIR".into(), "/data".into())].into_iter().collect(),
            );
            assert!(loaded.is_ok(), "{loaded:?}");
        }
    }
}

#[test]
fn each_link_in_the_manual_leads_to_its_file_and_heading() {
    let mut broken = Vec::new();
    for (name, page) in pages() {
        let links = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let here = Path::new(ROOT).join(&name);
            let target = if file.is_empty() { here } else { here.parent().unwrap().join(file) };
            let has_heading = || {
                anchors(&std::fs::read_to_string(&target).unwrap()).iter().any(|it| it == anchor)
            };
            if !target.exists() || !(anchor.is_empty() || has_heading()) {
                broken.push(format!("{} links to {link}", name.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_links_to_every_page() {
    let pages = pages();
    let readme = &pages[Path::new("README.md")];
    for name in pages.keys().filter(|name| name.starts_with("docs")) {
        assert!(readme.contains(&format!("]({})", name.display())), "{name:?}");
    }
}

#[test]
fn the_help_lists_every_command_in_exactly_one_group() {
    let sandbox = Sandbox::new("");
    // clap writes a man page for each visible command, whatever the groups say.
    sandbox.run(&["completions", "--write-all", "."]).exits(0);
    let mut visible: Vec<_> = files(&sandbox.path("man"))
        .keys()
        .filter_map(|name| name.to_str()?.strip_prefix("faildna-")?.strip_suffix(".1"))
        .map(str::to_owned)
        .collect();
    let mut listed = subcommands(&sandbox);
    visible.sort();
    listed.sort();
    assert_eq!(listed, visible, "see GROUPS in src/cli/help.rs");
    let help = sandbox.run(&["--help"]).stdout;
    assert!(help.lines().all(|line| line.chars().count() <= 80), "{help}");
}

#[test]
fn each_help_opens_with_examples_and_every_flag_shown_anywhere_exists() {
    let sandbox = Sandbox::new("");
    let helps: BTreeMap<_, _> = subcommands(&sandbox)
        .into_iter()
        .map(|name| (name.clone(), sandbox.run(&[&name, "--help"]).exits(0).stdout))
        .collect();
    assert!(helps.len() >= 20);
    for help in helps.values() {
        assert!(
            help.starts_with("Examples:\n") && help.lines().all(|line| line.chars().count() <= 80),
            "{help}"
        );
    }
    let texts = pages()
        .into_values()
        .chain(helps.values().cloned())
        .collect::<String>()
        .replace("\\\n", " ");
    for mention in texts.lines().flat_map(|line| line.split("faildna ").skip(1)) {
        let mut words = mention
            .split(['`', '|', '#', ';', '&'])
            .next()
            .unwrap()
            .split_whitespace()
            .take_while(|word| *word != "--");
        let Some(help) = words.next().and_then(|name| helps.get(name)) else { continue };
        for flag in words.filter(|word| word.starts_with("--") && *word != "--help") {
            assert!(
                help.contains(flag.split(['=', ',', '.', ')', '"']).next().unwrap()),
                "faildna {mention}"
            );
        }
    }
}

#[test]
fn the_completions_and_man_pages_are_current() {
    let sandbox = Sandbox::new("");
    sandbox.run(&["completions", "--write-all", "."]).exits(0);
    for dir in ["completions", "man"] {
        let is_current = files(&sandbox.path(dir)) == files(&Path::new(ROOT).join(dir));
        assert!(is_current, "{dir}/ is stale: cargo run -- completions --write-all .");
    }
}
