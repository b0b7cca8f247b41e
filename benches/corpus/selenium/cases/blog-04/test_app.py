from selenium.webdriver.common.by import By
from selenium.webdriver.support import expected_conditions as EC
from selenium.webdriver.support.ui import WebDriverWait


def test_a_post_can_be_published(driver):
    WebDriverWait(driver, 3).until(EC.element_to_be_clickable((By.XPATH, "//button[normalize-space()='Publish']"))).click()
    assert "Published" in driver.find_element(By.CSS_SELECTOR, "[role=status]").text
