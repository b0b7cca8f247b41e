from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select


def test_an_editor_can_be_invited(driver):
    driver.find_element(By.XPATH, "//button[normalize-space()='Invite member']").click()
    driver.find_element(By.XPATH, "//label[normalize-space()='Full name']//input").send_keys("Lea Brandt")
    driver.find_element(By.XPATH, "//label[normalize-space()='Work email']//input").send_keys("lea@example.com")
    Select(driver.find_element(By.ID, "invite-role")).select_by_visible_text("Editor")
    driver.find_element(By.XPATH, "//button[normalize-space()='Send invite']").click()
    assert driver.find_element(By.CSS_SELECTOR, "[role=status]").text == "Invited Lea Brandt (lea@example.com) as Editor"
