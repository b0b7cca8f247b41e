//! The faults: what each does to a call, and the words for it.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use truegreen_evidence::text::shorten;

use crate::field::{Edit, FieldFault};
use crate::json::{self, Held};
use crate::traffic::{Call, Header, Order, Way};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FaultKind {
    Abort,
    Status,
    Empty,
    Malformed,
    Delay,
    Field,
    LostWrite,
}

impl FaultKind {
    pub const ALL: [(&str, Self); 7] = [
        ("abort", Self::Abort),
        ("status", Self::Status),
        ("empty", Self::Empty),
        ("malformed", Self::Malformed),
        ("delay", Self::Delay),
        ("field", Self::Field),
        ("lost-write", Self::LostWrite),
    ];
}

#[derive(Debug, Clone, PartialEq)]
pub enum Fault {
    Abort,
    Status(u16),
    Empty,
    Malformed,
    Delay,
    Field(FieldFault),
    LostWrite,
}

fn json_type() -> Vec<Header> {
    vec![Header { name: "content-type".into(), value: "application/json".into() }]
}

impl Fault {
    pub fn kind(&self) -> FaultKind {
        match self {
            Self::Abort => FaultKind::Abort,
            Self::Status(_) => FaultKind::Status,
            Self::Empty => FaultKind::Empty,
            Self::Malformed => FaultKind::Malformed,
            Self::Delay => FaultKind::Delay,
            Self::Field(_) => FaultKind::Field,
            Self::LostWrite => FaultKind::LostWrite,
        }
    }

