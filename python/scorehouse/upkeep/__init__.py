"""Takes records out of a warehouse: forgetting a file, and erasing records for good."""
