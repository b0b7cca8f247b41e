//! Nothing is repaired on a page that broke, or that is not the one where the test used to be.

use super::*;

#[test]
fn an_error_page_is_refused_unless_the_test_was_always_on_it() {
    picks(
        r#"
        error-page | click | link "Home" | link "Home"; page status=500
        error-page | click .home | | link "Home"; page status=400
        error-page | click | link "Home"; page status=404 | link "Home"; page status=500
        error-page | click .home | | link "Home"; page address=chromewebdata/
        error-page | click | link "Home"; heading "Shop" | link "Home"; heading "Something went wrong"
        error-page | click .home | | link "Home"; heading "Oops!"
        ok         | click | link "Home"; page status=404 | link "Home"; page status=404
        ok         | click | link "Home"; heading "Not found" | link "Home"; heading "Not found"
        ok         | click | link "Home"; heading "Shop" | link "Home"; heading "Hoops"
        "#,
    );
}

#[test]
fn being_sent_to_sign_in_is_no_drift() {
    picks(
        r#"
        login-page | click | link "Home" | link "Home"; textbox "" type=password; page address=/login
        login-page | click | link "Home"; heading "Shop" | link "Home"; textbox "" type=password; heading "Welcome"
        ok         | click | link "Home"; heading "Shop" | link "Home"; textbox "" type=password; heading "Shop"
        ok         | click | link "Home"; textbox "" type=password | link "Home"; textbox "" type=password; page address=/login
        "#,
    );
}

#[test]
fn another_address_with_other_headings_is_another_flow() {
    picks(
        r#"
        flow-changed | click | link "Home"; heading "Shop" | link "Home"; heading "Survey"; page address=/survey
        flow-changed | click | link "Home" | link "Home"; heading "Survey"; page address=/survey
        ok           | click | link "Home"; heading "Web shop" | link "Home"; heading "Our shop"; page address=/store
        ok           | click | link "Home" | link "Home"; page address=/store
        ok           | click | link "Home"; heading "Shop" | link "Home"; heading "Laden"; page address=/de lang=de
        "#,
    );
}

#[test]
fn a_request_that_newly_fails_puts_a_lookalike_in_doubt() {
    picks(
        r#"
        error-page | click | link "Tariff" | link "Tariff"; 503 /api/tariff
        error-page | click | link "Tariff" | link "Details"; 404 /api/tariff
        error-page | click text=Tariff | | link "Details"; 503 /api/tariff
        ok         | click | link "Tariff" | link "Tariff"; 404 /api/avatar
        ok         | click | link "Tariff"; 503 /api/tariff | link "Details"; 503 /api/tariff
        ok         | click text=Tariff | | link "Tariff"; 503 /api/tariff
        "#,
    );
}

#[test]
fn a_page_that_newly_complains_puts_a_relabelled_control_in_doubt() {
    picks(
        r#"
        error-page | click | link "Tariff" | link "Details"; p "Could not load"
        error-page | click text=Tariff | | link "Details"; p "Could not load"
        ok         | click | link "Tariff" | link "Tariff"; p "Could not load"
        ok         | click | link "Tariff"; p "Could not load" | link "Details"; p "Could not load"
        ok         | click | link "Tariff"; p "Ladefehler"; page lang=de | link "Details"; p "Could not load"
        ok         | read .sum | p "12" | p "13"; p "Could not load"
        "#,
    );
}

#[test]
fn the_page_tells_why_an_element_was_not_found() {
    table(
        r#"
        flow-changed | click | link "Tariff"; heading "Plans" | heading "Survey"
        not-found    | click | link "Tariff"; heading "Plans" | heading "Plans"
        not-found    | click | link "Tariff"; heading "Plans" | heading "Tarife"; page lang=de
        login-page   | click .tariff | | heading "Sign in"; textbox "" type=password
        login-page   | click .tariff | | textbox "" type=password; page address=/login
        not-found    | click .tariff | | heading "Settings"; textbox "" type=password
        not-found    | click .tariff | | heading "Sign in"
        "#,
        |_| refuse(RefusalCode::NotFound, "It is gone."),
    );
}

#[test]
fn a_changed_flow_says_where_the_test_was_and_is_and_what_the_page_offers() {
    let after = r#"button "Skip"; heading "Survey"; page address=/survey"#;
    let refusal = search("click", r#"button "Pay""#, after, true, guarded).err().unwrap();
    assert_eq!(refusal.message, r#"At this step the test used to be at /, and is now at /survey ("Survey")."#);
    assert_eq!(refusal.controls, [r#"button "Skip""#]);
}
