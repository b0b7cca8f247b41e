//! The process that plays the cases. It ends what it started if its supervisor dies.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::json;
use truegreen_evidence::{Problem, Result};
use truegreen_runner::Stop;
use truegreen_runner::channel::ChildChannel;

use super::{Done, Job, Message, Terms};
use crate::{Case, Host, Setting, play};

const STACK_BYTES: usize = 16 << 20;

/// Makes the setting from what the supervisor said.
pub type Orders<'a> = &'a dyn Fn(&Terms) -> Setting;

#[derive(Clone, Copy)]
struct Worker<'a> {
    channel: &'a Mutex<ChildChannel>,
    stop: &'a Stop,
}

impl Worker<'_> {
    fn channel(&self) -> MutexGuard<'_, ChildChannel> {
        self.channel.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn ask<T: serde::de::DeserializeOwned>(&self, message: &Message) -> Option<T> {
        serde_json::from_str(&self.channel().ask(&json!(message).to_string())).ok()?
    }

    fn work(mut self, worker: u32, setting: &Setting) {
        let mut last = None;
        while let Some(Job { file, texts }) = self.ask(&Message::Next { worker, last }) {
            let started = Instant::now();
            let account = play(&Case::of_texts(&file, &texts), setting, &mut self);
            let duration_ms = started.elapsed().as_millis() as u64;
            last = Some(Box::new(Done { account, duration_ms, was_stopped: self.is_stopping() }));
        }
    }
}

impl Host for Worker<'_> {
    fn group(&mut self, group: u32, is_going: bool) {
        if is_going { self.channel().group_started(group) } else { self.channel().group_ended(group) }
    }

    fn is_stopping(&self) -> bool {
        self.stop.requested().is_some()
    }
}

pub fn serve(address: &str, stop: &Stop, orders: Orders) -> Result<()> {
    let channel = ChildChannel::connect(address).map_err(Problem::internal)?;
    let terms: Terms = serde_json::from_str(&channel.handshake()).map_err(Problem::internal)?;
    let (setting, channel) = (&orders(&terms), &Mutex::new(channel));
    let worker = Worker { channel, stop };
    while !worker.is_stopping() && worker.ask::<bool>(&Message::Ready).is_none() {
        std::thread::sleep(Duration::from_millis(20));
    }
    std::thread::scope(|scope| {
        let start = |number| {
            std::thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, move || worker.work(number, setting))
        };
        (0..terms.workers as u32).filter(|_| !worker.is_stopping()).try_for_each(|number| start(number).map(drop))
    })
    .map_err(Problem::internal)?;
    if !worker.is_stopping() {
        worker.ask::<()>(&Message::Finished);
    }
    worker.channel().close();
    Ok(())
}
