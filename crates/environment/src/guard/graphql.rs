//! What a GraphQL request would do.

use graphql_parser::query::{Definition, OperationDefinition, parse_query};
use serde_json::Value;
use url::Url;

/// One of the operations that a request runs.
#[derive(Debug, PartialEq)]
pub struct Operation {
    pub name: Option<String>,
    /// None where only a hash or an id was sent.
    pub is_mutation: Option<bool>,
}

/// Those in its address.
pub fn in_address(url: &Url) -> Option<Vec<Operation>> {
    let field = |name: &str| url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value);
    in_document(&field("query")?, field("operationName").as_deref())
}

/// Those of a JSON request or batch. None if it is anything else.
pub fn in_body(body: &str) -> Option<Vec<Operation>> {
    let of_one = |request: &Value| {
        let name = request["operationName"].as_str();
        match request["query"].as_str() {
            Some(document) => in_document(document, name),
            None => Some(vec![Operation { name: Some(name?.to_owned()), is_mutation: None }]),
        }
    };
    match serde_json::from_str(body).ok()? {
        Value::Array(batch) => {
            batch.iter().map(of_one).collect::<Option<Vec<_>>>().map(|all| all.into_iter().flatten().collect())
        }
        request => of_one(&request),
    }
}

/// With no operation chosen, it is all of them.
fn in_document(document: &str, chosen: Option<&str>) -> Option<Vec<Operation>> {
    let operations = parse_query::<&str>(document).ok()?.definitions.into_iter().filter_map(|definition| {
        let (name, is_mutation) = match definition {
            Definition::Operation(OperationDefinition::SelectionSet(_)) => (None, false),
            Definition::Operation(OperationDefinition::Query(it)) => (it.name, false),
            Definition::Operation(OperationDefinition::Subscription(it)) => (it.name, false),
            Definition::Operation(OperationDefinition::Mutation(it)) => (it.name, true),
            Definition::Fragment(_) => return None,
        };
        Some(Operation { name: name.map(str::to_owned), is_mutation: Some(is_mutation) })
    });
    let mut operations: Vec<Operation> = operations.collect();
    if chosen.is_some() && operations.iter().any(|operation| operation.name.as_deref() == chosen) {
        operations.retain(|operation| operation.name.as_deref() == chosen);
    }
    Some(operations).filter(|operations| !operations.is_empty())
}
