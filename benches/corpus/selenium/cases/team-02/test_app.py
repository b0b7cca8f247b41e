from selenium.webdriver.common.by import By


def test_a_member_can_be_suspended(driver):
    row = driver.find_element(By.XPATH, "//tr[contains(., 'Priya Nair')]")
    row.find_element(By.XPATH, ".//button[normalize-space()='Suspend']").click()
    row = driver.find_element(By.XPATH, "//tr[contains(., 'Priya Nair')]")
    assert row.find_element(By.CLASS_NAME, "state").text == "Suspended"
