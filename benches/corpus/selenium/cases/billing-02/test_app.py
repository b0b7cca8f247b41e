from selenium.webdriver.common.by import By
from selenium.webdriver.support import expected_conditions as EC
from selenium.webdriver.support.ui import WebDriverWait


def test_the_plan_can_be_changed(driver):
    WebDriverWait(driver, 3).until(EC.element_to_be_clickable((By.XPATH, "//button[normalize-space()='Choose Growth']"))).click()
    assert driver.find_element(By.CSS_SELECTOR, "[role=status]").text == "Switched to Growth"
