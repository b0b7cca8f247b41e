from team_page import TeamPage


def test_the_filter_matches_a_first_name(driver):
    team = TeamPage(driver)
    team.search("Priya")
    assert team.names() == ["Priya Raman", "Priya Nair"]


def test_the_filter_matches_a_surname(driver):
    team = TeamPage(driver)
    team.search("Zhao")
    assert team.names() == ["Wen Zhao"]


def test_the_filter_ignores_case(driver):
    team = TeamPage(driver)
    team.search("JONAS")
    assert team.names() == ["Jonas Lindqvist"]
