from selenium.webdriver.common.by import By


def test_a_draft_can_be_kept(driver):
    field = driver.find_element(By.CSS_SELECTOR, "[aria-label='Title']")
    field.clear()
    field.send_keys("Seed order")
    driver.find_element(By.XPATH, "//button[normalize-space()='Save draft']").click()
    assert driver.find_element(By.CSS_SELECTOR, "[role=status]").text != ""
