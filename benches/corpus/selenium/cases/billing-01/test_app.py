from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait


def test_a_card_can_be_stored(driver):
    driver.switch_to.frame(driver.find_element(By.ID, "card-frame"))
    driver.find_element(By.NAME, "cardnumber").send_keys("4000000000001234")
    driver.find_element(By.XPATH, "//button[normalize-space()='Save card']").click()
    driver.switch_to.default_content()
    WebDriverWait(driver, 3).until(lambda _: driver.find_element(By.CSS_SELECTOR, "[role=status]").text)
    assert driver.find_element(By.CSS_SELECTOR, "[role=status]").text == "Card ending 1234 saved"
