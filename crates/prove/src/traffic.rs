//! What a worker says of an attempt's requests. It is held in memory and never stored.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Asked {
    /// Answer: whether this is a trial, and its patience.
    Begin,
    /// Answer: an [`Order`].
    Leaving {
        call: Call,
        way: Way,
    },
    /// The real answer to a call that was to be relayed. Answer: another body, or null.
    Arrived {
        call: Call,
    },
    End(Traffic),
}

/// Where a call is when it is ruled on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Way {
    Network,
    /// A route of the test's own asks the server for it.
    RouteFetch,
    /// Such a route gives the page its answer.
    Mock,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum Order {
    Pass,
    Abort,
    /// The server hears of it, and no answer comes.
    Hold,
    /// Get the real answer, and ask again.
    Relay,
    Answer {
        status: u16,
        headers: Vec<Header>,
        body: String,
    },
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Traffic {
    pub calls: Vec<Call>,
    /// It posted a form or opened a socket, which may change the backend unseen.
    pub has_other_writes: bool,
    /// When a page was last asked for.
    pub visited_at_ms: u64,
    /// What its pages said. Only the baseline reads them.
    pub texts: Vec<String>,
    pub delivered: u32,
    /// Its longest wait.
    pub slowest_ms: u64,
    /// When it failed, a timer or an answer was still on its way.
    pub was_busy: bool,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    /// Counts up within an attempt.
    pub id: u32,
    pub method: String,
    pub url: String,
    pub body: Option<String>,
    /// The address of the page that made it. None for a `request` call.
    pub page: Option<String>,
    pub can_be_relayed: bool,
    pub at_ms: u64,
    /// How many actions the test had begun.
    pub step: u32,
    /// It is part of the test's set-up or clean-up.
    pub is_aside: bool,
    /// A route of the test's own answered or refused it, and asked no server.
    pub is_mocked: bool,
    pub answer: Option<Answer>,
}

impl Call {
    pub fn status(&self) -> Option<u16> {
        self.answer.as_ref().map(|answer| answer.status)
    }

    pub fn answer_body(&self) -> Option<&str> {
        self.answer.as_ref()?.body.as_deref()
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct Answer {
    pub status: u16,
    pub headers: Vec<Header>,
    pub body: Option<String>,
    pub unread: Option<NotMutated>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub name: String,
    pub value: String,
}

/// Why the body of an answer is passed on as it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum NotMutated {
    Binary,
    Streamed,
    /// It has over a million bytes.
    Huge,
    /// Its request holds a file, which Playwright cannot send again.
    Upload,
    /// The page or the test went on before the body had come.
    Unread,
}

#[cfg(test)]
impl Call {
    /// `line` is as in "GET /api/cart". The page is at `http://localhost:3000`.
    pub fn of(line: &str) -> Self {
        let (method, url) = line.split_once(' ').unwrap();
        let url = if url.starts_with('/') { format!("http://localhost:3000{url}") } else { url.to_owned() };
        let page = Some("http://localhost:3000/".to_owned());
        Self { method: method.to_owned(), url, page, can_be_relayed: true, ..Self::default() }
    }

    pub fn sending(self, body: &str) -> Self {
        Self { body: Some(body.to_owned()), ..self }
    }

    pub fn answered(self, status: u16, body: &str) -> Self {
        Self { answer: Some(Answer { status, body: Some(body.to_owned()), ..Answer::default() }), ..self }
    }
}
