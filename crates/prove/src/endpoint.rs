//! Which calls are the same request: those of one method, one path less its ids, and one operation.

use std::fmt;
use std::sync::LazyLock;

use heck::ToSnakeCase;
use regex::Regex;
use serde_json::Value;
use truegreen_evidence::address::is_loopback;
use url::Url;

use crate::traffic::Call;

const ID: &str = ":id";

/// A POST that is named so only asks.
const ASKING_VERBS: &str = "get list fetch find search query filter lookup load read count preview validate check \
    suggest autocomplete calculate estimate quote";
const WRITING_VERBS: &str = "add create update delete remove set save submit send put place edit insert upsert toggle \
    move rename cancel approve login logout register upload mutation";

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Endpoint {
    method: String,
    /// Empty for the page's own and for loopback, whose ports may differ from worker to worker.
    host: String,
    segments: Vec<String>,
    /// What tells apart the calls to one address, as in GraphQL.
    operation: String,
    pub is_write: bool,
}

impl Endpoint {
    pub fn of(call: &Call) -> Option<Self> {
        let url = Url::parse(&call.url).ok()?;
        let page = call.page.as_deref().and_then(|page| Url::parse(page).ok());
        let is_home = is_loopback(&url) || page.is_some_and(|page| page.host() == url.host());
        let segments: Vec<String> =
            url.path_segments()?.map(|segment| if is_id(segment) { ID } else { segment }.to_owned()).collect();
        let operations = operations(call, &url);
        let is_write = match call.method.as_str() {
            "GET" | "HEAD" | "OPTIONS" | "QUERY" => false,
            _ if !operations.is_empty() => operations.iter().any(|operation| operation.is_write),
            "POST" => !segments.iter().rfind(|segment| !segment.is_empty()).is_some_and(|last| only_asks(last)),
            _ => true,
        };
        let names: Vec<&str> = operations.iter().map(|operation| operation.name.as_str()).collect();
        Some(Self {
            method: call.method.clone(),
            host: url.host_str().filter(|_| !is_home).unwrap_or_default().to_owned(),
            segments,
            operation: names.join(", "),
            is_write,
        })
    }

    /// Also where `other` has a word in the place of an id.
    pub fn covers(&self, other: &Self) -> bool {
        self.differences(other).is_some_and(|places| places.iter().all(|&place| self.segments[place] == ID))
    }

    /// The endpoint that has an id in the one place where the two differ, as where a test makes up a name each time.
    pub fn joined_with(&self, other: &Self) -> Option<Self> {
        let [place @ (1..)] = self.differences(other)?[..] else { return None };
        let mut joined = self.clone();
        ID.clone_into(&mut joined.segments[place]);
        Some(joined)
    }

    fn differences(&self, other: &Self) -> Option<Vec<usize>> {
        let rest = |it: &Self| (it.method.clone(), it.host.clone(), it.operation.clone(), it.segments.len());
        let differs = |place: &usize| self.segments[*place] != other.segments[*place];
        (rest(self) == rest(other)).then(|| (0..self.segments.len()).filter(differs).collect())
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}/{}", self.method, self.host, self.segments.join("/"))?;
        if self.operation.is_empty() { Ok(()) } else { write!(f, " ({})", self.operation) }
    }
}

fn is_id(segment: &str) -> bool {
    static FORMS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^\d+$|\d{5}|^[0-9a-fA-F-]{24,}$|%40|@.*\.").expect("valid"));
    let digit_runs = segment.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).count();
    FORMS.is_match(segment) || (digit_runs >= 3 && segment.len() >= 8)
}

fn has_verb(name: &str, verbs: &str) -> bool {
    name.to_snake_case().split('_').any(|word| verbs.split_whitespace().any(|verb| verb == word))
}

/// "search" and "getUser" do, "todo-list" and "check-in" may not.
fn only_asks(name: &str) -> bool {
    let words = name.rsplit(['.', ':']).next().unwrap_or(name).to_snake_case();
    let first = words.split('_').next().unwrap_or_default();
    let is_a_whole_verb = first == words || !matches!(first, "check" | "list" | "quote");
    has_verb(first, ASKING_VERBS) && is_a_whole_verb
}

struct Operation {
    name: String,
    is_write: bool,
}

fn operations(call: &Call, url: &Url) -> Vec<Operation> {
    let body = call.body.as_deref().unwrap_or_default();
    let fields = |text: &str| -> Value { url::form_urlencoded::parse(text.as_bytes()).into_owned().collect() };
    let sent = match serde_json::from_str(body) {
        Ok(Value::Array(batch)) => batch,
        Ok(one) => vec![one],
        Err(_) if DEFINITION.is_match(body) => vec![serde_json::json!({ "query": body })],
        Err(_) => vec![fields(body)],
    };
    let in_body: Vec<Operation> = sent.iter().filter_map(operation).collect();
    if in_body.is_empty() { Vec::from_iter(operation(&fields(url.query().unwrap_or_default()))) } else { in_body }
}

