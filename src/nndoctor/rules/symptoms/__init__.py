"""Signs of trouble, folded under a cause when one is found."""
