//! A main process that someone else started ahead of the run.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

const BETWEEN_READS: Duration = Duration::from_millis(15);

/// It prints to files, so it needs nobody to stay alive and listen.
pub struct Lent {
    /// It leads a process group.
    pub(crate) pid: u32,
    relay: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Lent {
    /// What is added to each file goes on to its writer, until this is dropped.
    pub fn new(pid: u32, mut outputs: Vec<(File, Box<dyn Write + Send>)>) -> Self {
        let (stop, stopped) = mpsc::channel();
        let relay = std::thread::spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            let mut goes_on = true;
            while goes_on {
                goes_on = stopped.recv_timeout(BETWEEN_READS) == Err(RecvTimeoutError::Timeout);
                for (file, out) in &mut outputs {
                    while let Ok(read @ 1..) = file.read(&mut buffer) {
                        let _ = write_patiently(&mut *out, &buffer[..read]);
                    }
                }
            }
        });
        Self { pid, relay: Some((stop, relay)) }
    }
}

impl Drop for Lent {
    fn drop(&mut self) {
        if let Some((stop, relay)) = self.relay.take() {
            drop(stop);
            let _ = relay.join();
        }
    }
}

/// Node makes a pipe non-blocking for everyone who shares it. A reader that has gone away is no error of ours.
pub fn write_patiently(mut out: impl Write, mut bytes: &[u8]) -> std::io::Result<()> {
    loop {
        let result = if bytes.is_empty() { out.flush().map(|()| 0) } else { out.write(bytes) };
        match result {
            Ok(0) => return Ok(()),
            Ok(written) => bytes = &bytes[written..],
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                std::thread::sleep(Duration::from_millis(1));
            }
            Err(error) if error.kind() == ErrorKind::BrokenPipe => return Ok(()),
            Err(error) => return Err(error),
        }
    }
}
