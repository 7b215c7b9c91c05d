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

fn subcommands(sandbox: &Sandbox) -> Vec<String> {
    let help = sandbox.run(&["--help"]).stdout;
    let listing =
        help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    listing
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect()
}

/// What a command's comment promises, as in `# AVOID restart; exit 3`. Without an exit, that is 0.
fn documented(command: &str) -> (i32, &str) {
    let comment = command.split_once(" # ").unwrap_or_default().1;
    comment
        .split_once("; exit ")
        .map_or((0, comment), |(words, code)| (code.parse().unwrap(), words))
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
        for command in blocks(&page, "console")
            .iter()
            .flat_map(|block| block.lines())
            .filter_map(|line| line.strip_prefix("$ "))
        {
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
            let judges = ["check ", "decide "].iter().any(|name| command.contains(name));
            assert!(!judges || !words.is_empty(), "{name:?} does not say what {command} gives");
            ran += 1;
        }
    }
    assert!(ran >= 15 && claims >= 8, "only {ran} commands and {claims} verdicts were found");
}

#[test]
fn each_config_and_link_in_the_manual_is_valid() {
    for (name, page) in pages() {
        for config in blocks(&page, "toml") {
            let loaded = faildna::config::Config::parse(
                &config,
                &name,
                &[("FAILDNA_DATA_DIR".into(), "/data".into())].into_iter().collect(),
            );
            assert!(loaded.is_ok(), "{loaded:?}");
        }
        for target in page
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
            .filter(|target| !target.contains("://"))
        {
            assert!(
                Path::new(ROOT).join(name.parent().unwrap()).join(target).exists(),
                "{name:?} links to {target}"
            );
        }
    }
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
    assert_eq!(files(&sandbox.path("man")).len(), subcommands(&sandbox).len() + 1);
}
