requirements: requirements
