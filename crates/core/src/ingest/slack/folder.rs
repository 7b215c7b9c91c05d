//! A Slack export that has been unpacked.

use std::{
    collections::{BTreeSet, HashMap},
    fs::{self, File},
    io::{ErrorKind, Read},
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use super::{DAY, Export};
use crate::{
    error::Result,
    ingest::{Input, Reading, SourcedSink, decode, input::own_name, limits},
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Folder {
    root: PathBuf,
    channels: BTreeSet<String>,
    is_asked_for: bool,
}

impl Folder {
    pub fn path(&self) -> &Path {
        &self.root
    }
}

/// Replaces the days of channels by one input for each export. Any day stands for its whole
/// channel, since one day alone may lack the fix.
pub fn gather(inputs: Vec<Result<Input>>, asked: &[PathBuf]) -> Vec<Result<Input>> {
    let mut gathered = Vec::new();
    let mut channels = HashMap::<PathBuf, bool>::new();
    let mut exports = HashMap::<PathBuf, usize>::new();
    for input in inputs {
        let day = match &input {
            Ok(Input::File { path, .. }) if is_day(path) => Some(folder_of(path)),
            _ => None,
        };
        let is_channel = |folder: &PathBuf| {
            *channels.entry(folder.clone()).or_insert_with(|| holds_messages(folder))
        };
        let Some(channel) = day.filter(is_channel) else {
            gathered.push(input);
            continue;
        };
        let is_asked_for = match asked {
            [only] => *only == channel || is_day(only),
            _ => false,
        };
        // `.` has no name, and its parent is not spelled by dropping it.
        let channel = match channel.file_name() {
            Some(_) => channel,
            None => fs::canonicalize(&channel).unwrap_or(channel),
        };
        let root = folder_of(&channel);
        let place = *exports.entry(root.clone()).or_insert_with(|| {
            let folder = Folder { root, channels: BTreeSet::new(), is_asked_for };
            gathered.push(Ok(Input::Slack(Box::new(folder))));
            gathered.len() - 1
        });
        if let Some(Ok(Input::Slack(folder))) = gathered.get_mut(place) {
            folder
                .channels
                .insert(channel.file_name().unwrap_or_default().to_string_lossy().into());
        }
    }
    gathered
}

pub fn read_folder(folder: &Folder, reading: &Reading, sink: SourcedSink) -> ControlFlow<()> {
    let days = |channel: &String| {
        let days = days_in(&folder.root.join(channel)).into_iter();
        (channel.clone(), days.map(|day| format!("{channel}/{day}")).collect())
    };
    let name = own_name(&folder.root);
    let export = Export {
        shown: &folder.root.to_string_lossy(),
        source: &name.to_string_lossy(),
        channels: folder.channels.iter().map(days).collect(),
        is_asked_for: folder.is_asked_for,
    };
    export.read(&mut |name| load(&folder.root.join(name)), reading, sink)
}

fn folder_of(path: &Path) -> PathBuf {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")).into()
}

fn is_day(path: &Path) -> bool {
    path.file_name().is_some_and(|name| DAY.is_match(&name.to_string_lossy()))
}

fn days_in(folder: &Path) -> Vec<String> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let days = paths.filter(|path| is_day(path) && path.is_file());
    let mut days: Vec<_> = days.filter_map(|day| Some(day.file_name()?.to_str()?.into())).collect();
    days.sort();
    days
}

fn holds_messages(folder: &Path) -> bool {
    super::is_channel(&days_in(folder), &mut |day| load(&folder.join(day)))
}

fn load(path: &Path) -> Result<Option<Vec<u8>>> {
    // A pipe of that name would never open.
    if !path.is_file() {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    let read = |file: File| file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes);
    match File::open(path).and_then(read) {
        Ok(size) if size > limits::FILE_BYTES => {
            Err(limits::too_large("the file", limits::FILE_BYTES).hint("export a shorter period"))
        }
        Ok(_) => Ok(Some(bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(decode::cannot_read(&error)),
    }
}
