"""Terms and relations as stock SymPy, and back."""
