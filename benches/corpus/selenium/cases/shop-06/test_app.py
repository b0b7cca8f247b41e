from selenium.webdriver.common.by import By


def test_the_total_adds_up_the_cart(driver):
    card = driver.find_element(By.XPATH, "//article[contains(., 'Canvas Tote')]")
    card.find_element(By.XPATH, ".//button[normalize-space()='Add to cart']").click()
    card = driver.find_element(By.XPATH, "//article[contains(., 'Enamel Mug')]")
    card.find_element(By.XPATH, ".//button[normalize-space()='Add to cart']").click()
    assert driver.find_element(By.ID, "cart-total").text == "$36.00"
