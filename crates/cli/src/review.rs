//! Asks a person at a terminal about each edit of a heal.

use std::io::{self, BufRead, ErrorKind, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use serde_json::Value;
use truegreen_evidence::Result;
use truegreen_ops::heal::{EditStatus, Heal, HealDocument, HealInput};
use truegreen_ops::{Context, Operation};

use crate::page;
use crate::terminal::Stream;

const POLL: Duration = Duration::from_millis(50);

/// Only where the call has decided nothing itself, and someone is there to answer.
pub fn is_wanted(operation: &str, input: &Value, context: &Context) -> bool {
    let has_decided = input["yes"] == true || !input["accept"].is_null() || !input["reject"].is_null();
    operation == Heal::NAME && !has_decided && can_ask(context)
}

pub fn can_ask(context: &Context) -> bool {
    !context.is_ci() && io::stdin().is_terminal() && Stream::Out.is_terminal()
}

/// None at the end of the input, or on Ctrl-C, which a blocked read would not hear.
fn read_answer(context: &Context) -> Option<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut line = String::new();
        loop {
            match io::stdin().lock().read_line(&mut line) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => std::thread::sleep(POLL),
                Ok(1..) => return sender.send(line.trim().to_lowercase()),
                _ => return Ok(()),
            }
        }
    });
    loop {
        match receiver.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) if context.stop.requested().is_none() => {}
            answer => return answer.ok(),
        }
    }
}

/// Prints the whole heal, and returns it as it stands after the answers.
pub fn ask_and_settle(context: &Context, heal: &HealDocument) -> Result<HealDocument> {
    let mut input = HealInput {
        from: Some(heal.heal_id.to_string()),
        suggest_assertions: heal.possible_bugs.is_some(),
        ..HealInput::default()
    };
    let mut is_asking = true;
    Stream::Out.write("\n");
    for edit in heal.distinct_edits() {
        page(context, Stream::Out).edit(heal, edit).print();
        while is_asking && edit.status == EditStatus::Proposed {
            Stream::Out.write("  [a]ccept, [r]eject for good, or [s]kip? ");
            match read_answer(context).as_deref() {
                Some("a" | "accept" | "y" | "yes") => input.accept.push(edit.id.clone()),
                Some("r" | "reject") => input.reject.push(edit.id.clone()),
                Some("s" | "skip" | "n" | "no" | "") => {}
                Some(_) => continue,
                None => is_asking = false,
            }
            Stream::Out.write("\n");
            break;
        }
    }
    if context.stop.requested().is_some() {
        (input.accept, input.reject) = Default::default();
    }
    let settled = Heal::perform(context, input)?;
    page(context, Stream::Out).heal_summary(&settled).print();
    Ok(settled)
}
