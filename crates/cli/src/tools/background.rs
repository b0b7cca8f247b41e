//! After `detach` or a question, the work goes on in the server's own process, so that it ends when its client goes away.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use truegreen_ops::answer::open_question;
use truegreen_ops::{AGENTS_PATIENCE, Context, Notice};

use super::{Event, Tell, answer, reply};

/// An answer that nobody came for by then is taken to be about other source.
const KEPT_FOR: Duration = Duration::from_secs(600);

type Job = Arc<OnceLock<(Value, Instant)>>;

/// By their calls. A run needs no entry, since the store has it from its start.
fn jobs() -> MutexGuard<'static, HashMap<String, Job>> {
    static JOBS: LazyLock<Mutex<HashMap<String, Job>>> = LazyLock::new(Mutex::default);
    JOBS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives a call's one reply, whichever comes first. Returns whether this was it.
type Replier = Arc<dyn Fn(&dyn Fn() -> Value) -> bool + Send + Sync>;

/// The context replies with the first question that its work has.
fn replying_once(context: &Context, tell: Tell) -> (Context, Replier) {
    let has_replied = AtomicBool::new(false);
    let replier: Replier = Arc::new(move |reply| {
        let is_first = !has_replied.swap(true, Ordering::SeqCst);
        is_first.then(|| tell(Event::Reply(reply()))).is_some()
    });
    let (mut own, notify, reply_once) = (context.clone(), context.notify.clone(), replier.clone());
    own.notify = Arc::new(move |notice| match notice {
        Notice::Question(question) => _ = reply_once(&|| reply::of_question(&question)),
        other => notify(other),
    });
    (own, replier)
}

pub fn run(input: Value, context: Context, tell: Tell, is_detached: bool) {
    let (mut own, reply_once) = replying_once(&context, tell);
    if is_detached {
        let reply_once = reply_once.clone();
        own.notify = Arc::new(move |notice| {
            if let Notice::Started(id) = notice {
                reply_once(&|| answer("result", json!({ "run": id }), 0, &context));
            }
        });
    }
    let reply = answer("run", input, 0, &own);
    reply_once(&|| reply.clone());
}

/// The first call starts the work, and the same call again waits for it.
pub fn job(tool: &str, input: Value, offset: usize, context: Context, tell: Tell, is_detached: bool) {
    let waiting = || reply::of_words("waiting", "RUNNING", "Repeat the same call until it has ended.");
    let mut sorted = input.clone();
    sorted.sort_all_objects();
    let (key, own) = (format!("{} {tool} {sorted} {offset}", context.host.cwd.display()), Job::default());
    let job = {
        let mut jobs = jobs();
        jobs.retain(|_, job| job.get().is_none_or(|(_, ended)| ended.elapsed() < KEPT_FOR));
        jobs.entry(key.clone()).or_insert_with(|| own.clone()).clone()
    };
    if Arc::ptr_eq(&job, &own) {
        let (context, reply_once) = replying_once(&context, tell);
        if is_detached {
            reply_once(&waiting);
        }
        let (reply, _) = own.get_or_init(|| (answer(tool, input, offset, &context), Instant::now()));
        let forget = || jobs().remove(&key);
        // Once its client has gone, the next one should start afresh.
        context.stop.requested().inspect(|_| _ = forget());
        reply_once(&|| {
            forget();
            reply.clone()
        });
        return;
    }
    let until = Instant::now() + AGENTS_PATIENCE;
    while job.get().is_none() && Instant::now() < until && context.stop.requested().is_none() {
        if let Some(question) = open_question(&context).filter(|_| tool == "heal") {
            return tell(Event::Reply(reply::of_question(&question)));
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    let ended = job.get().inspect(|_| _ = jobs().remove(&key));
    tell(Event::Reply(ended.map_or_else(waiting, |(reply, _)| reply.clone())));
}
