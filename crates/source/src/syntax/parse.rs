//! Parsing within limits. oxc recurses without a bound, and a stack overflow would take Node down with us.

use oxc_allocator::Allocator;
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;
use truegreen_evidence::Location;

use super::Module;
use super::lower::lower;

pub const LARGEST_FILE: usize = 10 << 20;
pub(super) const DEEPEST_NESTING: usize = 2_000;

/// Each level of nesting takes at least one token, so this much stack for each token is always enough.
const STACK_A_TOKEN: usize = if cfg!(debug_assertions) { 16 << 10 } else { 4 << 10 };

/// What the threads that call us have to spare.
const SPARE_STACK: usize = if cfg!(debug_assertions) { 1 << 20 } else { 8 << 20 };

/// Why a file has no syntax tree. Such a file is never taken for clean.
#[derive(Debug, Clone)]
pub struct Unreadable {
    pub location: Location,
    pub why: String,
}

impl Unreadable {
    pub(crate) fn whole(file: &str, why: impl Into<String>) -> Self {
        Self { location: Location::start_of(file), why: why.into() }
    }

    pub(crate) fn too_large(file: &str) -> Self {
        Self::whole(file, format!("It is larger than the limit of {} MB.", LARGEST_FILE >> 20))
    }

    pub(super) fn too_deep(file: &str) -> Self {
        Self::whole(file, format!("It is nested deeper than the limit of {DEEPEST_NESTING} levels."))
    }
}

pub fn is_script(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    matches!(extension, "ts" | "js" | "tsx" | "jsx" | "mts" | "mjs" | "cts" | "cjs") && !path.ends_with(".d.ts")
}

/// An upper bound on the tokens, and how far brackets nest.
fn measure(text: &str) -> (usize, usize) {
    let (mut tokens, mut depth, mut deepest, mut in_word) = (0, 0usize, 0, false);
    for byte in text.bytes() {
        let is_word = byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
        tokens += usize::from(if is_word { !in_word } else { !byte.is_ascii_whitespace() });
        in_word = is_word;
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    (tokens, deepest)
}

impl Module {
    pub const LARGEST_FILE: usize = LARGEST_FILE;

    pub fn parse(file: &str, text: String) -> Result<Self, Unreadable> {
        if text.len() > LARGEST_FILE {
            return Err(Unreadable::too_large(file));
        }
        let (tokens, deepest) = measure(&text);
        // Brackets in strings are counted too, hence the margin.
        if deepest > 2 * DEEPEST_NESTING {
            return Err(Unreadable::too_deep(file));
        }
        let stack = tokens * STACK_A_TOKEN;
        if stack <= SPARE_STACK {
            return parse_here(file, text);
        }
        // Only the pages that are used cost memory.
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(stack).spawn_scoped(scope, || parse_here(file, text));
            let parsed = thread.ok().and_then(|thread| thread.join().ok());
            parsed.unwrap_or_else(|| {
                Err(Unreadable::whole(file, "This machine has too little memory to parse it safely."))
            })
        })
    }
}

fn parse_here(file: &str, text: String) -> Result<Module, Unreadable> {
    let source_type = SourceType::from_path(file).unwrap_or_default().with_unambiguous(true);
    let source_type = if source_type.is_javascript() { source_type.with_jsx(true) } else { source_type };
    let allocator = Allocator::default();
    let options =
        ParseOptions { preserve_parens: false, allow_return_outside_function: true, ..ParseOptions::default() };
    let parsed = Parser::new(&allocator, &text, source_type).with_options(options).parse();
    if parsed.panicked || parsed.diagnostics.has_errors() {
        let error = parsed.diagnostics.errors().next();
        let offset = error.and_then(|error| error.labels.first()).map_or(0, |label| label.offset() as usize);
        let why = error.map_or("It does not parse".to_owned(), |error| error.message.to_string());
        let offset = text.floor_char_boundary(offset) as u32;
        let location = Module { file: file.to_owned(), text: text.clone(), ..Module::default() }.location(offset);
        return Err(Unreadable { location, why: format!("{}.", why.trim_end_matches('.')) });
    }
    let semantic = SemanticBuilder::new().build(&parsed.program).semantic;
    let module = lower(&parsed.program, semantic.scoping()).ok_or_else(|| Unreadable::too_deep(file))?;
    drop(semantic);
    Ok(Module { file: file.to_owned(), text, ..module })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Kind;

    #[test]
    fn deep_source_is_refused_and_crashes_nothing() {
        let times = |text: &str| text.repeat(100_000);
        let brackets = format!("{}1{}", times("("), times(")"));
        for text in
            [brackets, times("!") + "a", times("a=>") + "a", times("if(a)") + "a", times("a+") + "a", times("a.") + "a"]
        {
            let why = Module::parse("a.ts", text).unwrap_err().why;
            assert!(why.contains("nested deeper"), "{why}");
        }
    }

    #[test]
    fn an_error_has_its_line() {
        assert_eq!(Module::parse("a.ts", "let a;\r\n\r\nlet b = (1 +);".into()).unwrap_err().location.line, 3);
    }

    #[test]
    fn positions_count_utf16_units_and_names_are_bound() {
        let module = Module::parse("a.ts", "const a = 1;\n{ const a = '🧮' as string; use(a!); }".into()).unwrap();
        let location = Location { file: "a.ts".into(), line: 2, column: 33 };
        let node = module.node_at(&location).unwrap();
        assert_eq!(
            (node.kind(), node.location(), node.binding().unwrap().location().line),
            (Kind::Identifier, location, 2)
        );
    }
}
