"""Label formats, one module each. `layout` picks among them."""
