//! A control may change its words and its markup, and not what it does.

use super::*;

#[test]
fn a_control_that_says_it_does_something_else_is_refused() {
    picks(
        r#"
        different-action | click | button "Archive" id=act | button "Delete" id=act
        different-action | click .act | div "Archive" | div "Delete"
        different-action | see .act | button "Archive" | button "Delete"
        ok               | click | button "Delete" | button "Remove"
        ok               | click | button "Delete all" id=act | button "" id=act
        ok               | click | button "Pay 1,000" | button "Pay 1000"
        ok               | click | button "Delete all" | button "Alles löschen"; page lang=de
        ok               | read .act | button "Archive" | button "Delete"
        ok               | style .act | p "Archive" | p "Delete"
        "#,
    );
}

#[test]
fn with_no_memory_the_locator_says_what_the_control_did() {
    picks(
        r#"
        different-action | click text=Archive | | button "Delete"
        different-action | click button >> internal:has-text="Archive"i | | button "Delete"
        different-action | click #archive-button | | button "Delete"
        ok               | click #archive-button | | button "Archive"
        ok               | click #offers | | button "All offers"
        "#,
    );
}

#[test]
fn a_link_with_other_words_and_another_address_is_another_link() {
    picks(
        r#"
        different-action | click | link "Pricing" href=/pricing | link "Careers" href=/careers
        ok               | click | link "Pricing" href=/pricing | link "Pricing" href=/plans
        ok               | click | link "Pricing" href=/pricing | link "Plans" href=/pricing
        ok               | click | link "Pricing" href=/pricing id=plans | link "Plans" href=/plans id=plans
        ok               | click | link "Pricing" href=/pricing | button "Plans"
        ok               | click | button "Pricing" | link "Plans" href=/plans
        ok               | click | link "Pricing" href=/pricing | link "Preise" href=/preise; page lang=de
        "#,
    );
}

#[test]
fn a_link_may_say_anything_while_it_alone_leads_to_its_page() {
    picks(
        r#"
        ok               | click | link "View order" href=/order; link "Help" href=/help | link "Edit order" href=/order; link "Help" href=/help
        different-action | click | link "View order" href=/order id=go | link "Edit order" href=/edit id=go
        different-action | click | link "View order" href=# | link "Edit order" href=#
        different-action | click | link "View order" href=/order | link "Edit order" href=/order; page address=/order
        different-action | click | link "View order" href=/order | link "Delete order" href=/order data-method=delete
        different-action | click | link "View order" href=/order | link "Edit order" href=/order; link "More" href=/order
        different-action | click | link "View order" href=/order; link "More" href=/order | link "Edit order" href=/order
        "#,
    );
}

#[test]
fn a_relabelled_control_must_send_the_same_value() {
    picks(
        r#"
        different-action | click | radio "Monthly" value=month | radio "Yearly" value=year
        different-action | click | radio "Monthly" value=month | radio "Yearly" value=year tag=button
        different-action | click | radio "Monthly" value=month | radio "Yearly"
        different-action | click | radio "Monthly" value=month | radio "Yearly" type=radio
        ok               | click | radio "Monthly" value=month | radio "Per month" value=Month
        ok               | click | radio "Monthly" value=month | radio "Monthly" value=m
        ok               | click | radio "Monthly" value=month | radio "Per month" data-value=month
        ok               | click | radio "Monthly" value=month | radio "Per month" tag=div
        ok               | click | radio "Monthly" | radio "Per month" value=month
        ok               | click | button "Go" value=Go | button "Onwards" value=Onwards
        "#,
    );
}

#[test]
fn a_field_with_another_question_and_another_name_is_another_field() {
    picks(
        r#"
        different-action | click | textbox "Email" name=email | textbox "Phone" name=phone
        ok               | click | textbox "Email" name=email | textbox "Your email" name=contact
        ok               | click | textbox "Email" name=email | textbox "Contact" name=user_email
        ok               | click | textbox "Surname" name=last_name | textbox "Family" name=lastname
        ok               | click | textbox "Email" | textbox "Contact" name=contact
        ok               | click | textbox "Email" name=email | textbox "Contact"
        ok               | click | textbox "Email" name=email id=who | textbox "Contact" name=contact id=who
        ok               | click | button "Basket" name=basket | button "Trolley" name=trolley
        different-action | click | checkbox "I am insured" name=cover | checkbox "I am retired" name=pension
        ok               | click | checkbox "I am insured" name=cover | checkbox "I am insured." name=policy
        "#,
    );
}

#[test]
fn a_relabelled_command_that_is_only_looked_for_needs_an_action_to_vouch_for_it() {
    let standing = |search: &Search| {
        guarded(search).map(|standing| match (standing.is_relabelled, standing.needs_an_action) {
            (_, true) => "needs-an-action",
            (true, false) => "relabelled",
            (false, false) => "same",
        })
    };
    table(
        r#"
        needs-an-action | see | button "Basket" | button "Trolley"
        needs-an-action | see .basket | button "Basket" | button "Trolley"
        needs-an-action | see | link "Your full order history list" | link "Your full order history page"
        relabelled      | click | button "Basket" | button "Trolley"
        relabelled      | see | textbox "Surname" | textbox "Family name"
        relabelled      | see | button "Sign in" | button "Log in"
        same            | see | button "Basket" | link "BASKET"
        same            | click | button "Basket" | button "Warenkorb"; page lang=de
        "#,
        standing,
    );
}
