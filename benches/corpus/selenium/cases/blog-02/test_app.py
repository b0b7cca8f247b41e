from selenium.webdriver.common.by import By


def test_edits_can_be_saved(driver):
    field = driver.find_element(By.CSS_SELECTOR, "[aria-label='Body']")
    field.clear()
    field.send_keys("The beans have flowered.")
    driver.find_element(By.XPATH, "//button[normalize-space()='Save']").click()
    assert "saved" in driver.find_element(By.CSS_SELECTOR, "[role=status]").text
