//! The entries of `harmless` and `drop`: `POST /login`, `POST https://*.example.com/**`, `GraphQL /graphql Login`.

use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Checked, Mistake};

pub const WRITES: [&str; 4] = ["POST", "PUT", "PATCH", "DELETE"];
const GRAPHQL: &str = "GRAPHQL";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Route {
    method: String,
    /// None for the app's own origins.
    origin: Option<String>,
    path: String,
    /// The GraphQL operations that it takes besides queries.
    pub operations: Vec<String>,
}

/// A server may read an escaped slash or a `..;` as a way out of the path that was allowed.
pub fn has_plain_path(url: &Url) -> bool {
    let path = url.path().to_ascii_lowercase();
    !["%2f", "%5c", "..;"].iter().any(|odd| path.contains(odd))
}

/// `*` stands for one part, and a last `**` for any number of them.
fn fits(pattern: &str, text: &str, separator: char) -> bool {
    let mut parts = text.split(separator);
    for wanted in pattern.split(separator) {
        match parts.next() {
            _ if wanted == "**" => return true,
            Some(part) if part == wanted || (wanted == "*" && !part.is_empty()) => {}
            _ => return false,
        }
    }
    parts.next().is_none()
}

impl Route {
    pub fn parse(text: &str) -> Checked<Self> {
        let wrong = |why: &str| {
            let help = "Write it as in `POST /api/login`, `POST https://auth.example.com/token` or `GraphQL /graphql`.";
            Mistake::new(format!("{text:?} {why}."), help)
        };
        let words: Vec<&str> = text.split_whitespace().collect();
        let [method, address, operations @ ..] = &words[..] else { return Err(wrong("needs a method and an address")) };
        let method = method.to_uppercase();
        if method != GRAPHQL && !(WRITES.contains(&method.as_str()) && operations.is_empty()) {
            return Err(wrong("is not one method that writes, and one address"));
        }
        let is_own = address.starts_with('/');
        let url = Url::parse(&if is_own { format!("http://own{address}") } else { (*address).to_owned() });
        let url =
            url.ok().filter(|url| url.scheme().starts_with("http")).ok_or_else(|| wrong("has no path or address"))?;
        if url.query().is_some() || address.contains("${") {
            return Err(wrong("has a query or a reference, and only origins and paths are compared"));
        }
        let parts: Vec<&str> = url.host_str().unwrap_or_default().split('.').chain(url.path().split('/')).collect();
        if parts
            .iter()
            .enumerate()
            .any(|(at, part)| part.contains('*') && *part != "*" && (*part != "**" || at + 1 < parts.len()))
        {
            return Err(wrong("has a `*` that is not a whole part, or a `**` that is not last"));
        }
        Ok(Self {
            method,
            origin: (!is_own).then(|| url.origin().ascii_serialization()),
            path: url.path().trim_end_matches('/').to_owned(),
            operations: operations.iter().map(|name| name.trim_end_matches(',').to_owned()).collect(),
        })
    }

    pub fn is_graphql(&self) -> bool {
        self.method == GRAPHQL
    }

    pub fn takes(&self, method: &str, url: &Url, is_own: bool) -> bool {
        let parts = |origin: &str| origin.replace(['/', ':'], ".");
        let is_there = |origin: &String| fits(&parts(origin), &parts(&url.origin().ascii_serialization()), '.');
        (self.method == method || (self.is_graphql() && matches!(method, "POST" | "GET")))
            && self.origin.as_ref().map_or(is_own, is_there)
            && has_plain_path(url)
            && fits(&self.path, url.path().trim_end_matches('/'), '/')
    }
}
