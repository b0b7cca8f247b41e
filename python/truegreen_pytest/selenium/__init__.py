"""What truegreen sees of Selenium. It is loaded only once the tests have loaded Selenium itself."""
