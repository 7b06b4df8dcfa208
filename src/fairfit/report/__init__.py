"""Every sentence and chart. What is below gives typed results, and what is above prints these."""
