"""Scripts, forms and style sheets read the numbers that templates write, so every language writes them alike."""

DECIMAL_SEPARATOR = "."
THOUSAND_SEPARATOR = ","
NUMBER_GROUPING = 3
