//! How much a matcher rules out.

use crate::model::among;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// A wait, which may well be set-up.
    Wait,
    /// Something is there.
    Exists,
    /// It is in a state, or is not some one value.
    State,
    /// A part of it, a pattern or a bound.
    Partial,
    Exact,
}

/// `expected` is the matcher's arguments in canonical form.
pub fn strength(matcher: &str, negated: bool, expected: &str) -> Strength {
    let is_pattern = (expected.starts_with('/') || expected.contains(", /") || expected.contains("[/"))
        && !(expected.contains("/^") && expected.contains("$/"));
    let is_open = is_pattern
        || ["Containing(", "Matching(", ".any(", ".anything(", "ignoreCase: true", "maxDiffPixel", "threshold"]
            .iter()
            .any(|sign| expected.contains(sign));
    let is_flag = among("true false null undefined", expected) || (matcher == "toHaveCount" && expected == "0");
    match matcher {
        "toBeDefined" | "toBeAttached" | "toPass" if !negated => Strength::Exists,
        "toBeNull" | "toBeUndefined" if negated => Strength::Exists,
        _ if negated || is_flag => Strength::State,
        "toThrow" | "toThrowError" if expected.is_empty() => Strength::State,
        "toHaveAttribute" | "toHaveProperty" if !expected.contains(", ") => Strength::State,
        _ if matcher.starts_with("toContain")
            || among("toMatch toMatchObject toBeCloseTo toThrow toThrowError", matcher) =>
        {
            Strength::Partial
        }
        _ if matcher.starts_with("toBeGreater") || matcher.starts_with("toBeLess") => Strength::Partial,
        _ if matcher.starts_with("toBe") && matcher != "toBe" => Strength::State,
        _ if is_open => Strength::Partial,
        _ => Strength::Exact,
    }
}
