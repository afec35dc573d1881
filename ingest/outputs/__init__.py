"""What leaves the warehouse: exports, rejects for their sender, the report and mail."""
