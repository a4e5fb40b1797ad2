"""Files of bracketed trees."""
