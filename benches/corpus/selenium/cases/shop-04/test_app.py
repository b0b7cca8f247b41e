from selenium.webdriver.common.by import By


def test_a_promo_code_takes_ten_percent_off(driver):
    card = driver.find_element(By.XPATH, "//article[contains(., 'Wool Blanket')]")
    card.find_element(By.XPATH, ".//button[normalize-space()='Add to cart']").click()
    driver.find_element(By.CSS_SELECTOR, "[placeholder='Promo code']").send_keys("TRAIL10")
    driver.find_element(By.XPATH, "//button[normalize-space()='Apply']").click()
    assert driver.find_element(By.ID, "cart-total").text == "$72.00"
