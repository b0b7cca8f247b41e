//! The `testData` fixture where no supervisor answers it: under plain Playwright, and in its UI.

use std::fs::File;
use std::sync::Arc;

use serde_json::Value;
use truegreen_environment::TestData;
use truegreen_evidence::{Result, RunId};
use truegreen_store::Store;

use crate::Context;
use crate::cleanup::environment_of;
use crate::config::DEFAULT_SUITE;
use crate::project::Project;

pub struct LoneTestData {
    data: TestData,
    store: Store,
    owner: RunId,
    _lock: File,
}

impl LoneTestData {
    pub fn new(context: &Context, suite: Option<&str>, profile: Option<&str>) -> Result<Self> {
        let (project, suite, owner) = (Project::open(context)?, suite.unwrap_or(DEFAULT_SUITE), RunId::random());
        let profile = project.config.profile_of(&project.config.suite(suite)?, profile)?;
        let environment = Arc::new(environment_of(context, &project, suite, profile.as_deref())?);
        let data = TestData::new(environment, project.store.clone(), owner.clone(), suite.to_owned());
        Ok(Self { data, _lock: project.store.go_live(&owner)?, store: project.store, owner })
    }

    pub fn answer(&mut self, question: Value) -> Value {
        self.data.answer(None, question)
    }
}

impl Drop for LoneTestData {
    fn drop(&mut self) {
        self.data.finish();
        self.store.remove_live_files(&self.owner);
    }
}
