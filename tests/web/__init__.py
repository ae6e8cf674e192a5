"""A package, so that one browser and one server can last for these tests and no others."""
