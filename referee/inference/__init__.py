"""What probably happened: the evidence, people's habits, and the belief that joins them."""
