//! The project and a suite as they are in a checkout.

use truegreen_evidence::{Problem, Result};
use truegreen_source::Checkout;
use truegreen_store::Store;

use crate::config::Config;
use crate::project::Project;
use crate::suite::Suite;

pub(crate) struct Revision {
    pub project: Project,
    pub suite: Suite,
    pub checkout: Checkout,
}

impl Revision {
    /// With no commit, it is the working tree. truegreen's own config is today's.
    pub fn check_out(project: &Project, suite: &Suite, name: &str, commit: Option<&str>) -> Result<Self> {
        let checkout = Checkout::of(&project.root, commit)?;
        let suite = suite.moved(&project.root, &checkout.root);
        if !suite.folder.is_dir() {
            return Err(Problem::new(
                "unknown-revision",
                format!("The tests' folder is not in {name}."),
                "Name a later revision.",
            ));
        }
        let (root, config) = (checkout.root.clone(), Config::load(&project.root)?);
        Ok(Self { project: Project { store: Store::of_project(&root), root, config }, suite, checkout })
    }
}
