"""A class: several groups at once, and the marks that a teacher gives each person."""
