//! Labelled reports: the corpus, or without it the model-written stories in `training/`.

use std::{
    fs,
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use faildna::{
    domain::{Incident, Kind, Outcome},
    ingest::{self, Item, Options},
};
use regex::Regex;
use serde::Deserialize;

use crate::Result;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Label {
    pub file: String,
    pub date: Option<String>,
    pub attempts: Vec<LabelledAttempt>,
}

#[derive(Deserialize)]
pub struct LabelledAttempt {
    pub kind: Kind,
    pub outcome: Outcome,
    /// Those that tell of it.
    pub sentences: Vec<String>,
}

impl Label {
    pub fn organisation(&self) -> &str {
        self.file.split('/').nth(1).unwrap_or_default()
    }

    pub fn is_held_out(&self) -> bool {
        include_str!("../../training/held-out.txt").lines().any(|name| name == self.organisation())
    }
}

/// The folder that the labels' files are in, and the labels.
pub fn load() -> Result<(PathBuf, Vec<Label>)> {
    let corpus: PathBuf =
        std::env::var_os("FAILDNA_CORPUS").unwrap_or("../shared/corpus".into()).into();
    let Ok(labels) = fs::read_to_string(corpus.join("labels/remedies.jsonl")) else {
        println!(
            "No corpus in {}: using model-written stories. Set FAILDNA_CORPUS.",
            corpus.display()
        );
        return stories();
    };
    Ok((corpus, labels.lines().map(serde_json::from_str).collect::<serde_json::Result<_>>()?))
}

fn stories() -> Result<(PathBuf, Vec<Label>)> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("stories");
    fs::create_dir_all(&folder)?;
    let mark = Regex::new(r"\[\[([^|\[\]]+)\|(\w+)\|(\w+)\]\]")?;
    let mut labels = Vec::new();
    for story in fs::read_to_string("training/stories/timelines.txt")?.split("=== ").skip(1) {
        let text =
            story.split_once('\n').map_or("", |(_, text)| text).replace("<<", "").replace(">>", "");
        let file = format!("{}.md", labels.len());
        fs::write(folder.join(&file), &*mark.replace_all(&text, "$1"))?;
        let attempt = |(_, [words, kind, outcome]): (&str, [&str; 3])| {
            serde_json::from_value(
                serde_json::json!({"kind": kind, "outcome": outcome, "sentences": [words]}),
            )
        };
        let attempts = mark.captures_iter(&text).map(|found| attempt(found.extract()));
        labels.push(Label {
            file,
            date: None,
            attempts: attempts.collect::<serde_json::Result<_>>()?,
        });
    }
    Ok((folder, labels))
}

/// As the rules read them.
pub fn incidents(file: &Path) -> Result<Vec<Incident>> {
    let mut incidents = Vec::new();
    for input in ingest::walk(&[file.to_owned()]) {
        ingest::read(&input?, &Options::default(), &mut |item| {
            if let Item::Found { found, .. } = item {
                incidents.push(found.incident);
            }
            ControlFlow::Continue(())
        });
    }
    Ok(incidents)
}
