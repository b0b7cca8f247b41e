from selenium.webdriver.common.by import By

CARD = (By.CLASS_NAME, "product-card")
ADD_BUTTON = (By.CLASS_NAME, "product-card__add")
CART_LINE = (By.CSS_SELECTOR, ".cart__lines li")
