from selenium.webdriver.common.by import By


class TeamPage:
    FILTER = (By.ID, "member-filter")
    NAMES = (By.CSS_SELECTOR, "td.name")

    def __init__(self, driver):
        self.driver = driver

    def search(self, text):
        self.driver.find_element(*self.FILTER).send_keys(text)

    def names(self):
        return [cell.text for cell in self.driver.find_elements(*self.NAMES)]
