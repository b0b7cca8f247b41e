//! All that a runner takes in before it has a run. One serves only a run whose recipe has the same key.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use truegreen_evidence::Digest;
use truegreen_runner::playwright::{Launch, Output};
use truegreen_runner::variables::is_read_at_start;

use crate::Terms;

/// The files of a runner's folder that take its standard output and error.
pub const OUTPUT_FILES: [&str; 2] = ["stdout", "stderr"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Printing {
    Nowhere,
    /// Both go to one place, so one file keeps their order.
    Together,
    Apart,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Recipe {
    pub node: PathBuf,
    pub script: PathBuf,
    pub cli: PathBuf,
    pub folder: PathBuf,
    /// The files and folders that it loads from.
    pub loads: Vec<PathBuf>,
    pub printing: Printing,
    /// Columns and rows.
    pub terminals: [Option<(u16, u16)>; 2],
    pub variables: BTreeMap<String, String>,
}

fn size_of(stream: BorrowedFd) -> Option<(u16, u16)> {
    rustix::termios::tcgetwinsize(stream).ok().map(|size| (size.ws_col, size.ws_row))
}

impl Recipe {
    pub fn of(launch: &Launch, terms: &Terms) -> Self {
        let (out, error) = (io::stdout(), io::stderr());
        let place_of = |stream: BorrowedFd| rustix::fs::fstat(stream).ok().map(|it| (it.st_dev, it.st_ino));
        let (printing, terminals) = match launch.output {
            Output::Discard => (Printing::Nowhere, [None; 2]),
            Output::Inherit if place_of(out.as_fd()) != place_of(error.as_fd()) => {
                (Printing::Apart, [size_of(out.as_fd()), size_of(error.as_fd())])
            }
            Output::Inherit | Output::Stderr => (Printing::Together, [size_of(error.as_fd()); 2]),
        };
        Self {
            node: launch.node.clone(),
            script: launch.preload.with_file_name("standby.js"),
            cli: launch.cli().unwrap_or_default(),
            folder: launch.folder.clone(),
            loads: (launch.install.iter().flat_map(|it| it.packages()))
                .chain([launch.node.clone(), terms.package.join("dist")])
                .collect(),
            printing,
            terminals,
            variables: launch.variables.iter().cloned().collect(),
        }
    }

    pub fn key(&self) -> Digest {
        let Self { node, script, cli, folder, loads, printing, terminals, variables } = self;
        let early: Vec<_> = variables.iter().filter(|(name, _)| is_read_at_start(name)).collect();
        // A folder that was removed and made again is another folder to a process that stands in it.
        let inode = fs::metadata(folder).ok().map(|meta| (meta.dev(), meta.ino(), meta.created().ok()));
        Digest::of(format!("{:?}", (node, script, cli, folder, inode, loads, printing, terminals, early)))
    }

    /// Where each of the runner's output files is passed on to.
    pub fn outlets(&self) -> Vec<(&'static str, Box<dyn Write + Send>)> {
        let [out, error] = OUTPUT_FILES;
        match self.printing {
            Printing::Nowhere => vec![],
            Printing::Together => vec![(error, Box::new(io::stderr()))],
            Printing::Apart => vec![(out, Box::new(io::stdout())), (error, Box::new(io::stderr()))],
        }
    }
}
