from selenium.webdriver.common.by import By
from selenium.webdriver.support import expected_conditions as EC
from selenium.webdriver.support.ui import WebDriverWait


def test_a_post_can_be_thrown_away(driver):
    WebDriverWait(driver, 3).until(EC.element_to_be_clickable((By.XPATH, "//*[text()='Move to trash']"))).click()
    assert driver.find_element(By.CSS_SELECTOR, "[data-testid='post-state']").text == "In trash"
