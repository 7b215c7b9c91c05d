//! Writes what the network is given, exactly as the binary works it out, for `training/` to learn from.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::Path,
};

use faildna::{
    embed::{local::LocalModel, reader},
    ingest::story_lines,
    reading::{self, features},
};
use serde_json::json;

use crate::{Result, corpus};

/// States are stored as 16-bit whole numbers, in these units.
const SCALE: f32 = 256.0;

/// Each row of `NAME.txt` is a file, a tab and what was first typed. It gives a line of
/// `NAME.jsonl`, and its states in `NAME.states`.
pub fn write(list: &Path, model: &LocalModel) -> Result<()> {
    let mut reports = BufWriter::new(File::create(list.with_extension("jsonl"))?);
    let mut states = BufWriter::new(File::create(list.with_extension("states"))?);
    for (file, first) in fs::read_to_string(list)?.lines().filter_map(|row| row.split_once('\t')) {
        let first = model.embed(&[first.to_owned()])?.concat();
        for incident in corpus::incidents(Path::new(file))? {
            let lines = story_lines(&incident.details, &incident.extras);
            let lines = lines.get(..reading::MOST_LINES).unwrap_or(&lines);
            let mut rows = Vec::new();
            for ((line, features), tokens) in
                lines.iter().zip(features::of(lines)).zip(reader::tokens(model, lines)?)
            {
                let bytes = tokens
                    .states
                    .iter()
                    .flat_map(|state| ((state * SCALE).round() as i16).to_le_bytes());
                states.write_all(&bytes.collect::<Vec<_>>())?;
                let spans: Vec<_> =
                    tokens.spans.iter().map(|span| [span.start, span.end]).collect();
                rows.push(json!({"text": line.text, "features": features, "spans": spans}));
            }
            writeln!(reports, "{}", json!({"file": file, "first": first, "lines": rows}))?;
        }
    }
    Ok(reports.flush().and(states.flush())?)
}
