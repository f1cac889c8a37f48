"""Compiles a rule file into the table that src/rewrite/rule_table.hpp describes."""
