//! The learned reader, with weights that were trained without the organisation that it reads.

use std::{collections::HashMap, fs, path::Path, sync::Arc};

use faildna::{
    domain::{Incident, digest},
    embed::{local::LocalModel, reader::LearnedReader},
    ingest::story_lines,
    reading::{self, MOST_LINES},
};

use crate::{Result, corpus::Label};

/// Where `training/retrain` leaves them.
const FOLDER: &str = "target/reader";

/// `None` if there are no such weights. The network's scores are kept, since they take minutes.
pub fn read(
    label: &Label,
    mut incident: Incident,
    model: &Arc<LocalModel>,
) -> Result<Option<Incident>> {
    let folder = Path::new(FOLDER);
    let Ok(files) = fs::read(folder.join("unseen.json")) else { return Ok(None) };
    let files: HashMap<String, String> = serde_json::from_slice(&files)?;
    let Some(weights) =
        files.get(label.organisation()).map(|file| folder.join(file)).filter(|file| file.exists())
    else {
        return Ok(None);
    };
    let lines = story_lines(&incident.details, &incident.extras);
    if reading::is_english(&lines) {
        let version = format!("{:?}", fs::metadata(&weights)?.modified()?);
        let cache = folder.join("scores").join(digest(&[&version, &format!("{lines:?}")]));
        if !cache.exists() {
            let reader = LearnedReader::with_weights(Arc::clone(model), fs::read(weights)?)?;
            let scores = reader.score(lines.get(..MOST_LINES).unwrap_or(&lines))?;
            fs::create_dir_all(folder.join("scores"))?;
            fs::write(&cache, serde_json::to_vec(&scores)?)?;
        }
        let scores: Vec<_> = serde_json::from_slice(&fs::read(cache)?)?;
        reading::findings(&lines, &scores).apply(&mut incident, "unseen");
    }
    Ok(Some(incident))
}

/// For the benchmarks of matching, which take it as `FAILDNA_READ_CORPUS`.
pub fn save(cases: &[(&Label, &Incident)]) -> Result<()> {
    let record = |(label, read): &(&Label, &Incident)| {
        serde_json::to_string(&Incident { source: label.file.clone(), ..(*read).clone() })
            .map(|line| line + "\n")
    };
    let records: String = cases.iter().map(record).collect::<serde_json::Result<_>>()?;
    Ok(fs::write(Path::new(FOLDER).join("read-corpus.jsonl"), records)?)
}
