from selenium.webdriver.common.by import By


def test_a_post_is_published_under_its_new_title(driver):
    field = driver.find_element(By.CLASS_NAME, "Editor_title__3xPz1")
    field.clear()
    field.send_keys("First frost")
    driver.find_element(By.CLASS_NAME, "Actions_publish__1uJr0").click()
    assert driver.find_element(By.CSS_SELECTOR, "[role=status]").text == "Published: First frost"
