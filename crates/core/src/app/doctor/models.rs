//! Whether the embedder and the chat model answer.

use super::{App, Finding};
use crate::{domain::words, error::Error, provider::Patience};

impl App {
    pub(super) async fn diagnose_embedder(&self) -> Vec<Finding> {
        let space = async {
            self.embedder.files().map(crate::embed::ModelFiles::verify).transpose()?;
            let patience = self.embedder.patience_for_a_check();
            Ok(self.embedder.embed_one("service unavailable", patience).await?.0)
        };
        let space = match space.await {
            Ok(space) => space,
            Err(error) if self.embedder.files().is_some() => {
                return vec![Finding::of("embedder", Err(error))];
            }
            Err(error) => {
                return vec![Finding::of(
                    "embedder",
                    Err(error.hint("check [embedding] in the config, and its key")),
                )];
            }
        };
        let mut findings = vec![Finding::of(
            "embedder",
            Ok(format!("{}, {} dimensions", space.name, space.dimensions)),
        )];
        let leaning = |why: String, hint: &str| {
            Finding::warning("embedder", format!("{why}, so `same` leans on keywords"), hint)
        };
        findings.extend(match self.calibrate(&space, Patience::Brief).await {
            Ok(None) => None,
            Ok(Some(known)) if known.is_usable() => {
                Some(Finding::of("embedder", Ok(format!("calibrated: {known}"))))
            }
            Ok(Some(known)) => Some(leaning(
                format!("{} does not tell problems apart ({known})", space.name),
                "choose another model under [embedding]",
            )),
            Err(error) => Some(leaning(
                format!("{} is not calibrated ({})", space.name, error.message),
                "run `faildna reindex`",
            )),
        });
        let counts = async {
            Ok::<_, Error>(
                self.store.unembedded(&space.key()).await?.len()
                    + self.store.count_refused(&space.key()).await? as usize,
            )
        };
        findings.push(match counts.await {
            Ok(missing @ 1..) => Finding::warning(
                "vectors",
                format!("{} without vectors", words::count(missing, "incident")),
                "run `faildna reindex`",
            ),
            counted => {
                Finding::of("vectors", counted.map(|_| "every incident is embedded".to_owned()))
            }
        });
        findings
    }

    pub(super) async fn diagnose_chooser(&self) -> Finding {
        let Some(model) = &self.model else {
            return Finding::of(
                "chooser",
                Ok("no model is configured, so the built-in ranker chooses".to_owned()),
            );
        };
        let failed = |failure| {
            Error::new(format!("{}: {failure}", model.name()))
                .hint("check [model] in the config, and its key")
        };
        let reply = model.ping().await;
        Finding::of("chooser", reply.map(|()| format!("{} answers", model.name())).map_err(failed))
    }
}
