from selenium.webdriver.common.by import By


def test_the_member_list_can_be_exported(driver):
    driver.find_element(By.XPATH, '//section[@id="toolbar"]/button[2]').click()
    assert driver.find_element(By.ID, "notice").text == "Export started"
