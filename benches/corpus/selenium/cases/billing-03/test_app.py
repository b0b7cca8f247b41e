from selenium.webdriver.common.by import By


def test_one_more_seat_raises_the_monthly_cost(driver):
    picker = driver.find_element(By.TAG_NAME, "seat-picker").shadow_root
    picker.find_element(By.CSS_SELECTOR, ".seat-more").click()
    assert driver.find_element(By.ID, "monthly").text == "$36"
