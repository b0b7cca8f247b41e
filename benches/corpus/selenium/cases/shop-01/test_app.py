from selenium.webdriver.common.by import By
from selenium.webdriver.support import expected_conditions as EC
from selenium.webdriver.support.ui import WebDriverWait


def test_a_shopper_can_place_an_order(driver):
    card = driver.find_element(By.XPATH, "//article[contains(., 'Brass Lantern')]")
    card.find_element(By.XPATH, ".//button[normalize-space()='Add to cart']").click()
    WebDriverWait(driver, 3).until(EC.element_to_be_clickable((By.CSS_SELECTOR, "[data-testid='checkout-button']"))).click()
    assert driver.find_element(By.CSS_SELECTOR, "[role=status]").text == "Order placed for $60.00"
