//! Process trees: a process group on Unix, a Job Object on Windows.

use std::io;
use std::process::{Command, ExitStatus, Stdio};

use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};

use crate::Lent;

/// The framework's main process, with the workers that it starts.
pub enum Tree {
    Own { child: Box<dyn ChildWrapper>, leader: u32 },
    Lent(Lent),
}

impl Tree {
    pub fn spawn(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(tokio::process::Command::from(command));
        // A session rather than a background group, which the terminal would stop for touching it.
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessSession);
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        let child = command.wrap(KillOnDrop).spawn()?;
        Ok(Self::Own { leader: child.id().unwrap_or_default(), child })
    }

    /// Waits for the main process alone. Only the channel tells of a lent one's end.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        match self {
            Self::Own { child, .. } => child.inner_mut().wait().await,
            Self::Lent(_) => std::future::pending().await,
        }
    }

    /// As Ctrl-C would. Returns false where a tree can only be killed.
    pub fn interrupt(&self) -> bool {
        let (Self::Own { leader, .. } | Self::Lent(Lent { pid: leader, .. })) = self;
        interrupt_group(*leader)
    }

    pub fn kill(&mut self) {
        match self {
            Self::Own { child, .. } => drop(child.start_kill()),
            Self::Lent(lent) => kill_group(lent.pid),
        }
    }
}

/// Of a process that said which code it would exit with, or that was killed before it could.
pub fn status_of(code: Option<i32>) -> ExitStatus {
    #[cfg(unix)]
    return std::os::unix::process::ExitStatusExt::from_raw(code.map_or(9, |code| (code & 0xff) << 8));
    #[cfg(windows)]
    return std::os::windows::process::ExitStatusExt::from_raw(code.unwrap_or(130).cast_unsigned());
}

pub fn own_stdin() -> Stdio {
    #[cfg(unix)]
    let copy = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let copy = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    copy.map_or_else(|_| Stdio::null(), Stdio::from)
}

/// Whether a signal from outside ended the process, as opposed to an exit or a fault of its own.
pub fn was_killed(status: ExitStatus) -> bool {
    #[cfg(unix)]
    {
        use rustix::process::Signal;
        let from_outside = [Signal::KILL, Signal::TERM, Signal::INT, Signal::HUP].map(Signal::as_raw);
        // Playwright exits with 130 after it has handled an interrupt.
        std::os::unix::process::ExitStatusExt::signal(&status).is_some_and(|signal| from_outside.contains(&signal))
            || status.code() == Some(130)
    }
    #[cfg(not(unix))]
    {
        status.code() == Some(130)
    }
}

#[cfg(unix)]
mod groups {
    use rustix::process::{Pid, Signal, kill_process_group};

    fn signal(group: u32, signal: Signal) -> bool {
        // To the kernel, group 1 would mean every process.
        let group = i32::try_from(group).ok().filter(|&group| group > 1).and_then(Pid::from_raw);
        group.is_some_and(|group| kill_process_group(group, signal).is_ok())
    }

    pub fn interrupt_group(group: u32) -> bool {
        signal(group, Signal::INT)
    }

    pub fn kill_group(group: u32) {
        signal(group, Signal::KILL);
    }

    pub fn is_group_alive(group: u32) -> bool {
        let group = i32::try_from(group).ok().and_then(Pid::from_raw);
        group.is_some_and(|group| rustix::process::test_kill_process_group(group).is_ok())
    }

    pub fn is_alive(process: u32) -> bool {
        let process = i32::try_from(process).ok().and_then(Pid::from_raw);
        process.is_some_and(|process| rustix::process::test_kill_process(process).is_ok())
    }
}

/// The Job Object holds every descendant, so there are no other groups to reach.
#[cfg(not(unix))]
mod groups {
    pub fn interrupt_group(_group: u32) -> bool {
        false
    }

    pub fn kill_group(_group: u32) {}

    pub fn is_group_alive(_group: u32) -> bool {
        false
    }

    pub fn is_alive(_process: u32) -> bool {
        false
    }
}

pub use groups::{interrupt_group, is_alive, is_group_alive, kill_group};
