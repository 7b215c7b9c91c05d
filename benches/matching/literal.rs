//! `recall` against `grep -i`, through the real binary, on words that few of the corpus's files hold.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use faildna::domain::digest;
use serde_json::Value;

use crate::corpus::{self, is_held_out};
use crate::memory::Method;
use crate::{Result, report};

const WORDS: usize = 100;
const MOST_FILES: usize = 3;

pub fn run(corpus: &Path) -> Result<()> {
    let labels: Vec<Value> = corpus::lines(&corpus.join("labels/remedies.jsonl"))?;
    let field = |name| labels.iter().filter_map(move |label| label.get(name)?.as_str());
    let mut texts = BTreeMap::new();
    for file in field("file") {
        let text = String::from_utf8_lossy(&std::fs::read(corpus.join(file))?).to_lowercase();
        texts.insert(file, text);
    }
    let home = tempfile::tempdir()?;
    let faildna = |args: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_faildna"));
        command.env_clear().env("HOME", home.path()).current_dir(corpus).args(args).output()
    };
    faildna(&["ingest", "--no-embed", "postmortems", "more"])?;

    let outages = field("first").zip(field("file")).filter(|(_, file)| !is_held_out(file));
    let outages: Vec<_> = outages.map(|(first, _)| first).collect();
    let cases = rare_words(&texts);
    report::heading(&format!("Rare words of {} reports, without the model", texts.len()));
    let after = "after an outage's words";
    for (what, limit) in [("alone", "5"), ("a part of it", "20"), (after, "5"), (after, "40")] {
        let mut marks = Vec::new();
        for ((word, files), outage) in cases.iter().zip(&outages) {
            let query = match what {
                "alone" => (*word).to_owned(),
                "a part of it" => word.chars().skip(1).collect(),
                _ => format!("{outage} {word}"),
            };
            let answer = faildna(&["recall", "--json", "--limit", limit, "--", &query])?;
            let answer: Value = serde_json::from_slice(&answer.stdout)?;
            let matches = answer.get("matches").and_then(Value::as_array).into_iter().flatten();
            let sources: Vec<_> = matches.filter_map(|one| one.get("source")?.as_str()).collect();
            let is_found = files.iter().any(|file| sources.iter().any(|s| file.ends_with(s)));
            let is_held_out = files.iter().any(|file| is_held_out(file));
            if !is_found && !is_held_out && report::shows_misses() {
                println!("    {query} | {files:?}");
            }
            marks.push((is_held_out, usize::from(is_found)));
        }
        report::halves(&format!("{what}: in the first {limit}"), Method::WithoutModel, marks);
    }
    Ok(())
}

/// A fixed sample, each with the files in which `grep -i` finds it.
fn rare_words<'a>(texts: &'a BTreeMap<&str, String>) -> Vec<(&'a str, Vec<&'a str>)> {
    let is_inside = |c: char| c.is_alphanumeric() || "_.-/:".contains(c);
    let words = texts.values().flat_map(|text| text.split(|c| !is_inside(c)));
    let words = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let words: BTreeSet<_> = words.filter(|word| (6..60).contains(&word.len())).collect();
    let mut words = Vec::from_iter(words);
    words.sort_by_cached_key(|word| digest(&[word]));
    let holders = |word: &'a str| {
        let files = texts.iter().filter(|(_, text)| text.contains(word)).map(|(file, _)| *file);
        (word, files.collect::<Vec<_>>())
    };
    words
        .into_iter()
        .map(holders)
        .filter(|(_, files)| files.len() <= MOST_FILES)
        .take(WORDS)
        .collect()
}
