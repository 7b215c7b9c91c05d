//! The one error type: a cause, and the next step.

use std::{fmt, sync::Arc};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Who has to act on an error. Front ends turn this into an exit code or an HTTP status.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blame {
    /// The request itself is wrong.
    Usage,
    /// The request is fine, but only a person may go on.
    NeedsPerson,
    /// A file, program or service failed.
    Failure,
}

#[derive(Debug, Clone)]
pub struct Error {
    pub blame: Blame,
    pub message: String,
    pub hint: Option<String>,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

/// Two errors are equal when a user could not tell them apart.
impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        (self.blame, &self.message, &self.hint) == (other.blame, &other.message, &other.hint)
    }
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { blame: Blame::Failure, message: message.into(), hint: None, source: None }
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self { blame: Blame::Usage, ..Self::new(message) }
    }

    pub fn needs_person(message: impl Into<String>) -> Self {
        Self { blame: Blame::NeedsPerson, ..Self::new(message) }
    }

    /// Adds the next step.
    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Keeps the error that this one puts into words. It is never printed: it may hold a secret.
    #[must_use]
    pub fn caused_by(mut self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        self.source = Some(Arc::new(source));
        self
    }

    /// Says where the error happened: a file, a line, a key.
    #[must_use]
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        self.message = format!("{place}: {}", self.message);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, "; {hint}"))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}
