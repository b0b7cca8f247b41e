//! From one test's traffic to the faults that can be tried on it.

use truegreen_evidence::Redactor;
use truegreen_evidence::text::shorten;

use crate::endpoint::Endpoint;
use crate::fault::{Fault, FaultKind};
use crate::field::{self, Seen};
use crate::traffic::{Call, NotMutated, Traffic};

/// A request that a test makes, however often.
#[derive(Debug, Clone)]
pub struct Target {
    pub endpoint: Endpoint,
    /// Redacted.
    pub name: String,
    /// As they last went without a fault. Only a write keeps its bodies.
    pub calls: Vec<Call>,
    pub not_mutated: Option<NotMutated>,
    pub faults: Vec<Fault>,
}

impl Target {
    pub fn is_of_a_page(&self) -> bool {
        self.calls[0].page.is_some()
    }

    pub fn has(&self, call: &Call) -> bool {
        !call.is_aside
            && call.page.is_some() == self.is_of_a_page()
            && Endpoint::of(call).is_some_and(|endpoint| self.endpoint.covers(&endpoint))
    }

    pub fn usual(&self, nth: usize) -> &Call {
        &self.calls[nth.min(self.calls.len() - 1)]
    }

    pub fn remember(&mut self, calls: Vec<Call>) {
        self.calls = calls;
        for call in self.calls.iter_mut().filter(|_| !self.endpoint.is_write) {
            call.body = None;
            call.answer.iter_mut().for_each(|answer| (answer.body, answer.headers) = (None, Vec::new()));
        }
    }
}

/// With no `kinds`, all that can tell something.
pub fn targets(traffic: &Traffic, typed: &[String], kinds: &[FaultKind], redactor: &mut Redactor) -> Vec<Target> {
    let mut requests: Vec<(Endpoint, Vec<Call>)> = Vec::new();
    // What the test's own route refuses is broken already.
    let is_refused = |call: &Call| call.is_mocked && call.answer.is_none();
    for call in traffic.calls.iter().filter(|call| !call.is_aside && !is_refused(call)) {
        let Some(endpoint) = Endpoint::of(call) else { continue };
        match requests
            .iter_mut()
            .find(|(known, calls)| *known == endpoint && calls[0].page.is_some() == call.page.is_some())
        {
            Some((_, calls)) => calls.push(call.clone()),
            None => requests.push((endpoint, vec![call.clone()])),
        }
    }
    let text = traffic.texts.join("\n").to_lowercase();
    let target = |(endpoint, calls): (Endpoint, Vec<Call>)| {
        let seen = Seen { typed, text: calls[0].page.as_ref().map(|_| text.as_str()) };
        let (faults, not_mutated) = faults(&endpoint, &calls, &seen);
        // These make a `request` call throw, which no assertion has a part in.
        let tells = |kind: FaultKind| seen.text.is_some() || !matches!(kind, FaultKind::Abort | FaultKind::Delay);
        let is_wanted =
            |fault: &Fault| if kinds.is_empty() { tells(fault.kind()) } else { kinds.contains(&fault.kind()) };
        let name = shorten(&redactor.redact(&endpoint.to_string()), 200);
        let faults = faults.into_iter().filter(is_wanted).collect();
        let mut target = Target { endpoint, name, calls: Vec::new(), not_mutated, faults };
        target.remember(calls);
        target
    };
    requests.into_iter().map(target).collect()
}

fn faults(endpoint: &Endpoint, calls: &[Call], seen: &Seen) -> (Vec<Fault>, Option<NotMutated>) {
    let is_saved = |call: &Call| !call.is_mocked && call.status().is_none_or(|status| status < 400);
    let mut faults = Vec::from_iter((endpoint.is_write && calls.iter().any(is_saved)).then_some(Fault::LostWrite));
    let is_news = |status: &u16| calls.iter().any(|call| call.status() != Some(*status));
    faults.extend([500, 401].into_iter().filter(is_news).map(Fault::Status));
    faults.extend([Fault::Abort, Fault::Delay]);

    let can_change = |call: &&Call| call.can_be_relayed || call.is_mocked;
    let bodies: Vec<Option<&str>> = calls.iter().map(|call| Some(call).filter(can_change)?.answer_body()).collect();
    let changes = |fault: &Fault| bodies.iter().flatten().any(|body| fault.body(body, 0, &[]).is_some());
    faults.extend([Fault::Empty, Fault::Malformed].into_iter().filter(changes));
    faults.extend(field::choose(&bodies, seen).into_iter().map(Fault::Field));

    let why = |call: &Call| match &call.answer {
        Some(answer) if answer.unread.is_some() => answer.unread,
        Some(answer) if answer.status == 204 => None,
        _ if !can_change(&call) => Some(NotMutated::Upload),
        _ => Some(NotMutated::Unread),
    };
    (faults, calls.iter().find_map(why).filter(|_| bodies.iter().all(Option::is_none)))
}

#[cfg(test)]
mod tests {
    use super::FaultKind::*;
    use super::*;
    use crate::traffic::Answer;

    fn planned(call: Call, kinds: &[FaultKind]) -> Option<(Vec<FaultKind>, Option<NotMutated>)> {
        let traffic = Traffic { calls: vec![call], ..Traffic::default() };
        let target = targets(&traffic, &[], kinds, &mut Redactor::default()).pop()?;
        let mut kinds: Vec<FaultKind> = target.faults.iter().map(Fault::kind).collect();
        kinds.dedup();
        Some((kinds, target.not_mutated))
    }

    #[test]
    fn each_call_gets_the_faults_that_fit_it() {
        let write = || Call::of("POST /orders").answered(201, r#"{"ok":true}"#);
        let image = Answer { status: 200, unread: Some(NotMutated::Binary), ..Answer::default() };
        let whole = vec![Status, Abort, Delay];
        for (call, kinds, not_mutated) in [
            (write(), vec![LostWrite, Status, Abort, Delay, Empty, Malformed, Field], None),
            (Call { is_mocked: true, ..write() }, vec![Status, Abort, Delay, Empty, Malformed, Field], None),
            (Call { page: None, ..write() }, vec![LostWrite, Status, Empty, Malformed, Field], None),
            (
                Call { can_be_relayed: false, ..write() },
                vec![LostWrite, Status, Abort, Delay],
                Some(NotMutated::Upload),
            ),
            (Call::of("POST /orders").answered(422, ""), whole.clone(), None),
            (Call { answer: Some(image), ..Call::of("GET /logo") }, whole.clone(), Some(NotMutated::Binary)),
            (Call::of("GET /slow"), whole.clone(), Some(NotMutated::Unread)),
        ] {
            assert_eq!(planned(call.clone(), &[]), Some((kinds, not_mutated)), "{call:?}");
        }
        assert_eq!(planned(Call { page: None, ..write() }, &[Abort]), Some((vec![Abort], None)));
        assert_eq!(planned(Call { is_aside: true, ..write() }, &[]), None);
        assert_eq!(planned(Call { is_mocked: true, ..Call::of("GET /ads") }, &[]), None);
    }
}
