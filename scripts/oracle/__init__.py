"""Checks print<weft-deps> against the addresses that random nests really touch."""
