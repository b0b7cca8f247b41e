//! The same control in another row, or beside a twin, is not the one that the test meant.

use super::*;

#[test]
fn a_new_twin_or_a_new_error_may_be_the_apps_mistake() {
    picks(
        r#"
        tie | see .toast | p "Saved" | p "Saved" found; p "Saved again" found
        tie | click | button "Save" | button "Save" found; button "Save" found
        tie | click text=Save | button "Save" | button "Save" found; p "Save failed" found
        "#,
    );
}

#[test]
fn a_second_match_that_is_another_part_of_the_page_is_drift() {
    picks(
        r#"
        ok | see .toast | p "Saved" | p "Saved" found; p "Saved" area=history found
        ok | click | button "Save" | button "Save" found; button "Save as" found
        ok | click | button "Save" | button "Save" found; button "Save" id=other found
        ok | click | button "Save" | button "Save" found; button "Save" area=footer found
        ok | click text=Save | button "Save" | button "Save" found; link "Save" found
        ok | click text=Save | button "Save" | button "Save" found; p "Save often" found
        ok | click | button "Save" | button "Save" found; button "Do not save" found
        "#,
    );
}

#[test]
fn a_locator_that_names_a_row_keeps_to_it() {
    picks(
        r#"
        not-found | click tr:has-text("Ada") .edit | | button "Edit" row=Bo+Chen
        not-found | click tr:has-text("Ada") .edit | | button "Edit" path=tr[1]/a[1]; row "Bo" path=tr[1]; row "Ada" path=tr[2]
        ok        | click tr:has-text("Ada") .edit | | button "Edit" row=Ada+Lee
        ok        | click tr:has-text("Ada") .edit | | button "Edit" path=tr[1]/a[1]; row "Ada" path=tr[1]
        "#,
    );
}

#[test]
fn the_twin_in_another_row_does_not_replace_a_control() {
    picks(
        r#"
        not-found | click .edit | button "Edit" row=Ada+Lee; button "Edit" row=Bo+Chen | button "Edit" row=Bo+Chen
        not-found | click .edit | button "Edit" row=Ada+Lee; button "Edit" row=Bo+Lee | button "Edit" row=Bo+Lee
        ok        | click .edit | button "Edit" row=Ada+Lee; button "Edit" row=Bo+Chen | button "Edit" row=Ada+Lee+admin
        ok        | click .edit | button "Edit" row=Ada+Lee; link "Edit" row=Bo+Chen | button "Edit" row=Profile
        ok        | click .edit | button "Edit" row=Ada+Lee; button "Edit" row=Ada+Lee | button "Edit" row=Profile
        ok        | click .edit | button "Edit" row=Ada+Lee; button "Call" row=Bo+Chen | button "Edit" row=Profile
        ok        | click .edit | button "Edit"; button "Edit" row=Bo+Chen | button "Edit" row=Profile
        "#,
    );
}

#[test]
fn a_locator_that_picks_its_own_row_is_left_to_do_so() {
    picks(
        r#"
        ok | click .mine >> .edit | button "Edit" row=Ada; button "Edit" row=Bo | button "Edit" row=Bo
        ok | click .edit >> nth=0 | button "Edit" row=Ada; button "Edit" row=Bo | button "Edit" row=Bo
        ok | click a >> internal:has-text="Edit"i | button "Edit" row=Ada; button "Edit" row=Bo | button "Edit" row=Bo
        "#,
    );
}

#[test]
fn a_control_is_gone_when_its_row_is_still_there_without_it() {
    picks(
        r#"
        not-found | click .edit | button "Edit" row=Ada+Lee | button "Edit" row=Bo+Chen; p "Ada" row=Ada+Lee
        ok        | click .edit | button "Edit" row=Ada+Lee id=edit | button "Edit" row=Bo+Chen id=edit; p "Ada" row=Ada+Lee
        ok        | click .edit | button "Edit" row=Ada+Lee | button "Edit"; p "Ada" row=Ada+Lee
        ok        | click .edit | button "Edit" row=Ada+Lee | button "Edit" row=Lee; p "Ada" row=Ada+Lee
        ok        | click .edit | button "Edit" row=Ada+Lee | button "Edit" row=Tools path=li[1]/a[1]; div "Ada" row=Ada+Lee path=li[1]
        ok        | click .edit | button "Edit" row=Ada+Lee+York+admin | button "Edit" row=Tools; p "Ada" row=Ada+Cox+York+admin
        "#,
    );
}

#[test]
fn other_words_under_other_headings_are_another_step_of_the_flow() {
    picks(
        r#"
        flow-changed | click | button "Next"; heading "Address" | button "Continue"; heading "Offers"
        ok           | click | button "Next"; heading "Address" | button "Continue"; heading "Your address"
        ok           | click | button "Next"; heading "Address" | button "Next"; heading "Delivery"
        ok           | click | button "Next" id=next; heading "Address" | button "Continue" id=next; heading "Delivery"
        ok           | click | button "Next"; heading "Address" | button "Weiter"; heading "Anschrift"; page lang=de
        "#,
    );
}
