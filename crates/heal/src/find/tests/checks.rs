//! What a test checks is its expected value, which a repair must not change.

use super::*;

#[test]
fn text_that_a_test_looks_for_is_never_swapped_for_other_text() {
    picks(
        r#"
        wrong-value | see text=Order placed | p "Order placed" | p "Order queued"
        wrong-value | see text=Order placed | | p "Order queued"
        wrong-value | style text=Order placed | p "Order placed" | p "Order queued"
        wrong-value | see | dialog "Your profile" | dialog "Your account"
        ok          | see text=Order placed | p "Order placed" | div "Order placed!"
        ok          | style text=Order placed | p "Order placed" | div "Done" title=Order+placed
        "#,
    );
}

#[test]
fn what_its_makers_named_may_be_renamed_when_something_else_is_checked() {
    picks(
        r#"
        ok | style | dialog "Your profile" | dialog "Your account"
        ok | style internal:label="Sum"i | div "Sum" label=Sum | div "Total" label=Total
        ok | style iframe[title="Card"] >> internal:control=enter-frame | iframe "Card" | iframe "Payment"
        ok | see .profile | dialog "Your profile" | dialog "Account"
        "#,
    );
}

#[test]
fn a_message_that_is_only_looked_for_must_say_the_same() {
    picks(
        r#"
        wrong-value | see .note | p "Order placed" | p "Basket emptied"
        wrong-value | see .note | p "Your order of today is now confirmed" | p "Your order of today is now pending"
        ok          | see .note | p "Order 17 placed" | p "Order 18 placed"
        ok          | see .note | p "Your order was placed" | p "Your order is placed"
        ok          | see .note | p "Your order was placed" | p "Your order was placed today"
        ok          | see .note | p "Order placed" | p "Bestellung aufgegeben"; page lang=de
        ok          | count .note | p "Order placed" | p "Basket emptied"
        ok          | read .note | p "Order placed" | p "Basket emptied"
        "#,
    );
}

#[test]
fn an_error_does_not_stand_in_for_a_message() {
    picks(
        r#"
        wrong-value | read .note | p "Saved" | p "Saving failed"
        wrong-value | read .note | p "Saved" | p "Saved" class=danger
        ok          | read .note | p "Saving failed" | p "Sorry, saving failed"
        ok          | read .error | | p "Saving failed"
        ok          | click | button "Delete" | button "Delete" class=danger
        ok          | read .terms | p "Terms" | p "Goods that were made to order cannot be returned, but all others can be for thirty days after they came"
        "#,
    );
}

#[test]
fn a_hint_does_not_stand_in_for_an_error() {
    picks(
        r#"
        wrong-state | read .message | p "Enter a name" class=error | p "Enter a name" class=hint
        wrong-state | read .message | alert "Enter a name" | p "Enter a name" id=name-help
        ok          | read .message | p "Enter a name" class=error | p "Enter a name" class=hint+invalid
        ok          | read .message | p "Enter a name" class=error | alert "Enter a name" class=hint
        ok          | read .message | p "Enter a name" class=error | p "Enter a name" class=feedback
        ok          | read .message | p "Enter a name" class=note | p "Enter a name" class=hint
        ok          | click | button "Why" class=danger | button "Why" class=help
        "#,
    );
}

#[test]
fn an_element_that_only_lost_the_mark_that_is_looked_for_has_changed_state() {
    picks(
        r#"
        wrong-state | see .tab.picked | tab "Home" class=tab+picked | tab "Home" class=tab
        wrong-state | see .picked | tab "Home" class=picked | tab "Home"
        wrong-state | see .picked | tab "Home" class=tab+picked id=home | tab "Home" id=home
        wrong-state | see [data-step=last] | div "Home" data-step=last | div "Home"
        wrong-state | see .picked | tab "Home" class=tab+picked; tab "News" class=tab+idle | tab "Home" class=tab+idle
        wrong-state | see .active | tab "Home" class=tab+active | tab "Home" class=tab+locked
        ok          | click .picked | tab "Home" class=tab+picked | tab "Home" class=tab
        "#,
    );
}

#[test]
fn a_mark_that_was_renamed_or_rebuilt_is_drift() {
    picks(
        r#"
        ok | see .picked | tab "Home" class=tab+picked | tab "Home" class=tab+current
        ok | see .active | tab "Home" class=tab+active | tab "Home" class=tab+selected
        ok | see .active | tab "Home" class=tab+active | tab "Home" class=tab+lit
        ok | see .picked | tab "Home" class=tab+picked; p "News" class=lit | tab "Home" class=tab+lit
        ok | see .picked | tab "Home" class=tab+picked | tab "Home" class=tab tag=button
        ok | see .picked | tab "Home" class=tab+picked | link "Home" class=tab tag=tab
        ok | see .picked | tab "Home" class=tab+picked | tab "Home"
        ok | see .picked | tab "Home" class=tab+wide+picked | tab "Home"
        ok | see .bar .picked | tab "Home" class=wide+picked | tab "Home" class=picked
        "#,
    );
}
