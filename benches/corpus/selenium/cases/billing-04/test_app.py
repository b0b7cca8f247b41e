from selenium.webdriver.common.by import By


def test_the_invoice_address_can_be_updated(driver):
    driver.find_element(By.XPATH, "//label[normalize-space()='Invoice email']//input").send_keys("accounts@example.com")
    driver.find_element(By.XPATH, "//button[normalize-space()='Update details']").click()
    assert "Thanks" in driver.find_element(By.CSS_SELECTOR, "[role=status]").text
