"""`pirogue serve` and its clients, over loopback."""