/// The start of a GraphQL operation: its type, its name, and its first field.
static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    let source = r"(?:^|[}\n])\s*(?:(query|mutation|subscription)\b\s*(\w*)[^{]*)\{\s*(?:\w+\s*:\s*)?(\w+)|^\s*\{\s*(\w+)\s*[({}\s]";
    Regex::new(source).expect("valid")
});

fn operation(fields: &Value) -> Option<Operation> {
    let text = |name: &str| fields[name].as_str().filter(|text| !text.is_empty());
    let named = text("operationName");
    let mut definitions = DEFINITION.captures_iter(text("query").unwrap_or_default());
    if let Some(found) =
        definitions.find(|it| named.is_none_or(|named| it.get(2).is_some_and(|it| it.as_str() == named)))
    {
        let name = [2, 3, 4].into_iter().filter_map(|group| found.get(group)).find(|name| !name.is_empty())?;
        let is_write = found.get(1).is_some_and(|kind| kind.as_str() == "mutation");
        return Some(Operation { name: name.as_str().to_owned(), is_write });
    }
    // A persisted query has only its name to go by.
    if let Some(name) = named {
        return Some(Operation { name: name.to_owned(), is_write: has_verb(name, WRITING_VERBS) && !only_asks(name) });
    }
    let name = text("method").filter(|_| fields["jsonrpc"].is_string()).or(text("action"))?;
    let is_a_name = name.len() <= 60 && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-./:".contains(c));
    is_a_name.then(|| Operation { name: name.to_owned(), is_write: !only_asks(name) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn endpoint(line: &str, body: &str) -> Endpoint {
        Endpoint::of(&Call::of(line).sending(body)).unwrap()
    }

    #[test]
    fn names_a_call_and_knows_whether_it_writes() {
        for (line, body, name, is_write) in [
            ("GET /api/cart?t=17", "", "GET /api/cart", false),
            ("GET /v2/orders/41/items", "", "GET /v2/orders/:id/items", false),
            ("PUT /u/0b9c1a52-7c1e-4f7e-9a55-2f6f0f1f9d10", "", "PUT /u/:id", true),
            ("GET /users/ada%40example.com", "", "GET /users/:id", false),
            ("GET /oauth2/s3/i18n", "", "GET /oauth2/s3/i18n", false),
            ("GET https://api.shop.test/a", "", "GET api.shop.test/a", false),
            ("POST /api/search", r#"{"query":"green tea"}"#, "POST /api/search", false),
            ("POST /trpc/user.getById", "", "POST /trpc/user.getById", false),
            ("POST /api/check-in", "", "POST /api/check-in", true),
            ("POST /api/todo-list", "", "POST /api/todo-list", true),
            ("POST /g", r#"{"query":"query Cart($a: Int) { cart { id } }"}"#, "POST /g (Cart)", false),
            ("POST /g", r#"{"query":"mutation { x: addItem(a: 1) { id } }"}"#, "POST /g (addItem)", true),
            ("POST /g", r#"{"query":"{ me { name } }"}"#, "POST /g (me)", false),
            ("POST /g", r#"{"query":"{me}"}"#, "POST /g (me)", false),
            ("POST /g", r#"{"query":"fragment F on A { a }\nmutation Pay { pay }"}"#, "POST /g (Pay)", true),
            ("POST /g", r#"{"operationName":"B","query":"query A { a } mutation B { b }"}"#, "POST /g (B)", true),
            ("POST /g", r#"[{"operationName":"Cart"},{"operationName":"AddItem"}]"#, "POST /g (Cart, AddItem)", true),
            ("POST /g", "mutation Pay { pay }", "POST /g (Pay)", true),
            ("GET /g?query=query%20Me%7Bme%7D", "", "GET /g (Me)", false),
            ("POST /rpc", r#"{"jsonrpc":"2.0","method":"cart.get"}"#, "POST /rpc (cart.get)", false),
            ("POST /ajax.php", "action=save_post&id=3", "POST /ajax.php (save_post)", true),
            ("POST /pay", r#"{"method":"card"}"#, "POST /pay", true),
        ] {
            let endpoint = endpoint(line, body);
            assert_eq!((endpoint.to_string().as_str(), endpoint.is_write), (name, is_write), "{line} {body}");
        }
    }

    #[test]
    fn a_made_up_name_becomes_an_id() {
        let joined = endpoint("GET /api/teams/kfjdq", "").joined_with(&endpoint("GET /api/teams/pwoxz", "")).unwrap();
        assert!(joined.covers(&endpoint("GET /api/teams/other", "")));
        assert!(!joined.covers(&endpoint("GET /api/users/other", "")));
        assert!(!joined.covers(&endpoint("PUT /api/teams/other", "")));
        assert_eq!(endpoint("GET /cart", "").joined_with(&endpoint("GET /user", "")), None);
    }
}
