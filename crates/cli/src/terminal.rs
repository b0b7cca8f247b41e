//! Standard output and error, which we share with Node and with Playwright.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind, IsTerminal, Read};
use std::time::Duration;

use truegreen_evidence::{Problem, Result};
use truegreen_ops::write_patiently;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Out,
    Err,
}

impl Stream {
    pub fn is_terminal(self) -> bool {
        match self {
            Self::Out => io::stdout().is_terminal(),
            Self::Err => io::stderr().is_terminal(),
        }
    }

    pub fn has_colour(self, variables: &BTreeMap<String, String>) -> bool {
        let value = |name: &str| variables.get(name).map(String::as_str).filter(|value| !value.is_empty());
        match value("FORCE_COLOR") {
            Some(forced) => !matches!(forced, "0" | "false"),
            None => value("NO_COLOR").is_none() && value("TERM") != Some("dumb") && self.is_terminal(),
        }
    }

    pub fn write(self, text: &str) {
        match self {
            Self::Out if let Err(error) = write_patiently(io::stdout().lock(), text.as_bytes()) => {
                LOST.set(Some(error))
            }
            Self::Out => {}
            Self::Err => _ = write_patiently(io::stderr().lock(), text.as_bytes()),
        }
    }
}

thread_local!(static LOST: Cell<Option<io::Error>> = const { Cell::new(None) });

/// Whether all that this command printed has arrived. A file that it was sent to may be on a full disk.
pub fn all_was_written() -> Result<()> {
    LOST.take().map_or(Ok(()), |error| Err(Problem::io("write", "standard output".as_ref(), &error)))
}

/// All that is piped in. A terminal has nothing.
pub fn read_input() -> Vec<u8> {
    let (mut input, mut bytes) = (io::stdin().lock(), Vec::new());
    while !input.is_terminal()
        && input.read_to_end(&mut bytes).is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
    {
        std::thread::sleep(Duration::from_millis(1));
    }
    bytes
}
