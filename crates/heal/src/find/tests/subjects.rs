//! An element can look like the old one and be about something else, or not be ready.

use super::*;

#[test]
fn a_broken_label_is_not_written_into_the_test() {
    picks(
        r#"
        wrong-value | click | button "Pay" id=pay | button "cart.pay" id=pay
        wrong-value | click #pay | | button "cart.pay"
        wrong-value | click | textbox "Name" | textbox "Name" placeholder={{name}}
        wrong-value | read .sum | p "12" | p "NaN"
        ok          | read .file | | p "notes.txt"
        ok          | click .file | link "notes.txt" | link "notes.txt"
        ok          | click text=notes.txt | | link "notes.txt"
        "#,
    );
}

#[test]
fn a_placeholder_for_what_is_still_loading_is_not_the_element() {
    picks(
        r#"
        slow | read .sum | p "12" | p "Loading"
        slow | read .sum | p "12" | p "12" aria-busy=true
        slow | read .sum | p "12" | p "" class=sum-skeleton
        slow | click #report | | button "Preparing the report…"
        ok   | read .wait | p "Loading" | p "Loading"
        ok   | see text=Loading | | p "Loading"
        ok   | see .spinner | | div "" class=loader
        ok   | click | button "Pay" | button "Pay" class=with-spinner
        ok   | click | combobox "City" | combobox "City" aria-busy=true
        "#,
    );
}

#[test]
fn another_number_in_an_id_is_another_record() {
    picks(
        r#"
        not-found | click #order-1042 | | button "Open" id=order-1043
        not-found | click #order-1042 | button "Lamp" id=order-1042 | button "Desk" id=order-1043
        ok        | click #order-1042 | button "Lamp" id=order-1042 | button "Lamp" id=order-1043
        ok        | click #order-1042 | | button "Open" data-key=order-1042
        ok        | click #order-1042 | | button "Open" id=purchase-1042
        ok        | click #order | | button "Open" id=order2
        ok        | click [data-id="1042"] | | button "Open" data-key=order-1042
        "#,
    );
}

#[test]
fn a_row_is_known_by_the_words_that_its_neighbours_lacked() {
    picks(
        r#"
        not-found | click .first | row "Dev Rao admin"; row "Al Lee admin" | row "Jo Rao admin"
        not-found | click-inside .first | row "Order 17"; row "Order 18" | row "Order 19"
        not-found | click-inside .first | div "Dev Rao"; div "Al Lee" | div "Jo Kim"
        ok        | click-inside .first | row "Dev Rao 17"; row "Al Lee 18" | row "Dev Rao 19"
        ok        | click .first | row "Dev Rao Leeds"; row "Al Lee York" | row "Dev Rao Bath"
        ok        | click .first | row "Order"; row "Order" | row "Purchase"
        ok        | click .first | row "Dev Rao"; row "Al Lee" | row "Jo Kim"; page lang=de
        ok        | click .first | row "Dev Rao" id=me; row "Al Lee" | row "Jo Kim" id=me
        "#,
    );
}

#[test]
fn what_is_no_particular_row_may_read_differently() {
    picks(
        r#"
        ok | click .first | row "Dev Rao"; p "Al Lee" | row "Jo Kim"
        ok | click .first | button "Basket"; button "Help" | button "Trolley"
        ok | click-inside .first | div "Dev Rao" | div "Jo Kim"
        ok | click .person >> nth=0 | row "Dev Rao"; row "Al Lee" | row "Jo Kim"
        ok | read .first | row "Dev Rao"; row "Al Lee" | row "Jo Kim"
        ok | click #field-17 | textbox "Surname" id=field-17 | textbox "Family name" id=field-18
        "#,
    );
}

#[test]
fn a_value_under_another_caption_is_another_value() {
    picks(
        r#"
        not-found | read .sum | p "12" caption=Cost+of+goods | p "12" caption=Price+of+delivery
        ok        | read .sum | p "12" caption=Total | p "12" caption=Amount+due
        ok        | read .sum | p "12" caption=Goods | p "12" caption=Items id=goods-sum
        ok        | read .sum | p "12" caption=Goods | p "12"
        ok        | read .sum | p "12" | p "12" caption=Goods
        ok        | click | button "Edit" caption=Goods | button "Edit" caption=Items
        "#,
    );
}
