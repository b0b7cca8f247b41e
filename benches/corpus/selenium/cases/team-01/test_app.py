from selenium.webdriver.common.by import By


def test_a_member_can_be_removed(driver):
    row = driver.find_element(By.XPATH, "//tr[contains(., 'Tomas Herrera')]")
    row.find_element(By.XPATH, ".//button[normalize-space()='Delete']").click()
    assert driver.find_elements(By.XPATH, "//tr[contains(., 'Tomas Herrera')]") == []