    /// `usual` is the same call as it went without a fault.
    pub fn order(&self, call: &Call, way: Way, usual: &Call) -> Order {
        match (self, way) {
            (Self::LostWrite, Way::Mock) => Order::Pass,
            (Self::LostWrite, _) => as_if_saved(call, usual),
            // The page is met later, when that route gives it the answer.
            (_, Way::RouteFetch) => Order::Pass,
            (Self::Abort, _) => Order::Abort,
            (Self::Delay, _) => Order::Hold,
            // An answer that the test expects stays, or nothing would be broken.
            (Self::Status(status), _) if usual.status() == Some(*status) => Order::Pass,
            (Self::Status(status), _) => {
                let error = if *status == 401 { "Unauthorized" } else { "Internal Server Error" };
                Order::Answer { status: *status, headers: json_type(), body: format!(r#"{{"error":"{error}"}}"#) }
            }
            _ if call.can_be_relayed || way == Way::Mock => Order::Relay,
            _ => Order::Pass,
        }
    }

    /// The `nth` answer's body with the fault in it. None where that would change nothing.
    pub fn body(&self, body: &str, nth: usize, typed: &[String]) -> Option<String> {
        let parsed = json::parse(body);
        match (self, parsed) {
            (Self::Empty, Some(Value::Array(items))) => (!items.is_empty()).then(|| "[]".to_owned()),
            (Self::Empty, Some(Value::Object(members))) => (!members.is_empty()).then(|| "{}".to_owned()),
            (Self::Empty, _) => (!body.trim().is_empty()).then(String::new),
            (Self::Malformed, Some(Value::Array(_) | Value::Object(_))) => {
                let body = body.trim();
                Some(body[..body.ceil_char_boundary(body.len() / 2)].to_owned())
            }
            (Self::Field(field), _) => field.apply(body, nth, typed),
            _ => None,
        }
    }

    /// Tells it from the request's other faults of its kind.
    pub fn variant(&self) -> Option<String> {
        match self {
            Self::Status(status) => Some(status.to_string()),
            Self::Field(field) => {
                let done = match field.edit {
                    Edit::Change => "changed",
                    Edit::Drop => "dropped",
                    Edit::Shorten => "shortened",
                };
                Some(format!("{} {done}", shorten(field.pattern(), 80)).trim_start().to_owned())
            }
            _ => None,
        }
    }

    /// Completes "passes although …". No value is quoted, since it may be a secret.
    pub fn happening(&self, request: &str) -> String {
        match self {
            Self::Abort => format!("`{request}` failed at the network"),
            Self::Status(status) => format!("`{request}` answered {status}"),
            Self::Empty => format!("`{request}` answered with nothing in it"),
            Self::Malformed => format!("`{request}` answered with broken JSON"),
            Self::Delay => format!("`{request}` was never answered"),
            Self::LostWrite => format!("`{request}` never reached the server"),
            Self::Field(field) => {
                let what = match field.path() {
                    "" => "the answer".to_owned(),
                    path => format!("`{}` in the answer", shorten(path, 80)),
                };
                let how = match field.edit {
                    Edit::Change => "was wrong",
                    Edit::Drop => "was missing",
                    Edit::Shorten => "had lost its last item",
                };
                format!("{what} to `{request}` {how}")
            }
        }
    }

    /// How a test comes to catch it. `others` are all the faults of its request.
    pub fn mend(&self, is_of_a_page: bool, others: &[Self]) -> &'static str {
        let fields =
            || others.iter().filter_map(|other| if let Self::Field(field) = other { Some(field) } else { None });
        let is_unseen = is_of_a_page && fields().next().is_some() && !fields().any(|field| field.is_shown);
        match self {
            Self::LostWrite => "Reload, or ask the server, and assert that the change is still there.",
            Self::Empty | Self::Malformed | Self::Field(_) if is_unseen => {
                "No value of that answer was seen on the page. If one matters, assert on what it causes."
            }
            Self::Field(field) if field.edit == Edit::Shorten => "Assert on the whole list, or on its length.",
            Self::Field(_) if is_of_a_page => {
                "The page shows the same value. If it comes from this answer, assert on it."
            }
            Self::Status(_) if !is_of_a_page => "Assert on the answer's status.",
            _ if is_of_a_page => "Assert on something that the page can show only once it has that answer.",
            _ => "Assert on what the answer holds.",
        }
    }
}

/// The answer that the write had before, with what was sent then replaced by what is sent now.
fn as_if_saved(call: &Call, usual: &Call) -> Order {
    let Some(answer) = &usual.answer else {
        return Order::Answer { status: 200, headers: json_type(), body: "{}".into() };
    };
    if answer.status >= 400 {
        return Order::Pass;
    }
    let texts = |call: &Call| -> Vec<(String, String)> {
        let sent = call.body.as_deref().unwrap_or_default();
        let text = |spot: json::Spot| if let Held::Text(text) = spot.held { Some((spot.path, text)) } else { None };
        match json::parse(sent) {
            Some(_) => json::spots(sent).into_iter().filter_map(text).collect(),
            None if sent.starts_with("--") => {
                let parts =
                    sent.split("\r\n--").filter_map(|part| part.split_once("; name=")?.1.split_once("\r\n\r\n"));
                parts.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
            }
            None => url::form_urlencoded::parse(sent.as_bytes()).into_owned().collect(),
        }
    };
    let escaped = |text: &str| Value::from(text).to_string().trim_matches('"').to_owned();
    let mut body = answer.body.clone().unwrap_or_else(|| if answer.status == 204 { "" } else { "{}" }.to_owned());
    for ((path, then), (same_path, now)) in texts(usual).iter().zip(texts(call)) {
        if *path == same_path && *then != now && then.len() >= 4 {
            body = body.replace(&escaped(then), &escaped(&now));
        }
    }
    // A session that the server never heard of would not hold.
    let headers = answer.headers.iter().filter(|header| !header.name.eq_ignore_ascii_case("set-cookie"));
    Order::Answer { status: answer.status, headers: headers.cloned().collect(), body }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_write_echoes_what_was_just_sent() {
        let usual =
            Call::of("POST /notes").sending(r#"{"text":"note \"17"}"#).answered(201, r#"{"id":1,"text":"note \"17"}"#);
        let order =
            Fault::LostWrite.order(&Call::of("POST /notes").sending(r#"{"text":"note 42"}"#), Way::Network, &usual);
        assert_eq!(order, Order::Answer { status: 201, headers: vec![], body: r#"{"id":1,"text":"note 42"}"#.into() });
    }

    #[test]
    fn so_does_one_of_a_form() {
        let form = |mark: &str, text: &str| {
            Call::of("POST /notes")
                .sending(&format!("--{mark}\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n{text}\r\n--{mark}--"))
        };
        let order =
            Fault::LostWrite.order(&form("y", "note 42"), Way::Network, &form("x", "note 17").answered(200, "note 17"));
        assert_eq!(order, Order::Answer { status: 200, headers: vec![], body: "note 42".into() });
    }

    #[test]
    fn a_refused_write_is_not_said_to_be_saved() {
        let usual = Call::of("POST /notes").answered(422, "{}");
        assert_eq!(Fault::LostWrite.order(&usual, Way::Network, &usual), Order::Pass);
    }

    #[test]
    fn a_fault_that_would_change_nothing_is_none() {
        for (fault, body, expected) in [
            (Fault::Empty, "[1]", Some("[]")),
            (Fault::Empty, " [ ] ", None),
            (Fault::Empty, "<li>a", Some("")),
            (Fault::Empty, "", None),
            (Fault::Malformed, "{}", Some("{")),
            (Fault::Malformed, r#"["ééé"]      "#, Some(r#"["éé"#)),
            (Fault::Malformed, "12", None),
            (Fault::Malformed, "<li>a", None),
        ] {
            assert_eq!(fault.body(body, 0, &[]).as_deref(), expected, "{body}");
        }
    }
}
