"""What the benchmark commands share: building cases, timing them and printing tables."""
