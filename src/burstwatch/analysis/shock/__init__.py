"""From a Type II burst to the speed of its shock."""
