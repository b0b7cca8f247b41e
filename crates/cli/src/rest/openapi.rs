//! The OpenAPI document, made from the table of operations.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};
use truegreen_evidence::Problem;
use truegreen_ops::live::Overview;
use truegreen_ops::{TABLE, VERSION};

const JSON: &str = "application/json";
const STREAM: &str = "text/event-stream";

const REFUSALS: [(u16, &str); 6] = [
    (400, "The call is wrong."),
    (401, "The token is missing or wrong."),
    (403, "It comes from another origin, or asks for what is not offered over REST."),
    (404, "There is no such project, run or case."),
    (409, "The project is not in a state for it."),
    (413, "The body is too large."),
];

#[derive(Default)]
struct Schemas(Map<String, Value>);

impl Schemas {
    /// Gives the reference to it.
    fn add(&mut self, schema: Value) -> Value {
        let text = schema.to_string().replace("\"#/$defs/", "\"#/components/schemas/");
        let mut schema: Map<String, Value> = serde_json::from_str(&text).unwrap_or_default();
        self.0.extend(schema.remove("$defs").and_then(|it| it.as_object().cloned()).unwrap_or_default());
        schema.remove("$schema");
        let name = schema["title"].as_str().unwrap_or_default().to_owned();
        self.0.insert(name.clone(), schema.into());
        json!({ "$ref": format!("#/components/schemas/{name}") })
    }

    fn of<T: JsonSchema>(&mut self) -> Value {
        self.add(SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<T>().to_value())
    }
}

fn route(id: &str, summary: &str, kind: &str, schema: Value, more: &[Value]) -> Value {
    let project = json!({ "name": "project", "in": "query", "description": "Its name. The default is the first.", "schema": { "type": "string" } });
    let mut responses = json!({ "200": { "description": "The answer. A red test is one too.", "content": { kind: { "schema": schema } } } });
    for (status, _) in REFUSALS {
        responses[status.to_string()] = json!({ "$ref": format!("#/components/responses/{status}") });
    }
    json!({ "operationId": id, "summary": summary, "parameters": ([more, &[project]].concat()), "responses": responses })
}

pub fn openapi() -> Value {
    let (mut schemas, mut paths) = (Schemas::default(), Map::new());
    for entry in TABLE.iter().filter(|entry| entry.is_tool) {
        let mut input = (entry.input_schema)().to_value();
        input["properties"]
            .as_object_mut()
            .into_iter()
            .for_each(|fields| fields.retain(|_, it| it["x-agent"] != false));
        let summary = input["description"].as_str().unwrap_or_default().to_owned();
        let mut post = route(entry.name, &summary, JSON, schemas.add((entry.output_schema)().to_value()), &[]);
        post["requestBody"] =
            json!({ "required": input["required"].is_array(), "content": { JSON: { "schema": schemas.add(input) } } });
        paths.insert(format!("/api/{}", entry.name), json!({ "post": post }));
    }

    let (text, named) =
        (json!({ "type": "string" }), |name: &str| json!({ "$ref": format!("#/components/schemas/{name}") }));
    let run = json!({ "name": "run", "in": "path", "required": true, "description": "An id, a prefix of one, or `last`.", "schema": text });
    let after = json!({ "name": "Last-Event-ID", "in": "header", "description": "Go on after this event.", "schema": { "type": "integer", "minimum": 0 } });
    let project = json!({ "type": "object", "properties": { "name": text, "folder": text, "root": text }, "required": ["name", "folder", "root"] });
    let own = [
        (
            "get /api/projects",
            "projects",
            "List the folders that are served.",
            JSON,
            json!({ "type": "array", "items": project }),
            vec![],
        ),
        (
            "get /api/live",
            "live",
            "Say which runs are going, and which questions wait.",
            JSON,
            schemas.of::<Overview>(),
            vec![],
        ),
        (
            "get /api/events",
            "liveEvents",
            "Send what /api/live gives, now and whenever it changes.",
            STREAM,
            json!({}),
            vec![],
        ),
        (
            "get /api/runs/{run}/events",
            "runEvents",
            "Send a run's events, each with its number as its id, and then the event `end`.",
            STREAM,
            json!({}),
            vec![run.clone(), after],
        ),
        (
            "get /api/runs/{run}/report",
            "report",
            "Give a finished run's report.",
            "text/html",
            text.clone(),
            vec![run.clone()],
        ),
        (
            "post /api/runs/{run}/rerun",
            "rerun",
            "Start the same run again, and answer once it has started.",
            JSON,
            named("RunDocument"),
            vec![run],
        ),
        (
            "get /api/repairs",
            "repairs",
            "Give the last heal, with its edits as they stand now.",
            JSON,
            named("HealDocument"),
            vec![],
        ),
        (
            "get /api/case-schema",
            "caseSchema",
            "Give the JSON Schema of a YAML case.",
            JSON,
            json!({ "type": "object" }),
            vec![],
        ),
    ];
    for (line, id, summary, kind, schema, more) in own {
        let (method, path) = line.split_once(' ').unwrap_or_default();
        paths.insert(path.to_owned(), json!({ method: route(id, summary, kind, schema, &more) }));
    }

    let properties = json!({ "schema": { "const": "truegreen.error/1" }, "error": schemas.of::<Problem>() });
    let error = schemas.add(json!({ "title": "ErrorDocument", "type": "object", "properties": properties, "required": ["schema", "error"] }));
    let refusal = |(status, why): (u16, &str)| {
        (status.to_string(), json!({ "description": why, "content": { JSON: { "schema": error } } }))
    };
    json!({
        "openapi": "3.1.0",
        "info": { "title": "truegreen", "version": VERSION, "description": "Each operation takes its command's flags as JSON, and gives the command's document." },
        "security": [{ "token": [] }],
        "paths": paths,
        "components": {
            "schemas": schemas.0,
            "responses": Map::from_iter(REFUSALS.map(refusal)),
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
        },
    })
}
