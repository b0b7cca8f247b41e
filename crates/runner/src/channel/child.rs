//! A child's end of the channel, used from the runner and the workers through the addon.
//!
//! Writes block, so that what was said is delivered even if the process exits or is killed in the next instant.

use std::io::{self, BufRead, BufReader, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::Value;

use super::{Message, Welcome};
use crate::process::kill_group;

#[cfg(unix)]
type Stream = std::os::unix::net::UnixStream;
#[cfg(windows)]
type Stream = std::fs::File;

pub struct ChildChannel {
    stream: BufReader<Stream>,
    handshake: Value,
    family: Arc<Family>,
}

/// What this process has to end when its supervisor is gone.
struct Family {
    groups: Mutex<Vec<u32>>,
    /// Groups that the main process started. They are ours to end only if it is gone too.
    inherited: Vec<u32>,
    #[cfg(unix)]
    parent: u32,
    is_orphaned: AtomicBool,
    /// It has hung up, so the supervisor may end first.
    #[cfg(unix)]
    has_left: AtomicBool,
}

impl ChildChannel {
    pub fn connect(address: &str) -> io::Result<Self> {
        let mut stream = BufReader::new(open(address)?);
        stream.get_mut().write_all(&line(&Message::Hello))?;
        let Welcome { groups, handshake } = serde_json::from_str(&read_line(&mut stream)?)?;
        let family = Arc::new(Family {
            groups: Mutex::default(),
            inherited: groups,
            #[cfg(unix)]
            parent: std::os::unix::process::parent_id(),
            is_orphaned: AtomicBool::new(false),
            #[cfg(unix)]
            has_left: AtomicBool::new(false),
        });
        #[cfg(unix)]
        watch_supervisor(address, family.clone())?;
        Ok(Self { stream, handshake, family })
    }

    pub fn handshake(&self) -> String {
        self.handshake.to_string()
    }

    /// `json` is one line. With the supervisor gone there is nobody to tell, and that is dealt with elsewhere.
    pub fn tell(&mut self, json: &str) {
        self.send(format!("{{\"tell\":{json}}}\n").as_bytes());
    }

    /// Gives `null` when the supervisor is gone.
    pub fn ask(&mut self, json: &str) -> String {
        self.send(format!("{{\"ask\":{json}}}\n").as_bytes());
        read_line(&mut self.stream).unwrap_or_else(|_| "null".to_owned())
    }

    pub fn group_started(&mut self, group: u32) {
        self.family.groups().push(group);
        self.send(&line(&Message::GroupStarted(group)));
    }

    pub fn group_ended(&mut self, group: u32) {
        self.family.groups().retain(|&known| known != group);
        self.send(&line(&Message::GroupEnded(group)));
    }

    pub fn exiting(&mut self, code: i32) {
        self.send(&line(&Message::Exiting(code)));
    }

    /// For a lent process whose last code has run. The supervisor then need not wait for its memory to be freed.
    pub fn hang_up(&mut self) {
        #[cfg(unix)]
        {
            self.family.has_left.store(true, Ordering::SeqCst);
            let _ = self.stream.get_ref().shutdown(std::net::Shutdown::Write);
        }
    }

    /// To be called as the process exits.
    pub fn close(&mut self) {
        self.send(&line(&Message::Goodbye));
        if self.family.is_orphaned.load(Ordering::SeqCst) {
            self.family.end();
        }
    }

    fn send(&mut self, bytes: &[u8]) {
        if self.stream.get_mut().write_all(bytes).is_err() {
            self.family.is_orphaned.store(true, Ordering::SeqCst);
        }
    }
}

impl Family {
    fn groups(&self) -> MutexGuard<'_, Vec<u32>> {
        self.groups.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    fn end(&self) {
        self.groups().iter().copied().for_each(kill_group);
        #[cfg(unix)]
        {
            let own_group = own_group();
            let is_main = own_group == std::process::id();
            if is_main || std::os::unix::process::parent_id() != self.parent {
                self.inherited.iter().copied().chain([own_group]).for_each(kill_group);
            }
        }
    }
}

#[cfg(unix)]
fn own_group() -> u32 {
    rustix::process::getpgrp().as_raw_nonzero().get().unsigned_abs()
}

/// Waits on a thread of its own, so that a test stuck in a loop cannot keep the tree alive.
/// On Windows the supervisor's Job Object does this job.
#[cfg(unix)]
fn watch_supervisor(address: &str, family: Arc<Family>) -> io::Result<()> {
    use std::time::Duration;
    const TIME_TO_TEAR_DOWN: Duration = Duration::from_secs(3);

    let mut lifeline = open(address)?;
    let address = std::path::PathBuf::from(address);
    let watch = move || {
        let _ = io::copy(&mut lifeline, &mut io::sink());
        if family.has_left.load(Ordering::SeqCst) {
            return;
        }
        family.is_orphaned.store(true, Ordering::SeqCst);
        let _ = std::fs::remove_file(&address).and_then(|()| address.parent().map_or(Ok(()), std::fs::remove_dir));
        let is_main = own_group() == std::process::id();
        if is_main {
            crate::process::interrupt_group(own_group());
        }
        // Workers act first, because the main process ends them with itself and their browsers would be left.
        std::thread::sleep(if is_main { TIME_TO_TEAR_DOWN } else { TIME_TO_TEAR_DOWN.mul_f32(0.8) });
        family.end();
    };
    std::thread::Builder::new().name("truegreen-lifeline".into()).spawn(watch).map(drop)
}

#[cfg(unix)]
fn open(address: &str) -> io::Result<Stream> {
    Stream::connect(address)
}

#[cfg(windows)]
fn open(address: &str) -> io::Result<Stream> {
    const ERROR_PIPE_BUSY: i32 = 231;
    loop {
        match Stream::options().read(true).write(true).open(address) {
            Err(error) if error.raw_os_error() == Some(ERROR_PIPE_BUSY) => {
                std::thread::sleep(std::time::Duration::from_millis(5));
            }
            result => return result,
        }
    }
}

fn line(message: &Message<()>) -> Vec<u8> {
    let mut bytes = serde_json::to_vec(message).expect("a message is plain data");
    bytes.push(b'\n');
    bytes
}

fn read_line(stream: &mut BufReader<Stream>) -> io::Result<String> {
    let mut line = String::new();
    match stream.read_line(&mut line)? {
        0 => Err(io::ErrorKind::UnexpectedEof.into()),
        _ => Ok(line),
    }
}
