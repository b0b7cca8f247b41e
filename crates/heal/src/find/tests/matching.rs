//! The matcher and the guards together.

use super::*;

/// The words of what a click on the first element of `before` should now go to, or the code of the refusal.
fn heal(before: &str, after: &str, remembers: bool) -> Result<String, RefusalCode> {
    let found = |search: &Search| search.settle().map(|(found, _)| found.element.words().to_owned());
    search("click", before, after, remembers, found).map_err(|refusal| refusal.code)
}

#[test]
fn finds_what_drifted() {
    for (before, after, found) in [
        (r#"button "Pay now" id=pay; button "Back""#, r#"button "Buy" id=pay; button "Back""#, "Buy"),
        (r#"checkbox "Leak" name=leak; checkbox "Smoke""#, r#"switch "Leak" name=leak; switch "Smoke""#, "Leak"),
        (r#"button "Book appointment" id=b"#, r#"button "Confirm visit" id=b"#, "Confirm visit"),
        (
            r#"row "Dev Rao" id=p-2044; row "Al Lee" id=p-2045"#,
            r#"row "Dev Rao" id=p-7; row "Al Lee" id=p-8"#,
            "Dev Rao",
        ),
        (r#"button "Save"; button "Cancel""#, r#"button "Cancel"; link "Save""#, "Save"),
        (r#"link "Report it" href=/missed; link "Help" href=/help"#, r#"link "My bin" href=/missed"#, "My bin"),
        (
            r#"button "Retry" id=r; 500 /api; p "Could not load""#,
            r#"button "Try again" id=r; 500 /api; p "Could not load""#,
            "Try again",
        ),
    ] {
        assert_eq!(heal(before, after, true).as_deref(), Ok(found), "{after}");
    }
}

#[test]
fn refuses_what_broke() {
    use RefusalCode::*;
    for (before, after, code) in [
        (r#"button "Pay now"; button "Pay later""#, r#"button "Pay later""#, NotFound),
        (r#"button "Archive" id=act"#, r#"button "Delete" id=act"#, DifferentAction),
        (r#"button "Pay once" id=pay value=once"#, r#"button "Pay weekly" id=pay value=weekly"#, DifferentAction),
        (
            r#"button "Pay for it""#,
            r#"button "Pay weekly for it"; p "or"; p "if you like"; button "Pay monthly for it""#,
            Tie,
        ),
        (r#"button "Add secret note" value=secret"#, r#"button "Add note""#, DifferentAction),
        (r#"link "Your pass for KA204" id=pass"#, r#"link "Preparing the pass for KA204…" id=pass"#, Slow),
        (r#"button "Buy a pass" id=buy"#, r#"button "pass.buy" id=buy"#, WrongValue),
        (
            r#"checkbox "These facts are true" name=oath"#,
            r#"checkbox "These facts are sold" name=sale"#,
            DifferentAction,
        ),
        (
            r#"row "Dev Rao 50" id=p-2044; row "Al Lee 50" id=p-2045"#,
            r#"row "Jo Rao 50" id=p-2944; row "Al Lee 50" id=p-2045"#,
            NotFound,
        ),
        (r#"p "Enter a name" id=name-error"#, r#"p "Enter a full name" id=name-hint"#, WrongState),
        (r#"button "Send" id=send"#, r#"button "Send" id=send hidden"#, Hidden),
        (r#"link "View tariff details""#, r#"link "View details"; 503 /api/tariff"#, ErrorPage),
        (r#"link "View tariff details""#, r#"link "View details"; p "We could not load this""#, ErrorPage),
    ] {
        assert_eq!(heal(before, after, true), Err(code), "{after}");
        assert!(heal(before, after, false).is_err(), "with no memory: {after}");
    }
}

#[test]
fn with_no_memory_takes_only_the_same_words() {
    assert_eq!(heal(r#"button "Sign in""#, r#"button "Log in"; link "Sign up""#, false).as_deref(), Ok("Log in"));
    assert_eq!(heal(r#"button "Pay now" id=a"#, r#"button "Complete" id=a"#, false), Err(RefusalCode::NotFound));
}
