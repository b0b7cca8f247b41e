//! Lines of the project's files, to show beside a finding.

use std::cell::OnceCell;
use std::path::PathBuf;

use truegreen_evidence::text::decode;
use truegreen_evidence::{Location, Redactor};

use crate::{Context, is_inside, root_of};

pub struct SourceLines {
    pub root: PathBuf,
    context: Context,
    redactor: OnceCell<Redactor>,
}

impl SourceLines {
    pub fn new(context: &Context) -> Self {
        Self { root: root_of(&context.host.cwd), context: context.clone(), redactor: OnceCell::new() }
    }

    /// Trimmed, and without the values of secrets. None outside the project.
    pub fn at(&self, location: &Location) -> Option<String> {
        let path = Some(self.root.join(&location.file)).filter(|path| is_inside(path, &self.root))?;
        let bytes = std::fs::read(path).ok()?;
        let text = decode(&bytes);
        let line = text.lines().nth(location.line.checked_sub(1)? as usize)?;
        Some(self.redactor.get_or_init(|| self.context.redactor()).hide_values(line.trim()))
    }
}
