from selenium.webdriver.common.by import By


def test_the_mug_can_be_bought(driver):
    card = driver.find_element(By.XPATH, "//article[contains(., 'Enamel Mug')]")
    card.find_element(By.XPATH, ".//button[normalize-space()='Add to cart']").click()
    assert driver.find_element(By.CSS_SELECTOR, "[data-testid='cart-count']").text == "1"
