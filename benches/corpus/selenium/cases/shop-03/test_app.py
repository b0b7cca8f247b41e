from locators import ADD_BUTTON, CARD, CART_LINE


def test_the_chosen_product_lands_in_the_cart(driver):
    card = next(it for it in driver.find_elements(*CARD) if "Enamel Bowl" in it.text)
    card.find_element(*ADD_BUTTON).click()
    assert [line.text for line in driver.find_elements(*CART_LINE)] == ["Enamel Bowl"]
