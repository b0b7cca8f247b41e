from selenium.webdriver.common.by import By


def test_a_viewer_can_be_edited(driver):
    row = driver.find_element(By.XPATH, "//tr[contains(., 'Priya Nair')]")
    row.find_element(By.XPATH, ".//button[normalize-space()='Edit']").click()
    assert driver.find_element(By.XPATH, "//h2[.='Edit member']").is_displayed()
