//! What Playwright's processes need of the environment.

use std::time::SystemTime;

use napi_derive::napi;
use serde_json::json;
use truegreen_environment::{Secrets, Variables};
use truegreen_evidence::{Problem, RedactedStream};
use truegreen_ops::{Caller, Context, LoneTestData, Stop};

use crate::to_js;

#[napi]
pub struct Guard(truegreen_environment::Guard);

#[napi]
impl Guard {
    #[napi(constructor, catch_unwind)]
    pub fn new(guard: String) -> napi::Result<Self> {
        serde_json::from_str(&guard).map(Self).map_err(to_js)
    }

    /// The request and the ruling are JSON text.
    #[napi(catch_unwind)]
    pub fn judge(&self, sent: String) -> napi::Result<String> {
        Ok(json!(self.0.judge(&serde_json::from_str(&sent).map_err(to_js)?, SystemTime::now())).to_string())
    }
}

/// Hides secrets in one stream of output.
#[napi]
pub struct Filter(RedactedStream);

#[napi]
impl Filter {
    #[napi(constructor, catch_unwind)]
    pub fn new(secrets: String) -> napi::Result<Self> {
        let secrets: Secrets = serde_json::from_str(&secrets).map_err(to_js)?;
        Ok(Self(RedactedStream::new(secrets.redactor())))
    }

    #[napi(catch_unwind)]
    pub fn learn(&mut self, variables: String) -> napi::Result<()> {
        let variables: Variables = serde_json::from_str(&variables).map_err(to_js)?;
        self.0.redactor().learn_environment(variables.iter().map(|(name, value)| (name.as_str(), value.as_str())));
        Ok(())
    }

    #[napi(catch_unwind)]
    pub fn push(&mut self, piece: String) -> String {
        self.0.push(&piece)
    }

    #[napi(catch_unwind)]
    pub fn pause(&mut self) -> String {
        self.0.pause()
    }

    #[napi(catch_unwind)]
    pub fn finish(&mut self) -> String {
        self.0.finish()
    }
}

/// The `testData` fixture's other half, where there is no supervisor.
#[napi]
pub struct TestData(Result<LoneTestData, Problem>);

#[napi]
impl TestData {
    #[napi(constructor, catch_unwind)]
    pub fn new(host: String, suite: Option<String>, profile: Option<String>) -> napi::Result<Self> {
        let context = Context::new(serde_json::from_str(&host).map_err(to_js)?, Caller::Api, Stop::default());
        Ok(Self(LoneTestData::new(&context, suite.as_deref(), profile.as_deref())))
    }

    #[napi(catch_unwind)]
    pub fn answer(&mut self, question: String) -> napi::Result<String> {
        let answer = match &mut self.0 {
            Ok(data) => data.answer(serde_json::from_str(&question).map_err(to_js)?),
            Err(problem) => json!({ "error": format!("{problem} {}", problem.help) }),
        };
        Ok(answer.to_string())
    }

    #[napi(catch_unwind)]
    pub fn close(&mut self) {
        self.0 = Err(Problem::internal("test data was used after its end"));
    }
}
