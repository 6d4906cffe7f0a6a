"""Label formats, one module each. `datasets.storage` picks among them."""
